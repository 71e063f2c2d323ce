//! One solution on one problem: what the scheduler builds, runs and grades.

use std::sync::OnceLock;

use super::schedule::{Task, Workload};
use super::score::Grade;
use super::tally::{Contest, Live, Tally};
use super::{CaseResult, ProblemResult, Programs, SetupFailure, Solution, failing_test, scorer};
use crate::problem::{Expectation, Role, Submission};
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::verdict::Verdict;

pub struct Entry<'a> {
    pub programs: &'a Programs<'a>,
    /// `None` for the problem's own solution.
    submission: Option<&'a Submission>,
    /// The indices of the cases to consider, in the order in which they run.
    pub order: Vec<usize>,
    pub tally: Tally<'a>,
    helpers: OnceLock<Result<(), SetupFailure>>,
    solution: OnceLock<Result<Solution, SetupFailure>>,
}

impl<'a> Entry<'a> {
    /// The problem's own solution, on each of these cases.
    pub fn on_cases(programs: &'a Programs, order: Vec<usize>) -> Self {
        let tally = Tally::new(&programs.problem.cases.found, &programs.problem.scoring, None);
        let (helpers, solution) = Default::default();
        Self { programs, submission: None, order, tally, helpers, solution }
    }

    /// A solution on the cases that the contest would run, and on those that show whether a
    /// submission does as expected. `originals` is as in [`Contest`].
    pub fn in_contest(
        programs: &'a Programs,
        submission: Option<&'a Submission>,
        originals: Vec<usize>,
    ) -> Self {
        let problem = programs.problem;
        let contest = Contest {
            expectation: submission.map_or_else(Expectation::default, |it| it.expectation.clone()),
            originals,
            time_limit: problem.settings.time_limit.0,
            margin: problem.rules.timing.margin,
        };
        let tally = Tally::new(&problem.cases.found, &problem.scoring, Some(contest));
        let (helpers, solution) = Default::default();
        Self { programs, submission, order: problem.scoring.root.cases(), tally, helpers, solution }
    }

    pub fn workload(&self) -> Workload {
        Workload { cases: self.order.len(), may_skip: self.tally.contest.is_some() }
    }

    pub fn perform(&self, runner: &mut Runner, task: Task) {
        match task {
            Task::BuildHelpers => _ = self.helpers.get_or_init(|| self.build_helpers(runner)),
            Task::BuildSolution => _ = self.solution.get_or_init(|| self.build_solution(runner)),
            Task::Run(position) => {
                // This waits for a build that another worker has under way.
                self.perform(runner, Task::BuildHelpers);
                self.perform(runner, Task::BuildSolution);
                let (index, Ok(solution)) = (self.order[position], self.built()) else { return };
                let mut running = Running { entry: self, solution, runner };
                self.tally.run_if_needed(index, &mut running);
            }
        }
    }

    fn build_helpers(&self, runner: &mut Runner) -> Result<(), SetupFailure> {
        self.check_complete()?;
        [Role::Checker, Role::Scorer].iter().try_for_each(|&role| self.programs.build(runner, role))
    }

    fn build_solution(&self, runner: &mut Runner) -> Result<Solution, SetupFailure> {
        self.check_complete()?;
        let Programs { problem, cache, profile, .. } = *self.programs;
        let Some(Submission { name, source, .. }) = self.submission else {
            return Solution::build(runner, cache, problem, profile);
        };
        let source = source.as_ref().map_err(Clone::clone)?;
        let mut solution = Solution::of(runner, cache, problem, source, profile)?;
        solution.submission_name = Some(name.clone());
        Ok(solution)
    }

    /// Nothing is built for a problem that lacks a solution or cases.
    fn check_complete(&self) -> Result<()> {
        let problem = self.programs.problem;
        if self.submission.is_none() && problem.command.is_none() {
            problem.required(Role::Main)?;
        }
        problem.require_cases()
    }

    /// The solution, once both builds are over. A helper's failure outranks a CE.
    fn built(&self) -> Result<&Solution, SetupFailure> {
        self.helpers.wait().clone()?;
        self.solution.wait().as_ref().map_err(Clone::clone)
    }

    /// The result before any case has run.
    pub fn heading(&self) -> ProblemResult {
        let problem = self.programs.problem;
        match self.built() {
            Ok(solution) => ProblemResult::new(problem, solution),
            Err(failure) => ProblemResult::not_run(&problem.name, failure),
        }
    }

    /// Whether the case at `position` counts, given that all before it have run or been skipped.
    pub fn is_sure_to_count(&self, position: usize) -> bool {
        // What a package's own grader will say cannot be forecast.
        let has_scorer = self.programs.problem.sources.contains_key(&Role::Scorer);
        self.tally.contest.is_none()
            || (!has_scorer && self.tally.is_sure_to_need(self.order[position]))
    }

    /// Runs whatever is still needed, and grades the groups. `reported` are the cases that have
    /// been reported.
    pub fn result(&self, runner: &mut Runner, reported: &[usize]) -> ProblemResult {
        let Ok(solution) = self.built() else { return self.heading() };
        let mut running = Running { entry: self, solution, runner };
        let not_run =
            |error| ProblemResult::not_run(&self.programs.problem.name, SetupFailure::from(error));
        self.tally.settle(self.heading(), reported, &mut running).unwrap_or_else(not_run)
    }

    /// The result of the case `index` with the failing test named, where its input holds several.
    pub fn with_failing_test(
        &self,
        runner: &mut Runner,
        index: usize,
        result: &CaseResult,
    ) -> CaseResult {
        let (case, mut result) = (&self.programs.problem.cases.found[index], result.clone());
        if let Ok(solution) = self.built() {
            // The verdict stands even if the search for the test breaks down.
            let _ =
                failing_test::find_within_case(self.programs, runner, solution, case, &mut result);
        }
        result
    }
}

/// An entry in the hands of a worker.
struct Running<'a> {
    entry: &'a Entry<'a>,
    solution: &'a Solution,
    runner: &'a mut Runner,
}

impl Live for Running<'_> {
    fn run_case(&mut self, index: usize) -> CaseResult {
        let (programs, solution) = (self.entry.programs, self.solution);
        let cases = &programs.problem.cases.found;
        let Some(contest) = &self.entry.tally.contest else {
            return programs.run_case(self.runner, solution, &cases[index]);
        };
        // A duplicate runs as its original, so that a screen names the same files on any run.
        let case = &cases[contest.originals[index]];
        let limits = Limits { time: contest.time_limit, ..solution.program.limits };
        let margin = if contest.expectation.is_too_slow_on(index) { contest.margin } else { 1.0 };
        let solution = solution.with_time_limit(programs.profile.relax(limits).time, margin);
        programs.run_case(self.runner, &solution, case)
    }

    fn run_scorer(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)> {
        scorer::run(self.runner, self.entry.programs, args, members)
    }
}
