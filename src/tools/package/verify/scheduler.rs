//! Runs solutions on the cases of a package that they need, with every core busy.
//!
//! Which cases a solution needs depends on how the earlier ones went. So the cases that it needs if
//! they all pass are first run in parallel, and each failure narrows that forecast. A second,
//! sequential pass then runs whatever is still missing, so the result is the same on any number of
//! workers.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::expected::is_clearly_slow;
use super::needed::{NeededCases, needed_cases};
use super::score::{self, Grade, Results};
use super::stage::Stage;
use super::{Scorecard, duplicates, scorer};
use crate::context::Context;
use crate::judge::{CaseResult, ContestResult, ProblemResult, Programs, SetupFailure, Solution};
use crate::problem::Role;
use crate::run::{Pool, Runner};
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::support::verdict::Verdict;
use crate::tools::package::{Expectation, Package, StandardGrading};

pub struct Scheduler<'a> {
    pub package: &'a Package,
    pub time_limit: Duration,
    /// For each case, the index of the first identical case.
    pub originals: Vec<usize>,
    programs: &'a Programs<'a>,
}

/// One solution, and its results so far.
pub struct SolutionRuns<'a> {
    expectation: &'a Expectation,
    solution: Result<Solution, SetupFailure>,
    /// Results by case index. A duplicate case uses the slot of its original.
    results: Vec<OnceLock<CaseResult>>,
    forecast: Mutex<Forecast>,
}

struct Forecast {
    /// Whether each case is needed if all those that have yet to run will pass.
    is_needed: Vec<bool>,
    failures: usize,
}

impl Forecast {
    /// An update walks every case, so one after each failure would take quadratic time. Later
    /// failures are left to the second pass, which costs at most some needless runs.
    const MAX_UPDATES: usize = 100;

    fn is_up_to_date(&self) -> bool {
        self.failures <= Self::MAX_UPDATES
    }
}

impl<'a> SolutionRuns<'a> {
    pub fn new(
        package: &Package,
        expectation: &'a Expectation,
        solution: Result<Solution, SetupFailure>,
    ) -> Self {
        let count = package.problem.cases.found.len();
        let forecast = Mutex::new(Forecast { is_needed: vec![true; count], failures: 0 });
        Self { expectation, solution, results: vec![OnceLock::new(); count], forecast }
    }

    fn forecast(&self) -> MutexGuard<'_, Forecast> {
        self.forecast.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The CPU times that a derived time limit has to allow.
    fn times_to_allow(&self) -> impl Iterator<Item = Duration> {
        let may_fail = !self.expectation.is_accepted();
        let counts = move |case: &&CaseResult| {
            case.verdict == Verdict::Accepted || (may_fail && case.verdict != Verdict::TimeLimit)
        };
        let cases = self.results.iter().filter_map(OnceLock::get).filter(counts);
        cases.filter_map(|case| Some(case.usage?.cpu))
    }
}

impl<'a> Scheduler<'a> {
    pub fn new(package: &'a Package, programs: &'a Programs) -> Self {
        let time_limit = package.problem.settings.time_limit.0;
        let originals = duplicates::originals(&package.problem);
        Self { package, time_limit, originals, programs }
    }

    /// The slowest of the runs that a time limit has to allow. `None` if there is no such run.
    pub fn slowest_accepted_time(
        &self,
        context: &mut Context,
        all: &[SolutionRuns],
    ) -> Result<Option<Duration>> {
        self.run_ahead(context, Stage::Timing, all, Expectation::sets_time_limit_on)?;
        Ok(all.iter().flat_map(SolutionRuns::times_to_allow).max())
    }

    pub fn judge_all(&self, context: &mut Context, all: &[SolutionRuns]) -> Result<Vec<Scorecard>> {
        self.run_ahead(context, Stage::Judging, all, |_, _| true)?;
        context.pool.map(all, |runner, runs| self.scorecard(runner, runs))
    }

    /// Tells `observe` of each case that counts, as soon as that is known.
    pub fn judge_one(
        &self,
        pool: &mut Pool,
        runs: &SolutionRuns,
        mut observe: impl FnMut(&CaseResult) + Send,
    ) -> Result<Scorecard> {
        let order = self.package.groups.cases();
        // A custom grader's verdict cannot be forecast, so its cases are reported at the end.
        let is_forecast_exact = !self.package.problem.sources.contains_key(&Role::Scorer);
        let mut observed = HashSet::new();
        let work = |runner: &mut Runner, at: usize| self.run_if_forecast(runner, runs, order[at]);
        pool.run_in_order(order.len(), work, |at, ()| {
            let index = order[at];
            let is_sure =
                |forecast: &Forecast| forecast.is_up_to_date() && forecast.is_needed[index];
            let counts = is_forecast_exact && is_sure(&runs.forecast());
            if counts && let Some(result) = self.known_result(runs, index) {
                observe(&self.under_own_name(index, result));
                observed.insert(index);
            }
            ControlFlow::Continue(())
        })?;
        let scorecard = pool.map(&[runs], |runner, runs| self.scorecard(runner, runs))?.remove(0);
        let unobserved = scorecard.indexed_cases().filter(|(index, _)| !observed.contains(index));
        unobserved.for_each(|(_, case)| observe(case));
        Ok(scorecard)
    }

