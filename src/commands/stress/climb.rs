//! The large inputs that follow the small ones. They grow for as long as the brute force keeps up,
//! and then come the patterns, at the largest size at which it was quick.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::coverage::{Coverage, PassedInput};
use super::inputs::{DEFAULT_SIZE, Generated, InputSource, InputSpec, NewInput};
use super::probe::CheckerProbe;
use super::search::{FoundFailure, SearchPlan, SearchResult};
use super::shrinking::FoundIn;
use super::trial::{BruteOutcome, Counterexample, Trial, brute_timeout, run_brute, try_solution};
use crate::run::{Pool, Runner};
use crate::shape::{Aim, Pattern, Shape};
use crate::support::error::Result;
use crate::support::text::counted;

/// No new run starts after this, however quick the brute force is.
const TIME_BUDGET: Duration = Duration::from_secs(20);

struct Climb<'a> {
    inputs: &'a InputSource<'a>,
    shape: &'a Shape,
    scratch: &'a Path,
    probe: CheckerProbe,
    /// The CPU time that the brute force gets for one input.
    timeout: Duration,
    started: Instant,
}

enum ClimbRun {
    /// With the time that the brute force took.
    Passed(PassedInput, Duration),
    Failed(InputSpec, Box<Counterexample>),
    /// With the reason, and the time that the brute force took.
    Unjudged(String, Duration),
    /// No valid input could be made, for this reason.
    NoInput(String),
}

/// Goes on from the small runs that `coverage` describes. `observe` gets each input that passes.
pub fn climb(
    pool: &mut Pool,
    inputs: &InputSource,
    plan: SearchPlan,
    mut coverage: Box<Coverage>,
    scratch: &Path,
    observe: &(dyn Fn(InputSpec) + Sync),
) -> Result<SearchResult> {
    let Some(shape) = &inputs.shape else {
        coverage.limit =
            Some("no large input was tried, since there is no shape to give the bounds".to_owned());
        return Ok(SearchResult::Passed(coverage));
    };

    let timeout = brute_timeout(inputs.programs.problem, Duration::ZERO);
    let climb = Climb {
        inputs,
        shape,
        scratch,
        probe: CheckerProbe::default(),
        timeout,
        started: Instant::now(),
    };
    let mut progress = Progress { coverage, plan, runs: plan.runs, failure: None, observe };
    // A brute force that was too slow on a small input may still answer some patterns.
    let quick_size = match progress.coverage.limit {
        Some(_) => DEFAULT_SIZE,
        None => climb.grow(pool, &mut progress)?,
    };
    if progress.failure.is_none() {
        climb.try_patterns(pool, &mut progress, quick_size)?;
    }
    Ok(progress.failure.map_or(SearchResult::Passed(progress.coverage), SearchResult::Failed))
}

struct Progress<'a> {
    coverage: Box<Coverage>,
    plan: SearchPlan,
    /// How many runs have been planned, including the small ones.
    runs: usize,
    failure: Option<Box<FoundFailure>>,
    observe: &'a (dyn Fn(InputSpec) + Sync),
}

/// How the runs on some inputs went, if none failed.
#[derive(Default)]
struct Batch {
    passed: usize,
    slowest_brute: Duration,
    /// How many runs had no valid input.
    without_input: usize,
    /// The reason for a run that did not pass.
    skip_reason: Option<String>,
}

