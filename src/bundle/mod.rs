//! Turns a solution and its library into one file to submit.
//!
//! Each family of languages resolves what the solution uses, leaves out what it can, and emits one
//! text. [`isolated`] then builds a problem in which that text has no access to the user's libraries
//! or flags, for the caller to judge.

mod c;
pub mod isolated;
mod java;
mod javascript;
mod python;
mod rust;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use rust::check_editions;

use crate::build::{Build, BuildTarget, Profile};
use crate::problem::settings::{Family, Language};
use crate::problem::{Crates, Problem, Role, Source};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::text::{self, Dialect};

#[derive(Clone, Default)]
pub struct Bundle {
    pub code: Vec<u8>,
    /// Every file that went into the bundle.
    pub sources: BTreeSet<PathBuf>,
    /// The libraries that the online judge is expected to provide.
    pub needs: BTreeSet<String>,
    /// Ways in which the bundle may differ from the solution.
    pub notes: Vec<String>,
    /// The user's local copies of the libraries in `needs`, as files or folders.
    provided: BTreeSet<PathBuf>,
    /// The crates that the bundle may be linked with.
    crates: Crates,
    /// The inlined crates.
    libraries: Vec<rust::Library>,
}

/// The bundles to try, smallest first. Each is a fallback in case the previous does not compile.
pub fn drafts(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Vec<Bundle>>> {
    let source = problem.required(Role::Main)?;
    let only = |built| match built {
        Build::Ready(bundle) => Build::Ready(vec![bundle]),
        Build::Rejected(message) => Build::Rejected(message),
    };
    match source.language.family {
        Family::Rust => rust::drafts(runner, cache, problem),
        Family::C => c::bundle(runner, cache, problem).map(only),
        Family::Python => python::bundle(runner, cache, problem).map(only),
        Family::Java | Family::Go | Family::JavaScript | Family::Other => {
            let code = read_source(&source.path)?;
            if source.language.family == Family::JavaScript
                && let Err(error) = javascript::refuse_local_modules(
                    &source.path,
                    &code,
                    &problem.settings.provided_libraries(),
                )
            {
                return Ok(Build::Rejected(error.to_string()));
            }
            let sources = [source.path.clone()].into();
            Ok(Build::Ready(vec![Bundle { code, sources, ..Bundle::default() }]))
        }
    }
}

/// A bundle without its comments and blank lines.
pub enum Minified {
    /// The language's own tools show that it is the same program.
    Same(Vec<u8>),
    /// They show that it is not, and this is what differs.
    Changes(&'static str),
    /// The language has no minifier.
    Unsupported,
}

pub fn minify(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    bundle: &Bundle,
) -> Result<Minified> {
    match problem.required(Role::Main)?.language.family {
        Family::Rust => Ok(rust::minify(&String::from_utf8_lossy(&bundle.code))),
        Family::C => c::minify(runner, cache, problem, bundle),
        Family::Java => java::minify(runner, cache, problem, bundle),
        Family::Python => python::minify(runner, cache, problem),
        Family::Go | Family::JavaScript | Family::Other => Ok(Minified::Unsupported),
    }
}

/// A build with the macros of an online judge, whatever `--local` says.
fn online_target<'a>(problem: &'a Problem, source: &'a Source) -> BuildTarget<'a> {
    BuildTarget { is_local: false, ..BuildTarget::solution(problem, source, Profile::Judge) }
}

fn compiler_words(language: &Language) -> Vec<String> {
    [&language.compile[..], &language.flags].concat()
}

/// The result ends with a line break, so that another file can follow it.
fn read_source(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = TextFile::clean(path).read_all()?;
    if !bytes.ends_with(b"\n") {
        bytes.push(b'\n');
    }
    Ok(bytes)
}

/// Latin-1 has a character for each byte, so text in any encoding comes out as it went in.
fn decode_latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn encode_latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

fn without_comments(code: &[u8], dialect: Dialect) -> Vec<u8> {
    encode_latin1(&text::without_comments(&decode_latin1(code), dialect))
}
