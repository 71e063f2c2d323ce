//! Changes an input and then repairs it, so that its counts, indices and graphs agree again.
//!
//! The one change of structure is a cut: a count loses some of its positions. Every list and block
//! of that length loses the same positions, indices are remapped, and a graph loses those vertices.

use std::ops::Range;

use super::expr::{Expr, Interval, Slot};
use super::graph::{GraphSpecEdge, spanning};
use super::item::{Bounds, GraphSpec, Item, ItemKind, List, ListKind, Repeat, RepeatKind};
use super::{Input, ItemValue, Shape};

/// The positions that a count loses: two ranges in order, of which either may be empty.
#[derive(Clone, Debug)]
pub struct Cut([Range<usize>; 2]);

impl Cut {
    pub fn of(removed: Range<usize>) -> Self {
        Self([0..0, removed])
    }

    pub fn all_but(kept: Range<usize>, count: usize) -> Self {
        Self([0..kept.start, kept.end..count])
    }

    fn keeps(&self, index: usize) -> bool {
        !self.0.iter().any(|removed| removed.contains(&index))
    }

    fn removed_before(&self, index: usize) -> usize {
        self.0.iter().map(|removed| index.clamp(removed.start, removed.end) - removed.start).sum()
    }
}

/// Which neighbour an index, or an edge, moves to when its target is cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Redirect {
    Backward,
    Forward,
    /// Indices stay as they are, and the edges of a lost vertex go with it.
    Nowhere,
}

/// One count of an input.
#[derive(Clone, Copy)]
pub struct Count {
    /// How many counts come before it.
    pub ordinal: usize,
    pub interval: Interval,
    pub value: usize,
}

impl Shape {
    /// Repairs an input whose values have been changed, and cuts nothing.
    pub(super) fn repair_values(&self, input: &mut Input) -> Option<()> {
        self.repair(input, Redirect::Nowhere, &mut |_| None)
    }

    /// Makes the cuts that `choose` asks for, and brings every value back within its bounds. Other
    /// constraints may still be broken, so the caller has to validate the result.
    pub(super) fn repair(
        &self,
        input: &mut Input,
        redirect: Redirect,
        choose: &mut dyn FnMut(Count) -> Option<Cut>,
    ) -> Option<()> {
        let slots = self.constraints.uses.len();
        let mut repairer = Repairer {
            shape: self,
            choose,
            redirect,
            known: vec![0; slots],
            cuts: vec![None; slots],
            counts_seen: 0,
        };
        repairer.block(&self.items, &mut input.0)
    }
}

#[derive(Clone)]
struct AppliedCut {
    cut: Cut,
    old_count: usize,
}

struct Repairer<'a> {
    shape: &'a Shape,
    choose: &'a mut dyn FnMut(Count) -> Option<Cut>,
    redirect: Redirect,
    known: Vec<i128>,
    /// The cut of each slot, if any.
    cuts: Vec<Option<AppliedCut>>,
    counts_seen: usize,
}

