//! The search for a first failure.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::supply::{NewInput, Offer, none_accepted};
use super::trial::Reply;
use super::{Counterexample, Recipe, StressPrograms};
use crate::run::{Pool, Runner};
use crate::support::error::{Error, Result};
use crate::support::files::fingerprint;
use crate::support::text::tokens;
use crate::support::verdict::Verdict;
use crate::tools::shape::Aim;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub runs: usize,
    pub seed: u64,
    pub size: usize,
}

impl Plan {
    pub const USUAL_SIZE: usize = 100;

    pub fn recipe(&self, run: usize) -> Recipe {
        Recipe { seed: self.seed.wrapping_add(run as u64), aim: Aim::Small(self.size_of(run)) }
    }

    /// SIZE climbs from 1 over the first thousand runs, or all of them if there are fewer, and then
    /// starts again.
    fn size_of(&self, run: usize) -> usize {
        let climb = self.runs.clamp(2, 1000);
        1 + (self.size - 1).saturating_mul(run % climb) / (climb - 1)
    }
}

pub struct Found {
    /// Counted from 1.
    pub run: usize,
    pub recipe: Recipe,
    pub example: Counterexample,
}

pub enum Searched {
    Failed(Box<Found>),
    /// `tried` leaves out the runs with no usable input, and `distinct` the repeated inputs too.
    Passed {
        tried: usize,
        distinct: usize,
    },
}

pub enum SearchEvent {
    /// This many runs are over.
    Progress(usize),
    /// The brute force was too slow on this input. It comes once at most.
    TooSlow(Recipe),
}

enum Tried {
    Passed {
        fingerprint: u64,
    },
    Failed(Recipe, Box<Counterexample>),
    /// There was no valid input that the brute force could answer.
    Skipped(Option<Error>),
}

/// The first failure in the plan's order, whichever worker meets one first. Outputs are kept in
/// `scratch`.
pub fn search(
    pool: &mut Pool,
    programs: &StressPrograms,
    plan: Plan,
    scratch: &Path,
    mut observe: impl FnMut(SearchEvent) + Send,
) -> Result<Searched> {
    /// If so many runs at the start are all skipped, the rest would be too.
    const HOPELESS: usize = 30;
    let search = Search { programs, plan, scratch, reach: Mutex::default() };
    let mut inputs = HashSet::new();
    let mut tried = 0;
    let mut ending = None;
    let deliver = |run: usize, result| {
        let unreported = search.reach().unreported.take();
        if let Some(slow) = unreported {
            observe(SearchEvent::TooSlow(slow));
        }
        observe(SearchEvent::Progress(run + 1));
        match result {
            Ok(Tried::Passed { fingerprint }) => {
                inputs.insert(fingerprint);
                tried += 1;
            }
            Ok(Tried::Skipped(why)) if tried == 0 && run + 1 == HOPELESS.min(plan.runs) => {
                ending = Some(Err(none_accepted(why)));
            }
            Ok(Tried::Skipped(_)) => {}
            Ok(Tried::Failed(recipe, example)) => {
                let found = Found { run: run + 1, recipe, example: *example };
                ending = Some(Ok(Searched::Failed(Box::new(found))));
            }
            Err(error) => ending = Some(Err(error)),
        }
        if ending.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    pool.run_in_order(plan.runs, |runner, run| search.run(runner, run), deliver)?;
    ending.unwrap_or(Ok(Searched::Passed { tried, distinct: inputs.len() }))
}

struct Search<'a> {
    programs: &'a StressPrograms,
    plan: Plan,
    scratch: &'a Path,
    reach: Mutex<Reach>,
}

/// What is known of the brute force's speed.
#[derive(Default)]
struct Reach {
    quickest: Option<Duration>,
    /// An input that is at least as heavy as one of these in both ways is left out.
    ceilings: Vec<Weight>,
    /// The first input on which it was too slow, until the observer has been told.
    unreported: Option<Recipe>,
}

