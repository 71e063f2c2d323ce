//! Constraint propagation: which values of a number leave the rest of the input possible.
//!
//! Every item implies inequalities, such as n - 1 <= m for a connected graph. A value is tested by
//! narrowing the interval of each later name, and checking whether some inequality must then fail.
//! The test never rejects a feasible value. If it admits an infeasible one, the generator retries.

mod collect;

use std::ops::Range;

use super::ShapeError;
use super::condition::{Condition, ValueSearch};
use super::expr::{Expr, Interval, Slot};
use super::parse::Parsed;

/// `lhs <= rhs`.
#[derive(Debug)]
struct Constraint {
    lhs: Expr,
    rhs: Expr,
    kind: ConstraintKind,
    /// The slot that was declared last when the constraint was added.
    owner: Slot,
    /// The first slot of the enclosing `either` choice, or 0. Earlier names are not constrained.
    choice_start: Slot,
    /// The constraint applies only if all of these counts are positive.
    guards: Vec<Expr>,
    span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ConstraintKind {
    /// The owner's own bounds.
    Bound,
    /// Something that an item needs of earlier names, with the help to show if that cannot hold.
    Requirement(&'static str),
    /// The limit of the sum with this index. What earlier rows have added is taken off `rhs`.
    Sum(usize),
    /// Keeps a count within the requested size. `rhs` is the count's smallest possible value.
    Size,
}

/// What later items use a number for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub is_count: bool,
    pub is_test_count: bool,
    pub is_lower_bound: bool,
    pub is_upper_bound: bool,
    /// The limit of a sum such as `sum n*m <= 1e6`, if this number is the first factor.
    pub max_area: Option<i128>,
    /// The limit of a sum, if this number counts the rows that share it.
    pub shared_sum: Option<i128>,
    /// The slot of a graph's rows, if this number counts its vertices.
    pub edges: Option<Slot>,
}

#[derive(Debug, Default)]
pub struct Constraints {
    all: Vec<Constraint>,
    /// Indexed by slot, as `uses` is.
    dependents: Vec<Dependents>,
    pub uses: Vec<Uses>,
    /// The conditions that each slot has to meet.
    pub conditions: Vec<Vec<Condition>>,
    /// What each slot can be in any input.
    pub widest: Vec<Interval>,
    /// There are conditions or distinct rows, which propagation does not foresee.
    pub needs_redraws: bool,
}

/// The indices of the constraints that depend on one slot, and every slot that they mention.
#[derive(Debug)]
struct Dependents {
    constraints: Vec<usize>,
    slots: Vec<Slot>,
}

/// What has been generated so far.
#[derive(Clone, Copy)]
pub struct PartialInput<'a> {
    pub known: &'a [i128],
    /// The running total of each sum.
    pub sum_totals: &'a [i128],
    /// What counts should stay within, if anything.
    pub size: Option<i128>,
}

impl Constraints {
    pub fn of(parsed: &Parsed) -> Result<Self, ShapeError> {
        let mut constraints = collect::constraints(parsed);
        let intervals = constraints.widest_intervals(parsed)?;
        for constraint in
            constraints.all.iter_mut().filter(|constraint| constraint.kind == ConstraintKind::Size)
        {
            constraint.rhs = Expr::Number(constraint.lhs.interval(&intervals).low.max(1));
        }
        constraints.dependents =
            (0..parsed.slots).map(|slot| constraints.dependents_of(slot)).collect();
        constraints.conditions = vec![Vec::new(); parsed.slots];
        for condition in &parsed.conditions {
            if !condition.formula.may_hold(&|slot| intervals[slot]) {
                let help = "check it against the bounds of its names";
                return Err(ShapeError::new(
                    &condition.span,
                    "no input can meet this condition",
                    help,
                ));
            }
            for &slot in &condition.slots {
                constraints.conditions[slot].push(condition.clone());
            }
            constraints.needs_redraws = true;
        }
        Ok(Self { widest: intervals, ..constraints })
    }

