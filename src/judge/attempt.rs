//! One run of a solution on one input, and the rules that give it a verdict.

use std::path::Path;

use super::{Harness, Helper, crash};
use crate::check::{Call, Capture, Decision, Difference, first_difference};
use crate::error::{Error, Result};
use crate::files::{self, TextFile};
use crate::limits::Limit;
use crate::process::{Dialogue, End, Run, Runner, Side};
use crate::project::Protocol;
use crate::verdict::Verdict;

/// Valid until its runner runs something else, since the output lies in the runner's scratch folder.
pub struct Attempt {
    pub finding: Finding,
    pub run: Run,
    pub input: TextFile,
    /// `None` if it passed or was interactive.
    pub output: Option<TextFile>,
    pub dialogue: Option<Dialogue>,
}

pub enum Finding {
    Right,
    /// The run itself went wrong, in the way that its end tells.
    BadRun(Verdict),
    Differs {
        expected: TextFile,
        at: Difference,
    },
    /// By a checker or an interactor, with this message.
    Rejected(String),
    Deadlock,
    HelperBroke(Error),
}

/// What two failures must share to count as the same one.
#[derive(Debug, PartialEq, Eq)]
pub struct Symptom {
    verdict: Verdict,
    /// How a crash ended, and on which line if it said so.
    crash: Option<(End, Option<usize>)>,
}

impl Attempt {
    pub fn symptom(&self, harness: &Harness) -> Symptom {
        let verdict = self.verdict();
        let place = || {
            crash::source_line(&String::from_utf8_lossy(&self.run.stderr), harness.source.as_ref()?)
        };
        let crash = (verdict == Verdict::RuntimeError)
            .then(|| (self.run.end, place().map(|line| line.number)));
        Symptom { verdict, crash }
    }

    pub fn verdict(&self) -> Verdict {
        match self.finding {
            Finding::Right => Verdict::Accepted,
            Finding::BadRun(verdict) => verdict,
            Finding::Differs { .. } | Finding::Rejected(_) => Verdict::WrongAnswer,
            Finding::Deadlock => Verdict::TimeLimit,
            Finding::HelperBroke(_) => Verdict::JudgeError,
        }
    }
}

