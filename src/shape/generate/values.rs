//! Draws numbers, counts and lists, within what the constraints allow.

use super::{GenerateError, GenerateResult, Generator};
use crate::shape::Pattern;
use crate::shape::constraints::PartialInput;
use crate::shape::edit::make_distinct;
use crate::shape::expr::{Interval, Slot};
use crate::shape::item::{List, ListKind, Number};
use crate::shape::random::{Distribution, RowPosition};

/// A pattern's sequence, with the interval and the count for which it was made.
pub struct CachedSequence {
    made_for: (Interval, usize),
    values: Option<Vec<i128>>,
}

impl Generator<'_> {
    pub(super) fn number(
        &mut self,
        &Number { slot, ref bounds, is_hidden }: &Number,
    ) -> Option<i128> {
        self.retries.work += 1;
        let constraints = &self.shape.constraints;
        let uses = constraints.uses[slot];
        let interval = bounds.interval(&self.known).filter(|interval| !interval.is_empty())?;
        if uses.is_count {
            let drawn = self.count_within(slot, interval)?;
            let alike = is_hidden.then(|| self.like_length()).flatten();
            return Some(
                alike
                    .filter(|&it| interval.contains(it) && self.is_feasible(slot, it))
                    .unwrap_or(drawn),
            );
        }
        let is_header = self.position.count == 0;
        let special = self.sequence_value(slot, interval).map(Distribution::Exactly);
        let distribution = match self.pattern {
            Some(_) if is_header && uses.is_upper_bound && special.is_none() => Distribution::High,
            // A search most often runs from the header's first vertex to its second.
            Some(pattern) if is_header && pattern.network.is_some() => {
                let earlier = constraints.uses[..slot].iter().filter(|uses| !uses.is_count).count();
                if earlier == 0 { Distribution::Low } else { Distribution::High }
            }
            Some(&Pattern { header: Some(header), .. }) if is_header => header,
            None if is_header && uses.is_upper_bound && !self.random.one_in(4) => {
                Distribution::Small(self.size?)
            }
            _ => special.unwrap_or(self.distributions[slot]),
        };
        let distribution = if self.is_backing_off() && self.random.one_in(2) {
            Distribution::Mixed
        } else {
            distribution.widened(self.redraws)
        };
        let value = distribution.draw(self.random, interval, self.position);
        if self.is_feasible(slot, value) {
            return Some(value);
        }
        let interval = self.feasible(slot, interval)?;
        Some(distribution.draw(self.random, interval, self.position))
    }

    /// Whether a value leaves the rest of the input possible, within the size.
    pub(super) fn is_feasible(&mut self, slot: Slot, value: i128) -> bool {
        let constraints = &self.shape.constraints;
        constraints.is_unconstrained(slot) || {
            let (partial, intervals) = self.partial_input(self.size);
            constraints.allows(slot, Interval::point(value), partial, intervals)
        }
    }

    /// What has been drawn so far, and scratch space for propagating it.
    fn partial_input(&mut self, size: Option<i128>) -> (PartialInput<'_>, &mut [Interval]) {
        let partial = PartialInput { known: &self.known, sum_totals: &self.sum_totals, size };
        (partial, &mut self.intervals)
    }

    /// Whether an earlier attempt failed for a reason that is not known.
    fn is_backing_off(&self) -> bool {
        self.retries.attempt > 0 && (self.retries.ceilings.is_empty() || self.retries.attempt > 2)
    }

    /// Moves a drawn value to the nearest one that the conditions on its name allow.
    pub(super) fn meet_conditions(&mut self, number: &Number, drawn: i128) -> GenerateResult<i128> {
        let (constraints, slot) = (&self.shape.constraints, number.slot);
        let Some(condition) = constraints.conditions[slot].first() else { return Ok(drawn) };
        let interval = number.bounds.interval(&self.known);
        let (partial, intervals) = self.partial_input(None);
        let interval = interval.and_then(|all| constraints.trim(slot, all, partial, intervals));
        let search = constraints.value_search(slot, &mut self.known);
        let value = search.zip(interval).and_then(|(mut search, interval)| {
            let value = search.nearest(drawn, interval);
            self.retries.work += search.steps;
            value
        });
        value.ok_or_else(|| GenerateError::DeadEnd(condition.span.clone()))
    }

    /// The pattern's sequence for this many places of a slot, if it has one that fits.
    fn sequence(&mut self, slot: Slot, interval: Interval, count: usize) -> Option<&[i128]> {
        let make =
            self.pattern?.sequence.filter(|_| self.redraws == 0 && !self.is_backing_off())?;
        let made_for = (interval, count);
        // Bounds may change from row to row, and a new sequence for each would take too long.
        let is_usable = |made: &CachedSequence| {
            made.made_for == made_for || (self.position.index > 0 && made.made_for.1 == count)
        };
        if !self.sequences.get(&slot).is_some_and(is_usable) {
            self.sequences.insert(slot, CachedSequence { made_for, values: make(interval, count) });
        }
        self.sequences[&slot].values.as_deref()
    }

    /// What the pattern's sequence has for a number in the current row.
    fn sequence_value(&mut self, slot: Slot, interval: Interval) -> Option<i128> {
        if self.pattern?.is_for_words() {
            return None;
        }
        let RowPosition { index, count } = self.position;
        self.sequence(slot, interval, count.max(1)).map(|values| values[index % values.len()])
    }

    /// A list that follows the pattern's sequence.
    fn sequence_list(
        &mut self,
        list: &List,
        interval: Interval,
        count: usize,
    ) -> Option<Vec<i128>> {
        let is_of_other_kind = self.pattern?.is_for_words() == (list.kind == ListKind::Numbers);
        let least_width = if list.is_distinct { count as i128 } else { 0 };
        if is_of_other_kind || interval.high - interval.low < least_width {
            return None;
        }
        let cycle = self.sequence(list.slot, interval, count)?.iter().cycle();
        let mut values: Vec<i128> = cycle.take(count).map(|&value| interval.clamp(value)).collect();
        if list.is_distinct {
            make_distinct(&mut values, interval);
        }
        Some(values)
    }

    fn count_within(&mut self, slot: Slot, interval: Interval) -> Option<i128> {
        let constraints = &self.shape.constraints;
        let Interval { low, high } = self.feasible(slot, interval)?;
        let high = self.retries.ceilings.get(&slot).map_or(high, |&top| top.clamp(low, high));
        Some(match self.pattern {
            _ if constraints.uses[slot].is_test_count => {
                self.max_tests = high;
                self.tests.clamp(low, high)
            }
            Some(pattern) if !self.has_random_counts => {
                let size = self.size.unwrap_or(i128::MAX);
                let most = pattern.max_count(constraints.uses[slot], &constraints.widest, size);
                let steps_back = if self.is_backing_off() { self.retries.attempt } else { 0 };
                (most.unwrap_or(high).min(high) - self.random.between(0, steps_back as i128))
                    .max(low)
            }
            _ if self.random.one_in(3) => high,
            _ => self.random.between(low, high),
        })
    }

    /// The feasible part of `interval` within the size or, failing that, its least feasible value.
    fn feasible(&mut self, slot: Slot, interval: Interval) -> Option<Interval> {
        let (constraints, size) = (&self.shape.constraints, self.size);
        let mut trim = |size| {
            let (partial, intervals) = self.partial_input(size);
            constraints.trim(slot, interval, partial, intervals)
        };
        trim(size).or_else(|| trim(None).map(|interval| Interval::point(interval.low)))
    }

    pub(super) fn list(&mut self, list: &List, count: usize) -> Option<Vec<i128>> {
        if count == 0 {
            return Some(Vec::new());
        }
        let mut interval = list.bounds.interval(&self.known)?;
        if list.kind == ListKind::Parents {
            let tree_kind = self.tree_kind();
            let parent = |child| interval.low + tree_kind.parent(self.random, child) as i128;
            return Some((1..=count).map(parent).collect());
        }
        // A sum bounds the total of the list, so each value keeps to its share of that.
        if list.kind == ListKind::Numbers && !self.shape.constraints.is_unconstrained(list.slot) {
            let [low, high] = [interval.low, interval.high]
                .map(|end| end.saturating_mul(count as i128).clamp(i128::MIN / 4, i128::MAX / 4));
            let allowed = self.feasible(list.slot, Interval { low, high })?;
            let (total, count) = (allowed.high, count as i128);
            // Distinct values lie at least 0, 1, 2, … below the largest.
            let below_largest = if list.is_distinct { count * (count - 1) / 2 } else { 0 };
            let most = (total + below_largest).div_euclid(count);
            interval.high = interval.high.min(most);
        }
        let distribution = self.distributions[list.slot].widened(self.redraws);
        let mut values = if let Some(values) = self.sequence_list(list, interval, count) {
            values
        } else if list.is_distinct {
            self.distinct_values(distribution, interval, count)?
        } else {
            self.values(distribution, interval, count)?
        };
        self.twist(list, &mut values, interval);
        let order = match distribution {
            _ if list.is_sorted => Distribution::Ascending,
            _ if self.pattern.is_none() && self.random.one_in(8) => {
                self.random.pick(&[Distribution::Ascending, Distribution::Descending])
            }
            _ => distribution,
        };
        match order {
            Distribution::Ascending => values.sort_unstable(),
            Distribution::Descending => values.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        // A sorted array that is rotated.
        if order != distribution && !list.is_sorted && self.random.one_in(4) {
            values.rotate_left(self.random.below(count));
        }
        Some(values)
    }

    fn values(
        &mut self,
        distribution: Distribution,
        interval: Interval,
        count: usize,
    ) -> Option<Vec<i128>> {
        if interval.is_empty() {
            return None;
        }
        let draw = |index| distribution.draw(self.random, interval, RowPosition { index, count });
        Some((0..count).map(draw).collect())
    }

    pub(super) fn distinct_values(
        &mut self,
        distribution: Distribution,
        interval: Interval,
        count: usize,
    ) -> Option<Vec<i128>> {
        // Sorted values that may be equal become distinct if each is raised by its index.
        let lowered = Interval { high: interval.high - (count as i128 - 1), ..interval };
        let mut values = self.values(distribution, lowered, count)?;
        values.sort_unstable();
        values.iter_mut().zip(0..).for_each(|(value, index)| *value += index);
        self.random.shuffle(&mut values);
        Some(values)
    }
}
