//! The cases and the limits that cargo-compete and CPH keep for a source. Their files are read where
//! they are, and never written.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::cargo::CargoPackage;
use super::{compete, cph};
use crate::problem::settings::PartialSettings;
use crate::problem::{Case, CaseName, Cases, Expected};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::shown;

#[derive(Clone, Copy)]
enum Tool {
    CargoCompete,
    Cph,
}

/// A tool's file about one source.
pub struct ForeignFile<'a> {
    pub path: &'a Path,
    pub source: &'a Path,
    pub cargo_package: Option<&'a CargoPackage>,
    cache: &'a Cache,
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

type FilesByStem = HashMap<String, Vec<(Tool, PathBuf)>>;

/// The files of both tools, found once for each folder and kind of source: in a Cargo package or not.
#[derive(Default)]
pub struct ForeignFiles(RefCell<HashMap<(PathBuf, bool), Result<FilesByStem>>>);

impl ForeignFiles {
    /// Reads for `source` the files of any source beside it that has this lower-case stem.
    pub fn read(
        &self,
        source: &Path,
        stem: &str,
        package: Option<&CargoPackage>,
        cache: &Cache,
    ) -> Result<ForeignProblem> {
        let folder = source.parent().unwrap_or(source);
        let mut found = self.0.borrow_mut();
        let by_stem = found
            .entry((folder.to_owned(), package.is_some()))
            .or_insert_with(|| find(folder, package));

        let mut problem = ForeignProblem::default();
        for (tool, path) in by_stem.as_ref().map_err(Clone::clone)?.get(stem).into_iter().flatten()
        {
            let file = ForeignFile { path, source, cargo_package: package, cache };
            match tool {
                Tool::CargoCompete => compete::read(&file, &mut problem)?,
                Tool::Cph => cph::read(&file, &mut problem)?,
            }
            problem.files.push(path.clone());
        }
        Ok(problem)
    }
}

fn find(folder: &Path, package: Option<&CargoPackage>) -> Result<FilesByStem> {
    let suites = package.map_or(Ok(Vec::new()), |package| compete::find(folder, package))?;
    let mut by_stem = FilesByStem::new();
    for (tool, files) in [(Tool::CargoCompete, suites), (Tool::Cph, cph::find(folder))] {
        for (stem, file) in files {
            by_stem.entry(stem.to_lowercase()).or_default().push((tool, file));
        }
    }
    Ok(by_stem)
}

impl ForeignFile<'_> {
    /// A case that the file holds as text, which programs need as files. Those go into the cache, in
    /// a folder that is named for their content.
    pub fn extract_case(&self, name: &str, input: &str, expected: &str) -> Result<Case> {
        let folder =
            self.cache.extracted().join(format!("{:016x}", files::fingerprint((input, expected))));
        let (input_path, expected_path) = (folder.join("case.in"), folder.join("case.out"));
        files::write_if_different(&input_path, input.as_bytes())?;
        files::write_if_different(&expected_path, expected.as_bytes())?;
        // The name becomes part of the path of a saved output.
        let is_usable = |c: char| c.is_alphanumeric() || "-_".contains(c);
        let name = CaseName::new(name.replace(|c| !is_usable(c), "-"));
        Ok(Case::new(name, input_path, Expected::At(expected_path)))
    }

    pub fn unsupported(&self, feature: &str, consequence: &str) -> String {
        format!("{}: {feature} is not supported, so {consequence}", shown(self.path))
    }

    /// A tool's checker is called in a way of its own. Without it a right answer may be a WA.
    pub fn unsupported_checker(&self, key: &str) -> String {
        let stem = self.source.file_stem().unwrap_or_default().display();
        self.unsupported(key, &format!("outputs are compared unless there is a {stem}_checker"))
    }
}
