//! Finds out whether a checker that has no answer to compare with decides anything.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::trial::Trial;
use crate::judge::Programs;
use crate::problem::{Case, CaseName, Expected};
use crate::run::{RunFile, Runner};
use crate::support::error::Result;

/// A number, since a checker that only parses the output would reject a word.
const RUBBISH: &[u8] = b"-918273645\n";

/// A checker that loops over the tokens of the answer accepts anything if there are none.
#[derive(Default)]
pub struct CheckerProbe {
    /// The checker has rejected rubbish once, and is not asked again.
    is_trusted: AtomicBool,
}

impl CheckerProbe {
    /// Marks a pass as unchecked if the checker had no answer, and would have passed rubbish too.
    pub fn review(
        &self,
        programs: &Programs,
        runner: &mut Runner,
        input: &Path,
        answer: Option<&Path>,
        trial: &mut Trial,
    ) -> Result<()> {
        let Trial::Passed { is_checked: is_checked @ true, .. } = trial else { return Ok(()) };
        let referee = programs.referee(runner)?;
        let is_empty = |path: &Path| path.metadata().is_ok_and(|file| file.len() == 0);
        let needs_probe = referee.checker.is_some()
            && referee.interactor.is_none()
            && !self.is_trusted.load(Ordering::Relaxed)
            && answer.is_none_or(is_empty);
        if !needs_probe {
            return Ok(());
        }
        let rubbish = runner.folder.write(RunFile::NewAnswer, RUBBISH)?;
        let no_answer = Expected::Missing(input.with_extension("out"));
        let case = Case::new(CaseName::default(), input.to_owned(), no_answer);
        // A checker that crashes on rubbish has at least read it.
        if referee.accepts(runner, &case, &rubbish).unwrap_or(false) {
            *is_checked = false;
        } else {
            self.is_trusted.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}