/// The two things that slow a brute force down.
#[derive(Clone, Copy)]
struct Weight {
    /// Each number counts as one, and each word as its length.
    length: usize,
    largest_number: u128,
}

impl Weight {
    fn of(text: &[u8]) -> Self {
        let mut weight = Self { length: 0, largest_number: 0 };
        for token in tokens(text) {
            let whole = str::from_utf8(token)
                .ok()
                .and_then(|token| token.split('.').next()?.parse::<i128>().ok());
            weight.length += whole.map_or(token.len(), |_| 1);
            weight.largest_number = weight.largest_number.max(whole.map_or(0, i128::unsigned_abs));
        }
        weight
    }

    /// Which of the two was to blame is not known, so each slow input rules out only a corner, and
    /// the next one shows whether that was enough.
    fn ceiling_below(self) -> Self {
        let number = self.largest_number;
        Self {
            length: self.length * 2 / 3,
            largest_number: if number > 10_000 { number.isqrt() } else { number / 2 },
        }
    }
}

impl Search<'_> {
    fn reach(&self) -> MutexGuard<'_, Reach> {
        self.reach.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_within_reach(&self, text: &[u8]) -> bool {
        let ceilings = self.reach().ceilings.clone();
        if ceilings.is_empty() {
            return true;
        }
        let Weight { length, largest_number } = Weight::of(text);
        ceilings.iter().all(|top| length < top.length || largest_number < top.largest_number)
    }

    fn run(&self, runner: &mut Runner, run: usize) -> Result<Tried> {
        let Self { programs, plan, .. } = self;
        let spare_size = plan.size_of(run).max(10).min(plan.size);
        let is_wanted = |text: &[u8]| self.is_within_reach(text);
        let input = match programs.supply.offer(runner, plan.recipe(run), spare_size, is_wanted)? {
            Offer::Made(input) => input,
            Offer::AllRejected(why) => return Ok(Tried::Skipped(why)),
        };
        let recipe = input.recipe;
        self.try_input(runner, run, input).map_err(|error| programs.supply.blame(recipe, error))
    }

    fn try_input(&self, runner: &mut Runner, run: usize, input: NewInput) -> Result<Tried> {
        let programs = self.programs;
        let NewInput { recipe, path, text } = input;
        // A generator's sizes are its author's choice, and it cannot be asked for a smaller input.
        let is_shaped = programs.supply.generator.is_none();
        let quickest = self.reach().quickest.filter(|_| is_shaped);
        let patience = quickest.map_or(Duration::MAX, |usual| programs.patience(usual));
        let answer = match programs.ask(runner, &path, patience)? {
            Reply::Answered(answer, time) => {
                let quickest = &mut self.reach().quickest;
                *quickest = Some(quickest.map_or(time, |other| other.min(time)));
                answer
            }
            Reply::TooSlow(_) if is_shaped && self.reach().quickest.is_some() => {
                let mut reach = self.reach();
                if reach.ceilings.is_empty() {
                    reach.unreported = Some(recipe);
                }
                reach.ceilings.push(Weight::of(&text).ceiling_below());
                return Ok(Tried::Skipped(None));
            }
            Reply::TooSlow(why) | Reply::Crashed(why) => return Err(why),
        };
        let attempt = programs.attempt(runner, &path, answer.as_deref())?;
        if attempt.verdict() == Verdict::Accepted {
            return Ok(Tried::Passed { fingerprint: fingerprint(text) });
        }
        let output = self.scratch.join(format!("run-{run}.out"));
        let mut example = Counterexample::of(attempt, text, answer.as_deref(), &output)?;
        if example.result.verdict == Verdict::JudgeError
            && let Some(error) = example.result.complaint()
        {
            return Err(error);
        }
        example.is_within_reach = true;
        Ok(Tried::Failed(recipe, Box::new(example)))
    }
}
