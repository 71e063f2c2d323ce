//! Whatever decides on a problem's outputs. It is built once, and judges any number of solutions.

use std::borrow::Cow;
use std::path::Path;

use super::compare::{Capture, first_difference};
use super::decision::{Decision, Strictness, Talk, decide};
use super::protocol::Call;
use super::ruling::Ruling;
use super::{Detail, Helper, Solution, atcoder};
use crate::problem::settings::{CompareMode, CompareRules};
use crate::problem::{Arguments, Case, Expected, FullPoints, Ownership, Problem, Role, Rules};
use crate::run::{Dialogue, HeadAndTail, Run, RunFile, RunFolder, Runner, WorkingFile};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{Form, TextFile};
use crate::support::text::shown;
use crate::support::verdict::Verdict;

#[derive(Clone)]
pub struct Referee {
    pub rules: CompareRules,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
    pub(super) detail: Detail,
    pub(super) form: Form,
    /// The name of the file in which the problem's rules would be changed.
    pub(super) settings_file: Option<String>,
    pub(super) problem_rules: Rules,
    /// As in [`Arguments`], for the case at hand.
    pub(super) full_points: FullPoints,
    pub(super) is_scored: bool,
    /// The interactor is a tester that takes the input's path before the solution's command.
    pub(super) tester_takes_input: bool,
}

impl Referee {
    pub fn build(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        detail: Detail,
    ) -> Result<Self> {
        if problem.is_interactive() {
            problem.required(Role::Interactor)?;
            if problem.settings.named_files().are_used() {
                return Err(Error::new(
                    "an interactive problem cannot have `input-file` or `output-file`",
                )
                .help("remove them: the solution talks on stdin and stdout"));
            }
        }
        let is_scored = problem.objective().is_some();
        if is_scored && !problem.is_interactive() && !problem.sources.contains_key(&Role::Checker) {
            return Err(Error::new(format!("{} has an objective, and nothing to give its scores", problem.name))
                .help("unpack the contest's tools/ beside the solution, or add a checker that prints `Score = N`"));
        }
        let interactor = Helper::build(runner, cache, problem, Role::Interactor)?;
        let tester_takes_input = match interactor.as_ref().filter(|it| it.is_atcoders()) {
            Some(tester) => atcoder::takes_input_as_argument(runner, tester)?,
            None => false,
        };
        let settings_file = problem.settings_files.last().and_then(|file| file.file_name());
        Ok(Self {
            detail,
            form: problem.form(),
            settings_file: settings_file.map(|name| name.display().to_string()),
            problem_rules: problem.rules,
            full_points: FullPoints::Any,
            rules: problem.settings.compare_rules(),
            is_scored,
            tester_takes_input,
            interactor,
            checker: Helper::build(runner, cache, problem, Role::Checker)?,
        })
    }

