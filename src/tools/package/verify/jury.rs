//! A package's programs, built once, and the results of each solution so far.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::expected::is_clearly_slow;
use super::score::{self, Grade, Grades, Results};
use super::walk::{Walk, walk};
use super::{Context, Stage, inputs, scorer};
use crate::build::Profile;
use crate::judge::{CaseResult, Detail, Grader, Helper, Mark, Obstacle, ProblemResult, Solution};
use crate::problem::{CaseName, Role, Source};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::verdict::Verdict;
use crate::tools::package::{Expectation, Package, Standard, Submission};

pub struct Entrant<'a> {
    pub name: &'a str,
    /// `None` for the problem's own solution.
    pub source: Option<&'a Source>,
    pub profile: Profile,
    pub expectation: &'a Expectation,
}

impl<'a> Entrant<'a> {
    pub fn of(Submission { name, source, expectation, .. }: &'a Submission) -> Self {
        Self { name, source: source.as_ref().ok(), profile: Profile::Judge, expectation }
    }
}

/// How one solution did.
#[derive(Default)]
pub struct Standing {
    pub result: ProblemResult,
    /// The index among the problem's cases of each of those results.
    pub(super) indices: Vec<usize>,
    pub(super) grades: Grades,
}

impl Standing {
    /// Each result, with the index of its case.
    pub(super) fn indexed_cases(&self) -> impl Iterator<Item = (usize, &CaseResult)> {
        self.indices.iter().copied().zip(&self.result.cases)
    }
}

impl From<Obstacle> for Standing {
    fn from(obstacle: Obstacle) -> Self {
        let result = ProblemResult { obstacle: Some(obstacle), ..ProblemResult::default() };
        Self { result, ..Self::default() }
    }
}

pub struct Jury<'a> {
    pub package: &'a Package,
    pub time_limit: Duration,
    /// For each case, the first one that is the same.
    pub twins: Vec<usize>,
    cache: &'a Cache,
    grader: Grader,
    scorer: Option<Helper>,
    records: Vec<Record<'a>>,
}

struct Record<'a> {
    entrant: Entrant<'a>,
    solution: Result<Solution, Obstacle>,
    /// Only the first of several twins has one.
    results: Vec<OnceLock<CaseResult>>,
    /// The cases that are needed if all that are still to run will pass.
    likely: Mutex<Vec<bool>>,
}

impl<'a> Jury<'a> {
    pub fn build<'c: 'a>(
        context: &mut Context<'c>,
        package: &'a Package,
        entrants: Vec<Entrant<'a>>,
        detail: Detail,
    ) -> Result<Self> {
        let cache = context.cache;
        let problem = &package.problem;
        let shared = OnceLock::new();
        let build_shared = |runner: &mut Runner| {
            let grader = Grader::build(runner, cache, problem);
            let build_scorer = |source| Helper::of(runner, cache, problem, source, Role::Scorer);
            let scorer = package.scorer.as_ref().map(build_scorer);
            (grader, scorer, inputs::twins(&problem.cases.found))
        };
        // What all solutions share often takes longest, so it starts first, as the step `None`.
        let steps: Vec<_> = [None].into_iter().chain(entrants.iter().map(Some)).collect();
        let solutions = context.each(Stage::Building, &steps, |runner, step| {
            let Some(Entrant { source, profile, .. }) = step else {
                shared.get_or_init(|| build_shared(runner));
                return None;
            };
            Some(match source {
                Some(source) => Solution::of(runner, cache, problem, source, *profile),
                None => Solution::build(runner, cache, problem, *profile),
            })
        })?;
        let count = problem.cases.found.len();
        let record = |(entrant, solution)| Record {
            entrant,
            solution,
            results: vec![OnceLock::new(); count],
            likely: Mutex::new(vec![true; count]),
        };
        let (grader, scorer, twins) = shared.into_inner().ok_or(Error::cancelled())?;
        let mut grader = grader?;
        grader.detail = detail;
        Ok(Self {
            package,
            time_limit: problem.settings.solution_limits.time,
            twins,
            cache,
            grader,
            scorer: scorer.transpose()?,
            records: entrants
                .into_iter()
                .zip(solutions.into_iter().flatten())
                .map(record)
                .collect(),
        })
    }

    /// The slowest case among those that a time limit has to allow. `None` if there is none.
    pub fn slowest_of_the_good(&self, context: &mut Context) -> Result<Option<Duration>> {
        self.run_ahead(context, Stage::Timing, Expectation::sets_time_limit_on)?;
        let times = self.records.iter().flat_map(|record| {
            let may_fail = !record.entrant.expectation.is_accepted();
            let counts = move |verdict| {
                verdict == Verdict::Accepted || (may_fail && verdict != Verdict::TimeLimit)
            };
            record.results.iter().filter_map(move |result| {
                result.get().filter(|result| counts(result.verdict))?.usage
            })
        });
        Ok(times.map(|usage| usage.cpu).max())
    }

    pub fn judge(&self, context: &mut Context) -> Result<Vec<Standing>> {
        self.run_ahead(context, Stage::Judging, |_, _| true)?;
        context.pool.map(&self.records, |runner, record| {
            let mut standing = self.standing(runner, record).unwrap_or_else(Standing::from);
            standing.result.name.clone_from(&self.package.problem.name);
            standing
        })
    }

