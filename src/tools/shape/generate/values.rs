//! Draws numbers, counts and lists, within what the constraints allow.

use super::Generator;
use crate::tools::shape::Pattern;
use crate::tools::shape::constraints::PartialInput;
use crate::tools::shape::expr::{Interval, Slot};
use crate::tools::shape::item::{List, ListKind, Number};
use crate::tools::shape::random::{Distribution, RowPosition};

impl Generator<'_> {
    pub(super) fn number(&mut self, &Number { slot, ref bounds, .. }: &Number) -> Option<i128> {
        let constraints = &self.shape.constraints;
        let uses = constraints.uses[slot];
        let interval = bounds.interval(&self.known).filter(|interval| !interval.is_empty())?;
        if uses.is_count {
            return self.count_within(slot, interval);
        }
        let is_header = self.position.count == 0;
        let distribution = match self.pattern {
            Some(_) if is_header && uses.is_upper_bound => Distribution::High,
            Some(Pattern::Random | Pattern::Sorted) if is_header => Distribution::High,
            None if is_header && uses.is_upper_bound && !self.random.one_in(4) => {
                Distribution::Small(self.size?)
            }
            _ => self.distributions[slot],
        };
        let distribution = if self.attempt > 0 && self.random.one_in(2) {
            Distribution::Mixed
        } else {
            distribution
        };
        let value = distribution.draw(self.random, interval, self.position);
        let partial =
            PartialInput { known: &self.known, sum_totals: &self.sum_totals, size: self.size };
        if constraints.is_unconstrained(slot)
            || constraints.allows(slot, Interval::point(value), partial, &mut self.intervals)
        {
            return Some(value);
        }
        let interval = self.feasible(slot, interval)?;
        Some(distribution.draw(self.random, interval, self.position))
    }

    fn count_within(&mut self, slot: Slot, interval: Interval) -> Option<i128> {
        let Interval { low, high } = self.feasible(slot, interval)?;
        Some(match self.pattern {
            _ if self.shape.constraints.uses[slot].is_test_count => {
                self.max_tests = high;
                self.tests.clamp(low, high)
            }
            // Among many tiny tests there is a size, even though there is a pattern.
            Some(pattern) if self.size.is_none() => {
                let area = self.shape.constraints.uses[slot].max_area;
                let high = area.map_or(high, |area| pattern.side(area).min(high));
                (high - self.random.between(0, self.attempt as i128)).max(low)
            }
            _ if self.random.one_in(3) => high,
            _ => self.random.between(low, high),
        })
    }

    /// The feasible part of `interval` within the size or, failing that, its least feasible value.
    fn feasible(&mut self, slot: Slot, interval: Interval) -> Option<Interval> {
        let mut trim = |size| {
            let partial = PartialInput { known: &self.known, sum_totals: &self.sum_totals, size };
            self.shape.constraints.trim(slot, interval, partial, &mut self.intervals)
        };
        trim(self.size).or_else(|| trim(None).map(|interval| Interval::point(interval.low)))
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
            let for_distinct = if list.is_distinct { (count as i128 - 1) / 2 } else { 0 };
            interval.high =
                interval.high.min(allowed.high.div_euclid(count as i128) + for_distinct);
        }
        let distribution = self.distributions[list.slot];
        let mut values = if list.is_distinct {
            self.distinct_values(distribution, interval, count)?
        } else {
            self.values(distribution, interval, count)?
        };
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
