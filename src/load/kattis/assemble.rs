//! Copies of a Kattis package's programs in the cache, with their constants filled in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::constants::Constants;
use crate::load::package::programs::Files;
use crate::problem::settings::Language;
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{self, TextFile};
use crate::support::yaml::Yaml;

#[derive(Clone, Copy)]
pub struct Assembler<'a> {
    pub cache: &'a Cache,
    /// The package's folder. Constants are substituted only in files below it.
    pub folder: &'a Path,
    pub constants: &'a Constants,
}

impl Assembler<'_> {
    /// Reads a settings file of the test data, in whose text constants may stand.
    pub fn read_yaml(&self, path: &Path) -> Result<Yaml> {
        Yaml::read_edited(path, |text| self.constants.fill_in(&text, path))
    }

    pub fn alters(&self, files: &Files) -> bool {
        let has_constant =
            |text: String| self.constants.fill_in(&text, self.folder).ok() != Some(text);
        !self.constants.is_empty()
            && files
                .values()
                .filter(|real| real.starts_with(self.folder))
                .flat_map(fs::read_to_string)
                .any(has_constant)
    }

    /// Copies the files into a content-addressed cache folder, and returns that folder.
    pub fn assemble(&self, files: &Files) -> Result<PathBuf> {
        let mut contents = BTreeMap::new();
        for (file, real) in files {
            let form = if files::is_binary(real) { TextFile::raw } else { TextFile::clean };
            let content = match String::from_utf8(form(real).read_all()?) {
                Ok(text) if real.starts_with(self.folder) => {
                    self.constants.fill_in(&text, real)?.into_bytes()
                }
                Ok(text) => text.into_bytes(),
                Err(not_text) => not_text.into_bytes(),
            };
            contents.insert(file, content);
        }
        let folder = self.cache.assembled().join(format!("{:016x}", files::fingerprint(&contents)));
        if !folder.is_dir() {
            let staging = self.cache.staging()?;
            for (file, content) in contents {
                let path = staging.path().join(file);
                files::create(&path, content.as_slice())?;
                // A zip does not say which files are scripts.
                files::os::make_accessible(&path);
                // What a script builds lies in the copy, so a new copy has to be built anew.
                let mark = path.with_file_name(Language::REBUILD_MARKER);
                files::replace(&mark, files::unique_name().as_bytes())?;
            }
            files::publish(staging.path(), &folder)?;
        }
        Ok(folder)
    }
}
