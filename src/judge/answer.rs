//! The expected output of a new input: the brute force's, or the solution's own.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::referee::CaseFiles;
use super::{Helper, Programs, SetupFailure, crash};
use crate::problem::Role;
use crate::run::{Program, Run, RunFile, Runner};
use crate::support::error::{Error, Result, retry_if_script_saved};
use crate::support::files::{self, TextFile};
use crate::support::text::{printable, shown};
use crate::support::verdict::Verdict;

/// An expected output, in the runner's scratch folder.
pub struct Answer {
    pub path: PathBuf,
    /// The program that gave it.
    author: String,
    /// Why the solution had to answer. `None` for the brute force's answer.
    pub caveat: Option<String>,
}

/// Says where the answer came from.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {}", self.author)?;
        match &self.caveat {
            Some(caveat) => write!(
                f,
                "\n  note: this is only the solution's own answer, so check it yourself: {caveat}"
            ),
            None => Ok(()),
        }
    }
}

impl Answer {
    /// Runs `program`, and returns the run and the file that holds its output.
    pub fn run(runner: &mut Runner, program: &Program, input: &Path) -> Result<(Run, PathBuf)> {
        let path = runner.folder.path(RunFile::NewAnswer);
        let run = retry_if_script_saved(|| {
            runner.run(program, Some(input), &mut files::recreate(&path)?)
        })?;
        Ok((run, path))
    }
}

impl Helper {
    /// [`Answer::run`] for a brute force that gets at most `timeout` of CPU time.
    pub fn answer_within(
        &self,
        runner: &mut Runner,
        input: &Path,
        timeout: Duration,
    ) -> Result<(Run, PathBuf)> {
        let mut program = self.program.clone();
        program.limits.time = program.limits.time.min(timeout);
        Answer::run(runner, &program, input)
    }
}

impl Programs<'_> {
    /// Whether `answer` would pass on a case that has this expected file.
    pub fn accepts(
        &self,
        runner: &mut Runner,
        input: &Path,
        expected: &Path,
        answer: &Answer,
    ) -> Result<bool> {
        let referee = self.referee(runner)?;
        TextFile::raw(&answer.path).copy_to(&runner.folder.path(RunFile::Output))?;
        let [input, expected] = [input, expected].map(|path| TextFile::new(path, referee.form));
        referee.check(runner, &CaseFiles { input, expected: Some(expected), pass: 1 })?.accepts()
    }

    /// The brute force's answer, or else why there is none.
    pub fn brutes_answer(
        &self,
        runner: &mut Runner,
        input: &Path,
    ) -> Result<Result<Answer, String>> {
        let Some(brute) = self.helper(runner, Role::Brute)? else {
            return Ok(Err("there is no brute force".to_owned()));
        };
        let (run, path) = Answer::run(runner, &brute.program, input)?;
        if run.succeeded() {
            return Ok(Ok(Answer { path, author: brute.title(), caveat: None }));
        }
        let stderr = printable(&run.stderr.kept);
        let cause = crash::cause(&stderr).or(stderr.lines().last().map(str::to_owned));
        let cause = cause.map_or_else(String::new, |cause| format!(": {cause}"));
        Ok(Err(format!("{} {run}{cause}", brute.title())))
    }

    /// `caveat` says why the brute force has no answer. Only the user may make this one the truth.
    pub fn solutions_answer(
        &self,
        runner: &mut Runner,
        input: &Path,
        caveat: String,
    ) -> Result<Answer, SetupFailure> {
        let solution = self.solution(runner)?;
        let author =
            format!("the solution {}", solution.source.as_deref().map(shown).unwrap_or_default());
        let (run, path) = Answer::run(runner, &solution.program, input)?;
        if run.gave_output() {
            return Ok(Answer { path, author, caveat: Some(caveat) });
        }
        let ending = solution.describe(&run);
        let stderr = printable(&run.stderr.kept);
        let message = format!("nothing can answer: {caveat}, and {author} {ending}\n{stderr}");
        Err(SetupFailure { verdict: Verdict::RuntimeError, error: Error::new(message.trim_end()) })
    }
}
