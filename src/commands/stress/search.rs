//! The search for a first failure among small inputs.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::coverage::{Coverage, PassedInput};
use super::inputs::{Generated, InputSource, InputSpec, NewInput, none_accepted};
use super::probe::CheckerProbe;
use super::shrinking::FoundIn;
use super::trial::{BruteOutcome, Counterexample, Trial, brute_timeout, run_brute, try_solution};
use crate::run::{Pool, Runner};
use crate::shape::Aim;
use crate::support::error::{Error, Result};
use crate::support::text::tokens;

pub const DEFAULT_RUNS: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct SearchPlan {
    pub runs: usize,
    pub seed: u64,
    pub size: usize,
    /// Large inputs follow the small ones.
    pub climbs: bool,
}

impl SearchPlan {
    pub fn spec(&self, run: usize) -> InputSpec {
        InputSpec { seed: self.seed.wrapping_add(run as u64), aim: Aim::Small(self.size_of(run)) }
    }

    /// SIZE climbs from 1 over the first thousand runs, or all of them if there are fewer, and then
    /// starts again.
    fn size_of(&self, run: usize) -> usize {
        let ramp_length = self.runs.clamp(2, 1000);
        1 + (self.size - 1).saturating_mul(run % ramp_length) / (ramp_length - 1)
    }
}

pub struct FoundFailure {
    /// Counted from 1.
    pub run: usize,
    pub spec: InputSpec,
    pub example: Counterexample,
    pub found_in: FoundIn,
}

pub enum SearchResult {
    Failed(Box<FoundFailure>),
    Passed(Box<Coverage>),
}

pub enum SearchEvent {
    /// This many runs are over.
    Progress(usize),
    /// The brute force was too slow on this input. Sent at most once.
    TooSlow(InputSpec),
}

enum RunResult {
    Passed(PassedInput),
    Failed(InputSpec, Box<Counterexample>),
    /// There was no valid input that the brute force could answer.
    Skipped(Option<Error>),
}

/// The first failure in the plan's order, whichever worker meets one first. Outputs are kept in
/// `scratch`.
pub fn search(
    pool: &mut Pool,
    inputs: &InputSource,
    plan: SearchPlan,
    scratch: &Path,
    mut observe: impl FnMut(SearchEvent) + Send,
) -> Result<SearchResult> {
    /// If this many initial runs are all skipped, the search gives up.
    const MAX_INITIAL_SKIPS: usize = 30;
    let search = FailureSearch {
        inputs,
        plan,
        scratch,
        probe: CheckerProbe::default(),
        brute_speed: Mutex::default(),
    };
    let mut coverage = Coverage::default();
    let mut ending = None;
    let deliver = |run: usize, result| {
        let unreported = search.brute_speed().unreported.take();
        if let Some(slow) = unreported {
            observe(SearchEvent::TooSlow(slow));
            coverage.limit =
                Some(format!("the brute force is too slow on {}", inputs.describe(slow)));
        }
        observe(SearchEvent::Progress(run + 1));
        match result {
            Ok(RunResult::Passed(input)) => coverage.add(input),
            Ok(RunResult::Skipped(why))
                if coverage.runs == 0 && run + 1 == MAX_INITIAL_SKIPS.min(plan.runs) =>
            {
                ending = Some(Err(none_accepted(why)));
            }
            Ok(RunResult::Skipped(_)) => coverage.skipped += 1,
            Ok(RunResult::Failed(spec, example)) => {
                let found = FoundFailure {
                    run: run + 1,
                    spec,
                    example: *example,
                    found_in: FoundIn::SmallInput,
                };
                ending = Some(Ok(SearchResult::Failed(Box::new(found))));
            }
            Err(error) => ending = Some(Err(error)),
        }
        if ending.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    pool.run_in_order(plan.runs, |runner, run| search.run(runner, run), deliver)?;
    ending.unwrap_or(Ok(SearchResult::Passed(Box::new(coverage))))
}

struct FailureSearch<'a> {
    inputs: &'a InputSource<'a>,
    plan: SearchPlan,
    scratch: &'a Path,
    probe: CheckerProbe,
    brute_speed: Mutex<BruteSpeed>,
}

