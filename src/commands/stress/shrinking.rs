//! Runs the shrinker's candidates.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::budget::ShrinkBudget;
use super::inputs::run_validator;
use super::reach::{Reach, Workload};
use super::trial::{BruteOutcome, Counterexample, Trial, brute_timeout, run_brute, try_solution};
use crate::judge::{Programs, Validity};
use crate::run::{Pool, RunFile, Runner};
use crate::shape::{self, FormatKnowledge, Oracle, StopShrinking};
use crate::support::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum FoundIn {
    SmallInput,
    LargeInput,
    StoredCase,
}

pub struct Shrunk {
    /// `None` if nothing smaller fails.
    pub smaller: Option<Counterexample>,
    /// A shape or a validator has confirmed that `smaller` is a valid input.
    pub is_valid: bool,
    pub candidates: usize,
    pub ending: ShrinkEnd,
}

pub enum ShrinkEnd {
    /// No known reduction gives a smaller failing input.
    Minimal,
    /// The input is too large for the brute force, and no part that is small enough fails.
    BruteTooSlow,
    OutOfBudget,
    /// Stopped by Ctrl-C or an error. The smallest failing input so far is kept.
    Aborted(Error),
}

/// `on_progress` is told how many candidates have been tried, and the best so far.
pub fn shrink(
    pool: &mut Pool,
    trials: Trials,
    format: FormatKnowledge,
    found_in: FoundIn,
    on_progress: &mut dyn FnMut(usize, &Counterexample),
) -> Shrunk {
    let is_valid = !matches!(format, FormatKnowledge::Unknown);
    let original = trials.original;
    let shrunk = Shrunk { smaller: None, is_valid, candidates: 0, ending: ShrinkEnd::Minimal };
    let mut oracle = ProgramOracle {
        pool,
        trials,
        on_progress,
        budget: ShrinkBudget::new(original.input.len(), found_in == FoundIn::LargeInput),
        quickest: None,
        shrunk,
    };
    shape::shrink(&original.input, format, &mut oracle);
    let best = oracle.shrunk.smaller.as_ref().unwrap_or(original);
    if matches!(oracle.shrunk.ending, ShrinkEnd::Minimal)
        && best.input.len() >= oracle.max_input_len()
    {
        oracle.shrunk.ending = ShrinkEnd::BruteTooSlow;
    }
    oracle.shrunk
}

struct ProgramOracle<'a> {
    pool: &'a mut Pool,
    trials: Trials<'a>,
    on_progress: &'a mut dyn FnMut(usize, &Counterexample),
    budget: ShrinkBudget,
    /// The brute force's fastest time so far.
    quickest: Option<Duration>,
    shrunk: Shrunk,
}

impl Oracle for ProgramOracle<'_> {
    fn first_failing(&mut self, candidates: &[Vec<u8>]) -> Result<Option<usize>, StopShrinking> {
        let Self { pool, trials, shrunk, quickest, budget, .. } = self;

        let mut adopted = None;
        let timeout = brute_timeout(trials.programs.problem, quickest.unwrap_or_default());
        let work = |runner: &mut Runner, at: usize| trials.run(runner, &candidates[at], timeout);
        let ran = pool.run_in_order(candidates.len(), work, |at, result| {
            shrunk.candidates += 1;
            match result {
                Ok(CandidateResult { failure, brute_time }) => {
                    *quickest = quickest.iter().copied().chain(brute_time).min();
                    if failure.is_some() {
                        shrunk.smaller = failure;
                        adopted = Some(at);
                    }
                }
                Err(error) => shrunk.ending = ShrinkEnd::Aborted(error),
            }
            let should_continue = adopted.is_none()
                && matches!(shrunk.ending, ShrinkEnd::Minimal)
                && !budget.is_spent(shrunk.candidates);
            if should_continue { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let best = shrunk.smaller.as_ref().unwrap_or(trials.original);
        budget.note_best(best.input.len(), shrunk.candidates);
        (self.on_progress)(shrunk.candidates, best);
        match ran {
            Err(error) => shrunk.ending = ShrinkEnd::Aborted(error),
            Ok(()) if !matches!(shrunk.ending, ShrinkEnd::Minimal) => {}
            Ok(()) if budget.is_spent(shrunk.candidates) => {
                shrunk.ending = ShrinkEnd::OutOfBudget;
            }
            Ok(()) => return Ok(adopted),
        }
        Err(StopShrinking)
    }

    /// A crash shows without an answer, so no input is too large for it.
    fn max_input_len(&self) -> usize {
        if self.trials.original.signature.needs_answer() {
            self.trials.max_input_len()
        } else {
            usize::MAX
        }
    }
}

/// Tries candidates against one failure.
pub struct Trials<'a> {
    programs: &'a Programs<'a>,
    reach: &'a Reach,
    original: &'a Counterexample,
    scratch: &'a Path,
    /// Inputs of at least this many bytes skip the brute force. Lowered after a timeout.
    ceiling: AtomicUsize,
}

#[derive(Default)]
struct CandidateResult {
    /// The candidate, if it is valid and fails in the same way as the original.
    failure: Option<Counterexample>,
    brute_time: Option<Duration>,
}

impl<'a> Trials<'a> {
    pub fn new(
        programs: &'a Programs,
        reach: &'a Reach,
        original: &'a Counterexample,
        scratch: &'a Path,
    ) -> Self {
        Self { programs, reach, original, scratch, ceiling: AtomicUsize::new(usize::MAX) }
    }

    fn max_input_len(&self) -> usize {
        self.ceiling.load(Ordering::Relaxed)
    }

    fn run(&self, runner: &mut Runner, text: &[u8], timeout: Duration) -> Result<CandidateResult> {
        /// A timeout on fewer bytes than this suggests an endless loop, not too large an input.
        const MIN_CEILING: usize = 40;
        let Self { programs, original, .. } = self;
        let input = runner.folder.write(RunFile::NewInput, text)?;
        if let Validity::Invalid(_) = run_validator(programs, runner, &input)? {
            return Ok(CandidateResult::default());
        }
        // An input that the brute force has answered is in reach, and so is any part of it.
        let is_in_reach = original.fits_brute_force || self.reach.allows(Workload::of(text));
        let reply = (is_in_reach && text.len() < self.max_input_len())
            .then(|| run_brute(programs, runner, &input, timeout))
            .transpose()?;
        let (answer, brute_time) = match reply {
            Some(BruteOutcome::Answered(answer, time)) => (answer, Some(time)),
            Some(BruteOutcome::Crashed(_)) => return Ok(CandidateResult::default()),
            Some(BruteOutcome::TooSlow(_)) | None => {
                // If the brute force has answered the original, which is larger, then it is this
                // candidate's values that make it slow.
                let is_size_to_blame =
                    !is_in_reach || (!original.fits_brute_force && text.len() >= MIN_CEILING);
                if is_size_to_blame && reply.is_some() {
                    self.ceiling.fetch_min(text.len() * 3 / 4, Ordering::Relaxed);
                }
                if original.signature.needs_answer() || !is_size_to_blame {
                    return Ok(CandidateResult::default());
                }
                (None, None)
            }
        };
        let trial = try_solution(programs, runner, &input, text, answer.as_deref(), self.scratch)?;
        let is_same_failure = |example: &Counterexample| {
            example.signature == original.signature
                && (original.differs_from_blank() || !example.differs_from_blank())
        };
        let failure = match trial {
            Trial::Failed(example) if is_same_failure(&example) => Some(*example),
            _ => None,
        };
        Ok(CandidateResult { failure, brute_time })
    }
}
