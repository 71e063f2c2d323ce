//! Makes a failing input smaller without knowing its format.
//!
//! Passes propose candidates, and an oracle says which still fail. A candidate must be strictly
//! smaller than the best so far, so the search ends. Nothing here is random or runs a program.

mod count;
mod draft;
mod graph;
mod layout;
mod numbers;
mod removal;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use crate::files::fingerprint;
use count::Count;
use draft::Draft;
use shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validation {
    /// A validator rejects whatever breaks the format, so any change is worth a try.
    ByValidator,
    /// Nothing would notice a broken format, so only changes that keep it are tried.
    Unvalidated,
}

/// The oracle will answer no more.
pub struct Stop;

/// Says whether an input still fails. The last one that did is the result.
pub type Oracle<'a> = dyn FnMut(&str) -> Result<bool, Stop> + 'a;

pub fn minimise<'a>(input: &str, validation: Validation, oracle: &'a mut Oracle<'a>) {
    let best = Draft::parse(input);
    let shape = (validation == Validation::Unvalidated).then(|| Shape::of(&best));
    let numbers = || best.spots().filter_map(|spot| best.number(spot));
    let mut shrinker = Shrinker {
        extremes: numbers()
            .max()
            .into_iter()
            .chain(numbers().min().filter(|&least| least < 0))
            .collect(),
        counts: shape
            .as_ref()
            .map_or_else(|| layout::possible_counts(&best), |shape| shape.counts.clone()),
        shape,
        best_text: best.to_string(),
        best,
        offered: HashSet::new(),
        oracle,
    };
    let _ = shrinker.run();
}

type Pass = fn(&mut Shrinker) -> Result<(), Stop>;

const ALL_PASSES: &[Pass] = &[
    removal::counted_items,
    removal::lines,
    graph::contract_edges,
    removal::tokens,
    removal::characters,
    numbers::in_bulk,
    numbers::equal_ones_together,
    numbers::one_by_one,
    removal::counted_items_of_extreme_values,
    removal::with_any_earlier_number,
];
const SHAPE_KEEPING_PASSES: &[Pass] = &[
    removal::counted_items,
    removal::characters,
    numbers::in_bulk,
    numbers::equal_ones_together,
    numbers::one_by_one,
];

struct Shrinker<'a> {
    best: Draft,
    best_text: String,
    counts: Vec<Count>,
    /// What must be kept, if there is no validator.
    shape: Option<Shape>,
    /// The largest number of the original input, and the smallest if it is negative.
    extremes: Vec<i128>,
    offered: HashSet<u64>,
    oracle: &'a mut Oracle<'a>,
}

impl Shrinker<'_> {
    fn is_validated(&self) -> bool {
        self.shape.is_none()
    }

    /// After any progress, starts again from the passes that remove most for least.
    fn run(&mut self) -> Result<(), Stop> {
        let passes = if self.is_validated() { ALL_PASSES } else { SHAPE_KEEPING_PASSES };
        let mut next = 0;
        while let Some(pass) = passes.get(next) {
            let before = self.best_text.clone();
            pass(self)?;
            next = if self.best_text == before { next + 1 } else { 0 };
            // Small numbers match lengths by chance, so without a validator the first reading stands.
            if next == 0 && self.is_validated() {
                self.best = Draft::parse(&self.best_text);
                self.counts = layout::possible_counts(&self.best);
            }
        }
        Ok(())
    }

    /// Adopts `candidate` if it is smaller and still fails.
    fn offer(&mut self, candidate: Draft) -> Result<bool, Stop> {
        let text = candidate.to_string();
        let is_smaller = (candidate.token_count(), text.len(), &text)
            < (self.best.token_count(), self.best_text.len(), &self.best_text);
        if !is_smaller || !self.offered.insert(fingerprint(&text)) || !(self.oracle)(&text)? {
            return Ok(false);
        }
        (self.best, self.best_text) = (candidate, text);
        Ok(true)
    }

    fn offer_any(&mut self, candidates: impl IntoIterator<Item = Draft>) -> Result<bool, Stop> {
        for candidate in candidates {
            if self.offer(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Offers changes to ever smaller ranges of some sequence: all of it, halves, and so on.
    /// It works from the end, so that a removal does not move what is still to be tried.
    fn by_halves(
        &mut self,
        length: impl Fn(&Draft) -> usize,
        change: impl Fn(&Draft, Range<usize>) -> Vec<Draft>,
    ) -> Result<(), Stop> {
        /// Up to this length every position is tried, which finds pairs such as "()".
        const SHORT: usize = 8;
        let mut size = length(&self.best);
        while size > 0 {
            let mut end = length(&self.best);
            while end > 0 {
                let start = end.saturating_sub(size);
                let changed = self.offer_any(change(&self.best, start..end))?;
                let remaining = length(&self.best);
                end = remaining.min(if !changed && remaining <= SHORT { end - 1 } else { start });
            }
            size = if size == 1 { 0 } else { size.div_ceil(2) };
        }
        Ok(())
    }
}
