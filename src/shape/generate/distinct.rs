//! Steers the numbers of distinct rows away from those of earlier rows, so that the last rows of a
//! dense block need no luck. This only saves redraws: the rows are still compared afterwards.

use std::collections::{BTreeMap, HashMap};

use super::{GenerateError, GenerateResult, Generator};
use crate::shape::ItemValue;
use crate::shape::expr::{Expr, Interval};
use crate::shape::item::{Item, ItemKind, List, ListKind, Number, Repeat};

/// For one `distinct` rule whose key is all numbers, the values that are not worth drawing.
pub struct UsedValues {
    /// The key's items, as ascending indices into the body.
    key: Vec<usize>,
    /// The used values of each of those items, by the values of the ones before it.
    after: HashMap<Vec<i128>, Runs>,
}

/// A set of numbers, as the start and the end of each run of consecutive ones.
#[derive(Default)]
struct Runs(BTreeMap<i128, i128>);

impl Runs {
    fn around(&self, value: i128) -> Option<Interval> {
        let (&low, &high) = self.0.range(..=value).next_back()?;
        (value <= high).then_some(Interval { low, high })
    }

    fn insert(&mut self, value: i128) {
        let before = self.around(value - 1);
        if before.is_none_or(|run| run.high < value) && !self.0.contains_key(&value) {
            let high = self.0.remove(&(value + 1)).unwrap_or(value);
            self.0.insert(before.map_or(value, |run| run.low), high);
        }
    }

    /// The number of `interval` that is nearest to `value` and not in the set.
    fn nearest_absent(&self, value: i128, interval: Interval) -> Option<i128> {
        let Some(run) = self.around(value) else { return Some(value) };
        let sides = [run.low - 1, run.high + 1].into_iter().filter(|&side| interval.contains(side));
        sides.min_by_key(|side| side.abs_diff(value))
    }
}

impl UsedValues {
    pub fn of(Repeat { body, rules, .. }: &Repeat) -> Vec<Self> {
        let of_key = |mut key: Vec<usize>| {
            key.retain(|&at| !matches!(body[at].kind, ItemKind::Literal(_)));
            key.sort_unstable();
            key.dedup();
            let is_all_numbers = key.iter().all(|&at| matches!(body[at].kind, ItemKind::Number(_)));
            (is_all_numbers && !key.is_empty()).then(|| Self { key, after: HashMap::new() })
        };
        rules.distinct.iter().filter_map(|key| of_key(key.0.clone())).collect()
    }

    /// The key's values in a row, as far as that has been drawn.
    fn values_in(&self, row: &[ItemValue]) -> Vec<i128> {
        let number = |&at: &usize| match row.get(at)? {
            ItemValue::Number(value) => Some(*value),
            _ => None,
        };
        self.key.iter().map_while(number).collect()
    }

    /// Notes that no later row can start its key as `row`, which may be unfinished, does.
    pub fn use_up(&mut self, row: &[ItemValue]) {
        let mut values = self.values_in(row);
        if let Some(last) = values.pop() {
            self.after.entry(values).or_default().insert(last);
        }
    }
}

impl Generator<'_> {
    /// For each item of the body, its value in every row if the item alone is a key. `None` unless
    /// that takes care of all of the rules, so that no row needs to be drawn twice.
    pub(super) fn distinct_columns(
        &mut self,
        Repeat { slot, body, rules, .. }: &Repeat,
        count: usize,
    ) -> Option<Vec<Option<Vec<i128>>>> {
        let constraints = &self.shape.constraints;
        let is_free = |item: &Item| match &item.kind {
            ItemKind::Number(number) => constraints.conditions[number.slot].is_empty(),
            ItemKind::Literal(_) => true,
            _ => false,
        };
        if rules.distinct.is_empty() || !body.iter().all(is_free) {
            return None;
        }
        let mut columns = vec![None; body.len()];
        for key in &rules.distinct {
            let &[at] = &key.0[..] else { return None };
            let ItemKind::Number(Number { slot: own, bounds, .. }) = &body[at].kind else {
                return None;
            };
            let names = [bounds.low.names(), bounds.high.names()].concat();
            if !constraints.is_unconstrained(*own) || names.iter().any(|name| name >= slot) {
                return None;
            }
            let column = List {
                slot: *own,
                length: Expr::Number(count as i128),
                bounds: bounds.clone(),
                kind: ListKind::Numbers,
                is_distinct: true,
                is_sorted: false,
                is_column: true,
            };
            columns[at] = Some(self.list(&column, count)?);
        }
        Some(columns)
    }

    pub(super) fn steered_row(
        &mut self,
        body: &[Item],
        used: &mut [UsedValues],
    ) -> GenerateResult<Vec<ItemValue>> {
        let mut row = Vec::with_capacity(body.len());
        for (at, item) in body.iter().enumerate() {
            // Of two keys with this item, the shorter one runs out sooner.
            let rules = used.iter_mut().filter(|used| used.key.contains(&at));
            row.push(match (&item.kind, rules.min_by_key(|used| used.key.len())) {
                (ItemKind::Number(number), Some(used)) => {
                    let dead_end = || GenerateError::DeadEnd(item.span.clone());
                    let value = self.number(number).ok_or_else(dead_end)?;
                    let value = self.meet_conditions(number, value)?;
                    let value = self.unused_value(number, value, &row, used).unwrap_or(value);
                    self.fill(number.slot, value).ok_or_else(dead_end)?;
                    ItemValue::Number(value)
                }
                _ => self.item(item)?,
            });
        }
        Ok(row)
    }

    /// The unused value that is nearest to the one drawn for the next item of `row`.
    fn unused_value(
        &mut self,
        number: &Number,
        drawn: i128,
        row: &[ItemValue],
        used: &mut UsedValues,
    ) -> Option<i128> {
        const MAX_STEPS: usize = 8;
        let (constraints, slot) = (&self.shape.constraints, number.slot);
        let interval = number.bounds.interval(&self.known)?;
        let runs = used.after.get_mut(&used.values_in(row))?;
        for _ in 0..MAX_STEPS {
            let Some(value) = runs.nearest_absent(drawn, interval) else {
                used.use_up(row);
                return None;
            };
            if value == drawn {
                return Some(value);
            }
            let search = constraints.value_search(slot, &mut self.known);
            if search.is_none_or(|mut search| search.allows(Interval::point(value))) {
                return self.is_feasible(slot, value).then_some(value);
            }
            runs.insert(value);
        }
        None
    }
}
