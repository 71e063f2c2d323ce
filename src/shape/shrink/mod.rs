//! Makes a failing input smaller.
//!
//! Passes propose candidates by editing the values of the best input so far, and an oracle says
//! which still fail. A candidate is offered only if it fits the shape and is strictly smaller, so
//! the search ends. The result does not depend on how many candidates the oracle tries at once.

mod numbers;
mod removal;

use std::collections::HashSet;
use std::ops::Range;

use super::expr::Slot;
use super::guess::{self, Guesses};
use super::{Input, Shape};
use crate::support::files::fingerprint;
use crate::support::text::tokens;

/// What is known of an input's format.
#[derive(Clone, Copy)]
pub enum FormatKnowledge<'a> {
    Given(&'a Shape),
    /// A validator rejects whatever breaks the format, so every plausible shape is worth a try.
    KnownToValidator,
    /// Nothing would notice a broken format, so only what all the plausible shapes allow is tried.
    Unknown,
}

/// The oracle has run out of budget or was interrupted, so shrinking ends.
pub struct StopShrinking;

type OrStop<T = ()> = Result<T, StopShrinking>;

pub trait Oracle {
    /// The index of the first candidate that still fails, which is then the best so far.
    fn first_failing(&mut self, candidates: &[Vec<u8>]) -> OrStop<Option<usize>>;

    /// The length in bytes from which inputs are too large for the oracle to judge.
    fn max_input_len(&self) -> usize {
        usize::MAX
    }
}

type ShrinkPass = fn(&mut Shrinker) -> OrStop;

/// The passes that remove the most for the fewest candidates come first.
const PASSES: [ShrinkPass; 10] = [
    removal::windows,
    removal::ranges,
    removal::from_equal_counts,
    removal::with_extreme_values,
    numbers::in_bulk,
    numbers::equal_values_together,
    numbers::large_values_together,
    numbers::one_by_one,
    removal::single_items,
    removal::with_an_unknown_count,
];

/// The last input that the oracle found failing is the result.
pub fn shrink(text: &[u8], format: FormatKnowledge, oracle: &mut dyn Oracle) {
    let mut search = ShrinkSearch { format, oracle, text: text.to_vec(), offered: HashSet::new() };
    let _ = search.run();
}

struct ShrinkSearch<'a> {
    format: FormatKnowledge<'a>,
    oracle: &'a mut dyn Oracle,
    /// The smallest failing input so far.
    text: Vec<u8>,
    /// The fingerprints of the candidates that the oracle has tried.
    offered: HashSet<u64>,
}

impl ShrinkSearch<'_> {
    fn run(&mut self) -> OrStop {
        let mut guesses = match self.format {
            FormatKnowledge::Given(_) => Guesses::default(),
            FormatKnowledge::KnownToValidator => guess::for_validator(&self.text),
            FormatKnowledge::Unknown => guess::without_validator(&self.text),
        };
        let mut next = 0;
        while let Some(pass) = PASSES.get(next) {
            let before = self.text.clone();
            let given =
                if let FormatKnowledge::Given(shape) = self.format { Some(shape) } else { None };
            for shape in given.into_iter().chain(&guesses.shapes) {
                if let Some(best) = shape.try_read(&self.text) {
                    pass(&mut Shrinker::new(self, shape, &guesses.alternatives, best))?;
                }
            }
            next = if self.text == before { next + 1 } else { 0 };
            // Small numbers match lengths by chance, so without a validator the first guess stands.
            if next == 0 && matches!(self.format, FormatKnowledge::KnownToValidator) {
                guesses = guess::for_validator(&self.text);
            }
        }
        Ok(())
    }
}

/// A search, with its best input read by one shape.
struct Shrinker<'a, 'b> {
    search: &'a mut ShrinkSearch<'b>,
    shape: &'a Shape,
    /// Other shapes that a candidate has to fit.
    alternatives: &'a [Shape],
    best: Input,
    size: InputSize,
}

/// The measure that shrinking minimises. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct InputSize {
    tokens: usize,
    bytes: usize,
    /// The sum of the absolute values.
    magnitude: u128,
}

struct Candidate {
    /// The index of the change that made this input.
    change: usize,
    input: Input,
    size: InputSize,
}

/// A number or a character that is not a count.
#[derive(Clone, Copy)]
struct Datum {
    slot: Slot,
    value: i128,
}

impl<'a, 'b> Shrinker<'a, 'b> {
    fn new(
        search: &'a mut ShrinkSearch<'b>,
        shape: &'a Shape,
        alternatives: &'a [Shape],
        mut best: Input,
    ) -> Self {
        let size = size(shape, &mut best, &search.text);
        Self { search, shape, alternatives, best, size }
    }

