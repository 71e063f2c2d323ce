//! Turns a solution and the local files that it includes into one file to submit.

mod c_family;
mod rust;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{FileContext, Result};
use crate::files::TextFile;
use crate::problem::Source;
use crate::settings::Family;

#[derive(Default)]
pub struct Bundle {
    pub code: String,
    /// The canonical path of every file that went into it.
    pub sources: BTreeSet<PathBuf>,
    /// Every identifier of a Rust solution, from which to tell the crates it uses.
    pub identifiers: BTreeSet<String>,
}

impl Bundle {
    /// `include_folders` are searched for C and C++ headers that do not lie beside the solution.
    pub fn of(source: &Source, include_folders: &[PathBuf]) -> Result<Self> {
        let (mut bundle, solution) = (Self::default(), &source.path);
        bundle.code = match source.language.family {
            Family::Rust => rust::inline(solution, &mut bundle)?,
            Family::C => c_family::inline(solution, include_folders, &mut bundle)?,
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
