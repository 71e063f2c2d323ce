//! Tasks in the style of the IOI, where the solution is a function that the task's grader calls.

use super::settings::{Family, Settings};
use super::{Role, Source};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, TextFile};
use crate::support::text::{Dialect, blank_comments_and_literals, shown};

impl Source {
    /// The solution gets the problem's grader, and so does a brute force that is written for it.
    pub(super) fn with_grader(mut self, role: Role, settings: &Settings) -> Result<Self> {
        let grader = &settings.grader;
        if grader.as_os_str().is_empty() || !matches!(role, Role::Main | Role::Brute) {
            return Ok(self);
        }
        let (family, is_same_language) = (self.language.family, self.language.covers(grader));
        if role == Role::Brute && (!is_same_language || self.has_main()) {
            return Ok(self);
        }
        if !is_same_language || !matches!(family, Family::C | Family::Java) {
            let (grader, path) = (shown(grader), shown(&self.path));
            return Err(Error::new(format!("the grader {grader} cannot be built with {path}"))
                .help("both have to be in C++, in C or in Java; `grader = \"\"` switches it off"));
        }
        let path = grader.metadata().and_then(|_| files::normal(grader));
        let path = path.on_file("read the grader", grader)?;
        // The task's header lies beside the grader.
        if family == Family::C && path.parent() != self.path.parent() {
            self.language.flags.push(format!("-idirafter{}", path.with_file_name("").display()));
        }
        Ok(Self { grader: Some(path), ..self })
    }

    fn has_main(&self) -> bool {
        let text = TextFile::clean(&self.path).read_to_string().unwrap_or_default();
        let code = blank_comments_and_literals(&text, Dialect::C);
        code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "main")
    }
}
