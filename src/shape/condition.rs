//! `where`: conditions on numbers, and the search for a value that meets them.

use std::ops::Range;

use super::expr::{Expr, Interval, Slot};

#[derive(Clone, Debug)]
pub struct Condition {
    pub formula: Formula,
    /// The names that it mentions and that its own block declares, in order. Never empty.
    pub slots: Vec<Slot>,
    pub span: Range<usize>,
}

/// Every comparison is written with `<=`. There is no negation, since `not` is pushed inward.
#[derive(Clone, Debug)]
pub enum Formula {
    AtMost(Expr, Expr),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub fn equal(left: Expr, right: Expr) -> Self {
        Self::All(vec![Self::AtMost(left.clone(), right.clone()), Self::AtMost(right, left)])
    }

    pub fn negated(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::negated).collect();
        match self {
            Self::AtMost(left, right) => Self::AtMost(right + 1, left),
            Self::All(parts) => Self::Any(each(parts)),
            Self::Any(parts) => Self::All(each(parts)),
        }
    }

    pub fn names(&self) -> Vec<Slot> {
        match self {
            Self::AtMost(left, right) => [left.names(), right.names()].concat(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }

    /// A comparison that cannot be worked out, as after a division by zero, does not hold.
    fn holds(&self, known: &[i128]) -> bool {
        match self {
            Self::AtMost(left, right) => {
                left.value(known).zip(right.value(known)).is_some_and(|(left, right)| left <= right)
            }
            Self::All(parts) => parts.iter().all(|part| part.holds(known)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(known)),
        }
    }

    /// False only if it holds for no values within these intervals.
    pub fn may_hold(&self, of_slot: &impl Fn(Slot) -> Interval) -> bool {
        match self {
            Self::AtMost(left, right) => {
                left.interval_by(of_slot).low <= right.interval_by(of_slot).high
            }
            Self::All(parts) => parts.iter().all(|part| part.may_hold(of_slot)),
            Self::Any(parts) => parts.iter().any(|part| part.may_hold(of_slot)),
        }
    }
}

impl Condition {
    /// Whether `slot` is the last of the condition's names, and the values up to it break it.
    pub fn is_broken_at(&self, slot: Slot, known: &[i128]) -> bool {
        self.slots.last() == Some(&slot) && !self.formula.holds(known)
    }
}

/// The search for a value of one name that leaves its conditions possible.
pub struct ValueSearch<'a> {
    pub conditions: &'a [Condition],
    pub slot: Slot,
    /// The values of the earlier names. The search overwrites that of `slot`.
    pub known: &'a mut [i128],
    /// What each later name can be.
    pub widest: &'a [Interval],
    /// How many intervals have been tested.
    pub steps: usize,
}

impl ValueSearch<'_> {
    /// The allowed value of `interval` that is nearest to `wanted`, and the lower of two such.
    pub fn nearest(&mut self, wanted: i128, interval: Interval) -> Option<i128> {
        let mut close = [wanted, wanted - 1, wanted + 1].into_iter();
        close
            .find(|&value| interval.contains(value) && self.allows(Interval::point(value)))
            .or_else(|| {
                let wanted = interval.clamp(wanted);
                let below = self.first(Interval { high: wanted, ..interval }, wanted);
                let above = self.first(Interval { low: wanted, ..interval }, wanted);
                below.into_iter().chain(above).min_by_key(|value| value.abs_diff(wanted))
            })
    }

    /// Bisects `interval`, starting from its end at `from`, and skips each part that is ruled out.
    fn first(&mut self, interval: Interval, from: i128) -> Option<i128> {
        /// Intervals rule out little of a condition such as `x * x % 1009 == 11`.
        const MAX_STEPS: usize = 5000;
        let mut parts = vec![interval];
        for _ in 0..MAX_STEPS {
            let part @ Interval { low, high } = parts.pop()?;
            if !self.allows(part) {
                continue;
            } else if low == high {
                return Some(low);
            }
            let middle = low + (high - low) / 2;
            let (lower, upper) =
                (Interval { low, high: middle }, Interval { low: middle + 1, high });
            parts.extend(if from <= low { [upper, lower] } else { [lower, upper] });
        }
        None
    }

    pub fn allows(&mut self, interval: Interval) -> bool {
        self.steps += 1;
        self.known[self.slot] = interval.low;
        let of_slot = |slot: Slot| match slot.cmp(&self.slot) {
            std::cmp::Ordering::Less => Interval::point(self.known[slot]),
            std::cmp::Ordering::Equal => interval,
            std::cmp::Ordering::Greater => self.widest[slot],
        };
        self.conditions.iter().all(|condition| {
            let is_broken =
                interval.low == interval.high && condition.is_broken_at(self.slot, self.known);
            !is_broken && condition.formula.may_hold(&of_slot)
        })
    }
}
