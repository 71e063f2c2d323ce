//! Changes an input and then mends it, so that its counts, indices and graphs agree again.
//!
//! The one change of structure is a cut: a count loses some of its positions. Every list and block
//! of that length loses the same ones, indices into them move up, and a graph loses those vertices.

use std::ops::Range;

use super::expr::{Expr, Slot, Span};
use super::graph::{Edge, spanning};
use super::item::{Bounds, Form, Graph, Item, Kind, List, Repeat, Rows};
use super::print::print;
use super::{Input, Shape, Value};

/// The positions that a count loses: two ranges in order, of which either may be empty.
#[derive(Clone, Debug)]
pub struct Cut([Range<usize>; 2]);

impl Cut {
    pub fn of(gone: Range<usize>) -> Self {
        Self([0..0, gone])
    }

    pub fn all_but(kept: Range<usize>, count: usize) -> Self {
        Self([0..kept.start, kept.end..count])
    }

    fn keeps(&self, index: usize) -> bool {
        !self.0.iter().any(|gone| gone.contains(&index))
    }

    fn gone_before(&self, index: usize) -> usize {
        self.0.iter().map(|gone| index.clamp(gone.start, gone.end) - gone.start).sum()
    }
}

/// What becomes of an index, or an edge, whose target is cut.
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
    pub span: Span,
    pub value: usize,
}

/// A number or a character of an input.
pub struct Cell<'a> {
    pub slot: Slot,
    pub bounds: &'a Bounds,
    pub value: &'a mut i128,
}

impl Shape {
    /// In the order of the text.
    pub(super) fn each_cell(&self, input: &mut Input, mut visit: impl FnMut(Cell)) {
        each_cell(&self.items, &mut input.0, &mut visit);
    }

    /// Likewise, but without the counts.
    pub(super) fn each_datum(&self, input: &mut Input, mut visit: impl FnMut(Cell)) {
        self.each_cell(input, |cell| {
            if !self.rules.uses[cell.slot].is_count {
                visit(cell);
            }
        });
    }

    /// Mends an input whose values have been changed, and cuts nothing.
    pub(super) fn mend_values(&self, input: &mut Input) -> Option<()> {
        self.mend(input, Redirect::Nowhere, &mut |_| None)
    }

    /// Makes the cuts that `choose` asks for, and brings every value back within its bounds. That
    /// does not mend everything, so the result has to be checked.
    pub(super) fn mend(
        &self,
        input: &mut Input,
        redirect: Redirect,
        choose: &mut dyn FnMut(Count) -> Option<Cut>,
    ) -> Option<()> {
        let slots = self.rules.uses.len();
        let mut mender = Mender {
            shape: self,
            choose,
            redirect,
            known: vec![0; slots],
            cuts: vec![None; slots],
            counts_seen: 0,
        };
        mender.block(&self.items, &mut input.0)
    }

    /// How many tests it has, if some of them can be taken on their own.
    pub fn test_count(&self, input: &Input) -> Option<usize> {
        let (at, tests) = self.tests().filter(|(_, tests)| matches!(tests.count, Expr::Name(_)))?;
        let Value::Rows(values) = &input.0[at] else { return None };
        Some(values.len() / tests.body.len())
    }

    /// The whole input with only these tests, and the text of the first of them.
    pub fn with_tests(&self, input: &Input, kept: Range<usize>) -> Option<(Vec<u8>, Vec<u8>)> {
        let (at, Repeat { count, body, .. }) = self.tests()?;
        let Value::Rows(rows) = &input.0[at] else { return None };
        let rows = rows.get(kept.start * body.len()..kept.end * body.len())?;
        let mut values = Vec::new();
        for (index, (item, value)) in self.items.iter().zip(&input.0).enumerate() {
            values.push(match &item.kind {
                Kind::Number(number) if *count == Expr::Name(number.slot) => {
                    Value::Number(kept.len() as i128)
                }
                _ if index == at => Value::Rows(rows.to_vec()),
                _ => value.clone(),
            });
        }
        Some((print(&self.items, &values), print(body, rows)))
    }
}