    /// This referee with what a package sets for one case. Its programs find the `submitted` files
    /// in their working folder.
    pub fn for_case(&self, arguments: &Arguments, submitted: &[WorkingFile]) -> Cow<'_, Self> {
        if *arguments == Arguments::default() && submitted.is_empty() {
            return Cow::Borrowed(self);
        }
        let rules = arguments.rules.unwrap_or(self.rules);
        let mut own = Self { rules, full_points: arguments.full_points, ..self.clone() };
        for helper in own.checker.iter_mut().chain(&mut own.interactor) {
            helper.source.args.extend_from_slice(&arguments.checker);
            helper.program.working_files.splice(0..0, submitted.iter().cloned());
        }
        Cow::Owned(own)
    }

    /// Whether a ready-made output passes a case. An error if the checker fails.
    pub fn accepts(&self, runner: &mut Runner, case: &Case, output: &Path) -> Result<bool> {
        TextFile::new(output, self.form).copy_to(&runner.folder.path(RunFile::Output))?;
        let expected = self.expected_file(case)?.map(|path| TextFile::new(path, self.form));
        let files = CaseFiles { input: TextFile::new(&case.input, self.form), expected, pass: 1 };
        self.for_case(&case.arguments, &[]).check(runner, &files)?.accepts()
    }

    /// `None` if the case has no expected file and needs none. An error if it cannot be judged.
    pub fn expected_file<'a>(&self, case: &'a Case) -> Result<Option<&'a Path>> {
        match (&case.defect, &case.expected) {
            (Some(defect), _) => Err(Error::clone(defect)),
            (None, Expected::Missing(path)) if self.compares() => {
                let bless = if case.ownership == Ownership::Foreign {
                    ""
                } else {
                    ", or let `judge bless` write it from a brute force"
                };
                Err(Error::new(format!("{} has no expected file", shown(&case.input))).help(
                    format!("create {}{bless}; --compare none only shows the output", shown(path)),
                ))
            }
            (None, expected) => Ok(expected.path()),
        }
    }

    /// Whether outputs are compared with expected files.
    fn compares(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none() && self.rules.mode != CompareMode::None
    }

    pub(super) fn run_pass(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        case: &CaseFiles,
    ) -> Result<Pass> {
        let pass = match &self.interactor {
            Some(tester) if tester.is_atcoders() => self.test(runner, solution, tester, case)?,
            Some(interactor) => self.interact(runner, solution, interactor, case)?,
            None => self.run_alone(runner, solution, case)?,
        };
        if !(self.is_scored && pass.is_accepted()) {
            return Ok(pass);
        }
        let ruling = pass.ruling.requiring_score();
        let Pass { run, ruling, decision, .. } =
            self.pass(solution, pass.run, ruling, Talk::Ordinary);
        Ok(Pass { run, ruling, decision, ..pass })
    }

    fn run_alone(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        case: &CaseFiles,
    ) -> Result<Pass> {
        let stdin = case.input.on_disk(runner.folder.path(RunFile::CleanInput))?;
        // An output that a checker reads, or that is shown even if it is right, has to be stored.
        let is_compared = self.compares() && self.detail == Detail::Failures;
        let compared = case.expected.as_ref().filter(|_| is_compared);
        let mut capture = Capture::new(runner.folder.path(RunFile::Output), compared)?;
        let run = runner.run(&solution.program, Some(&stdin), &mut capture)?;
        let unchecked = self.pass(solution, run, Ruling::ACCEPTED, Talk::Ordinary);
        let has_fault = unchecked.decision.fault.is_some();
        if !has_fault && capture.equals_expected()? {
            return Ok(unchecked);
        }
        capture.store_all()?;
        let ruling = if has_fault { Ruling::NotGiven } else { self.check(runner, case)? };
        let pass = self.pass(solution, unchecked.run, ruling, Talk::Ordinary);
        Ok(Pass { has_stored_output: true, ..pass })
    }

    /// A run with its verdict.
    pub(super) fn pass(&self, solution: &Solution, run: Run, ruling: Ruling, talk: Talk) -> Pass {
        let counts_stderr = self.problem_rules.counts_stderr;
        let strictness = Strictness { time_limit: solution.time_limit, counts_stderr };
        Pass {
            decision: decide(&run, &ruling, talk, strictness),
            run,
            ruling,
            dialogue: None,
            is_flaky: false,
            unseen_output: 0,
            has_stored_output: false,
        }
    }

    /// Rules on the output in the runner's folder.
    pub(super) fn check(&self, runner: &mut Runner, case: &CaseFiles) -> Result<Ruling> {
        if let Some(checker) = &self.checker {
            let call = case.call(&runner.folder, checker)?;
            let mut stdout = HeadAndTail::default();
            let run = runner.run(&call.command(&checker.program), call.stdin(), &mut stdout)?;
            return Ok(self.ruling(checker, case, &call, &run, &stdout.into_bytes()));
        }
        if self.rules.mode == CompareMode::None {
            return Ok(Ruling::NotCompared);
        }
        let Some(expected) = case.expected.clone() else {
            return Err(Error::new("there is nothing to check the output against"));
        };
        let is_exact = self.rules.mode == CompareMode::Exact;
        let expected =
            if is_exact { expected } else { TextFile::new(expected.path, Form::Decoded) };
        let output = TextFile::raw(runner.folder.path(RunFile::Output));
        let difference = first_difference(expected.open()?, output.open()?, &self.rules)?;
        Ok(difference.map_or(Ruling::ACCEPTED, |at| Ruling::Differs { expected, at }))
    }
}

pub(super) struct CaseFiles {
    pub input: TextFile,
    pub expected: Option<TextFile>,
    /// Counted from 1.
    pub pass: usize,
}

impl CaseFiles {
    pub fn call<'a>(&self, folder: &RunFolder, helper: &'a Helper) -> Result<Call<'a>> {
        Call::prepare(folder, &helper.source, &self.input, self.expected.as_ref(), self.pass)
    }
}

/// One run of the solution on a case.
pub(super) struct Pass {
    pub run: Run,
    pub ruling: Ruling,
    pub decision: Decision,
    pub dialogue: Option<Dialogue>,
    /// The solution failed, and then passed when it was run again to record the dialogue.
    pub is_flaky: bool,
    /// As in a [`Conversation`](crate::run::Conversation).
    pub unseen_output: u64,
    /// The output is in the runner's folder, as it is unless the run passed or was interactive.
    pub has_stored_output: bool,
}

impl Pass {
    pub fn is_accepted(&self) -> bool {
        self.decision.verdict == Verdict::Accepted
    }
}
