//! Whatever decides on a problem's outputs. It is built once, and judges any number of solutions.

use std::path::Path;

use super::attempt::{Attempt, Caveat, Finding, verdict_of_run};
use super::{Detail, Helper, Solution, crash};
use crate::cache::Cache;
use crate::check::{Call, Capture, Decision, compare_files};
use crate::error::{Error, Result};
use crate::files::{self, TextFile};
use crate::limits::Limit;
use crate::problem::{Problem, Role};
use crate::process::{
    Conversation, End, HeadAndTail, Mishap, Partners, Run, RunFile, Runner, Side, Wiring,
};
use crate::settings::{Protocol, Rules};
use crate::text::printable;
use crate::verdict::Verdict;

pub struct Grader {
    pub rules: Rules,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
    pub detail: Detail,
    /// The name of the file in which the problem's rules would be changed.
    pub settings_file: String,
}

impl Grader {
    pub fn build(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Self> {
        if problem.is_interactive() {
            problem.required(Role::Interactor)?;
            if problem.settings.files.are_used() {
                return Err(Error::new(
                    "an interactive problem cannot have `input-file` or `output-file`",
                )
                .help("remove them: the solution talks on stdin and stdout"));
            }
        }
        let settings_file = problem.settings_files.last().and_then(|file| file.file_name());
        Ok(Self {
            detail: Detail::Failures,
            settings_file: settings_file.unwrap_or_default().display().to_string(),
            rules: problem.settings.rules,
            interactor: Helper::build(runner, cache, problem, Role::Interactor)?,
            checker: Helper::build(runner, cache, problem, Role::Checker)?,
        })
    }

    pub fn needs_expected(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }

    pub fn attempt<'a>(
        &'a self,
        runner: &'a mut Runner,
        solution: &'a Solution,
        input: &Path,
        expected: Option<&Path>,
    ) -> Result<Attempt<'a>> {
        let input = TextFile::new(input, self.rules.form());
        let expected = expected.map(|path| TextFile::new(path, self.rules.form()));
        let case = CaseFiles { input, expected };
        let unanswered = self.checker.is_some() && case.expected.is_none();
        let mut caveats: Vec<Caveat> =
            unanswered.then_some(Caveat::NoExpectedFile).into_iter().collect();
        if let Some(interactor) = &self.interactor {
            let (finding, talk) = self.interact(runner, solution, interactor, &case)?;
            let has_written =
                runner.folder.path(RunFile::Output).metadata().is_ok_and(|file| file.len() > 0);
            caveats.extend((has_written && self.checker.is_none()).then_some(Caveat::UnreadTout));
            let (run, input, dialogue) = (talk.solution, case.input, talk.dialogue);
            return Ok(Attempt {
                grader: self,
                solution,
                finding,
                run,
                input,
                output_in: None,
                dialogue,
                caveats,
            });
        }