    /// Runs the cases that are due and look needed, in parallel.
    fn run_ahead(
        &self,
        context: &mut Context,
        stage: Stage,
        is_due: fn(&Expectation, usize) -> bool,
    ) -> Result<()> {
        let mut steps = Vec::new();
        for case in self.package.groups.cases() {
            let due = self.records.iter().filter(|record| is_due(record.entrant.expectation, case));
            steps.extend(due.map(|record| (record, case)));
        }
        context.each(stage, &steps, |runner, &(record, case)| {
            self.run_if_likely(runner, record, case)
        })?;
        Ok(())
    }

    fn run_if_likely(&self, runner: &mut Runner, record: &Record, case: usize) {
        let Ok(solution) = &record.solution else { return };
        let likely = || record.likely.lock().unwrap_or_else(PoisonError::into_inner);
        let is_likely = likely()[case];
        if !is_likely || self.result(runner, record, solution, case).verdict == Verdict::Accepted {
            return;
        }
        // A failure changes the forecast. The lock comes first, so that no older one replaces it.
        let mut likely = likely();
        if let Ok(forecast) = self.walk(record, &mut Lookup { jury: self, record, live: None }) {
            for (case, is_likely) in likely.iter_mut().enumerate() {
                *is_likely = forecast.cases.contains_key(&case);
            }
        }
    }

    fn walk<'r>(&self, record: &Record, results: &mut dyn Results<'r>) -> Result<Walk<'r>> {
        let expectation = record.entrant.expectation;
        walk(self.package, expectation, results, |index, case| {
            !expectation.is_too_slow_on(index)
                || is_clearly_slow(case, self.time_limit, self.package.timing.margin)
        })
    }

    fn standing(&self, runner: &mut Runner, record: &Record) -> Result<Standing, Obstacle> {
        let package = self.package;
        let solution = record.solution.as_ref().map_err(Clone::clone)?;
        let Walk { grades, cases } =
            self.walk(record, &mut Lookup { jury: self, record, live: Some((runner, solution)) })?;
        if package.goal.is_some() {
            score::check_ranges(&package.groups, &grades)?;
        }
        let named = |(&index, result): (&usize, &Option<&CaseResult>)| {
            // The result may be that of a twin.
            let name = package.problem.cases.found[index].name.clone();
            Some((index, CaseResult { name, ..(*result)?.clone() }))
        };
        let (indices, cases): (Vec<usize>, Vec<CaseResult>) =
            cases.iter().filter_map(named).unzip();
        let is_scored = package.goal.is_some() || cases.iter().any(|case| case.points.is_some());
        let is_broken = cases.iter().any(|case| case.verdict == Verdict::JudgeError);
        let mark = grades.get("").map(|grade| Mark {
            verdict: if is_broken { Verdict::JudgeError } else { grade.verdict },
            score: Some(grade.score).filter(|_| is_scored && !is_broken),
        });
        Ok(Standing {
            result: ProblemResult { cases, mark, ..ProblemResult::new(&package.problem, solution) },
            indices,
            grades,
        })
    }

    /// Runs a case, unless it or a twin has been run.
    fn result<'r>(
        &self,
        runner: &mut Runner,
        record: &'r Record,
        solution: &Solution,
        index: usize,
    ) -> &'r CaseResult {
        let problem = &self.package.problem;
        let Entrant { name, profile, expectation, .. } = &record.entrant;
        let case = &problem.cases.found[index];
        let mut run = || {
            let grader = self.grader.for_case(&case.arguments);
            let mut solution = solution.for_case(&case.arguments);
            let limit =
                profile.relax(Limits { time: self.time_limit, ..solution.program.limits }).time;
            // With more time it shows how far over the limit it is.
            let margin =
                if expectation.is_too_slow_on(index) { self.package.timing.margin } else { 1.0 };
            solution.to_mut().program.limits.time = limit.mul_f64(margin);
            let attempt = grader
                .attempt(runner, &solution, &case.input, grader.expected_file(case)?)?
                .held_to(limit);
            let path = if attempt.verdict() == Verdict::Accepted {
                Cache::shown_output
            } else {
                Cache::failed_output
            };
            let saved_as = CaseName::new(format!("{name}/{}", case.name));
            attempt.into_result(&case.name, |_| Some(path(self.cache, &problem.name, &saved_as)))
        };
        record.results[self.twins[index]]
            .get_or_init(|| run().unwrap_or_else(|error| CaseResult::unjudged(&case.name, &error)))
    }
}

/// A solution's results as a walk asks for them.
struct Lookup<'r, 'a> {
    jury: &'r Jury<'a>,
    record: &'r Record<'r>,
    /// With this, whatever is missing gets run. Without it, the walk is a forecast.
    live: Option<(&'r mut Runner, &'r Solution)>,
}

impl<'r> Results<'r> for Lookup<'r, '_> {
    fn case(&mut self, index: usize) -> Option<&'r CaseResult> {
        match &mut self.live {
            Some((runner, solution)) => {
                Some(self.jury.result(runner, self.record, solution, index))
            }
            None => self.record.results[self.jury.twins[index]].get(),
        }
    }

    fn custom(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)> {
        match &mut self.live {
            Some((runner, _)) => scorer::run(runner, self.jury.scorer.as_ref(), args, members),
            None => Ok(score::standard(Standard::default(), members)),
        }
    }
}
