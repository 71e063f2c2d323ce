//! The parts of a shape.

use std::ops::Range;

use super::expr::{Expr, Slot, Span};

#[derive(Debug)]
pub struct Item {
    pub kind: Kind,
    /// In the shape's text.
    pub place: Range<usize>,
    pub ends_line: bool,
}

#[derive(Debug)]
pub enum Kind {
    Number(Number),
    List(List),
    /// An empty one stands for a blank line.
    Literal(String),
    Repeat(Repeat),
    Either(Vec<Vec<Item>>),
}

#[derive(Clone, Debug)]
pub struct Bounds {
    pub least: Expr,
    pub most: Expr,
    /// After the decimal point.
    pub places: u32,
}

#[derive(Debug)]
pub struct Number {
    pub slot: Slot,
    pub bounds: Bounds,
    /// It is the length of the next item, and does not stand in the input.
    pub is_hidden: bool,
}

#[derive(Debug)]
pub struct List {
    /// Holds the total of its values.
    pub slot: Slot,
    pub length: Expr,
    pub bounds: Bounds,
    pub form: Form,
    pub is_distinct: bool,
    pub is_sorted: bool,
    /// Each value has a line of its own.
    pub is_column: bool,
}

#[derive(Debug, PartialEq)]
pub enum Form {
    Numbers,
    Word(Vec<char>),
    /// The value at index i is at most i above the least.
    Parents,
}

#[derive(Debug)]
pub struct Repeat {
    /// Holds how many rows are left, the present one included.
    pub slot: Slot,
    pub count: Expr,
    /// Never empty. An edge's starts with its two ends.
    pub body: Vec<Item>,
    pub rows: Rows,
}

#[derive(Debug)]
pub enum Rows {
    Lines,
    Tests,
    /// Side by side on one line.
    Across,
    Edges(Graph),
}

#[derive(Debug)]
pub struct Graph {
    pub vertices: Expr,
    pub first_vertex: i128,
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
    pub is_multi: bool,
}

/// A bound on a total over the whole input.
#[derive(Debug)]
pub struct Sum {
    pub most: i128,
    /// What is added to the total whenever a slot is filled.
    pub terms: Vec<(Slot, Expr)>,
    pub place: Range<usize>,
}

impl Bounds {
    pub fn whole(least: Expr, most: Expr) -> Self {
        Self { least, most, places: 0 }
    }

    pub fn span(&self, known: &[i128]) -> Option<Span> {
        Some(Span { least: self.least.value(known)?, most: self.most.value(known)? })
    }
}

impl Item {
    pub fn new(kind: Kind, place: &Range<usize>) -> Self {
        Self { kind, place: place.clone(), ends_line: false }
    }

    /// Whether it is rows that each have a line of their own.
    pub fn has_lines(&self) -> bool {
        matches!(&self.kind, Kind::Repeat(repeat) if !repeat.is_across())
    }
}

impl Repeat {
    pub fn is_across(&self) -> bool {
        matches!(self.rows, Rows::Across)
    }
}

impl Sum {
    /// What the value now in `slot` adds to it.
    pub fn share_of(&self, slot: Slot, known: &[i128]) -> i128 {
        let term = self.terms.iter().find(|(filled, _)| *filled == slot);
        term.map_or(0, |(_, term)| term.value(known).unwrap_or(i128::MAX))
    }
}

pub fn total(values: &[i128]) -> i128 {
    values.iter().fold(0, |total, &value| total.saturating_add(value))
}
