//! What a Kattis package demands of a submission before it is built.

use std::path::Path;

use super::assemble::Files;
use crate::support::error::{Error, Result};
use crate::support::limits::Bytes;
use crate::support::text::shown;
use crate::support::yaml::Yaml;

pub struct Restrictions {
    /// Codes of Kattis's table of languages. Empty if all are allowed.
    languages: Vec<String>,
    code_limit: Option<Bytes>,
}

impl Restrictions {
    pub fn read(problem_yaml: &Yaml) -> Result<Self> {
        let mut languages = problem_yaml.value("languages", Yaml::words)?.unwrap_or_default();
        languages.retain(|code| code != "all");
        let kibibytes = problem_yaml.value("limits.code", Yaml::amount)?;
        Ok(Self { languages, code_limit: kibibytes.map(|size| Bytes((size * 1024.0) as u64)) })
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
