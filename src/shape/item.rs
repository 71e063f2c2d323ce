//! The parts of a shape.

use std::collections::HashSet;
use std::ops::Range;

use super::ItemValue;
use super::expr::{Expr, Interval, Slot};

#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// Where the item is in the shape's text.
    pub span: Range<usize>,
    pub ends_line: bool,
}

#[derive(Debug)]
pub enum ItemKind {
    Number(Number),
    List(List),
    /// An empty literal stands for a blank line.
    Literal(String),
    Repeat(Repeat),
    Either(Vec<Vec<Item>>),
}

#[derive(Clone, Debug)]
pub struct Bounds {
    pub low: Expr,
    pub high: Expr,
    /// Digits after the decimal point. Both bounds are scaled by that power of ten.
    pub places: u32,
}

#[derive(Debug)]
pub struct Number {
    pub slot: Slot,
    pub bounds: Bounds,
    /// The number is the length of the next item, and does not appear in the input.
    pub is_hidden: bool,
}

#[derive(Debug)]
pub struct List {
    /// Holds the total of the list's values.
    pub slot: Slot,
    pub length: Expr,
    pub bounds: Bounds,
    pub kind: ListKind,
    pub is_distinct: bool,
    pub is_sorted: bool,
    /// Each value has a line of its own.
    pub is_column: bool,
}

#[derive(Debug, PartialEq)]
pub enum ListKind {
    Numbers,
    Word(Vec<char>),
    /// The value at index i is at most i above the lower bound.
    Parents,
}

#[derive(Debug)]
pub struct Repeat {
    /// Holds how many rows are left, including the current row.
    pub slot: Slot,
    pub count: Expr,
    /// Never empty. The body of an edge starts with its two endpoints.
    pub body: Vec<Item>,
    pub kind: RepeatKind,
    pub rules: RowRules,
}

#[derive(Debug, Default)]
pub struct RowRules {
    /// No two rows have the same values in any of these keys.
    pub distinct: Vec<RowKey>,
    pub sorted: Option<RowKey>,
}

/// The items by which rows are compared, as indices into the body.
#[derive(Debug)]
pub struct RowKey(pub Vec<usize>);

#[derive(Debug)]
pub enum RepeatKind {
    Lines,
    Tests,
    /// Side by side on one line.
    Across,
    Edges(GraphSpec),
}

#[derive(Debug)]
pub struct GraphSpec {
    pub vertices: Expr,
    pub first_vertex: i128,
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
    pub is_multi: bool,
    /// Each edge names its smaller vertex first.
    pub is_ordered: bool,
}

/// A bound on a total over the whole input, or over each of its tests.
#[derive(Debug)]
pub struct Sum {
    pub limit: i128,
    pub terms: Vec<SumTerm>,
    pub is_per_test: bool,
    pub span: Range<usize>,
}

/// What is added to a sum each time that `slot` gets a value.
#[derive(Debug)]
pub struct SumTerm {
    pub slot: Slot,
    pub amount: Expr,
}

impl Bounds {
    pub fn integer(low: Expr, high: Expr) -> Self {
        Self { low, high, places: 0 }
    }

    pub fn interval(&self, known: &[i128]) -> Option<Interval> {
        Some(Interval { low: self.low.value(known)?, high: self.high.value(known)? })
    }
}

impl Item {
    pub fn new(kind: ItemKind, span: &Range<usize>) -> Self {
        Self { kind, span: span.clone(), ends_line: false }
    }

    /// The slot of a number or a list.
    pub fn slot(&self) -> Option<Slot> {
        match self.kind {
            ItemKind::Number(Number { slot, .. }) | ItemKind::List(List { slot, .. }) => Some(slot),
            _ => None,
        }
    }

    /// Whether the item is a repeat whose rows each have a line of their own.
    pub fn has_lines(&self) -> bool {
        matches!(&self.kind, ItemKind::Repeat(repeat) if !repeat.is_across())
    }
}

impl Repeat {
    pub fn is_across(&self) -> bool {
        matches!(self.kind, RepeatKind::Across)
    }

    /// Puts the rows in order, if they have one.
    pub(super) fn sort(&self, values: &mut Vec<ItemValue>) {
        if let Some(key) = &self.rules.sorted {
            let mut rows: Vec<&[ItemValue]> = values.chunks(self.body.len()).collect();
            rows.sort_by(|a, b| key.of(a).cmp(key.of(b)));
            *values = rows.concat();
        }
    }

    /// Clears the totals that count for each test, if the rows are tests.
    pub fn restart_sums(&self, sums: &[Sum], totals: &mut [i128]) {
        if matches!(self.kind, RepeatKind::Tests) {
            let of_tests = sums.iter().zip(totals).filter(|(sum, _)| sum.is_per_test);
            of_tests.for_each(|(_, total)| *total = 0);
        }
    }
}

impl RowKey {
    pub(super) fn of<'a>(&'a self, row: &'a [ItemValue]) -> impl Iterator<Item = &'a ItemValue> {
        self.0.iter().map(|&at| &row[at])
    }
}

/// The keys of the rows so far, each with the index of its `distinct` rule.
#[derive(Default)]
pub struct SeenRows(HashSet<(usize, Vec<ItemValue>)>);

impl SeenRows {
    /// Adds a row, unless it agrees with an earlier one in some key. Returns whether it was added.
    pub(super) fn insert(&mut self, rules: &RowRules, row: &[ItemValue]) -> bool {
        let keys: Vec<_> =
            rules.distinct.iter().map(|key| key.of(row).cloned().collect()).enumerate().collect();
        let is_new = !keys.iter().any(|key| self.0.contains(key));
        if is_new {
            self.0.extend(keys);
        }
        is_new
    }
}

impl Sum {
    /// What the current value of `slot` adds to the sum.
    pub fn contribution(&self, slot: Slot, known: &[i128]) -> i128 {
        let term = self.terms.iter().find(|term| term.slot == slot);
        term.map_or(0, |term| term.amount.value(known).unwrap_or(i128::MAX))
    }
}

pub fn total(values: &[i128]) -> i128 {
    values.iter().fold(0, |total, &value| total.saturating_add(value))
}
