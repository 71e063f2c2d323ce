//! Whatever decides on a problem's outputs. It is built once, and judges any number of solutions.

use std::path::Path;

use super::attempt::{Attempt, Finding, verdict_of_run};
use super::{Helper, Solution, crash};
use crate::cache::Cache;
use crate::check::{Call, Capture, Decision, first_difference};
use crate::error::{Error, Result};
use crate::files::{self, TextFile};
use crate::limits::Limit;
use crate::problem::{Problem, Role};
use crate::process::{End, Run, RunFile, Runner, Side};
use crate::settings::{Protocol, Rules};

pub struct Grader {
    pub rules: Rules,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
}

impl Grader {
    pub fn build(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Self> {
        if problem.is_interactive() {
            problem.required(Role::Interactor)?;
        }
        Ok(Self {
            rules: problem.settings.rules,
            interactor: Helper::build(runner, cache, problem, Role::Interactor)?,
            checker: Helper::build(runner, cache, problem, Role::Checker)?,
        })
    }

    pub fn needs_expected(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }

    pub fn attempt<'a>(
        &self,
        runner: &'a mut Runner,
        solution: &'a Solution,
        input: &Path,
        expected: Option<&Path>,
    ) -> Result<Attempt<'a>> {
        let input = TextFile::new(input, self.rules.form());
        let expected = expected.map(|path| TextFile::new(path, self.rules.form()));
        if let Some(interactor) = &self.interactor {
            return self.interact(runner, solution, interactor, input, expected.as_ref());
        }

        let stdin = input.on_disk(runner.folder.path(RunFile::CleanInput))?;
        let compared = expected.as_ref().filter(|_| self.checker.is_none());
        let mut capture = Capture::new(runner.folder.path(RunFile::Output), compared)?;
        let run = runner.run(&solution.program, Some(&stdin), &mut capture)?;
        if run.succeeded() && capture.equals_expected()? {
            let finding = Finding::Right;
            return Ok(Attempt { solution, finding, run, input, output_in: None, dialogue: None });
        }
        let output = capture.into_file()?;
        let finding = match (verdict_of_run(&run), &self.checker, &expected) {
            (Some(verdict), ..) => Finding::BadRun(verdict),
            (None, Some(checker), _) => check(runner, checker, &input, expected.as_ref())?,
            (None, None, Some(expected)) => {
                match first_difference(expected.open()?, output.open()?, &self.rules)? {
                    Some(at) => Finding::Differs { expected: expected.clone(), at },
                    None => Finding::Right,
                }
            }
            (None, None, None) => {
                return Err(Error::new("there is nothing to check the output against"));
            }
        };
        Ok(Attempt {
            solution,
            finding,
            run,
            input,
            output_in: Some(&runner.folder),
            dialogue: None,
        })
    }

    fn interact<'a>(
        &self,
        runner: &mut Runner,
        solution: &'a Solution,
        interactor: &Helper,
        input: TextFile,
        expected: Option<&TextFile>,
    ) -> Result<Attempt<'a>> {
        let protocol = interactor.source.protocol;
        let call = Call::prepare(&runner.folder, protocol, &input, expected)?;
        files::recreate(&runner.folder.path(RunFile::Output))?;
        let accepts = |end| Decision::of(end, protocol) == Decision::Accepted;
        let talk =
            runner.converse(&solution.program, &call.command(&interactor.program), accepts)?;
        let ruling = ruling(interactor, &talk.interactor, &call.message(&talk.interactor));
        let checker = self.checker.as_ref().filter(|_| protocol == Protocol::Testlib);

        let finding = match (ruling, verdict_of_run(&talk.solution), checker) {
            _ if talk.deadlocked => Finding::Deadlock,
            (broke @ Finding::HelperBroke(_), ..) => broke,
            // Whatever the solution does after a rejection is only a consequence of it.
            (rejected @ Finding::Rejected(_), ..) if talk.ended_first == Side::Interactor => {
                rejected
            }
            (_, Some(verdict), _) => Finding::BadRun(verdict),
            (Finding::Right, None, Some(checker)) => check(runner, checker, &input, expected)?,
            (ruling, None, _) => ruling,
        };
        let (run, dialogue) = (talk.solution, Some(talk.dialogue));
        Ok(Attempt { solution, finding, run, input, output_in: None, dialogue })
    }
}

/// Asks a checker about the output in the runner's folder.
fn check(
    runner: &mut Runner,
    checker: &Helper,
    input: &TextFile,
    expected: Option<&TextFile>,
) -> Result<Finding> {
    let call = Call::prepare(&runner.folder, checker.source.protocol, input, expected)?;
    let (run, message) = call.check(runner, &checker.program)?;
    Ok(ruling(checker, &run, &message))
}

fn ruling(helper: &Helper, run: &Run, message: &str) -> Finding {
    let (noun, protocol) = (helper.role.noun(), helper.source.protocol);
    // An uncaught Python exception exits with 1, which testlib reads as a rejection.
    let exception = crash::python_exception(message).filter(|_| run.end == End::Exited(1));
    if exception.is_some_and(crash::is_programming_error) {
        return Finding::HelperBroke(helper.failure_saying(run, message));
    }
    let message =
        &exception.map_or_else(|| message.to_owned(), |last| format!("{last}\n{message}"));
    match Decision::of(run.end, protocol) {
        Decision::Accepted => Finding::Right,
        Decision::Rejected if message.is_empty() => {
            Finding::Rejected(format!("the {noun} rejected it, and {run}"))
        }
        Decision::Rejected => Finding::Rejected(format!("the {noun} says: {message}")),
        Decision::Broken => Finding::HelperBroke(
            helper.failure_saying(run, message).help(advice(run.end, protocol)),
        ),
    }
}

fn advice(end: End, protocol: Protocol) -> &'static str {
    match (end, protocol) {
        (End::Exceeded(Limit::Time | Limit::Idle), _) => "fix it, or raise helper-time-limit",
        (End::Exited(42 | 43), Protocol::Testlib) => {
            "that is a Kattis exit status: set protocol = \"kattis\""
        }
        (_, Protocol::Testlib) => {
            "under protocol = \"testlib\" it exits with 0 to accept and 1 to reject"
        }
        (_, Protocol::Kattis) => {
            "under protocol = \"kattis\" it exits with 42 to accept and 43 to reject"
        }
    }
}