    /// Runs the `wanted` forecast cases in parallel, one case at a time across all the solutions.
    fn run_ahead(
        &self,
        context: &mut Context,
        stage: Stage,
        all: &[SolutionRuns],
        wanted: fn(&Expectation, usize) -> bool,
    ) -> Result<()> {
        let mut steps = Vec::new();
        for case in self.package.groups.cases() {
            let solutions = all.iter().filter(|runs| wanted(runs.expectation, case));
            steps.extend(solutions.map(|runs| (runs, case)));
        }
        let work =
            |runner: &mut Runner, &(runs, case): &_| self.run_if_forecast(runner, runs, case);
        stage.run(context, self.package, &steps, work).map(drop)
    }

    fn run_if_forecast(&self, runner: &mut Runner, runs: &SolutionRuns, case: usize) {
        let Ok(solution) = &runs.solution else { return };
        if !runs.forecast().is_needed[case] {
            return;
        }
        let result = self.result(runner, runs, solution, case);
        let full_points = self.package.problem.cases.found[case].arguments.full_points;
        let is_short = result.points.is_some_and(|points| points.fall_short_of(full_points));
        if result.verdict == Verdict::Accepted && !is_short {
            return;
        }
        // The lock is taken first, so that an older forecast cannot replace this one.
        let mut forecast = runs.forecast();
        forecast.failures += 1;
        if forecast.is_up_to_date()
            && let Ok(needed) = self.needed_cases(runs, None)
        {
            for (case, is_needed) in forecast.is_needed.iter_mut().enumerate() {
                *is_needed = needed.cases.contains_key(&case);
            }
        }
    }

    /// With `live`, runs every needed case. Without it, forecasts from the results so far.
    fn needed_cases<'r>(
        &'r self,
        runs: &'r SolutionRuns,
        live: Option<(&'r mut Runner, &'r Solution)>,
    ) -> Result<NeededCases<'r>> {
        let is_timeout = |index, case: &CaseResult| {
            !runs.expectation.is_too_slow_on(index)
                || is_clearly_slow(case, self.time_limit, self.package.timing.margin)
        };
        needed_cases(
            self.package,
            runs.expectation,
            &mut Lookup { scheduler: self, runs, live },
            is_timeout,
        )
    }

    fn scorecard(&self, runner: &mut Runner, runs: &SolutionRuns) -> Scorecard {
        self.try_scorecard(runner, runs)
            .unwrap_or_else(|failure| Scorecard::not_run(self.package, failure))
    }

    fn try_scorecard(
        &self,
        runner: &mut Runner,
        runs: &SolutionRuns,
    ) -> Result<Scorecard, SetupFailure> {
        let package = self.package;
        let solution = runs.solution.as_ref().map_err(Clone::clone)?;
        let NeededCases { grades, cases } = self.needed_cases(runs, Some((runner, solution)))?;
        if package.goal.is_some() {
            score::check_ranges(&package.groups, &grades)?;
        }
        let results = cases
            .into_iter()
            .filter_map(|(index, result)| Some((index, self.under_own_name(index, result?))));
        let (indices, cases): (Vec<usize>, Vec<CaseResult>) = results.unzip();
        let is_scored = package.goal.is_some() || cases.iter().any(|case| case.points.is_some());
        let is_broken = cases.iter().any(|case| case.verdict == Verdict::JudgeError);
        let contest_result = grades.get("").map(|grade| ContestResult {
            verdict: if is_broken { Verdict::JudgeError } else { grade.verdict },
            score: Some(grade.score).filter(|_| is_scored && !is_broken),
            is_partial: score::is_partial(package, &grades, &cases),
        });
        let result = ProblemResult {
            cases,
            contest_result,
            ..ProblemResult::new(&package.problem, solution)
        };
        Ok(Scorecard { result, indices, grades })
    }

    /// Runs a case, unless it or a duplicate has been run.
    fn result<'r>(
        &self,
        runner: &mut Runner,
        runs: &'r SolutionRuns,
        solution: &Solution,
        index: usize,
    ) -> &'r CaseResult {
        runs.results[self.originals[index]].get_or_init(|| {
            let limits = Limits { time: self.time_limit, ..solution.program.limits };
            let is_meant_to_be_slow = runs.expectation.is_too_slow_on(index);
            let margin = if is_meant_to_be_slow { self.package.timing.margin } else { 1.0 };
            let solution =
                solution.with_time_limit(self.programs.profile.relax(limits).time, margin);
            self.programs.run_case(runner, &solution, &self.package.problem.cases.found[index])
        })
    }

    fn known_result<'r>(&self, runs: &'r SolutionRuns, index: usize) -> Option<&'r CaseResult> {
        runs.results[self.originals[index]].get()
    }

    /// Copies a result under the name of case `index`, since duplicates share one result.
    fn under_own_name(&self, index: usize, result: &CaseResult) -> CaseResult {
        result.clone().counted_as(&self.package.problem.cases.found[index])
    }
}

/// One solution's results, as the grading of groups asks for them.
struct Lookup<'r> {
    scheduler: &'r Scheduler<'r>,
    runs: &'r SolutionRuns<'r>,
    live: Option<(&'r mut Runner, &'r Solution)>,
}

impl<'r> Results<'r> for Lookup<'r> {
    fn case(&mut self, index: usize) -> Option<&'r CaseResult> {
        match &mut self.live {
            Some((runner, solution)) => {
                Some(self.scheduler.result(runner, self.runs, solution, index))
            }
            None => self.scheduler.known_result(self.runs, index),
        }
    }

    fn custom(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)> {
        match &mut self.live {
            Some((runner, _)) => scorer::run(runner, self.scheduler.programs, args, members),
            None => Ok(score::standard(StandardGrading::default(), members)),
        }
    }
}