fn each_cell(items: &[Item], values: &mut [Value], visit: &mut impl FnMut(Cell)) {
    for (item, value) in items.iter().cycle().zip(values) {
        match (&item.kind, value) {
            (Kind::Number(number), Value::Number(value)) => {
                visit(Cell { slot: number.slot, bounds: &number.bounds, value });
            }
            (Kind::List(List { slot, bounds, .. }), Value::List(values)) => {
                values.iter_mut().for_each(|value| visit(Cell { slot: *slot, bounds, value }));
            }
            (Kind::Repeat(repeat), Value::Rows(values)) => each_cell(&repeat.body, values, visit),
            (Kind::Either(choices), Value::Choice(choice, values)) => {
                each_cell(&choices[*choice as usize], values, visit);
            }
            _ => {}
        }
    }
}

struct Mender<'a> {
    shape: &'a Shape,
    choose: &'a mut dyn FnMut(Count) -> Option<Cut>,
    redirect: Redirect,
    known: Vec<i128>,
    /// For each slot that is cut, the cut and the count before it.
    cuts: Vec<Option<(Cut, usize)>>,
    counts_seen: usize,
}

impl Mender<'_> {
    fn block(&mut self, items: &[Item], values: &mut [Value]) -> Option<()> {
        for (item, value) in items.iter().zip(&mut *values) {
            match (&item.kind, value) {
                (Kind::Number(number), Value::Number(value)) => {
                    self.known[number.slot] = self.number(number.slot, &number.bounds, *value)?;
                }
                (Kind::List(list), Value::List(values)) => self.list(list, values)?,
                (Kind::Repeat(repeat), Value::Rows(values)) => self.rows(repeat, values)?,
                (Kind::Either(choices), Value::Choice(choice, values)) => {
                    self.block(&choices[*choice as usize], values)?;
                }
                _ => {}
            }
        }
        // Only now, since a graph that loses edges lowers their count.
        for (item, value) in items.iter().zip(values) {
            if let Kind::Number(number) = &item.kind {
                *value = Value::Number(self.known[number.slot]);
            }
        }
        Some(())
    }

    fn number(&mut self, slot: Slot, bounds: &Bounds, value: i128) -> Option<i128> {
        let span = bounds.span(&self.known)?;
        if !self.shape.rules.uses[slot].is_count {
            return Some(span.nearest(self.moved(bounds, value)));
        }
        let count = Count { ordinal: self.counts_seen, span, value: value.try_into().unwrap_or(0) };
        self.counts_seen += 1;
        self.cuts[slot] = (self.choose)(count).map(|cut| (cut, count.value));
        let gone = self.cuts[slot].as_ref().map_or(0, |(cut, _)| cut.gone_before(count.value));
        Some(span.nearest(value - gone as i128))
    }

    fn cut_of(&self, count: &Expr) -> Option<(Cut, usize)> {
        count.find_map(&|slot| self.cuts[slot].clone())
    }

    /// Where an index points after the cut. A value is an index if the count bounds it from above.
    fn moved(&self, bounds: &Bounds, value: i128) -> i128 {
        let first = bounds.least.value(&[]).unwrap_or(1).clamp(0, 1);
        match (self.cut_of(&bounds.most), usize::try_from(value - first)) {
            (Some((cut, _)), Ok(index)) if self.redirect != Redirect::Nowhere => {
                let steps_back = self.redirect == Redirect::Backward && !cut.keeps(index);
                value - cut.gone_before(index) as i128 - i128::from(steps_back)
            }
            _ => value,
        }
    }

    /// Leaves as many rows of `width` values as `count` says.
    fn shorten<T>(&self, count: &Expr, width: usize, values: &mut Vec<T>) -> Option<()> {
        let rows = values.len() / width;
        let wanted = usize::try_from(count.value(&self.known)?).ok()?;
        if let Some((cut, before)) = self.cut_of(count) {
            // A list of 2*n has two rows for each position, and one of n-1 has none for the first.
            let each = (rows / before.max(1)).max(1);
            let missing = before.saturating_sub(rows);
            let keeps = |row: usize| cut.keeps(row / each + missing);
            if (0..rows).filter(|&row| keeps(row)).count() >= wanted {
                retain_rows(values, width, keeps);
            }
        }
        (rows >= wanted).then(|| values.truncate(wanted * width))
    }

    fn list(&mut self, list: &List, values: &mut Vec<i128>) -> Option<()> {
        let span = list.bounds.span(&self.known)?;
        // Going forward, a permutation closes its cycles around what is lost.
        let is_permutation = list.is_distinct && self.redirect == Redirect::Forward;
        if let Some((cut, before)) = self.cut_of(&list.length)
            && (list.form == Form::Parents
                || (is_permutation && self.cut_of(&list.bounds.most).is_some()))
        {
            let missing = before.saturating_sub(values.len());
            bypass(values, span.least, missing, &cut);
        }
        self.shorten(&list.length, 1, values)?;
        if list.is_distinct {
            spread(values, span);
        } else {
            for (value, index) in values.iter_mut().zip(0..) {
                let most = if list.form == Form::Parents { span.least + index } else { span.most };
                *value = Span { most, ..span }.nearest(self.moved(&list.bounds, *value));
            }
        }
        if list.is_sorted {
            values.sort_unstable();
        }
        Some(())
    }

    fn rows(&mut self, repeat: &Repeat, values: &mut Vec<Value>) -> Option<()> {
        let Repeat { count, body, rows, .. } = repeat;
        let mut skipped = 0;
        match rows {
            Rows::Edges(graph) if self.cut_of(&graph.vertices).is_some() => {
                self.remove_vertices(graph, repeat, values)?;
                // Its two ends are mended already.
                skipped = 2;
            }
            _ => self.shorten(count, body.len(), values)?,
        }
        values
            .chunks_mut(body.len())
            .try_for_each(|row| self.block(&body[skipped..], &mut row[skipped..]))
    }

    fn remove_vertices(
        &mut self,
        graph: &Graph,
        repeat: &Repeat,
        values: &mut Vec<Value>,
    ) -> Option<()> {
        let (cut, _) = self.cut_of(&graph.vertices)?;
        let width = repeat.body.len();
        let edges: Vec<Edge> = values.chunks(width).map(|row| graph.edge_of(row)).collect();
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
        let mut edges: Vec<Edge> = merged.into_iter().flatten().collect();
        for (row, edge) in values.chunks_mut(width).zip(&mut edges) {
            *edge = edge.map(|end| end - cut.gone_before(end));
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

/// Makes each value that points at a lost position point at what that one did. The first `missing`
/// positions have no value.
fn bypass(values: &mut [i128], first: i128, missing: usize, cut: &Cut) {
    let lost = |value: i128| {
        usize::try_from(value - first).ok().filter(|&index| !cut.keeps(index))?.checked_sub(missing)
    };
    // A parent comes before its child, and has been settled. A cycle may have no kept position.
    for at in (0..values.len()).filter(|&at| missing > 0 || cut.keeps(at)) {
        let chain =
            std::iter::successors(Some(values[at]), |&value| values.get(lost(value)?).copied());
        values[at] = chain.take(values.len() + 1).last().unwrap_or(first);
    }
}

/// Makes values distinct and puts them within `span`, keeping their order and moving them little.
fn spread(values: &mut [i128], span: Span) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|&at| values[at]);
    let mut floor = span.least;
    for (&at, above) in order.iter().zip((0..order.len() as i128).rev()) {
        values[at] = values[at].max(floor).min(span.most - above);
        floor = values[at] + 1;
    }
}
