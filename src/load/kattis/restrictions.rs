//! What a Kattis package demands of the names of its files, and of a submission before it is built.

use std::path::Path;

use walkdir::WalkDir;

use crate::load::package::programs::Files;
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::limits::Bytes;
use crate::support::text::{counted, shown};
use crate::support::yaml::Yaml;

pub struct Restrictions {
    /// Codes of Kattis's table of languages. Empty if all are allowed.
    languages: Vec<String>,
    code_limit: Option<Bytes>,
    /// Earlier versions of the format forbid such names too, but their tools still read the files.
    ignores_invalid_names: bool,
}

impl Restrictions {
    pub fn read(problem_yaml: &Yaml) -> Result<Self> {
        let mut languages = problem_yaml.value("languages", Yaml::words)?.unwrap_or_default();
        languages.retain(|code| code != "all");
        let kibibytes = problem_yaml.value("limits.code", Yaml::amount)?;
        let version = problem_yaml.value("problem_format_version", Yaml::text)?;
        Ok(Self {
            languages,
            code_limit: kibibytes.map(|size| Bytes((size * 1024.0) as u64)),
            ignores_invalid_names: version.is_some_and(|name| name.starts_with("2025-09")),
        })
    }

    /// Whether the format has this test file or folder passed over for its name, as `1 copy.in` is.
    /// Programs never are, since the format's own table of languages has `.c++`.
    pub fn ignores(&self, path: &Path) -> bool {
        let name = name_of(path);
        let is_valid = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        self.ignores_invalid_names && (name.starts_with('-') || !name.chars().all(is_valid))
    }

    /// Says what in this folder is ignored for its name.
    pub fn ignored_in(&self, folder: &Path) -> Option<String> {
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        let ignored = Vec::from_iter(entries.flatten().filter(|entry| self.ignores(entry.path())));
        let (first, count) = (shown(ignored.first()?.path()), counted(ignored.len(), "name"));
        Some(format!(
            "ignored {count} such as {first}, since the format allows only letters, digits, \
             `_`, `.` and `-`"
        ))
    }

    pub fn check(&self, submission: &Path, language: &str, files: &Files) -> Result<()> {
        let submission = shown(submission);
        // No extension tells these variants from their plain language.
        let allows = |code: &String| {
            matches!(code.strip_prefix(language), Some("" | "gmp" | "numpy" | "algs4"))
        };
        if !self.languages.is_empty() && !self.languages.iter().any(allows) {
            return Err(Error::new(format!(
                "{submission} is in {language}, which the package does not allow"
            ))
            .help(format!("its problem.yaml allows {}", self.languages.join(", "))));
        }
        let size =
            Bytes(files.values().flat_map(|file| file.metadata()).map(|file| file.len()).sum());
        match self.code_limit.filter(|&limit| size > limit) {
            Some(limit) => Err(Error::new(format!("{submission} has {size} of code"))
                .help(format!("shorten it to the {limit} of the package's limits.code"))),
            None => Ok(()),
        }
    }
}