impl Climb<'_> {
    /// A generator stands for rules that the shape lacks, and only a validator could uphold them.
    fn trusts_shape(&self) -> bool {
        self.inputs.generator.is_none() || self.inputs.programs.problem.has_validator()
    }

    fn aim(&self, pattern: &'static Pattern, size: usize) -> Aim {
        let is_bound = size >= self.shape.count_bound() && self.inputs.generator.is_none();
        if is_bound { Aim::Largest(pattern) } else { Aim::Large(pattern, size) }
    }

    /// The patterns that run at every size, where a generator does not.
    fn is_basic(&self, pattern: &Pattern) -> bool {
        self.inputs.generator.is_none()
            && [Pattern::RANDOM.name, Pattern::HIGH.name].contains(&pattern.name)
    }

    /// Triples the size up to the bounds. Returns the largest at which the brute force was quick.
    fn grow(&self, pool: &mut Pool, progress: &mut Progress) -> Result<usize> {
        let bound = self.shape.count_bound();
        let basic: Vec<_> =
            self.shape.patterns().into_iter().filter(|it| self.is_basic(it)).collect();
        let (mut size, mut quick_size) = (DEFAULT_SIZE, DEFAULT_SIZE);
        // The time at the first size is mostly that of starting the brute force.
        let mut start_up = None;
        for step in 0.. {
            // 300, 1,000, 3,000 and so on.
            let next = match step % 2 {
                0 => size.saturating_mul(3),
                _ => (size / 3).saturating_mul(10),
            };
            size = next.min(bound);
            let aims = match self.inputs.generator {
                Some(_) if size <= DEFAULT_SIZE => break,
                Some(_) => vec![Aim::Small(size); 2],
                None => basic.iter().map(|pattern| self.aim(pattern, size)).collect(),
            };
            let batch = self.run_all(pool, progress, &aims, self.timeout)?;
            let start_up = *start_up.get_or_insert(batch.slowest_brute);
            if batch.passed == 0 || batch.passed + batch.without_input < aims.len() {
                let out_of_time = || format!("the time for large inputs ran out at size {size}");
                progress.coverage.limit = Some(batch.skip_reason.unwrap_or_else(out_of_time));
                break;
            } else if batch.slowest_brute < start_up + self.timeout / 4 {
                quick_size = size;
            }
            if size == bound {
                break;
            }
        }
        Ok(quick_size)
    }

    fn try_patterns(&self, pool: &mut Pool, progress: &mut Progress, size: usize) -> Result<()> {
        let patterns = self.shape.patterns().into_iter().filter(|pattern| !self.is_basic(pattern));
        let aims: Vec<Aim> = patterns.map(|pattern| self.aim(pattern, size)).collect();
        let allowed = if self.trusts_shape() { &aims[..] } else { &[] };
        let batch = self.run_all(pool, progress, allowed, 2 * self.timeout)?;
        let coverage = &mut progress.coverage;
        coverage.skipped_patterns = aims.len() - batch.passed;
        if size < self.shape.count_bound() && batch.passed > 0 {
            let patterns = format!("{} ran at size {size}", counted(batch.passed, "pattern"));
            coverage.limit = Some(match coverage.limit.take() {
                Some(limit) => format!("{limit}; {patterns}"),
                None => patterns,
            });
        }
        coverage.limit = coverage.limit.take().or(batch.skip_reason);
        Ok(())
    }

    /// Runs these inputs until one fails, or the brute force has lost `allowance` on unjudged ones
    /// or used twice that in all.
    fn run_all(
        &self,
        pool: &mut Pool,
        progress: &mut Progress,
        aims: &[Aim],
        allowance: Duration,
    ) -> Result<Batch> {
        let (first_run, first_seed) = (progress.runs, progress.plan.seed);
        progress.runs += aims.len();
        let spec = |at: usize| InputSpec {
            seed: first_seed.wrapping_add((first_run + at) as u64),
            aim: aims[at],
        };
        let (mut batch, mut spent) = (Batch::default(), Duration::ZERO);
        // Many helpers are written for small inputs only, so here their failures are no JE.
        let work = |runner: &mut Runner, at: usize| {
            self.run(runner, spec(at)).unwrap_or_else(|error| {
                ClimbRun::Unjudged(self.reason(spec(at), error.message()), Duration::ZERO)
            })
        };
        pool.run_in_order(aims.len(), work, |at, run| {
            match run {
                ClimbRun::Passed(input, brute_time) => {
                    (progress.observe)(spec(at));
                    progress.coverage.add(input);
                    batch.passed += 1;
                    batch.slowest_brute = batch.slowest_brute.max(brute_time);
                    spent += brute_time / 2;
                }
                ClimbRun::Failed(spec, example) => {
                    let (run, found_in) = (first_run + at + 1, FoundIn::LargeInput);
                    progress.failure =
                        Some(Box::new(FoundFailure { run, spec, example: *example, found_in }));
                }
                ClimbRun::Unjudged(why, brute_time) => {
                    batch.skip_reason = Some(why);
                    spent += brute_time;
                }
                ClimbRun::NoInput(why) => {
                    batch.skip_reason.get_or_insert(why);
                    batch.without_input += 1;
                }
            }
            let goes_on = progress.failure.is_none()
                && spent < allowance
                && self.started.elapsed() < TIME_BUDGET;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(batch)
    }

    /// The first line of `message`, with the input that it is about.
    fn reason(&self, spec: InputSpec, message: &str) -> String {
        let place = format!("on {}, ", self.inputs.describe(spec));
        let why = message.lines().next().unwrap_or_default();
        format!("{place}{}", why.trim_start_matches(&place))
    }

    fn run(&self, runner: &mut Runner, spec: InputSpec) -> Result<ClimbRun> {
        let programs = self.inputs.programs;
        let Generated::Valid(input) = self.inputs.generate_valid(runner, spec, 1, |_| true)? else {
            return Ok(ClimbRun::NoInput(self.reason(spec, "the validator rejected the input")));
        };
        // A generator need not expect such a SIZE.
        if let Aim::Small(_) = input.spec.aim {
            self.shape.read(&input.text)?;
        }
        let (answer, brute_time) = match run_brute(programs, runner, &input.path, self.timeout)? {
            BruteOutcome::Answered(answer, time) => (answer, time),
            BruteOutcome::TooSlow(_) => {
                let why = self.reason(spec, "the brute force is too slow");
                return Ok(ClimbRun::Unjudged(why, self.timeout));
            }
            BruteOutcome::Crashed(why) => return Err(why),
        };
        let NewInput { spec, path, text } = input;
        let answer = answer.as_deref();
        let mut trial = try_solution(programs, runner, &path, &text, answer, self.scratch)?;
        self.probe.review(programs, runner, &path, answer, &mut trial)?;
        Ok(match trial.judged()? {
            Trial::Passed { is_checked, .. } => {
                ClimbRun::Passed(PassedInput::new(&text, is_checked), brute_time)
            }
            Trial::Failed(mut example) => {
                example.fits_brute_force = true;
                ClimbRun::Failed(spec, example)
            }
        })
    }
}
