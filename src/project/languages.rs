//! Languages as data: how each is compiled and run. The built-in ones are in languages.toml.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits::Bytes;
use crate::text::shown;

/// What a command may contain in braces.
pub const PLACEHOLDERS: [&str; 9] =
    ["source", "folder", "build", "binary", "deps", "standard", "class", "memory", "stack"];

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub standard: String,
    /// Empty for a language that needs no build.
    pub compile: Vec<String>,
    /// The user's additions to `compile`.
    pub flags: Vec<String>,
    /// Make the compiler list the files it read, in Makefile syntax, at `{deps}`.
    pub deps_flags: Vec<String>,
    pub debug_flags: Vec<String>,
    pub run: Vec<String>,
    /// What the runtime itself needs on top of the memory limit.
    pub memory_allowance: Bytes,
    /// Advice for when the compiler or interpreter is missing.
    pub install: Option<String>,
    /// The user's own starting point for new solutions.
    pub template: Option<PathBuf>,
}

impl Language {
    pub fn covers(&self, source: &Path) -> bool {
        source.extension().is_some_and(|found| self.extensions.iter().any(|ours| found == &**ours))
    }
}

/// Where two languages claim an extension, the one configured last has it.
#[derive(Clone, Debug, Default)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn for_source(&self, source: &Path) -> Result<&Language> {
        self.0.iter().rev().find(|language| language.covers(source)).ok_or_else(|| {
            let known: Vec<&str> =
                self.0.iter().flat_map(|l| &l.extensions).map(String::as_str).collect();
            Error::new(format!("no language is set up for {}", shown(source))).help(format!(
                "use one of .{}, or add a [languages.NAME] table to judge.toml",
                known.join(", .")
            ))
        })
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        let has_name = |language: &&Language| language.name == name;
        let has_extension = |language: &&Language| language.extensions.iter().any(|e| e == name);
        let found =
            self.0.iter().find(has_name).or_else(|| self.0.iter().rev().find(has_extension));
        found.ok_or_else(|| {
            let known = self.0.iter().map(|language| language.name.as_str());
            Error::unknown(format!("there is no language `{name}`"), name, known)
        })
    }

    /// Removes a language so that it can be changed, or starts a new one.
    pub(super) fn take(&mut self, name: &str) -> Language {
        match self.0.iter().position(|language| language.name == name) {
            Some(index) => self.0.remove(index),
            None => Language { name: name.to_owned(), ..Language::default() },
        }
    }

    pub(super) fn put(&mut self, language: Language) {
        self.0.push(language);
    }
}
