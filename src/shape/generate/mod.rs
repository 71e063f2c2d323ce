//! Makes an input that fits a shape.

mod distinct;
mod edges;
mod rows;
mod twists;
mod values;

use std::collections::BTreeMap;
use std::ops::Range;

pub(super) use twists::Likeness;
use twists::Twists;

use super::expr::{Expr, Interval, Slot};
use super::item::{Item, ItemKind, total};
use super::pattern::Counts;
use super::random::{Distribution, Random, RowPosition};
use super::{Input, ItemValue, MAX_VALUES, Pattern, Shape, ShapeError};
use crate::support::error::Result;

#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// Counts stay within this size, where the shape lets them.
    Small(usize),
    /// Counts are as large as this size and the shape allow.
    Large(&'static Pattern, usize),
    Largest(&'static Pattern),
}

enum GenerateError {
    /// What was drawn earlier leaves this item no value.
    DeadEnd(Range<usize>),
    TooLarge(Range<usize>),
}

type GenerateResult<T> = std::result::Result<T, GenerateError>;

/// What the attempts at one input have in common.
struct RetryState {
    /// How many attempts hit a dead end. A retry backs off, in case the largest values caused it.
    attempt: usize,
    /// How many values have been drawn or tested, so that a hopeless search ends soon.
    work: usize,
    /// The most that some counts may be, since distinct rows ran out there.
    ceilings: BTreeMap<Slot, i128>,
}

impl Shape {
    /// The same seed and aim give the same input on every machine.
    pub fn generate(&self, seed: u64, aim: Aim) -> Result<Input> {
        const ATTEMPTS: usize = 200;
        const MAX_WORK: usize = 2_000_000;
        let mut random = Random::new(seed);
        let mut retries = RetryState { attempt: 0, work: 0, ceilings: BTreeMap::new() };
        let error = loop {
            let result = self.attempt(&mut random, aim, &mut retries);
            let is_hopeless =
                self.constraints.needs_redraws && retries.attempt > 2 && retries.work > MAX_WORK;
            match result {
                Ok(input) => return Ok(input),
                Err(GenerateError::DeadEnd(_)) if retries.attempt < ATTEMPTS && !is_hopeless => {
                    retries.attempt += 1
                }
                Err(GenerateError::DeadEnd(span)) => {
                    let message = "no input was found that satisfies this item";
                    let help = "check its bounds against those of the names that it uses; \
                                if few inputs fit, write a generator";
                    break ShapeError::new(&span, message, help);
                }
                Err(GenerateError::TooLarge(span)) => {
                    let message =
                        format!("the input would be over the limit of {MAX_VALUES} values");
                    break ShapeError::new(
                        &span,
                        message,
                        "lower the count, or bound it with `sum`",
                    );
                }
            }
        };
        Err(error.into_error(&self.text))
    }

    fn attempt(
        &self,
        random: &mut Random,
        aim: Aim,
        retries: &mut RetryState,
    ) -> GenerateResult<Input> {
        let mut first = Generator::new(self, random, aim, retries);
        let input = Input(first.block(&self.items)?);
        // The largest input has as many of the largest tests as the sums allow.
        let is_one_of_many = matches!(aim, Aim::Largest(pattern) if pattern.fills_tests());
        let over_file = self.sums.iter().zip(&first.sum_totals).filter(|(sum, _)| !sum.is_per_test);
        let room = over_file.map(|(sum, &total)| sum.limit / total.max(1));
        let tests = room.fold(first.max_tests, i128::min);
        if !is_one_of_many
            || tests <= 1
            || tests.saturating_mul(first.drawn as i128) > MAX_VALUES as i128
        {
            return Ok(input);
        }
        let mut second = Generator { tests, ..Generator::new(self, random, aim, retries) };
        second.block(&self.items).map(Input)
    }
}

struct Generator<'a> {
    shape: &'a Shape,
    random: &'a mut Random,
    pattern: Option<&'static Pattern>,
    retries: &'a mut RetryState,
    /// How many times the current row has been rejected.
    redraws: usize,
    /// Counts are drawn at random, rather than as large as they can be.
    has_random_counts: bool,
    /// The pattern's sequence for each slot, as it was last made.
    sequences: BTreeMap<Slot, values::CachedSequence>,
    /// What counts stay within, if anything.
    size: Option<i128>,
    /// How many tests to aim for.
    tests: i128,
    /// How many tests there could have been.
    max_tests: i128,
    distributions: Vec<Distribution>,
    twists: Twists,
    known: Vec<i128>,
    /// The running total of each sum.
    sum_totals: Vec<i128>,
    /// Scratch space for constraint propagation.
    intervals: Vec<Interval>,
    position: RowPosition,
    /// How many times, at most, the current block is still to be drawn.
    repeats: usize,
    /// How many values have been drawn, to enforce [`MAX_VALUES`].
    drawn: usize,
}

