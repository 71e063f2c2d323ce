//! One run of a solution on one input, and what was found.

use std::path::Path;

use super::finding::Finding;
use super::grader::CaseFiles;
use super::protocol::NEXT_PASS;
use super::{Caveat, Grader, Solution, crash, verdict_of_run};
use crate::run::{Dialogue, End, Run, RunFile, RunFolder, Runner};
use crate::support::error::{Result, retry_if_script_saved};
use crate::support::files::{self, TextFile};
use crate::support::limits::{Limit, Usage};
use crate::support::verdict::Verdict;

pub struct Attempt<'a> {
    pub(super) grader: &'a Grader,
    pub(super) solution: &'a Solution,
    pub(super) finding: Finding,
    pub(super) run: Run,
    pub(super) input: TextFile,
    /// Where the output is, unless the run passed or was interactive. The borrow keeps the runner
    /// from running anything else, which would replace the output.
    pub(super) output_in: Option<&'a RunFolder>,
    pub(super) dialogue: Option<Dialogue>,
    /// The solution failed, and then passed when it was run again to record the dialogue.
    pub(super) is_flaky: bool,
    pub(super) caveats: Vec<Caveat>,
    /// The pass of a multi-pass case, counted from 1.
    pub(super) pass: usize,
}

/// What two failures must share to count as the same one.
#[derive(Debug, PartialEq, Eq)]
pub struct FailureSignature {
    verdict: Verdict,
    /// For a crash, how the run ended and the source line, if stderr names it.
    crash: Option<(End, Option<usize>)>,
}

impl FailureSignature {
    /// Whether this failure can be detected only with an expected output.
    pub fn needs_answer(&self) -> bool {
        self.verdict == Verdict::WrongAnswer
    }
}

impl Grader {
    /// Runs the solution on an input, as often as a multi-pass checker asks, and decides on it.
    pub fn attempt<'a>(
        &'a self,
        runner: &'a mut Runner,
        solution: &'a Solution,
        input: &Path,
        expected: Option<&Path>,
    ) -> Result<Attempt<'a>> {
        let input = TextFile::new(input, self.form);
        let expected = expected.map(|path| TextFile::new(path, self.form));
        let mut case = CaseFiles { input, expected, pass: 1 };
        let mut last = retry_if_script_saved(|| self.run_pass(runner, solution, &case))?;
        while let Finding::AnotherPass = last.finding {
            let next = runner.folder.path(RunFile::NextInput);
            files::relocate(&runner.folder.path(RunFile::Feedback).join(NEXT_PASS), &next)?;
            case = CaseFiles { input: TextFile::raw(next), pass: case.pass + 1, ..case };
            let earlier = last.run.usage;
            last = retry_if_script_saved(|| self.run_pass(runner, solution, &case))?;
            // Limits apply to each pass, so report the maximum over the passes.
            let usage = &mut last.run.usage;
            usage.cpu = usage.cpu.max(earlier.cpu);
            usage.memory = usage.memory.max(earlier.memory);
        }
        let mut caveats = self.caveats(&runner.folder, &case);
        if self.contest.unwrap_or_default().forbids_writing && last.run.file_created.is_some() {
            caveats.push(Caveat::WroteFile);
        }
        let attempt = Attempt {
            grader: self,
            solution,
            finding: last.finding,
            run: last.run,
            output_in: last.has_stored_output.then_some(&runner.folder),
            dialogue: last.dialogue,
            is_flaky: last.is_flaky,
            caveats,
            input: case.input,
            pass: case.pass,
        };
        Ok(attempt.within_time_limit())
    }

    /// For an input whose answer is unknown, where any output will do. An interactor still decides.
    pub fn attempt_unchecked<'a>(
        &'a self,
        runner: &'a mut Runner,
        solution: &'a Solution,
        input: &Path,
    ) -> Result<Attempt<'a>> {
        if self.interactor.is_some() {
            return self.attempt(runner, solution, input, None);
        }
        let run = retry_if_script_saved(|| {
            let mut output = files::recreate(&runner.folder.path(RunFile::Output))?;
            runner.run(&solution.program, Some(input), &mut output)
        })?;
        Ok(Attempt {
            grader: self,
            solution,
            finding: verdict_of_run(&run).map_or(Finding::ACCEPTED, Finding::BadRun),
            run,
            input: TextFile::raw(input),
            output_in: Some(&runner.folder),
            dialogue: None,
            is_flaky: false,
            caveats: Vec::new(),
            pass: 1,
        })
    }

    fn caveats(&self, folder: &RunFolder, case: &CaseFiles) -> Vec<Caveat> {
        let has_tout = || folder.path(RunFile::Output).metadata().is_ok_and(|file| file.len() > 0);
        match (&self.checker, &self.interactor) {
            (Some(_), _) if case.expected.is_none() => vec![Caveat::NoExpectedFile],
            (None, Some(_)) if has_tout() => vec![Caveat::UnreadInteractorResult],
            _ => Vec::new(),
        }
    }
}

impl Attempt<'_> {
    /// A run that used the margin above its real time limit is a TLE, whatever it printed.
    pub(super) fn within_time_limit(mut self) -> Self {
        if let Some(limit) = self.solution.time_limit
            && self.run.usage.cpu > limit
        {
            self.finding = Finding::BadRun(Verdict::TimeLimit);
            self.run.end = End::Exceeded(Limit::Time);
            self.run.limits.time = limit;
        }
        self
    }

    pub fn signature(&self) -> FailureSignature {
        let verdict = self.verdict();
        let stderr = String::from_utf8_lossy(&self.run.stderr.kept);
        let line = || Some(crash::source_line(&stderr, self.solution.source.as_ref()?)?.number);
        FailureSignature {
            verdict,
            crash: (verdict == Verdict::RuntimeError).then(|| (self.run.end, line())),
        }
    }

    pub fn usage(&self) -> Usage {
        self.run.usage
    }

    pub fn verdict(&self) -> Verdict {
        match self.finding {
            Finding::Accepted(..) => Verdict::Accepted,
            Finding::BadRun(verdict) => verdict,
            Finding::Differs { .. } | Finding::Rejected(_) | Finding::Partial(..) => {
                Verdict::WrongAnswer
            }
            Finding::Deadlock => Verdict::TimeLimit,
            Finding::HelperFailed(_) | Finding::AnotherPass => Verdict::JudgeError,
        }
    }
}