    /// `None` if no condition mentions `slot`.
    pub fn value_search<'a>(
        &'a self,
        slot: Slot,
        known: &'a mut [i128],
    ) -> Option<ValueSearch<'a>> {
        let (conditions, widest) = (&self.conditions[slot], &self.widest);
        (!conditions.is_empty()).then_some(ValueSearch {
            conditions,
            slot,
            known,
            widest,
            steps: 0,
        })
    }

    /// What each name can be in any input.
    fn widest_intervals(&self, parsed: &Parsed) -> Result<Vec<Interval>, ShapeError> {
        let partial =
            PartialInput { known: &[], sum_totals: &vec![0; parsed.sums.len()], size: None };
        let mut intervals = vec![Interval::ANY; parsed.slots];
        // Two passes, as in `allows`.
        let mut constraints =
            self.all.iter().chain(&self.all).filter(|constraint| constraint.choice_start == 0);
        if let Some(broken) =
            constraints.find(|constraint| !constraint.narrow(&mut intervals, 0, partial))
        {
            let reason = match broken.kind {
                ConstraintKind::Requirement(reason) => reason,
                ConstraintKind::Sum(_) => "raise the sum, or lower the least counts and values",
                ConstraintKind::Bound | ConstraintKind::Size => {
                    "its lower bound is always above its upper one"
                }
            };
            return Err(ShapeError::new(&broken.span, "no input can satisfy this item", reason));
        }
        // Rows that may be absent, and choices, still have their own bounds.
        for constraint in
            self.all.iter().filter(|constraint| constraint.kind == ConstraintKind::Bound)
        {
            constraint.propagate(&mut intervals, constraint.owner, 0);
        }
        Ok(intervals)
    }

    /// Follows constraints from `slot` through the later names, which have no value yet.
    fn dependents_of(&self, slot: Slot) -> Dependents {
        let applies = |constraint: &Constraint| {
            let is_own_bound = constraint.owner == slot && constraint.kind == ConstraintKind::Bound;
            constraint.owner >= slot && constraint.choice_start <= slot && !is_own_bound
        };
        let names = |constraint: &Constraint| -> Vec<Slot> {
            [&constraint.lhs, &constraint.rhs]
                .into_iter()
                .chain(&constraint.guards)
                .flat_map(Expr::names)
                .collect()
        };
        let mut others: Vec<(usize, Vec<Slot>)> = (0..self.all.len())
            .filter(|&at| applies(&self.all[at]))
            .map(|at| (at, names(&self.all[at])))
            .collect();
        let mut constraints = Vec::new();
        let mut slots = vec![slot];
        let mut to_follow = vec![slot];
        while let Some(linked) = to_follow.pop() {
            for (at, names) in others.extract_if(.., |(_, names)| names.contains(&linked)) {
                constraints.push(at);
                for name in names {
                    if !slots.contains(&name) {
                        slots.push(name);
                        to_follow.extend((name > slot).then_some(name));
                    }
                }
            }
        }
        constraints.sort_unstable();
        Dependents { constraints, slots }
    }

    pub fn is_unconstrained(&self, slot: Slot) -> bool {
        self.dependents[slot].constraints.is_empty()
    }

    /// False only if no value of `interval` is feasible for `slot`. `intervals` is scratch space.
    pub fn allows(
        &self,
        slot: Slot,
        interval: Interval,
        partial: PartialInput,
        intervals: &mut [Interval],
    ) -> bool {
        let Dependents { constraints, slots } = &self.dependents[slot];
        for &other in slots {
            intervals[other] =
                if other < slot { Interval::point(partial.known[other]) } else { Interval::ANY };
        }
        intervals[slot] = interval;
        // Two passes, since a constraint may narrow a name that an earlier constraint uses.
        constraints
            .iter()
            .chain(constraints)
            .all(|&at| self.all[at].narrow(intervals, slot, partial))
    }

    /// `interval` without the infeasible values at its ends. `None` if no value is left.
    pub fn trim(
        &self,
        slot: Slot,
        interval: Interval,
        partial: PartialInput,
        intervals: &mut [Interval],
    ) -> Option<Interval> {
        let mut allows = |low, high| self.allows(slot, Interval { low, high }, partial, intervals);
        if interval.is_empty() || !allows(interval.low, interval.high) {
            return None;
        }
        let low = first_where(interval, |value| allows(interval.low, value));
        // Where very many rows share a sum, each has one possible count and needs no second search.
        if low == interval.high || !allows(low + 1, interval.high) {
            return Some(Interval::point(low));
        }
        let mirrored = Interval { low: -interval.high, high: -low };
        Some(Interval { low, high: -first_where(mirrored, |value| allows(-value, interval.high)) })
    }
}

/// The first value for which `holds` is true, by binary search. It is assumed true for `high`.
fn first_where(
    Interval { mut low, mut high }: Interval,
    mut holds: impl FnMut(i128) -> bool,
) -> i128 {
    if holds(low) {
        return low;
    }
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        if holds(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}

impl Constraint {
    /// Narrows the intervals of slots from `first_free` on. False if the constraint cannot hold.
    fn narrow(&self, intervals: &mut [Interval], first_free: Slot, partial: PartialInput) -> bool {
        match self.kind {
            _ if self.guards.iter().any(|count| count.interval(intervals).low <= 0) => true,
            ConstraintKind::Bound | ConstraintKind::Requirement(_) => {
                self.propagate(intervals, first_free, 0)
            }
            ConstraintKind::Sum(sum) => {
                self.propagate(intervals, first_free, -partial.sum_totals[sum])
            }
            ConstraintKind::Size => partial.size.is_none_or(|size| {
                // A count that cannot be small still varies a little.
                let low = self.rhs.interval(intervals).high;
                self.propagate(intervals, first_free, (size - low).max(size / 4))
            }),
        }
    }

    fn propagate(&self, intervals: &mut [Interval], first_free: Slot, slack: i128) -> bool {
        let low = self.lhs.interval(intervals).low;
        let high = self.rhs.interval(intervals).high.saturating_add(slack);
        if low > high {
            return false;
        }
        if let Expr::Name(slot) = self.lhs
            && slot >= first_free
        {
            intervals[slot].high = intervals[slot].high.min(high);
        }
        if let Expr::Name(slot) = self.rhs
            && slot >= first_free
        {
            intervals[slot].low = intervals[slot].low.max(low);
        }
        true
    }
}
