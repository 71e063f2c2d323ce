//! Draws the rows of a block, and draws a row again if it breaks a condition or repeats another.

use std::ops::Range;

use super::distinct::UsedValues;
use super::{GenerateError, GenerateResult, Generator};
use crate::shape::ItemValue;
use crate::shape::item::{Repeat, RepeatKind, SeenRows};
use crate::shape::pattern::Counts;
use crate::shape::random::RowPosition;

/// What the rows of one block so far mean for the next.
struct EarlierRows {
    seen: SeenRows,
    used: Vec<UsedValues>,
    /// How much more work may go into rows that repeat others. Each new row adds to it.
    allowance: usize,
}

/// The work that a search for rows may waste, besides what its successes earn.
const MAX_WASTE: usize = 200_000;

impl Generator<'_> {
    pub(super) fn rows(
        &mut self,
        repeat: &Repeat,
        span: &Range<usize>,
    ) -> GenerateResult<Vec<ItemValue>> {
        let Repeat { slot, count, body, kind, .. } = repeat;
        let count = self.count(count, body.len(), span)?;
        let edges = match kind {
            RepeatKind::Edges(graph) => {
                self.edges(graph, count).ok_or_else(|| GenerateError::DeadEnd(span.clone()))?
            }
            _ => Default::default(),
        };
        let are_tests = matches!(kind, RepeatKind::Tests);
        let outer = (self.position, self.repeats, self.size, self.has_random_counts, self.redraws);
        let (position, repeats, ..) = outer;
        if are_tests && self.pattern.is_some_and(|pattern| pattern.counts == Counts::TinyTests) {
            (self.size, self.has_random_counts) = (Some(10), true);
        }
        let mut values = Vec::with_capacity(count * body.len());
        let mut earlier = EarlierRows {
            seen: SeenRows::default(),
            used: UsedValues::of(repeat),
            allowance: MAX_WASTE,
        };
        let columns = self.distinct_columns(repeat, count);
        let drawn = (0..count).try_for_each(|index| {
            let row_position = RowPosition { index, count };
            self.known[*slot] = (count - index) as i128;
            // Each test is drawn like a whole input, and not like a row.
            self.position = if are_tests { position } else { row_position };
            self.repeats = repeats.saturating_mul(count - index);
            repeat.restart_sums(&self.shape.sums, &mut self.sum_totals);
            if let Some(&weight) = edges.weights.get(index)
                && let Some(slot) = body.get(2).and_then(|item| item.slot())
            {
                self.distributions[slot] = weight;
            }
            let row = values.len();
            if self.shape.constraints.needs_redraws && columns.is_none() {
                values.extend(self.acceptable_row(repeat, span, &mut earlier, row_position)?);
            } else {
                for (at, item) in body.iter().enumerate() {
                    values.push(
                        match columns.as_ref().and_then(|all| all[at].as_ref()).zip(item.slot()) {
                            Some((column, slot)) => {
                                self.known[slot] = column[index];
                                ItemValue::Number(column[index])
                            }
                            None => self.item(item)?,
                        },
                    );
                }
            }
            if let RepeatKind::Edges(graph) = kind {
                graph.set_edge(&mut values[row..], edges.ends[index]);
            }
            Ok(())
        });
        // Restored even after an error, since an `either` goes on with its next choice.
        (self.position, self.repeats, self.size, self.has_random_counts, self.redraws) = outer;
        drawn?;
        repeat.sort(&mut values);
        Ok(values)
    }

    fn acceptable_row(
        &mut self,
        repeat: &Repeat,
        span: &Range<usize>,
        earlier: &mut EarlierRows,
        RowPosition { index, count }: RowPosition,
    ) -> GenerateResult<Vec<ItemValue>> {
        const TRIES: usize = 200;
        const MAX_TRIES: usize = 20_000;
        let (sum_totals, drawn) = (self.sum_totals.clone(), self.drawn);
        let (ceilings, outer_redraws) = (self.retries.ceilings.clone(), self.redraws);
        let (mut dead_ends, mut wasted) = (0, 0);
        let mut rows_that_fit = index;
        // Where steering does not help, the last of n possible rows takes about n draws to find.
        for redraws in 0..MAX_TRIES.min(TRIES + 8 * index) {
            self.redraws = outer_redraws + redraws;
            let work = self.retries.work;
            let row = self.steered_row(&repeat.body, &mut earlier.used);
            let work = self.retries.work - work;
            self.redraws = outer_redraws;
            match row {
                Ok(row) if earlier.seen.insert(&repeat.rules, &row) => {
                    earlier.used.iter_mut().for_each(|used| used.use_up(&row));
                    earlier.allowance += 2 * work;
                    // Remembering a key takes about as long as drawing four values.
                    self.retries.work += 4 * repeat.rules.distinct.len();
                    // What this row has learnt about its own counts does not hold for the next.
                    self.retries.ceilings = ceilings;
                    return Ok(row);
                }
                Ok(_) if work > earlier.allowance => {
                    // New rows have become too rare, so each attempt stops further short of here.
                    rows_that_fit = (index - index / 8) >> self.retries.attempt.min(8);
                    break;
                }
                Ok(_) => {
                    earlier.allowance -= work;
                    (dead_ends, wasted) = (0, 0);
                }
                Err(GenerateError::DeadEnd(_)) if dead_ends < TRIES / 2 && wasted < MAX_WASTE => {
                    dead_ends += 1;
                    wasted += work;
                }
                Err(error) => return Err(error),
            }
            self.sum_totals.clone_from(&sum_totals);
            self.drawn = drawn;
        }
        if let Some(slot) = repeat.count.names().into_iter().max() {
            let ceiling = self.known[slot].saturating_mul(rows_that_fit as i128) / count as i128;
            // Fewer rows each get more of a sum that they share, and so have more ways to differ.
            let shares_sum = self.shape.constraints.uses[slot].shared_sum.is_some();
            let least = if shares_sum { self.known[slot] / 2 } else { 0 };
            self.retries.ceilings.insert(slot, ceiling.max(least));
        }
        Err(GenerateError::DeadEnd(span.clone()))
    }
}
