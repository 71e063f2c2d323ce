//! Turns a solution and its library into one file to submit.
//!
//! Each family of languages resolves what the solution uses, leaves out what it can, and emits one
//! text. [`alone`] then gives the problem in which that text has nothing of the user's to lean on,
//! for the caller to judge.

pub mod alone;
mod c;
mod python;
mod rust;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::build::Build;
use crate::cache::Cache;
use crate::error::Result;
use crate::files::TextFile;
use crate::problem::{Problem, Role};
use crate::process::Runner;
use crate::settings::{Dependency, Family};
use crate::text;

#[derive(Clone, Default)]
pub struct Bundle {
    pub code: Vec<u8>,
    /// The same without comments and blank lines, for a language in which they can be told.
    pub minified: Option<Vec<u8>>,
    /// Every file that went into it.
    pub sources: BTreeSet<PathBuf>,
    /// The libraries that it uses and leaves to the online judge.
    pub needs: BTreeSet<String>,
    /// Ways in which it may differ from the solution.
    pub notes: Vec<String>,
    /// The user's own copies of what it needs, as files or folders.
    provided: BTreeSet<PathBuf>,
    /// The crates that it may be linked with.
    crates: BTreeMap<String, Dependency>,
}

/// The bundles to try, smallest first. A later one is for when the one before does not compile.
pub fn drafts(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Vec<Bundle>>> {
    let source = problem.required(Role::Main)?;
    let only = |built| match built {
        Build::Ready(bundle) => Build::Ready(vec![bundle]),
        Build::Rejected(message) => Build::Rejected(message),
    };
    match source.language.family {
        Family::Rust => rust::drafts(runner, cache, problem),
        Family::C => c::bundle(runner, cache, problem).map(only),
        Family::Python => python::bundle(runner, problem).map(only),
        Family::Java | Family::Other => {
            let code = as_bytes(&read_bytewise(&source.path)?);
            let minified = (source.language.family == Family::Java).then(|| minify_c_like(&code));
            let sources = [source.path.clone()].into();
            Ok(Build::Ready(vec![Bundle { code, minified, sources, ..Bundle::default() }]))
        }
    }
}

/// A file with a character for each byte, so that text in any encoding comes out as it went in.
fn read_bytewise(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    TextFile::clean(path).open()?.read_to_end(&mut bytes)?;
    bytes.extend(bytes.last().is_none_or(|&last| last != b'\n').then_some(b'\n'));
    Ok(bytewise(&bytes))
}

fn bytewise(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn as_bytes(bytewise: &str) -> Vec<u8> {
    bytewise.chars().map(|c| c as u8).collect()
}

fn minify_c_like(code: &[u8]) -> Vec<u8> {
    as_bytes(&text::without_comments(&bytewise(code)))
}