        let stdin = case.input.on_disk(runner.folder.path(RunFile::CleanInput))?;
        let compared = case
            .expected
            .as_ref()
            .filter(|_| self.checker.is_none() && self.detail == Detail::Failures);
        let mut capture = Capture::new(runner.folder.path(RunFile::Output), compared)?;
        let run = runner.run(&solution.program, Some(&stdin), &mut capture)?;
        let (finding, output_in) = if verdict_of_run(&run).is_none() && capture.equals_expected()? {
            (Finding::Right(String::new()), None)
        } else {
            capture.store_all()?;
            let bad_run = verdict_of_run(&run).map(|verdict| Ok(Finding::BadRun(verdict)));
            let finding = match bad_run.unwrap_or_else(|| self.check(runner, &case))? {
                Finding::Differs { .. } | Finding::Rejected(_)
                    if crash::lost_thread_to_memory(&run.stderr.kept) =>
                {
                    Finding::BadRun(Verdict::MemoryLimit)
                }
                finding => finding,
            };
            (finding, Some(&runner.folder))
        };
        Ok(Attempt {
            grader: self,
            solution,
            finding,
            run,
            input: case.input,
            output_in,
            dialogue: None,
            caveats,
        })
    }

    /// For an input whose answer is not known, where any output will do. An interactor still decides.
    pub fn attempt_unchecked<'a>(
        &'a self,
        runner: &'a mut Runner,
        solution: &'a Solution,
        input: &Path,
    ) -> Result<Attempt<'a>> {
        if self.interactor.is_some() {
            return self.attempt(runner, solution, input, None);
        }
        let mut output = files::recreate(&runner.folder.path(RunFile::Output))?;
        let run = runner.run(&solution.program, Some(input), &mut output)?;
        Ok(Attempt {
            grader: self,
            solution,
            finding: verdict_of_run(&run).map_or(Finding::Right(String::new()), Finding::BadRun),
            run,
            input: TextFile::raw(input),
            output_in: Some(&runner.folder),
            dialogue: None,
            caveats: Vec::new(),
        })
    }

    /// Decides on the output in the runner's folder.
    pub(super) fn check(&self, runner: &mut Runner, case: &CaseFiles) -> Result<Finding> {
        if let Some(checker) = &self.checker {
            let call = Call::prepare(
                &runner.folder,
                &checker.source,
                &case.input,
                case.expected.as_ref(),
            )?;
            let mut stdout = HeadAndTail::default();
            let run = runner.run(&call.command(&checker.program), call.stdin(), &mut stdout)?;
            return Ok(ruling(checker, &call, &run, &stdout.into_bytes()));
        }
        let expected = case.expected.clone();
        let expected =
            expected.ok_or_else(|| Error::new("there is nothing to check the output against"))?;
        let output = TextFile::raw(runner.folder.path(RunFile::Output));
        let difference = compare_files(&expected, &output, &self.rules)?;
        Ok(difference.map_or(Finding::Right(String::new()), |at| Finding::Differs { expected, at }))
    }

    /// A long dialogue is started again over plain pipes. If it fails there, it is held a third time
    /// to record it, and the failure stands even if that run passes.
    fn interact(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        interactor: &Helper,
        case: &CaseFiles,
    ) -> Result<(Finding, Conversation)> {
        let mut converse = |wiring| self.converse(runner, solution, interactor, case, wiring);
        let is_shown = self.detail == Detail::Everything;
        if let Some(result) =
            converse(if is_shown { Wiring::Relayed } else { Wiring::RelayedWhileShort })?
        {
            return Ok(result);
        }
        let direct = match converse(Wiring::Direct)? {
            Some(passed @ (Finding::Right(_), _)) => return Ok(passed),
            other => other,
        };
        match (converse(Wiring::Relayed)?, direct) {
            (Some((Finding::Right(_), _)), Some(failed)) => Ok(failed),
            (recorded, _) => recorded.ok_or(Error::Cancelled),
        }
    }

    fn converse(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        interactor: &Helper,
        case: &CaseFiles,
        wiring: Wiring,
    ) -> Result<Option<(Finding, Conversation)>> {
        let call =
            Call::prepare(&runner.folder, &interactor.source, &case.input, case.expected.as_ref())?;
        files::recreate(&runner.folder.path(RunFile::Output))?;
        let partners = Partners {
            solution: &solution.program,
            interactor: &call.command(&interactor.program),
            accepting_end: call.accepting_end(),
        };
        let Some(talk) = runner.converse(partners, wiring)? else {
            return Ok(None);
        };
        let is_checked = self.checker.is_some() && interactor.source.protocol == Protocol::Testlib;
        let finding = match (
            ruling(interactor, &call, &talk.interactor, b""),
            verdict_of_run(&talk.solution),
        ) {
            _ if talk.mishap == Some(Mishap::Deadlock) => Finding::Deadlock,
            (_, Some(verdict)) if talk.interactor.end == End::Stopped => Finding::BadRun(verdict),
            (broke @ Finding::HelperBroke(_), _) => broke,
            (Finding::Rejected(_), _) if talk.mishap == Some(Mishap::NeverBegan) => {
                let failure =
                    interactor.failure_saying(&talk.interactor, &call.message(&talk.interactor));
                let help = "it ended before reading or printing anything: check `protocol`, \
                            `interactor-args` and the input file";
                Finding::HelperBroke(failure.help(help))
            }
            // Whatever the solution does after a rejection is only a consequence of it.
            (rejected @ Finding::Rejected(_), _) if talk.left_first == Side::Interactor => rejected,
            (_, Some(verdict)) => Finding::BadRun(verdict),
            (Finding::Right(_), None) if is_checked => self.check(runner, case)?,
            (ruling, None) => ruling,
        };
        Ok(Some((finding, talk)))
    }
}

pub(super) struct CaseFiles {
    pub input: TextFile,
    pub expected: Option<TextFile>,
}

/// What a checker or an interactor means by its run. `stdout` is its message if it left no other.
fn ruling(helper: &Helper, call: &Call, run: &Run, stdout: &[u8]) -> Finding {
    let message = Some(call.message(run)).filter(|message| !message.is_empty());
    let message = message.unwrap_or_else(|| printable(stdout));
    let broke = |help: &str| Finding::HelperBroke(helper.failure_saying(run, &message).help(help));
    // An uncaught exception exits with 1, which testlib reads as a rejection.
    let exception = crash::python_exception(&message).filter(|_| run.end == End::Exited(1));
    if run.end == End::Exited(1) && crash::is_programming_error(&message) {
        return Finding::HelperBroke(helper.failure_saying(run, &message));
    }
    let noun = helper.role.noun();
    match (call.decision(run), exception) {
        (Decision::Accepted, _) if message.is_empty() => Finding::Right(message),
        (Decision::Accepted, _) => Finding::Right(format!("the {noun} says: {message}")),
        (Decision::Rejected, _) if message.is_empty() => {
            Finding::Rejected(format!("the {noun} rejected it, and {run}"))
        }
        (Decision::Rejected, None) => Finding::Rejected(format!("the {noun} says: {message}")),
        (Decision::Rejected, Some(last)) => {
            Finding::Rejected(format!("the {noun} says: {last}\n{message}"))
        }
        (Decision::AnotherPass, _) => {
            broke("it wrote nextpass.in, and the judge does not run multi-pass problems")
        }
        (Decision::Broken, _) => broke(advice(run.end, helper.source.protocol)),
    }
}

fn advice(end: End, protocol: Protocol) -> &'static str {
    match (end, protocol) {
        (End::Exceeded(Limit::Time | Limit::Idle), _) => "fix it, or raise helper-time-limit",
        (End::Exited(42 | 43), Protocol::Testlib) => {
            "that is a Kattis exit status: set protocol = \"kattis\""
        }
        (End::Exited(3), Protocol::Testlib) => {
            "3 is testlib's FAIL: it finds fault with itself, the input or the expected file"
        }
        (_, Protocol::Testlib) => {
            "under protocol = \"testlib\" it exits with 0 to accept and 1 to reject; \
             if it was written for Kattis, set protocol = \"kattis\""
        }
        (_, Protocol::Kattis) => {
            "under protocol = \"kattis\" it exits with 42 to accept and 43 to reject; \
             if it uses testlib, set protocol = \"testlib\""
        }
    }
}