impl Harness {
    pub fn attempt(
        &self,
        runner: &mut Runner,
        input: &Path,
        expected: Option<&Path>,
    ) -> Result<Attempt> {
        let input = TextFile::new(input, self.rules.form());
        let expected = expected.map(|path| TextFile::new(path, self.rules.form()));
        let (spare_input, spare_answer) =
            (runner.scratch_path("clean-input"), runner.scratch_path("clean-answer"));
        let clean_input = input.on_disk(&spare_input)?;
        let call = |runner: &Runner| {
            let answer = expected.as_ref().map(|file| file.on_disk(&spare_answer)).transpose()?;
            Call::prepare(runner, self.protocol, clean_input, answer)
        };
        if let Some(interactor) = &self.interactor {
            let call = call(runner)?;
            return self.interact(runner, interactor, &call, input.clone());
        }

        let compared = expected.as_ref().filter(|_| self.checker.is_none());
        let mut capture = Capture::new(runner.scratch_path("output"), compared)?;
        let run = runner.run(&self.solution, Some(clean_input), &mut capture)?;
        if run.succeeded() && capture.equals_expected()? {
            return Ok(Attempt {
                finding: Finding::Right,
                run,
                input,
                output: None,
                dialogue: None,
            });
        }
        let output = capture.into_file()?;
        let finding = match (verdict_of_run(&run), &self.checker, &expected) {
            (Some(verdict), ..) => Finding::BadRun(verdict),
            (None, Some(checker), _) => {
                let call = call(runner)?;
                self.check(runner, checker, &call, &output.path)?
            }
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
        Ok(Attempt { finding, run, input, output: Some(output), dialogue: None })
    }

    fn interact(
        &self,
        runner: &mut Runner,
        interactor: &Helper,
        call: &Call,
        input: TextFile,
    ) -> Result<Attempt> {
        let log = runner.scratch_path("output");
        files::recreate(&log)?;
        let accepts = |end| Decision::of(end, self.protocol) == Decision::Accepted;
        let talk =
            runner.converse(&self.solution, &call.command(&interactor.program, &log), accepts)?;
        let ruling = self.ruling(interactor, &talk.interactor, &call.message(&talk.interactor));

        let finding = match (ruling, verdict_of_run(&talk.solution)) {
            _ if talk.deadlocked => Finding::Deadlock,
            (broke @ Finding::HelperBroke(_), _) => broke,
            // Whatever the solution does after a rejection is only a consequence of it.
            (rejected @ Finding::Rejected(_), _) if talk.ended_first == Side::Interactor => {
                rejected
            }
            (_, Some(verdict)) => Finding::BadRun(verdict),
            (ruling, None) => match (&ruling, &self.checker, self.protocol) {
                (Finding::Right, Some(checker), Protocol::Testlib) => {
                    self.check(runner, checker, call, &log)?
                }
                _ => ruling,
            },
        };
        Ok(Attempt {
            finding,
            run: talk.solution,
            input,
            output: None,
            dialogue: Some(talk.dialogue),
        })
    }

    fn check(
        &self,
        runner: &mut Runner,
        checker: &Helper,
        call: &Call,
        output: &Path,
    ) -> Result<Finding> {
        let (run, message) = call.check(runner, &checker.program, output)?;
        Ok(self.ruling(checker, &run, &message))
    }

    fn ruling(&self, helper: &Helper, run: &Run, message: &str) -> Finding {
        let noun = helper.role.noun();
        // An uncaught Python exception exits with 1, which testlib reads as a rejection.
        let exception = crash::python_exception(message).filter(|_| run.end == End::Exited(1));
        if exception.is_some_and(crash::is_programming_error) {
            return Finding::HelperBroke(helper.failure_saying(run, message));
        }
        let message =
            &exception.map_or_else(|| message.to_owned(), |last| format!("{last}\n{message}"));
        match Decision::of(run.end, self.protocol) {
            Decision::Accepted => Finding::Right,
            Decision::Rejected if message.is_empty() => {
                Finding::Rejected(format!("the {noun} rejected it, and {run}"))
            }
            Decision::Rejected => Finding::Rejected(format!("the {noun} says: {message}")),
            Decision::Broken => Finding::HelperBroke(helper.failure_saying(run, message).help(
                match (run.end, self.protocol) {
                    (End::Exceeded(Limit::Time | Limit::Idle), _) => {
                        "fix it, or raise helper-time-limit"
                    }
                    (End::Exited(42 | 43), Protocol::Testlib) => {
                        "that is a Kattis exit status: set protocol = \"kattis\""
                    }
                    (_, Protocol::Testlib) => {
                        "under protocol = \"testlib\" it exits with 0 to accept and 1 to reject"
                    }
                    (_, Protocol::Kattis) => {
                        "under protocol = \"kattis\" it exits with 42 to accept and 43 to reject"
                    }
                },
            )),
        }
    }
}

/// The verdict that a run earns whatever it printed, if any.
pub fn verdict_of_run(run: &Run) -> Option<Verdict> {
    Some(match run.end {
        End::Exited(0) => return None,
        End::Exceeded(Limit::Time | Limit::Idle) => Verdict::TimeLimit,
        End::Exceeded(Limit::Memory) => Verdict::MemoryLimit,
        End::Exceeded(Limit::Output) => Verdict::OutputLimit,
        // A request for far too much fails without any memory having been used.
        End::Exited(_) | End::Signalled(_) if crash::failed_to_allocate(&run.stderr) => {
            Verdict::MemoryLimit
        }
        End::Exited(_) | End::Signalled(_) => Verdict::RuntimeError,
        End::Stopped => Verdict::JudgeError,
    })
}
