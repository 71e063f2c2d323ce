//! Whatever decides on a problem's outputs. It is built once, and judges any number of solutions.

use std::borrow::Cow;
use std::path::Path;

use super::attempt::{Attempt, Caveat, Finding, verdict_of_run};
use super::{Detail, Helper, Solution, crash};
use crate::cache::Cache;
use crate::check::{Call, Capture, NEXT_PASS, compare_files};
use crate::error::{Error, Result};
use crate::files::{self, TextFile};
use crate::limits::Limit;
use crate::problem::{Arguments, Case, Expected, Problem, Role};
use crate::process::{
    Conversation, Dialogue, End, HeadAndTail, Mishap, Partners, Run, RunFile, Runner, Side, Wiring,
};
use crate::settings::{PointsGiven, Protocol, Rules};
use crate::text::shown;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Grader {
    pub rules: Rules,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
    pub detail: Detail,
    /// The name of the file in which the problem's rules would be changed. A package has none.
    pub settings_file: Option<String>,
    pub(super) passes: usize,
    pub(super) points: PointsGiven,
    pub(super) counts_stderr: bool,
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
            settings_file: settings_file.map(|name| name.display().to_string()),
            passes: problem.settings.passes,
            points: problem.settings.points,
            counts_stderr: problem.settings.counts_stderr,
            rules: problem.settings.rules,
            interactor: Helper::build(runner, cache, problem, Role::Interactor)?,
            checker: Helper::build(runner, cache, problem, Role::Checker)?,
        })
    }

    /// With what a package says of one case.
    pub fn for_case(&self, arguments: &Arguments) -> Cow<'_, Self> {
        if arguments.rules.is_none() && arguments.checker.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut own = Self { rules: arguments.rules.unwrap_or(self.rules), ..self.clone() };
        for helper in own.checker.iter_mut().chain(&mut own.interactor) {
            helper.source.args.extend_from_slice(&arguments.checker);
        }
        Cow::Owned(own)
    }

    /// `None` if the case has none and needs none. An error if it cannot be judged.
    pub fn expected_file<'a>(&self, case: &'a Case) -> Result<Option<&'a Path>> {
        match (&case.defect, &case.expected) {
            (Some(defect), _) => Err(Error::clone(defect)),
            (None, Expected::Missing(path))
                if self.checker.is_none() && self.interactor.is_none() =>
            {
                let bless = if self.settings_file.is_some() {
                    ", or let `judge bless` write it"
                } else {
                    ""
                };
                Err(Error::new(format!("{} has no expected file", shown(&case.input)))
                    .help(format!("create {}{bless}", shown(path))))
            }
            (None, expected) => Ok(expected.path()),
        }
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
        let mut case = CaseFiles { input, expected, pass: 1 };
        let mut last = self.pass(runner, solution, &case)?;
        while let Finding::AnotherPass = last.finding {
            let next = runner.folder.path(RunFile::NextInput);
            files::relocate(&runner.folder.path(RunFile::Feedback).join(NEXT_PASS), &next)?;
            case = CaseFiles { input: TextFile::raw(next), pass: case.pass + 1, ..case };
            let earlier =
                std::mem::replace(&mut last, self.pass(runner, solution, &case)?).run.usage;
            // The limits are those of one pass, so the figures are too.
            let usage = &mut last.run.usage;
            (usage.cpu, usage.memory) =
                (usage.cpu.max(earlier.cpu), usage.memory.max(earlier.memory));
        }
        let Pass { finding, run, dialogue, has_stored_output } = last;
        let is_unanswered = self.checker.is_some() && case.expected.is_none();
        let has_written =
            || runner.folder.path(RunFile::Output).metadata().is_ok_and(|file| file.len() > 0);
        let is_unread = self.interactor.is_some() && self.checker.is_none() && has_written();
        let caveats = [(is_unanswered, Caveat::NoExpectedFile), (is_unread, Caveat::UnreadTout)];
        Ok(Attempt {
            grader: self,
            solution,
            finding,
            run,
            input: case.input,
            output_in: has_stored_output.then_some(&runner.folder),
            dialogue,
            caveats: caveats
                .into_iter()
                .filter_map(|(holds, caveat)| holds.then_some(caveat))
                .collect(),
            pass: case.pass,
        })
    }

    fn pass(&self, runner: &mut Runner, solution: &Solution, case: &CaseFiles) -> Result<Pass> {
        if let Some(interactor) = &self.interactor {
            let (finding, Conversation { solution: run, dialogue, .. }) =
                self.interact(runner, solution, interactor, case)?;
            return Ok(Pass { finding, run, dialogue, has_stored_output: false });
        }
        let stdin = case.input.on_disk(runner.folder.path(RunFile::CleanInput))?;
        let is_compared = self.checker.is_none() && self.detail == Detail::Failures;
        let compared = case.expected.as_ref().filter(|_| is_compared);
        let mut capture = Capture::new(runner.folder.path(RunFile::Output), compared)?;
        let mut run = runner.run(&solution.program, Some(&stdin), &mut capture)?;
        if self.counts_stderr
            && run.succeeded()
            && run.printed + run.stderr.size > run.limits.output.0
        {
            run.end = End::Exceeded(Limit::Output);
        }
        if verdict_of_run(&run).is_none() && capture.equals_expected()? {
            return Ok(Pass {
                finding: Finding::RIGHT,
                run,
                dialogue: None,
                has_stored_output: false,
            });
        }
        capture.store_all()?;
        let bad_run = verdict_of_run(&run).map(|verdict| Ok(Finding::BadRun(verdict)));
        let finding = match bad_run.unwrap_or_else(|| self.check(runner, case))? {
            Finding::Differs { .. } | Finding::Rejected(_)
                if crash::lost_thread_to_memory(&run.stderr.kept) =>
            {
                Finding::BadRun(Verdict::MemoryLimit)
            }
            finding => finding,
        };
        Ok(Pass { finding, run, dialogue: None, has_stored_output: true })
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
            finding: verdict_of_run(&run).map_or(Finding::RIGHT, Finding::BadRun),
            run,
            input: TextFile::raw(input),
            output_in: Some(&runner.folder),
            dialogue: None,
            caveats: Vec::new(),
            pass: 1,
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
                case.pass,
            )?;
            let mut stdout = HeadAndTail::default();
            let run = runner.run(&call.command(&checker.program), call.stdin(), &mut stdout)?;
            return Ok(self.ruling(checker, case, &call, &run, &stdout.into_bytes()));
        }
        let expected = case.expected.clone();
        let expected =
            expected.ok_or_else(|| Error::new("there is nothing to check the output against"))?;
        let output = TextFile::raw(runner.folder.path(RunFile::Output));
        let difference = compare_files(&expected, &output, &self.rules)?;
        Ok(difference.map_or(Finding::RIGHT, |at| Finding::Differs { expected, at }))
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
        // A pass cannot be held twice, since the interactor keeps notes.
        let is_held_once = self.detail == Detail::Everything || self.passes > 1;
        if let Some(result) =
            converse(if is_held_once { Wiring::Relayed } else { Wiring::RelayedWhileShort })?
        {
            return Ok(result);
        }
        let direct = match converse(Wiring::Direct)? {
            Some(passed @ (Finding::Right(..), _)) => return Ok(passed),
            other => other,
        };
        match (converse(Wiring::Relayed)?, direct) {
            (Some((Finding::Right(..), _)), Some(failed)) => Ok(failed),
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
        let call = Call::prepare(
            &runner.folder,
            &interactor.source,
            &case.input,
            case.expected.as_ref(),
            case.pass,
        )?;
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
            self.ruling(interactor, case, &call, &talk.interactor, b""),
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
            (Finding::Right(..), None) if is_checked => self.check(runner, case)?,
            (ruling, None) => ruling,
        };
        Ok(Some((finding, talk)))
    }
}

pub(super) struct CaseFiles {
    pub input: TextFile,
    pub expected: Option<TextFile>,
    /// Counted from 1.
    pub pass: usize,
}

/// One run of the solution on a case.
struct Pass {
    finding: Finding,
    run: Run,
    dialogue: Option<Dialogue>,
    has_stored_output: bool,
}
