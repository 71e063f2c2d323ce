//! Walks a shape, and collects the constraints that its items imply.

use std::ops::Range;

use super::{Constraint, ConstraintKind, Constraints, Uses};
use crate::shape::expr::{Expr, Operator, Slot};
use crate::shape::graph::CountConstraint;
use crate::shape::item::{Bounds, Item, ItemKind, List, Repeat, RepeatKind, Sum, SumTerm};
use crate::shape::parse::Parsed;

/// The result has no `dependents` yet.
pub fn constraints(parsed: &Parsed) -> Constraints {
    let constraints =
        Constraints { uses: vec![Uses::default(); parsed.slots], ..Constraints::default() };
    let mut collector = Collector {
        constraints,
        sums: &parsed.sums,
        rows_left: Vec::new(),
        counts_in_test: Vec::new(),
        next_slot: 0,
        choice_start: 0,
    };
    collector.block(&parsed.items);
    collector.constraints
}

struct Collector<'a> {
    constraints: Constraints,
    sums: &'a [Sum],
    /// The slots of the blocks around the current item.
    rows_left: Vec<Expr>,
    /// The counts of those blocks that lie within the innermost test.
    counts_in_test: Vec<Expr>,
    next_slot: Slot,
    choice_start: Slot,
}

impl Collector<'_> {
    fn block(&mut self, items: &[Item]) {
        for Item { kind, span, .. } in items {
            match kind {
                ItemKind::Number(number) => {
                    self.next_slot = number.slot + 1;
                    self.bounded(span, Expr::Number(1), &number.bounds);
                }
                ItemKind::List(list) => self.list(span, list),
                ItemKind::Literal(_) => {}
                ItemKind::Repeat(repeat) => self.repeat(span, repeat),
                ItemKind::Either(choices) => {
                    let outer = self.choice_start;
                    for choice in choices {
                        // Zero stands for no choice at all.
                        self.choice_start = self.next_slot.max(1);
                        self.block(choice);
                    }
                    self.choice_start = outer;
                }
            }
        }
    }

    /// Constrains the newest slot, which holds the total of `count` values within these bounds.
    fn bounded(&mut self, span: &Range<usize>, count: Expr, bounds: &Bounds) {
        let slot = self.next_slot - 1;
        let times = |bound: &Expr| match count {
            Expr::Number(1) => bound.clone(),
            _ => count.clone() * bound.clone(),
        };
        self.add(span, times(&bounds.low), Expr::Name(slot), ConstraintKind::Bound);
        self.add(span, Expr::Name(slot), times(&bounds.high), ConstraintKind::Bound);
        if bounds.low.names().len() == 1 {
            self.mark_uses(&bounds.low, |uses| uses.is_lower_bound = true);
        }
        self.mark_uses(&bounds.high, |uses| uses.is_upper_bound = true);
        for (index, sum) in self.sums.iter().enumerate() {
            // Each row that is left must be able to have as much as this row.
            for SumTerm { amount: term, .. } in sum.terms.iter().filter(|term| term.slot == slot) {
                if let Expr::Apply(Operator::Multiply, _) = term
                    && let Some(first) = term.names().into_iter().min()
                    && first < slot
                {
                    self.constraints.uses[first].max_area = Some(sum.limit);
                }
                for count in self.counts_in_test.iter().flat_map(Expr::names) {
                    self.constraints.uses[count].shared_sum = Some(sum.limit);
                }
                let blocks = if sum.is_per_test { self.counts_in_test.len() } else { usize::MAX };
                let sharing = &self.rows_left[self.rows_left.len().saturating_sub(blocks)..];
                let all_rows = sharing.iter().cloned().fold(term.clone(), |term, rows| term * rows);
                self.add(&sum.span, all_rows, Expr::Number(sum.limit), ConstraintKind::Sum(index));
            }
        }
    }

    fn list(&mut self, span: &Range<usize>, list: &List) {
        let List { slot, length, bounds, .. } = list;
        self.next_slot = slot + 1;
        self.counted(span, length);
        let requirement =
            ConstraintKind::Requirement("its lower bound is always above its upper one");
        self.add(span, bounds.low.clone(), bounds.high.clone(), requirement)
            .guards
            .push(length.clone());
        if list.is_distinct {
            let requirement = ConstraintKind::Requirement(
                "distinct values need bounds that hold at least as many",
            );
            let room = bounds.high.clone() - bounds.low.clone() + 1;
            self.add(span, length.clone(), room, requirement).guards.push(length.clone());
            let pairs = length.clone() * (length.clone() + -1);
            let steps = Expr::apply(Operator::Divide, pairs, Expr::Number(2));
            let least = Expr::apply(Operator::Add, length.clone() * bounds.low.clone(), steps);
            self.add(span, least, Expr::Name(*slot), ConstraintKind::Bound);
        }
        self.bounded(span, length.clone(), bounds);
    }

    fn repeat(&mut self, span: &Range<usize>, repeat: &Repeat) {
        let Repeat { slot, count, body, kind, rules } = repeat;
        self.constraints.needs_redraws |= !rules.distinct.is_empty();
        self.next_slot = slot + 1;
        self.counted(span, count);
        self.add(span, count.clone(), Expr::Name(*slot), ConstraintKind::Bound);
        self.add(span, Expr::Name(*slot), count.clone(), ConstraintKind::Bound);
        match kind {
            RepeatKind::Tests => self.mark_uses(count, |uses| uses.is_test_count = true),
            RepeatKind::Edges(graph) => {
                for vertices in graph.vertices.names() {
                    self.constraints.uses[vertices].edges = Some(*slot);
                }
                self.counted(span, &graph.vertices);
                for CountConstraint { lhs, rhs, reason } in graph.count_constraints(count) {
                    self.add(span, lhs, rhs, ConstraintKind::Requirement(reason));
                }
            }
            RepeatKind::Lines | RepeatKind::Across => {}
        }
        self.rows_left.push(Expr::Name(*slot));
        let within = match kind {
            RepeatKind::Tests => Vec::new(),
            _ => [&self.counts_in_test[..], std::slice::from_ref(count)].concat(),
        };
        let outer = std::mem::replace(&mut self.counts_in_test, within);
        self.block(body);
        self.counts_in_test = outer;
        self.rows_left.pop();
    }

    fn counted(&mut self, span: &Range<usize>, count: &Expr) {
        self.mark_uses(count, |uses| uses.is_count = true);
        self.add(
            span,
            Expr::Number(0),
            count.clone(),
            ConstraintKind::Requirement("a count cannot be negative"),
        );
        let size = self.add(span, count.clone(), Expr::Number(1), ConstraintKind::Size);
        // A count is kept small even if its item is in a choice, or in rows that may be absent.
        size.choice_start = 0;
        size.guards.clear();
    }

    fn mark_uses(&mut self, expr: &Expr, mark: fn(&mut Uses)) {
        expr.names().into_iter().for_each(|slot| mark(&mut self.constraints.uses[slot]));
    }

    fn add(
        &mut self,
        span: &Range<usize>,
        lhs: Expr,
        rhs: Expr,
        kind: ConstraintKind,
    ) -> &mut Constraint {
        let at = self.constraints.all.len();
        self.constraints.all.push(Constraint {
            lhs,
            rhs,
            kind,
            owner: self.next_slot - 1,
            choice_start: self.choice_start,
            guards: self.rows_left.clone(),
            span: span.clone(),
        });
        &mut self.constraints.all[at]
    }
}