impl Repairer<'_> {
    fn block(&mut self, items: &[Item], values: &mut [ItemValue]) -> Option<()> {
        for (item, value) in items.iter().zip(&mut *values) {
            match (&item.kind, value) {
                (ItemKind::Number(number), ItemValue::Number(value)) => {
                    self.known[number.slot] = self.number(number.slot, &number.bounds, *value)?;
                }
                (ItemKind::List(list), ItemValue::List(values)) => self.list(list, values)?,
                (ItemKind::Repeat(repeat), ItemValue::Rows(values)) => self.rows(repeat, values)?,
                (ItemKind::Either(choices), ItemValue::Choice(choice, values)) => {
                    self.block(&choices[*choice as usize], values)?;
                }
                _ => {}
            }
        }
        // Numbers are written back last, since a graph that loses edges lowers their count.
        for (item, value) in items.iter().zip(values) {
            if let ItemKind::Number(number) = &item.kind {
                *value = ItemValue::Number(self.known[number.slot]);
            }
        }
        Some(())
    }

    fn number(&mut self, slot: Slot, bounds: &Bounds, value: i128) -> Option<i128> {
        let interval = bounds.interval(&self.known)?;
        if !self.shape.constraints.uses[slot].is_count {
            return self.nearest_valid(slot, self.remap_index(bounds, value), interval);
        }
        let count =
            Count { ordinal: self.counts_seen, interval, value: value.try_into().unwrap_or(0) };
        self.counts_seen += 1;
        let cut = (self.choose)(count);
        let removed = cut.as_ref().map_or(0, |cut| cut.removed_before(count.value));
        let new = self.nearest_valid(slot, value - removed as i128, interval)?;
        // A cut that leaves the count as it was would only lower each index into it by a step.
        self.cuts[slot] =
            cut.filter(|_| new < value).map(|cut| AppliedCut { cut, old_count: count.value });
        Some(new)
    }

    fn nearest_valid(&mut self, slot: Slot, value: i128, interval: Interval) -> Option<i128> {
        let value = interval.clamp(value);
        match self.shape.constraints.value_search(slot, &mut self.known) {
            Some(mut search) => search.nearest(value, interval),
            None => Some(value),
        }
    }

    fn cut_of(&self, count: &Expr) -> Option<AppliedCut> {
        count.find_map(&|slot| self.cuts[slot].clone())
    }

    /// Where an index points after the cut. A value is an index if the count bounds it from above.
    fn remap_index(&self, bounds: &Bounds, value: i128) -> i128 {
        let first = bounds.low.value(&[]).unwrap_or(1).clamp(0, 1);
        match (self.cut_of(&bounds.high), usize::try_from(value - first)) {
            (Some(AppliedCut { cut, .. }), Ok(index)) if self.redirect != Redirect::Nowhere => {
                let steps_back = self.redirect == Redirect::Backward && !cut.keeps(index);
                value - cut.removed_before(index) as i128 - i128::from(steps_back)
            }
            _ => value,
        }
    }

    /// Leaves as many rows of `width` values as `count` says.
    fn shorten<T>(&self, count: &Expr, width: usize, values: &mut Vec<T>) -> Option<()> {
        let rows = values.len() / width;
        let wanted = usize::try_from(count.value(&self.known)?).ok()?;
        if let Some(AppliedCut { cut, old_count }) = self.cut_of(count) {
            // A list of 2*n has two rows for each position, and one of n-1 has none for the first.
            let rows_per_position = (rows / old_count.max(1)).max(1);
            let missing = old_count.saturating_sub(rows);
            let keeps = |row: usize| cut.keeps(row / rows_per_position + missing);
            if (0..rows).filter(|&row| keeps(row)).count() >= wanted {
                retain_rows(values, width, keeps);
            }
        }
        (rows >= wanted).then(|| values.truncate(wanted * width))
    }

    fn list(&mut self, list: &List, values: &mut Vec<i128>) -> Option<()> {
        let interval = list.bounds.interval(&self.known)?;
        // With `Redirect::Forward`, the cycles of a permutation skip the removed positions.
        let is_permutation = list.is_distinct && self.redirect == Redirect::Forward;
        if let Some(AppliedCut { cut, old_count }) = self.cut_of(&list.length)
            && (list.kind == ListKind::Parents
                || (is_permutation && self.cut_of(&list.bounds.high).is_some()))
        {
            let missing = old_count.saturating_sub(values.len());
            bypass(values, interval.low, missing, &cut);
        }
        self.shorten(&list.length, 1, values)?;
        if list.is_distinct {
            make_distinct(values, interval);
        } else {
            for (value, index) in values.iter_mut().zip(0..) {
                let high = if list.kind == ListKind::Parents {
                    interval.low + index
                } else {
                    interval.high
                };
                *value =
                    Interval { high, ..interval }.clamp(self.remap_index(&list.bounds, *value));
            }
        }
        if list.is_sorted {
            values.sort_unstable();
        }
        Some(())
    }

    fn rows(&mut self, repeat: &Repeat, values: &mut Vec<ItemValue>) -> Option<()> {
        let Repeat { count, body, kind, .. } = repeat;
        let mut skipped = 0;
        match kind {
            RepeatKind::Edges(graph) if self.cut_of(&graph.vertices).is_some() => {
                self.remove_vertices(graph, repeat, values)?;
                // The two endpoints of each edge are repaired already.
                skipped = 2;
            }
            _ => self.shorten(count, body.len(), values)?,
        }
        for row in values.chunks_mut(body.len()) {
            self.block(&body[skipped..], &mut row[skipped..])?;
            if let RepeatKind::Edges(graph @ GraphSpec { is_ordered: true, .. }) = kind {
                graph.set_edge(row, graph.edge_of(row));
            }
        }
        repeat.sort(values);
        Some(())
    }

    fn remove_vertices(
        &mut self,
        graph: &GraphSpec,
        repeat: &Repeat,
        values: &mut Vec<ItemValue>,
    ) -> Option<()> {
        let AppliedCut { cut, .. } = self.cut_of(&graph.vertices)?;
        let width = repeat.body.len();
        let edges: Vec<GraphSpecEdge> =
            values.chunks(width).map(|row| graph.edge_of(row)).collect();
        let is_kept = |vertex| cut.keeps(vertex);
        let merged = match self.redirect {
            Redirect::Backward => graph.contract(&edges, edges.iter().copied(), is_kept),
            Redirect::Forward => graph.contract(&edges, edges.iter().copied().rev(), is_kept),
            Redirect::Nowhere => {
                edges.iter().map(|&edge| edge.into_iter().all(is_kept).then_some(edge)).collect()
            }
        };
        retain_rows(values, width, |row| merged[row].is_some());
        // Some formats want the smaller end first.
        let are_ascending = !graph.is_directed && edges.iter().all(|[from, to]| from <= to);
        let mut edges: Vec<GraphSpecEdge> = merged.into_iter().flatten().collect();
        for (row, edge) in values.chunks_mut(width).zip(&mut edges) {
            *edge = edge.map(|end| end - cut.removed_before(end));
            if are_ascending {
                edge.sort_unstable();
            }
            graph.set_edge(row, *edge);
        }
        // If the count of edges is now too low for them all, those that close cycles go first.
        let mut surplus =
            edges.len().saturating_sub(repeat.count.value(&self.known)?.try_into().ok()?);
        let is_needed = if surplus > 0 { spanning(&edges) } else { Vec::new() };
        retain_rows(values, width, |row| {
            let is_dropped = surplus > 0 && !is_needed[row];
            surplus -= usize::from(is_dropped);
            !is_dropped
        });
        values.truncate(values.len() - surplus * width);
        if let Expr::Name(slot) = repeat.count
            && repeat.count != graph.vertices
        {
            self.known[slot] = (values.len() / width) as i128;
        }
        Some(())
    }
}

