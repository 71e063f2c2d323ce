//! One run of a solution on one input, and what was found.

use std::path::Path;

use super::decision::Talk;
use super::protocol::NEXT_PASS;
use super::referee::{CaseFiles, Pass};
use super::ruling::Ruling;
use super::{Caveat, Detail, Helper, Referee, Solution, crash};
use crate::run::{End, RunFile, RunFolder, Runner};
use crate::support::error::{Error, Result, retry_if_script_saved};
use crate::support::files::{self, Stamp, TextFile};
use crate::support::limits::Usage;
use crate::support::text::shown;
use crate::support::verdict::Verdict;

pub struct Attempt<'a> {
    pub(super) referee: &'a Referee,
    pub(super) solution: &'a Solution,
    /// The only pass, unless the problem is multi-pass.
    pub(super) last: Pass,
    /// The files of that pass.
    pub(super) files: CaseFiles,
    /// The most that any pass used, since the limits apply to each.
    usage: Usage,
    /// The borrow keeps the runner from running anything else, which would replace the output.
    pub(super) folder: &'a RunFolder,
    pub(super) caveats: Vec<Caveat>,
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

impl Referee {
    /// Runs the solution on an input, as often as a multi-pass checker asks, and decides on it.
    pub fn attempt<'a>(
        &'a self,
        runner: &'a mut Runner,
        solution: &'a Solution,
        input: &Path,
        expected: Option<&Path>,
    ) -> Result<Attempt<'a>> {
        let stamps = || [Some(input), expected].map(|path| path.map(|it| (it, Stamp::of(it))));
        let before = stamps();
        let input = TextFile::new(input, self.form);
        let expected = expected.map(|path| TextFile::new(path, self.form));
        let mut case = CaseFiles { input, expected, pass: 1 };
        let mut last = retry_if_script_saved(|| self.run_pass(runner, solution, &case))?;
        let mut usage = last.run.usage;
        while let (Ruling::AnotherPass, None) = (&last.ruling, last.decision.fault) {
            let next = runner.folder.path(RunFile::NextInput);
            files::relocate(&runner.folder.path(RunFile::Feedback).join(NEXT_PASS), &next)?;
            case = CaseFiles { input: TextFile::raw(next), pass: case.pass + 1, ..case };
            last = retry_if_script_saved(|| self.run_pass(runner, solution, &case))?;
            let Usage { cpu, wall, memory } = last.run.usage;
            usage = Usage { cpu: cpu.max(usage.cpu), wall, memory: memory.max(usage.memory) };
        }
        if let Some((Some((path, _)), _)) =
            before.into_iter().zip(stamps()).find(|(old, new)| old != new)
        {
            return Err(Error::new(format!("{} was changed while its case ran", shown(path)))
                .help(
                    "if the solution writes to that file, remove that code and restore the file",
                ));
        }
        let mut caveats = self.caveats(&runner.folder, &case);
        if self.problem_rules.forbids_writing && last.run.file_created.is_some() {
            caveats.push(Caveat::WroteFile);
        }
        let folder = &runner.folder;
        Ok(Attempt { referee: self, solution, last, files: case, usage, folder, caveats })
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
        let pass = self.pass(solution, run, Ruling::ACCEPTED, Talk::Ordinary);
        Ok(Attempt {
            referee: self,
            solution,
            usage: pass.run.usage,
            last: Pass { has_stored_output: true, ..pass },
            files: CaseFiles { input: TextFile::raw(input), expected: None, pass: 1 },
            folder: &runner.folder,
            caveats: Vec::new(),
        })
    }

    fn caveats(&self, folder: &RunFolder, case: &CaseFiles) -> Vec<Caveat> {
        let has_tout = || folder.path(RunFile::Output).metadata().is_ok_and(|file| file.len() > 0);
        match (&self.checker, &self.interactor) {
            _ if self.is_scored
                || self.checker.iter().chain(&self.interactor).any(Helper::is_atcoders) =>
            {
                Vec::new()
            }
            (Some(_), _) if case.expected.is_none() => vec![Caveat::NoExpectedFile],
            (None, Some(_)) if has_tout() => vec![Caveat::UnreadInteractorResult],
            _ => Vec::new(),
        }
    }
}

impl Attempt<'_> {
    pub fn signature(&self) -> FailureSignature {
        let verdict = self.verdict();
        let stderr = String::from_utf8_lossy(&self.last.run.stderr.kept);
        let line = || Some(crash::source_line(&stderr, self.solution.source.as_ref()?)?.number);
        FailureSignature {
            verdict,
            crash: (verdict == Verdict::RuntimeError).then(|| (self.last.run.end, line())),
        }
    }

    /// Keeps the output at `path`. If there is none, an earlier one is removed from there.
    pub fn keep_output(&self, path: &Path) -> Result<()> {
        let output = self.folder.path(RunFile::Output);
        if !self.last.has_stored_output {
            files::remove(path);
            Ok(())
        } else if self.is_explained() {
            files::create_parent(path).and_then(|()| TextFile::raw(output).copy_to(path))
        } else {
            files::relocate(&output, path)
        }
    }

    /// Whether its evidence is gathered, for a screen.
    pub(super) fn is_explained(&self) -> bool {
        self.verdict() != Verdict::Accepted || self.referee.detail == Detail::Everything
    }

    pub fn usage(&self) -> Usage {
        self.usage
    }

    pub fn verdict(&self) -> Verdict {
        self.last.decision.verdict
    }
}