impl<'a> Generator<'a> {
    fn new(
        shape: &'a Shape,
        random: &'a mut Random,
        aim: Aim,
        retries: &'a mut RetryState,
    ) -> Self {
        let uses = &shape.constraints.uses;
        let (pattern, size, tests, distributions) = match aim {
            Aim::Large(pattern, _) | Aim::Largest(pattern) => {
                let distributions = uses.iter().map(|&uses| pattern.distribution(uses)).collect();
                let tests = if pattern.counts == Counts::TinyTests { i128::MAX } else { 1 };
                let size = if let Aim::Large(_, size) = aim { Some(size as i128) } else { None };
                (Some(pattern), size, tests, distributions)
            }
            Aim::Small(high) => {
                // Most bugs show on a handful of items, and a brute force is quickest there.
                let high = high as i128;
                let size = if random.one_in(2) { high } else { random.between(2, 8).min(high) };
                // A condition such as `a != b` may need more room than the size gives.
                let growth = if shape.constraints.needs_redraws { retries.attempt / 2 } else { 0 };
                let size = size + growth as i128;
                let distributions = distributions(random, uses.len(), size);
                (None, Some(size), random.between(1, size.min(5)), distributions)
            }
        };
        let twists =
            pattern.map_or_else(|| Twists::random(random), |it| Twists::of_pattern(it.likeness));
        Self {
            shape,
            random,
            pattern,
            retries,
            redraws: 0,
            has_random_counts: pattern.is_none(),
            sequences: BTreeMap::new(),
            size,
            tests,
            max_tests: 1,
            distributions,
            twists,
            known: vec![0; uses.len()],
            sum_totals: vec![0; shape.sums.len()],
            intervals: vec![Interval::ANY; uses.len()],
            position: RowPosition::default(),
            repeats: 1,
            drawn: 0,
        }
    }

    fn block(&mut self, items: &[Item]) -> GenerateResult<Vec<ItemValue>> {
        items.iter().map(|item| self.item(item)).collect()
    }

    fn item(&mut self, Item { kind, span, .. }: &Item) -> GenerateResult<ItemValue> {
        let dead_end = || GenerateError::DeadEnd(span.clone());
        match kind {
            ItemKind::Number(number) => {
                let value = self.number(number).ok_or_else(dead_end)?;
                let value = self.meet_conditions(number, value)?;
                self.fill(number.slot, value).ok_or_else(dead_end)?;
                Ok(ItemValue::Number(value))
            }
            ItemKind::List(list) => {
                let length = self.count(&list.length, 1, span)?;
                self.retries.work += length;
                let values = self.list(list, length).ok_or_else(dead_end)?;
                self.fill(list.slot, total(&values)).ok_or_else(dead_end)?;
                Ok(ItemValue::List(values))
            }
            ItemKind::Literal(_) => Ok(ItemValue::Literal),
            ItemKind::Repeat(repeat) => self.rows(repeat, span).map(ItemValue::Rows),
            ItemKind::Either(choices) => {
                let RowPosition { index, count } = self.position;
                let has_phases = self.pattern.is_some_and(|pattern| pattern.has_phases);
                let first = if has_phases && count > 0 && self.redraws == 0 {
                    index * choices.len() / count
                } else {
                    self.random.below(choices.len())
                };
                for choice in (first..choices.len()).chain(0..first) {
                    match self.block(&choices[choice]) {
                        Err(GenerateError::DeadEnd(_)) => {}
                        values => return Ok(ItemValue::Choice(choice as u32, values?)),
                    }
                }
                Err(dead_end())
            }
        }
    }

    /// Gives a slot its value. `None` if that exceeds a sum.
    fn fill(&mut self, slot: Slot, value: i128) -> Option<()> {
        self.known[slot] = value;
        self.shape.sums.iter().zip(&mut self.sum_totals).try_for_each(|(sum, sum_totals)| {
            *sum_totals = sum_totals.saturating_add(sum.contribution(slot, &self.known));
            (*sum_totals <= sum.limit).then_some(())
        })
    }

    /// The length of a list or of rows, which are each `width` values.
    fn count(&mut self, count: &Expr, width: usize, span: &Range<usize>) -> GenerateResult<usize> {
        let count = count.value(&self.known).filter(|&count| count >= 0);
        let count = count.ok_or_else(|| GenerateError::DeadEnd(span.clone()))?;
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        let values = count.saturating_mul(width);
        self.drawn = self.drawn.saturating_add(values);
        // The second test stops an input that will be far too large before it fills the memory.
        if self.drawn > MAX_VALUES || values.saturating_mul(self.repeats) > 8 * MAX_VALUES {
            return Err(GenerateError::TooLarge(span.clone()));
        }
        Ok(count)
    }
}

/// A distribution for each slot. They often agree, so that the values of different items collide.
fn distributions(random: &mut Random, slots: usize, size: i128) -> Vec<Distribution> {
    let choose =
        if size == 1 || random.one_in(3) { Distribution::small } else { Distribution::any };
    let shared = choose(random, size);
    let all_share = random.one_in(2);
    let distribution =
        |_| if all_share || random.one_in(3) { shared } else { choose(random, size) };
    (0..slots).map(distribution).collect()
}
