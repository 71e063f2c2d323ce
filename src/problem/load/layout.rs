//! The interface to the layouts in which other tools keep a solution's cases.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::cargo::CargoPackage;
use crate::problem::Cases;
use crate::problem::settings::PartialSettings;
use crate::support::cache::Cache;
use crate::support::error::Result;

/// A reader of one tool's files. It never writes to them.
pub trait Layout: Sync {
    /// The tool's files for the sources in `folder`, each with the stem of its source.
    fn find(&self, folder: &Path, package: Option<&CargoPackage>)
    -> Result<Vec<(String, PathBuf)>>;

    /// Adds what one of those files says of a source.
    fn read(&self, file: &LayoutFile, problem: &mut ForeignProblem) -> Result<()>;
}

pub struct LayoutFile<'a> {
    pub path: &'a Path,
    pub source: &'a Path,
    pub package: Option<&'a CargoPackage>,
    /// Where cases that the file holds as text are written out.
    pub cache: &'a Cache,
}

/// What other tools say of a source.
#[derive(Default)]
pub struct ForeignProblem {
    /// These lie below all of the judge's own settings.
    pub settings: PartialSettings,
    pub cases: Vec<Cases>,
    /// The features that are not supported.
    pub warnings: Vec<String>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
}

type FilesBySource = HashMap<String, Vec<(&'static dyn Layout, PathBuf)>>;

/// The files of every layout, found once for each folder.
pub(super) struct ForeignFiles {
    layouts: &'static [&'static dyn Layout],
    /// By a folder, and by whether its sources are asked for as a package's.
    found: RefCell<HashMap<(PathBuf, bool), Result<FilesBySource>>>,
}

impl ForeignFiles {
    pub fn new(layouts: &'static [&dyn Layout]) -> Self {
        Self { layouts, found: RefCell::default() }
    }

    /// Reads for `source` the files of any source beside it that has this lower-case stem.
    pub fn read(
        &self,
        source: &Path,
        stem: &str,
        package: Option<&CargoPackage>,
        cache: &Cache,
    ) -> Result<ForeignProblem> {
        let folder = source.parent().unwrap_or(source);
        let mut found = self.found.borrow_mut();
        let by_source = found
            .entry((folder.to_owned(), package.is_some()))
            .or_insert_with(|| self.find(folder, package));

        let mut problem = ForeignProblem::default();
        for (layout, path) in
            by_source.as_ref().map_err(Clone::clone)?.get(stem).into_iter().flatten()
        {
            layout.read(&LayoutFile { path, source, package, cache }, &mut problem)?;
            problem.files.push(path.clone());
        }
        Ok(problem)
    }

    fn find(&self, folder: &Path, package: Option<&CargoPackage>) -> Result<FilesBySource> {
        let mut by_source = FilesBySource::new();
        for &layout in self.layouts {
            for (source, file) in layout.find(folder, package)? {
                by_source.entry(source.to_lowercase()).or_default().push((layout, file));
            }
        }
        Ok(by_source)
    }
}