fn retain_rows<T>(values: &mut Vec<T>, width: usize, mut keeps: impl FnMut(usize) -> bool) {
    let mut at = 0;
    let mut is_kept = true;
    values.retain(|_| {
        if at % width == 0 {
            is_kept = keeps(at / width);
        }
        at += 1;
        is_kept
    });
}

/// Treats the values as pointers, and follows each past the removed positions. The first `missing`
/// positions have no value, and `first` is the value that points at position 0.
fn bypass(values: &mut [i128], first: i128, missing: usize, cut: &Cut) {
    let removed_index = |value: i128| {
        usize::try_from(value - first).ok().filter(|&index| !cut.keeps(index))?.checked_sub(missing)
    };
    // A parent comes before its child, so it is already final. A cycle may have no kept position.
    for at in (0..values.len()).filter(|&at| missing > 0 || cut.keeps(at)) {
        let chain = std::iter::successors(Some(values[at]), |&value| {
            values.get(removed_index(value)?).copied()
        });
        values[at] = chain.take(values.len() + 1).last().unwrap_or(first);
    }
}

/// Makes values distinct within `interval`, keeping their order and moving them little.
pub fn make_distinct(values: &mut [i128], interval: Interval) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|&at| values[at]);
    let mut floor = interval.low;
    for (&at, above) in order.iter().zip((0..order.len() as i128).rev()) {
        values[at] = values[at].max(floor).min(interval.high - above);
        floor = values[at] + 1;
    }
}
