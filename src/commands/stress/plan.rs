//! The sequence of inputs: small ones, growing ones, the patterns at a size that the brute force can
//! answer, and the largest.

use super::inputs::{DEFAULT_SIZE, InputSource, InputSpec};
use crate::shape::{Aim, Pattern, Shape};

pub const DEFAULT_RUNS: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    /// How many inputs the first stage has.
    pub runs: usize,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Whole,
    /// Small inputs only, up to this SIZE.
    UpTo(usize),
    /// The largest inputs only. The search goes on after a failure.
    Largest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Small,
    Growing(usize),
    /// Each input is made smaller than this if the brute force needs that.
    Patterns(usize),
    Largest,
}

/// What the growing inputs have shown so far.
pub struct Growth {
    /// The largest size at which the brute force answered each of them quickly.
    pub quick_size: Option<usize>,
    /// Some input could not be made or judged, so the next size is not tried.
    pub has_ended: bool,
}

impl Plan {
    pub fn first_stage(&self) -> Stage {
        if self.extent == Extent::Largest { Stage::Largest } else { Stage::Small }
    }

    /// The largest SIZE of a small input.
    pub fn size(&self) -> usize {
        if let Extent::UpTo(size) = self.extent { size } else { DEFAULT_SIZE }
    }

    pub fn stage_after(
        &self,
        stage: Stage,
        inputs: &InputSource,
        growth: &Growth,
    ) -> Option<Stage> {
        let bound = inputs.shape.filter(|_| self.extent == Extent::Whole)?.count_bound();
        Some(match stage {
            Stage::Small => Stage::Growing(next_size(DEFAULT_SIZE).min(bound)),
            Stage::Growing(size) if size < bound && !growth.has_ended => {
                Stage::Growing(next_size(size).min(bound))
            }
            _ if !inputs.trusts_shape() => return None,
            Stage::Growing(_) if inputs.has_brute() && growth.quick_size != Some(bound) => {
                Stage::Patterns(growth.quick_size.unwrap_or(DEFAULT_SIZE.min(bound)))
            }
            Stage::Growing(_) | Stage::Patterns(_) => Stage::Largest,
            Stage::Largest => return None,
        })
    }

    pub fn count(&self, stage: Stage, inputs: &InputSource) -> usize {
        if stage == self.first_stage() { self.runs } else { aims(stage, inputs).len() }
    }

    /// The input at position `at` of a stage, which is run number `run` of the search, from 0.
    pub fn spec(&self, stage: Stage, at: usize, run: usize, inputs: &InputSource) -> InputSpec {
        let seed = self.seed.wrapping_add(run as u64);
        match stage {
            Stage::Small => InputSpec { seed, aim: Aim::Small(self.size_of(run)) },
            _ if self.extent == Extent::Largest => inputs.largest(seed),
            _ => InputSpec { seed, aim: aims(stage, inputs)[at] },
        }
    }

    /// SIZE climbs from 1 over the first thousand runs, or all of them if there are fewer, and then
    /// starts again.
    fn size_of(&self, run: usize) -> usize {
        let ramp_length = self.runs.clamp(2, 1000);
        1 + (self.size() - 1).saturating_mul(run % ramp_length) / (ramp_length - 1)
    }
}

/// 300, 1,000, 3,000 and so on.
fn next_size(size: usize) -> usize {
    if size.is_multiple_of(3) { (size / 3).saturating_mul(10) } else { size.saturating_mul(3) }
}

/// The inputs of a stage that follows the small ones.
fn aims(stage: Stage, inputs: &InputSource) -> Vec<Aim> {
    let bound = inputs.shape.map_or(0, Shape::count_bound);
    let patterns = inputs.patterns().into_iter();
    // These two run at every size, unless a generator does.
    let grows = |pattern: &&Pattern| {
        inputs.generator.is_none()
            && [Pattern::RANDOM.name, Pattern::HIGH.name].contains(&pattern.name)
    };
    match stage {
        Stage::Small => Vec::new(),
        Stage::Growing(size) if inputs.generator.is_some() => {
            vec![Aim::Small(size); if size > DEFAULT_SIZE { 2 } else { 0 }]
        }
        Stage::Growing(size) if size == bound => patterns.filter(grows).map(Aim::Largest).collect(),
        Stage::Growing(size) => patterns.filter(grows).map(|it| Aim::Large(it, size)).collect(),
        Stage::Patterns(size) => patterns.map(|it| Aim::Large(it, size)).collect(),
        Stage::Largest => patterns.filter(|it| !grows(it)).map(Aim::Largest).collect(),
    }
}
