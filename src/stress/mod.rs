//! Stress testing: the solution against a brute force on generated inputs, and then the search
//! for the smallest input on which it still fails.

mod shrink;
mod trial;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

pub use trial::{Counterexample, StressPrograms};

use crate::error::{Error, Result};
use crate::process::{Pool, Runner};
use shrink::{Stop, Validation};
use trial::Generated;

/// The arguments of one run of the generator.
#[derive(Clone, Copy, Debug)]
pub struct GeneratorArgs {
    pub seed: u64,
    pub size: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub runs: usize,
    pub seed: u64,
}

impl Plan {
    /// SIZE climbs from 1 to 100 over the first thousand runs, or all of them if there are fewer,
    /// and then starts again.
    fn args(&self, run: usize) -> GeneratorArgs {
        let climb = self.runs.clamp(2, 1000);
        GeneratorArgs {
            seed: self.seed.wrapping_add(run as u64),
            size: 1 + 99 * (run % climb) / (climb - 1),
        }
    }
}

pub struct Found {
    /// Counted from 1.
    pub run: usize,
    /// The generator as it was run.
    pub command: String,
    pub example: Counterexample,
}

pub enum Searched {
    Failed(Box<Found>),
    /// `distinct` counts the different inputs among the runs.
    Passed {
        distinct: usize,
    },
}

/// The first failure in the plan's order, whichever worker meets one first.
pub fn search(
    pool: &mut Pool,
    programs: &StressPrograms,
    plan: Plan,
    output_folder: &Path,
    mut on_pass: impl FnMut(usize) + Send,
) -> Result<Searched> {
    let mut inputs = HashSet::new();
    let mut stopped = None;
    let work = |runner: &mut Runner, run| {
        let args = plan.args(run);
        programs.try_generated(runner, args, &output_folder.join(format!("seed-{}.out", args.seed)))
    };
    pool.run_in_order(plan.runs, work, |run, result| {
        stopped = match result {
            Ok(Generated::Passed { fingerprint }) => {
                inputs.insert(fingerprint);
                on_pass(run + 1);
                return ControlFlow::Continue(());
            }
            Ok(Generated::Failed(example)) => Some(Ok(Found {
                run: run + 1,
                command: programs.describe(plan.args(run)),
                example: *example,
            })),
            Err(error) => Some(Err(error)),
        };
        ControlFlow::Break(())
    })?;
    Ok(match stopped.transpose()? {
        Some(found) => Searched::Failed(Box::new(found)),
        None => Searched::Passed { distinct: inputs.len() },
    })
}

pub struct Shrunk {
    /// `None` if nothing smaller fails.
    pub smaller: Option<Counterexample>,
    pub candidates: usize,
    pub ending: Ending,
}

pub enum Ending {
    /// No change that we know makes it smaller.
    Minimal,
    OutOfBudget,
    /// By Ctrl-C or an error. The best so far is kept.
    CutShort(Error),
}

/// `on_candidate` is told how many candidates have been tried, and the best so far.
pub fn shrink(
    runner: &mut Runner,
    programs: &StressPrograms,
    original: &Counterexample,
    output_path: &Path,
    mut on_candidate: impl FnMut(usize, &Counterexample),
) -> Shrunk {
    const MOST_CANDIDATES: usize = 5000;
    const MOST_TIME: Duration = Duration::from_secs(120);

    let started = Instant::now();
    let mut smaller: Option<Counterexample> = None;
    let (mut candidates, mut ending) = (0, Ending::Minimal);
    let validation = if programs.validator.is_some() {
        Validation::ByValidator
    } else {
        Validation::Unvalidated
    };
    if let Ok(text) = String::from_utf8(original.input.clone()) {
        shrink::minimise(&text, validation, &mut |candidate| {
            if candidates == MOST_CANDIDATES || started.elapsed() > MOST_TIME {
                ending = Ending::OutOfBudget;
                return Err(Stop);
            }
            candidates += 1;
            let best = smaller.as_ref().unwrap_or(original);
            on_candidate(candidates, best);
            match programs.try_smaller(runner, candidate, best, output_path) {
                Ok(found) => Ok(found.map(|found| smaller = Some(found)).is_some()),
                Err(error) => {
                    ending = Ending::CutShort(error);
                    Err(Stop)
                }
            }
        });
    }
    Shrunk { smaller, candidates, ending }
}