    /// Makes each change in turn to a copy of the best input, until one gives a better one.
    /// Returns the index of that change.
    fn offer<C>(
        &mut self,
        changes: &[C],
        apply: impl Fn(&mut Input, &C) -> Option<()>,
    ) -> OrStop<Option<usize>> {
        // A whole batch is held in memory.
        let batch = if self.search.text.len() < 1 << 16 { 32 } else { 2 };
        self.offer_in_batches(changes, batch, |best, change| {
            let mut input = best.clone();
            apply(&mut input, change).map(|()| input)
        })
    }

    /// Offers complete inputs, and returns whether any became the best.
    fn offer_inputs(&mut self, inputs: &[Input]) -> OrStop<bool> {
        Ok(self.offer_in_batches(inputs, 32, |_, input| Some(input.clone()))?.is_some())
    }

    /// The oracle is given `batch` candidates at a time.
    fn offer_in_batches<C>(
        &mut self,
        changes: &[C],
        batch: usize,
        make: impl Fn(&Input, &C) -> Option<Input>,
    ) -> OrStop<Option<usize>> {
        for (number, changes) in changes.chunks(batch).enumerate() {
            let (mut texts, mut candidates) = (Vec::new(), Vec::new());
            for (at, change) in changes.iter().enumerate() {
                let Some(mut input) = make(&self.best, change) else { continue };
                if let Some((text, size)) = self.admit(&mut input)
                    && !texts.contains(&text)
                {
                    texts.push(text);
                    candidates.push(Candidate { change: number * batch + at, input, size });
                }
            }
            let failing = self.search.oracle.first_failing(&texts)?;
            let tried = &texts[..failing.map_or(texts.len(), |at| at + 1)];
            self.search.offered.extend(tried.iter().map(fingerprint));
            if let Some(at) = failing {
                let Candidate { change, input, size } = candidates.swap_remove(at);
                self.best = input;
                self.size = size;
                self.search.text = texts.swap_remove(at);
                return Ok(Some(change));
            }
        }
        Ok(None)
    }

    /// Like `offer`, but goes on with the later changes after one has helped.
    fn offer_all<C>(
        &mut self,
        mut changes: &[C],
        apply: impl Fn(&mut Input, &C) -> Option<()>,
    ) -> OrStop {
        while let Some(at) = self.offer(changes, &apply)? {
            changes = &changes[at + 1..];
        }
        Ok(())
    }

    /// A candidate's text and size, if it is smaller, valid and new.
    fn admit(&self, input: &mut Input) -> Option<(Vec<u8>, InputSize)> {
        let text = self.shape.print(input);
        let size = size(self.shape, input, &text);
        let fits = |shape: &Shape| shape.try_read(&text).is_some();
        let is_admissible = (size, &text) < (self.size, &self.search.text)
            && text.len() < self.search.oracle.max_input_len()
            && !self.search.offered.contains(&fingerprint(&text))
            && fits(self.shape)
            && self.alternatives.iter().all(fits);
        is_admissible.then_some((text, size))
    }

    fn data(&mut self) -> Vec<Datum> {
        self.shape.data(&mut self.best)
    }

    fn counts(&mut self) -> Vec<usize> {
        let mut counts = Vec::new();
        self.shape.each_scalar(&mut self.best, |scalar| {
            if self.shape.constraints.uses[scalar.slot].is_count {
                counts.push(usize::try_from(*scalar.value).unwrap_or(0));
            }
        });
        counts
    }

    /// Whether even half of the best input is too large for the oracle.
    fn is_too_large_to_judge(&self) -> bool {
        self.search.text.len() / 2 >= self.search.oracle.max_input_len()
    }
}

impl Shape {
    fn data(&self, input: &mut Input) -> Vec<Datum> {
        let mut data = Vec::new();
        self.each_non_count(input, |scalar| {
            data.push(Datum { slot: scalar.slot, value: *scalar.value })
        });
        data
    }

    /// Lets `change` set each of the data, given its index among them, and repairs the rest.
    fn change_data(
        &self,
        input: &mut Input,
        mut change: impl FnMut(usize, &mut i128),
    ) -> Option<()> {
        let mut index = 0;
        self.each_non_count(input, |scalar| {
            change(index, scalar.value);
            index += 1;
        });
        self.repair_values(input)
    }
}

fn size(shape: &Shape, input: &mut Input, text: &[u8]) -> InputSize {
    let mut magnitude = 0_u128;
    shape.each_scalar(input, |scalar| {
        magnitude = magnitude.saturating_add(scalar.value.unsigned_abs())
    });
    InputSize { tokens: tokens(text).count(), bytes: text.len(), magnitude }
}

/// The whole length, then halves, quarters and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((length > 0).then_some(length), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    })
}

/// At most `max_ranges` ranges of this size below `length`. They come from the end first, so that a
/// removal does not move what is still to be tried.
fn ranges_of(size: usize, length: usize, max_ranges: usize) -> Vec<Range<usize>> {
    /// Up to this length every position is tried, which finds pairs such as "()".
    const SHORT: usize = 8;
    let step = if length <= SHORT { 1 } else { size.max(length / max_ranges) };
    (1..=length).rev().step_by(step).map(|end| end.saturating_sub(size)..end).collect()
}
