//! Runs the shrinker's candidates.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::inputs::run_validator;
use super::trial::{BruteOutcome, Counterexample, brute_timeout, run_brute, try_solution};
use crate::judge::{Programs, Validity};
use crate::run::{Pool, RunFile, Runner};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::tools::shape::{self, FormatKnowledge, Oracle, StopShrinking};

const MAX_CANDIDATES: usize = 5000;
const TIME_BUDGET: Duration = Duration::from_secs(120);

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
    programs: &Programs,
    format: FormatKnowledge,
    original: &Counterexample,
    scratch: &Path,
    on_progress: &mut dyn FnMut(usize, &Counterexample),
) -> Shrunk {
    let is_valid = !matches!(format, FormatKnowledge::Unknown);
    let trials = Trials { programs, original, scratch, ceiling: AtomicUsize::new(usize::MAX) };
    let shrunk = Shrunk { smaller: None, is_valid, candidates: 0, ending: ShrinkEnd::Minimal };
    let mut oracle = ProgramOracle {
        pool,
        trials,
        on_progress,
        started: Instant::now(),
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
    started: Instant,
    /// The brute force's fastest time so far.
    quickest: Option<Duration>,
    shrunk: Shrunk,
}

impl Oracle for ProgramOracle<'_> {
    fn first_failing(&mut self, candidates: &[Vec<u8>]) -> Result<Option<usize>, StopShrinking> {
        let Self { pool, trials, shrunk, quickest, started, .. } = self;
        let earlier = shrunk.candidates;
        let mut adopted = None;
        let timeout = brute_timeout(trials.programs.problem, quickest.unwrap_or_default());
        let work = |runner: &mut Runner, at: usize| {
            trials.run(runner, &candidates[at], earlier + at, timeout)
        };
        let ran = pool.run_in_order(candidates.len(), work, |at, result| {
            shrunk.candidates += 1;
            match result {
                Ok(Trial { failure, brute_time }) => {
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
                && started.elapsed() < TIME_BUDGET;
            if should_continue { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (self.on_progress)(shrunk.candidates, shrunk.smaller.as_ref().unwrap_or(trials.original));
        match ran {
            Err(error) => shrunk.ending = ShrinkEnd::Aborted(error),
            Ok(()) if !matches!(shrunk.ending, ShrinkEnd::Minimal) => {}
            Ok(()) if shrunk.candidates >= MAX_CANDIDATES || started.elapsed() >= TIME_BUDGET => {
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

struct Trials<'a> {
    programs: &'a Programs<'a>,
    original: &'a Counterexample,
    scratch: &'a Path,
    /// Inputs of at least this many bytes skip the brute force. Lowered after a timeout.
    ceiling: AtomicUsize,
}

#[derive(Default)]
struct Trial {
    /// The candidate, if it is valid and fails in the same way as the original.
    failure: Option<Counterexample>,
    brute_time: Option<Duration>,
}

impl Trials<'_> {
    fn max_input_len(&self) -> usize {
        self.ceiling.load(Ordering::Relaxed)
    }

    fn run(
        &self,
        runner: &mut Runner,
        text: &[u8],
        number: usize,
        timeout: Duration,
    ) -> Result<Trial> {
        /// A timeout on fewer bytes than this suggests an endless loop, not too large an input.
        const MIN_CEILING: usize = 40;
        let Self { programs, original, .. } = self;
        let input = runner.folder.write(RunFile::NewInput, text)?;
        if let Validity::Invalid(_) = run_validator(programs, runner, &input)? {
            return Ok(Trial::default());
        }
        let reply = (text.len() < self.max_input_len())
            .then(|| run_brute(programs, runner, &input, timeout))
            .transpose()?;
        let (answer, brute_time) = match reply {
            Some(BruteOutcome::Answered(answer, time)) => (answer, Some(time)),
            Some(BruteOutcome::Crashed(_)) => return Ok(Trial::default()),
            Some(BruteOutcome::TooSlow(_)) | None => {
                // If the brute force has answered the original, which is larger, then it is this
                // candidate's values that make it slow.
                let is_size_to_blame = !original.fits_brute_force && text.len() >= MIN_CEILING;
                if is_size_to_blame && reply.is_some() {
                    self.ceiling.fetch_min(text.len() * 3 / 4, Ordering::Relaxed);
                }
                if original.signature.needs_answer() || !is_size_to_blame {
                    return Ok(Trial::default());
                }
                (None, None)
            }
        };
        let attempt = try_solution(programs, runner, &input, answer.as_deref())?;
        if attempt.signature() != original.signature {
            return Ok(Trial { failure: None, brute_time });
        }
        let output = self.scratch.join(format!("candidate-{number}-{}.out", files::unique_name()));
        let example = Counterexample::of(attempt, text.to_vec(), answer.as_deref(), &output)?;
        Ok(Trial { failure: Some(example), brute_time })
    }
}
