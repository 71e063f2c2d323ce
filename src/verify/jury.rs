//! A package's programs, built once, and the results of each solution so far.

use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::expected::is_clearly_slow;
use super::score::{self, Grade, Grades, Results};
use super::walk::{Walk, walk};
use super::{Context, Stage, inputs};
use crate::build::Profile;
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::files;
use crate::judge::{CaseResult, Detail, Grader, Helper, Mark, Obstacle, ProblemResult, Solution};
use crate::limits::Limits;
use crate::problem::{CaseName, Expectation, Package, Role, Source, Standard, Submission};
use crate::process::{RunFile, Runner};
use crate::verdict::Verdict;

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
    pub indices: Vec<usize>,
    pub(super) grades: Grades,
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
    pub fn convene<'c: 'a>(
        context: &mut Context<'c>,
        package: &'a Package,
        entrants: Vec<Entrant<'a>>,
        detail: Detail,
    ) -> Result<Self> {
        let (cache, problem) = (context.cache, &package.problem);
        let (grader, scorer, twins) = (OnceLock::new(), OnceLock::new(), OnceLock::new());
        let build_scorer =
            |runner: &mut Runner, source| Helper::of(runner, cache, problem, source, Role::Scorer);
        // The first step is often the longest, and the solutions are built meanwhile.
        let mut solutions = context.each(Stage::Building, 1 + entrants.len(), |runner, step| {
            let Some(Entrant { source, profile, .. }) = step.checked_sub(1).map(|at| &entrants[at])
            else {
                grader.get_or_init(|| Grader::build(runner, cache, problem));
                scorer.get_or_init(|| {
                    package.scorer.as_ref().map(|source| build_scorer(runner, source))
                });
                twins.get_or_init(|| inputs::twins(&problem.cases.found));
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
        let mut grader = grader.into_inner().ok_or(Error::Cancelled)??;
        grader.detail = detail;
        Ok(Self {
            package,
            time_limit: problem.settings.solution_limits.time,
            twins: twins.into_inner().unwrap_or_default(),
            cache,
            grader,
            scorer: scorer.into_inner().flatten().transpose()?,
            records: entrants.into_iter().zip(solutions.drain(..).flatten()).map(record).collect(),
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

    fn run_ahead(
        &self,
        context: &mut Context,
        stage: Stage,
        is_due: fn(&Expectation, usize) -> bool,
    ) -> Result<()> {
        let pairs = self
            .package
            .groups
            .cases()
            .into_iter()
            .flat_map(|case| self.records.iter().map(move |record| (record, case)));
        let steps: Vec<_> =
            pairs.filter(|(record, case)| is_due(record.entrant.expectation, *case)).collect();
        let run = |runner: &mut Runner, step: usize| {
            let (record, case) = steps[step];
            let likely = || record.likely.lock().unwrap_or_else(PoisonError::into_inner);
            let is_likely = likely()[case];
            if let (true, Ok(solution)) = (is_likely, &record.solution)
                && self.result(runner, record, solution, case).verdict != Verdict::Accepted
            {
                let mut likely = likely();
                if let Ok(Walk { cases, .. }) =
                    self.walk(record, &mut Lookup { jury: self, record, live: None })
                {
                    likely
                        .iter_mut()
                        .enumerate()
                        .for_each(|(case, is_likely)| *is_likely = cases.contains_key(&case));
                }
            }
        };
        context.each(stage, steps.len(), run).map(drop)
    }

    fn walk<'r>(&self, record: &Record, results: &mut dyn Results<'r>) -> Result<Walk<'r>> {
        let expectation = record.entrant.expectation;
        walk(self.package, expectation, results, |index, case| {
            !expectation.is_too_slow_on(index)
                || is_clearly_slow(case, self.time_limit, self.package.timing.margin)
        })
    }

    fn standing(&self, runner: &mut Runner, record: &Record) -> Result<Standing, Obstacle> {
        let (package, solution) = (self.package, record.solution.as_ref().map_err(Clone::clone)?);
        let Walk { grades, cases } =
            self.walk(record, &mut Lookup { jury: self, record, live: Some((runner, solution)) })?;
        if package.goal.is_some() {
            score::check_ranges(&package.groups, &grades)?;
        }
        let named = |(&index, result): (&usize, &Option<&CaseResult>)| {
            Some((
                index,
                CaseResult {
                    name: package.problem.cases.found[index].name.clone(),
                    ..(*result)?.clone()
                },
            ))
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
        let (problem, Entrant { name, profile, expectation, .. }) =
            (&self.package.problem, &record.entrant);
        let case = &problem.cases.found[index];
        let mut run = || {
            let (grader, mut solution) =
                (self.grader.for_case(&case.arguments), solution.for_case(&case.arguments));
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

    fn run_scorer(
        &self,
        runner: &mut Runner,
        args: &[String],
        members: &[Grade],
    ) -> Result<(Verdict, f64)> {
        use Verdict::*;
        const CODES: [(Verdict, &str); 6] = [
            (Accepted, "AC"),
            (WrongAnswer, "WA"),
            (TimeLimit, "TLE"),
            (RuntimeError, "RTE"),
            (MemoryLimit, "RTE"),
            (OutputLimit, "WA"),
        ];
        let missing = || {
            Error::new("a group has `grading: custom`, but there is no program in graders/")
                .help("the package is incomplete; get it again")
        };
        let (scorer, input) =
            (self.scorer.as_ref().ok_or_else(missing)?, runner.folder.path(RunFile::NewInput));
        let mut file = files::recreate(&input)?;
        for Grade { verdict, score, .. } in members {
            writeln!(
                file,
                "{} {score}",
                CODES.iter().find(|(known, _)| known == verdict).map_or("JE", |(_, code)| code)
            )?;
        }
        let mut printed = Vec::new();
        let run = runner.run(&scorer.program.with_args(args), Some(&input), &mut printed)?;
        let printed = String::from_utf8_lossy(&printed);
        let answer = printed.trim().split_once(char::is_whitespace).and_then(|(code, score)| {
            let (verdict, _) = CODES
                .iter()
                .find(|(verdict, known)| *known == code || verdict.to_string() == code)?;
            Some((*verdict, score.trim().parse().ok().filter(|score: &f64| score.is_finite())?))
        });
        let failure = || {
            scorer.failure(&run).help(format!(
                "it should print a verdict and a score, and printed {:?}",
                printed.lines().next().unwrap_or_default()
            ))
        };
        answer.filter(|_| run.succeeded()).ok_or_else(failure)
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
            Some((runner, _)) => self.jury.run_scorer(runner, args, members),
            None => Ok(score::standard(Standard::default(), members)),
        }
    }
}
