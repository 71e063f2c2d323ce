//! What a shape has that a pattern can vary.

use std::collections::HashSet;

use crate::shape::Shape;
use crate::shape::expr::{Expr, Interval};
use crate::shape::item::{Bounds, Item, ItemKind, ListKind, Repeat, RepeatKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    /// Every shape has this.
    Always,
    /// A number that is no count, or a character, with more than one possible value.
    Values,
    /// Such values in a list or in rows, or else a range. A header is at its highest anyway.
    BeyondHeader,
    /// Such values in a list or in rows, which may be equal.
    RepeatedValues,
    /// Such values, or edges, that may come in any order.
    Order,
    /// Numbers that may be equal, more than a handful of them.
    RepeatedNumbers,
    /// Two arrays or words with the same bounds, or one in each of several rows.
    SeveralLists,
    /// Dozens of numbers with room for dozens of values.
    ManyNumbers,
    /// Thousands of numbers with room for thousands of values.
    Keys,
    WideNumber,
    /// A wide number that is in no list and no row.
    SingleNumber,
    Word,
    /// An `either` in rows.
    Commands,
    Tests,
    /// Rows that share a sum.
    SharedSum,
    /// A sum over a product of counts.
    Area,
    /// A tree, or any graph.
    Tree,
    /// A graph that may have more edges than a tree.
    Graph,
    WeightedGraph,
}

pub fn of(shape: &Shape) -> HashSet<Feature> {
    let mut scan = FeatureScan { shape, found: HashSet::from([Feature::Always]), last_list: None };
    scan.block(&shape.items, 1);
    let uses = &shape.constraints.uses;
    scan.note(Feature::Tests, shape.has_tests());
    scan.note(Feature::SharedSum, uses.iter().any(|uses| uses.shared_sum.is_some()));
    scan.note(Feature::Area, uses.iter().any(|uses| uses.max_area.is_some()));
    scan.found
}

struct FeatureScan<'a> {
    shape: &'a Shape,
    found: HashSet<Feature>,
    /// The bounds of the last array or word.
    last_list: Option<Interval>,
}

impl FeatureScan<'_> {
    fn note(&mut self, feature: Feature, is_present: bool) {
        self.found.extend(is_present.then_some(feature));
    }

    fn most(&self, expr: &Expr) -> i128 {
        expr.interval(&self.shape.constraints.widest).high
    }

    fn range(&self, bounds: &Bounds) -> Interval {
        let low = bounds.low.interval(&self.shape.constraints.widest).low;
        Interval { low, high: self.most(&bounds.high) }
    }

    /// `rows` is the most rows that the block around the items can have. A test is no row.
    fn block(&mut self, items: &[Item], rows: i128) {
        for item in items {
            match &item.kind {
                ItemKind::Number(number) if !self.shape.constraints.uses[number.slot].is_count => {
                    self.values(&number.bounds, rows, true, true);
                    self.numbers(&number.bounds, rows, true);
                    let uses = self.shape.constraints.uses[number.slot];
                    self.note(Feature::BeyondHeader, uses.is_lower_bound);
                }
                ItemKind::List(list) if list.kind == ListKind::Parents => {
                    self.note(Feature::Tree, true)
                }
                ItemKind::List(list) => {
                    let count = self.most(&list.length).max(rows);
                    let range = self.range(&list.bounds);
                    let has_model = self.last_list.replace(range) == Some(range) || rows > 1;
                    let can_differ =
                        range.low < range.high && self.most(&list.length) > 3 && !list.is_sorted;
                    self.note(Feature::SeveralLists, has_model && can_differ);
                    if list.is_distinct && list.length == list.bounds.high {
                        // A permutation can differ only in its order.
                        self.note(Feature::Order, !list.is_sorted);
                        continue;
                    }
                    self.values(&list.bounds, count, !list.is_distinct, !list.is_sorted);
                    match &list.kind {
                        ListKind::Word(alphabet) => {
                            let is_free =
                                alphabet.len() > 1 && !list.is_distinct && !list.is_sorted;
                            self.note(Feature::Word, is_free && self.most(&list.length) > 3);
                        }
                        _ => self.numbers(&list.bounds, count, !list.is_distinct),
                    }
                }
                ItemKind::Repeat(repeat) => self.repeat(repeat, rows),
                ItemKind::Either(choices) => {
                    self.note(Feature::Commands, rows > 1 && choices.len() > 1);
                    choices.iter().for_each(|choice| self.block(choice, rows));
                }
                ItemKind::Number(_) | ItemKind::Literal(_) => {}
            }
        }
    }

    fn repeat(&mut self, Repeat { count, body, kind, .. }: &Repeat, rows: i128) {
        match kind {
            RepeatKind::Tests => self.block(body, rows),
            RepeatKind::Lines | RepeatKind::Across => self.block(body, self.most(count)),
            RepeatKind::Edges(graph) => {
                let on_each_edge = &body[2..];
                let has_cycles = !graph.is_forest() && *count != graph.vertices.clone() + -1;
                self.found.extend([Feature::Tree, Feature::Order]);
                self.note(Feature::Graph, has_cycles);
                self.note(Feature::WeightedGraph, has_cycles && !on_each_edge.is_empty());
                // Weights are seldom keys, so they count as a few rows only.
                self.block(on_each_edge, 2);
            }
        }
    }

    fn values(&mut self, bounds: &Bounds, count: i128, may_repeat: bool, has_any_order: bool) {
        let Interval { low, high } = self.range(bounds);
        self.note(Feature::Values, low < high);
        self.note(Feature::BeyondHeader, low < high && count > 1);
        self.note(Feature::RepeatedValues, low < high && count > 1 && may_repeat);
        self.note(Feature::Order, low < high && count > 1 && has_any_order);
    }

    fn numbers(&mut self, bounds: &Bounds, count: i128, may_repeat: bool) {
        let Interval { low, high } = self.range(bounds);
        self.note(Feature::RepeatedNumbers, may_repeat && count > 5 && low < high);
        let width = if bounds.places == 0 { high.saturating_sub(low.max(0)) } else { 0 };
        self.note(Feature::Keys, count >= 5000 && width >= 10_000);
        self.note(Feature::ManyNumbers, count >= 30 && width >= 30);
        self.note(Feature::WideNumber, width >= 30);
        self.note(Feature::SingleNumber, width >= 30 && count <= 1);
    }
}
