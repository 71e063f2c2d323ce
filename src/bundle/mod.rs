//! Turns a solution and the local files that it includes into one file to submit.

mod c_family;
mod rust;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{FileContext, Result};
use crate::files::TextFile;
use crate::problem::Source;
use crate::settings::{Family, Toolchain};

#[derive(Default)]
pub struct Bundle {
    pub code: String,
    /// The canonical path of every file that went into it.
    pub sources: BTreeSet<PathBuf>,
    /// Every identifier of a Rust solution, from which to tell the crates it uses.
    pub identifiers: BTreeSet<String>,
}

impl Bundle {
    pub fn of(source: &Source, toolchain: &Toolchain) -> Result<Self> {
        let (mut bundle, solution) = (Self::default(), &source.path);
        bundle.code = match source.language.family {
            Family::Rust => rust::inline(solution, &mut bundle)?,
            Family::C => {
                c_family::inline(solution, &include_folders(source, toolchain), &mut bundle)?
            }
            Family::Java | Family::Other => bundle.read(solution)?.1,
        };
        Ok(bundle)
    }

    /// The canonical path and the text of a file that becomes part of the bundle.
    fn read(&mut self, path: &Path) -> Result<(PathBuf, String)> {
        let mut text = TextFile::clean(path).read_to_string()?;
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let canonical = path.canonicalize().on_file("read", path)?;
        self.sources.insert(canonical.clone());
        Ok((canonical, text))
    }
}

/// The folders that `-I` flags add, seen from where the compiler runs.
fn include_folders(Source { language, .. }: &Source, toolchain: &Toolchain) -> Vec<PathBuf> {
    let root = toolchain.root.clone().unwrap_or_default();
    let words = [&language.compile[..], &language.flags].concat();
    let folders =
        words.iter().enumerate().filter_map(|(at, word)| match word.strip_prefix("-I")? {
            "" => words.get(at + 1).map(String::as_str),
            folder => Some(folder),
        });
    folders.map(|folder| root.join(folder)).collect()
}