/// What is known of the brute force's speed.
#[derive(Default)]
struct BruteSpeed {
    quickest: Option<Duration>,
    /// An input that reaches any of these ceilings in both measures is skipped.
    ceilings: Vec<Workload>,
    /// The first input on which the brute force was too slow, until the observer has been told.
    unreported: Option<InputSpec>,
}

/// The two things that slow a brute force down.
#[derive(Clone, Copy)]
struct Workload {
    /// Each number counts as one, and each word as its length.
    length: usize,
    largest_number: u128,
}

impl Workload {
    fn of(text: &[u8]) -> Self {
        let mut size = Self { length: 0, largest_number: 0 };
        for token in tokens(text) {
            let whole = str::from_utf8(token)
                .ok()
                .and_then(|token| token.split('.').next()?.parse::<i128>().ok());
            size.length += whole.map_or(token.len(), |_| 1);
            size.largest_number = size.largest_number.max(whole.map_or(0, i128::unsigned_abs));
        }
        size
    }

    /// The ceiling to apply after a timeout at this size. Either measure may be the cause, so only
    /// inputs that are large in both are ruled out; a further timeout adds another ceiling.
    fn ceiling_below(self) -> Self {
        let number = self.largest_number;
        Self {
            length: self.length * 2 / 3,
            largest_number: if number > 10_000 { number.isqrt() } else { number / 2 },
        }
    }
}

impl FailureSearch<'_> {
    fn brute_speed(&self) -> MutexGuard<'_, BruteSpeed> {
        self.brute_speed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fits_brute_force(&self, text: &[u8]) -> bool {
        let ceilings = self.brute_speed().ceilings.clone();
        if ceilings.is_empty() {
            return true;
        }
        let Workload { length, largest_number } = Workload::of(text);
        ceilings.iter().all(|top| length < top.length || largest_number < top.largest_number)
    }

    fn run(&self, runner: &mut Runner, run: usize) -> Result<RunResult> {
        let Self { inputs, plan, .. } = self;
        let max_retry_size = plan.size_of(run).max(10).min(plan.size);
        let is_wanted = |text: &[u8]| self.fits_brute_force(text);
        let input =
            match inputs.generate_valid(runner, plan.spec(run), max_retry_size, is_wanted)? {
                Generated::Valid(input) => input,
                Generated::AllInvalid(why) => return Ok(RunResult::Skipped(why)),
            };
        let spec = input.spec;
        self.try_input(runner, input).map_err(|error| inputs.with_input_context(spec, error))
    }

    fn try_input(&self, runner: &mut Runner, input: NewInput) -> Result<RunResult> {
        let (inputs, programs) = (self.inputs, self.inputs.programs);
        let NewInput { spec, path, text } = input;
        // A generator's sizes are its author's choice, and it cannot be asked for a smaller input.
        let is_from_shape = inputs.generator.is_none();
        let quickest = self.brute_speed().quickest.filter(|_| is_from_shape);
        let timeout =
            quickest.map_or(Duration::MAX, |quickest| brute_timeout(programs.problem, quickest));
        let answer = match run_brute(programs, runner, &path, timeout)? {
            BruteOutcome::Answered(answer, time) => {
                let quickest = &mut self.brute_speed().quickest;
                *quickest = Some(quickest.map_or(time, |other| other.min(time)));
                answer
            }
            BruteOutcome::TooSlow(_) if is_from_shape && self.brute_speed().quickest.is_some() => {
                let mut brute_speed = self.brute_speed();
                if brute_speed.ceilings.is_empty() {
                    brute_speed.unreported = Some(spec);
                }
                brute_speed.ceilings.push(Workload::of(&text).ceiling_below());
                return Ok(RunResult::Skipped(None));
            }
            BruteOutcome::TooSlow(why) | BruteOutcome::Crashed(why) => return Err(why),
        };
        let answer = answer.as_deref();
        let mut trial = try_solution(programs, runner, &path, &text, answer, self.scratch)?;
        self.probe.review(programs, runner, &path, answer, &mut trial)?;
        Ok(match trial.judged()? {
            Trial::Passed { is_checked, .. } => {
                RunResult::Passed(PassedInput::new(&text, is_checked))
            }
            Trial::Failed(mut example) => {
                example.fits_brute_force = true;
                RunResult::Failed(spec, example)
            }
        })
    }
}
