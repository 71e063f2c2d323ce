//! One solution's results so far, and which cases it still needs.
//!
//! In a contest, which cases count depends on how the earlier ones went. So the cases that would
//! count if they all passed are run in parallel, and each failure narrows that forecast. A last,
//! sequential walk over the groups runs whatever is still missing, so the result does not depend on
//! the number of workers.

mod needed;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use needed::Walk;

use super::score::{self, Grade, Grades};
use super::{CaseResult, ContestResult, ProblemResult};
use crate::problem::{Case, Expectation, Scoring};
use crate::support::error::Result;
use crate::support::verdict::Verdict;

pub struct Tally<'a> {
    cases: &'a [Case],
    scoring: &'a Scoring,
    /// `None` if every case that is asked for counts.
    pub contest: Option<Contest>,
    /// By the index of the case. A duplicate uses the place of its original.
    results: Vec<OnceLock<CaseResult>>,
    forecast: Mutex<Forecast>,
}

/// Judging as a contest does, which skips the cases that cannot change the result.
pub struct Contest {
    /// Further cases are run as long as they could show whether this is met.
    pub expectation: Expectation,
    /// For each case, the index of the first identical case. Only that one is run.
    pub originals: Vec<usize>,
    pub time_limit: Duration,
    /// A solution that is meant to be too slow may run for this many times the limit.
    pub margin: f64,
}

/// What a tally needs a worker for.
pub trait Live {
    fn run_case(&mut self, index: usize) -> CaseResult;

    /// Runs the package's own grader with `args` on the grades of a group's members.
    fn run_scorer(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)>;
}

struct Forecast {
    /// Whether each case is needed if all those that have yet to run will pass.
    is_needed: Vec<bool>,
    failures: usize,
}

impl Forecast {
    /// An update walks every case, so one after each failure would take quadratic time. Later
    /// failures are left to the last walk, which costs at most some needless runs.
    const MAX_UPDATES: usize = 100;

    fn is_up_to_date(&self) -> bool {
        self.failures <= Self::MAX_UPDATES
    }
}

impl<'a> Tally<'a> {
    pub fn new(cases: &'a [Case], scoring: &'a Scoring, contest: Option<Contest>) -> Self {
        let forecast = Mutex::new(Forecast { is_needed: vec![true; cases.len()], failures: 0 });
        Self { cases, scoring, contest, results: vec![OnceLock::new(); cases.len()], forecast }
    }

    pub fn run_if_needed(&self, index: usize, live: &mut dyn Live) {
        if !self.forecast().is_needed[index] {
            return;
        }
        let result = self.place_of(index).get_or_init(|| live.run_case(index));
        let full_points = self.cases[index].arguments.full_points;
        let is_short = result.points.is_some_and(|points| points.fall_short_of(full_points));
        let has_failed = result.verdict != Verdict::Accepted || is_short;
        let Some(contest) = self.contest.as_ref().filter(|_| has_failed) else { return };
        // The lock is taken first, so that an older forecast cannot replace this one.
        let mut forecast = self.forecast();
        forecast.failures += 1;
        let mut walk = Walk::new(self, None);
        if forecast.is_up_to_date() && walk.through(contest).is_ok() {
            for (index, is_needed) in forecast.is_needed.iter_mut().enumerate() {
                *is_needed = walk.needed.contains_key(&index);
            }
        }
    }

    pub fn is_sure_to_need(&self, index: usize) -> bool {
        let forecast = self.forecast();
        forecast.is_up_to_date() && forecast.is_needed[index]
    }

    /// The result of a case under its own name, if it or its original has run.
    pub fn result_of(&self, index: usize) -> Option<CaseResult> {
        Some(self.place_of(index).get()?.clone().counted_as(&self.cases[index]))
    }

    /// Every result so far, whether or not it counts.
    pub fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter_map(OnceLock::get)
    }

    /// `heading` with the cases that count, and with the grade of the groups. Outside a contest, the
    /// cases that count are those that were `reported`.
    pub fn settle(
        &self,
        heading: ProblemResult,
        reported: &[usize],
        live: &mut dyn Live,
    ) -> Result<ProblemResult> {
        let mut walk = Walk::new(self, Some(live));
        let with_cases = |indices: Vec<usize>| {
            let cases = indices.iter().filter_map(|&index| self.result_of(index)).collect();
            ProblemResult { cases, indices, ..heading }
        };
        let Some(contest) = &self.contest else {
            let mut result = with_cases(reported.to_vec());
            // Each case may pass, and the total still fall short.
            if self.scoring.has_groups() && self.passes_every_secret_case(&result) {
                let total = self.contest_result(walk.grade()?, &result.cases);
                result.contest_result =
                    total.filter(|it| it.is_partial || it.verdict != Verdict::Accepted);
            }
            return Ok(result);
        };
        let grades = walk.through(contest)?;
        if self.scoring.goal.is_some() {
            score::check_ranges(&self.scoring.root, &grades)?;
        }
        let result = with_cases(walk.needed.into_keys().collect());
        Ok(ProblemResult { contest_result: self.contest_result(grades, &result.cases), ..result })
    }

    fn passes_every_secret_case(&self, result: &ProblemResult) -> bool {
        let is_covered =
            |(index, case): (usize, &Case)| case.is_sample() || result.position(index).is_some();
        result.verdict() == Verdict::Accepted && self.cases.iter().enumerate().all(is_covered)
    }

    fn contest_result(&self, grades: Grades, cases: &[CaseResult]) -> Option<ContestResult> {
        let whole = *grades.get(&self.scoring.root.name)?;
        let is_scored =
            self.scoring.goal.is_some() || cases.iter().any(|case| case.points.is_some());
        let is_broken = cases.iter().any(|case| case.verdict == Verdict::JudgeError);
        Some(ContestResult {
            verdict: if is_broken { Verdict::JudgeError } else { whole.verdict },
            score: (is_scored && !is_broken).then_some(whole.score),
            is_partial: score::is_partial(self.scoring, &grades, cases),
            grades,
        })
    }

    fn place_of(&self, index: usize) -> &OnceLock<CaseResult> {
        &self.results[self.contest.as_ref().map_or(index, |contest| contest.originals[index])]
    }

    fn forecast(&self) -> MutexGuard<'_, Forecast> {
        self.forecast.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Contest {
    /// Whether a TLE is beyond doubt: the run used up the margin too, or it was blocked and timed
    /// out with its CPU time still within the limit.
    pub fn is_clearly_slow(&self, case: &CaseResult) -> bool {
        let limit = self.time_limit;
        case.usage.is_none_or(|usage| usage.cpu <= limit || usage.cpu >= limit.mul_f64(self.margin))
    }
}
