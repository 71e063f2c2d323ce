//! Arithmetic on the names of a shape: exact, and on intervals where a name has no value yet.

use std::ops::{Add, Mul, Sub};

/// Where the value of a name is kept. Slots are numbered in the order of the text.
pub type Slot = usize;

/// Differences of numbers up to this size cannot overflow.
pub const MAX_MAGNITUDE: i128 = 10_i128.pow(37);
/// The most digits after the point of a decimal.
pub const MAX_PLACES: u32 = 30;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i128),
    Name(Slot),
    Apply(Operator, Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounding down.
    Divide,
    /// What that division leaves, so it has the sign of the divisor.
    Remainder,
    Power,
    Min,
    Max,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self { low: -i128::MAX, high: i128::MAX };

    pub fn point(value: i128) -> Self {
        Self { low: value, high: value }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn clamp(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }
}

impl Expr {
    /// Builds an operation, and folds it to a constant if it has no names.
    pub fn apply(operator: Operator, left: Self, right: Self) -> Self {
        let unfolded = Self::Apply(operator, Box::new([left, right]));
        unfolded.value(&[]).map_or(unfolded, Self::Number)
    }

    /// `known` has the value of each slot. `None` on overflow, division by zero or an unknown slot.
    #[inline]
    pub fn value(&self, known: &[i128]) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Name(slot) => known.get(*slot).copied(),
            Self::Apply(operator, operands) => operator.on_values(operands, known),
        }
    }

    /// An interval that contains every possible value, given an interval for each slot.
    pub fn interval(&self, intervals: &[Interval]) -> Interval {
        self.interval_by(&|slot| intervals[slot])
    }

    pub fn interval_by(&self, of_slot: &impl Fn(Slot) -> Interval) -> Interval {
        match self {
            Self::Number(number) => Interval::point(*number),
            Self::Name(slot) => of_slot(*slot),
            Self::Apply(operator, operands) => operator
                .on_intervals(operands[0].interval_by(of_slot), operands[1].interval_by(of_slot)),
        }
    }

    pub fn names(&self) -> Vec<Slot> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(slot) => vec![*slot],
            Self::Apply(_, operands) => operands.iter().flat_map(Self::names).collect(),
        }
    }

    /// The first thing that `look_up` finds for a name in the expression.
    pub fn find_map<T>(&self, look_up: &impl Fn(Slot) -> Option<T>) -> Option<T> {
        match self {
            Self::Number(_) => None,
            Self::Name(slot) => look_up(*slot),
            Self::Apply(_, operands) => operands.iter().find_map(|side| side.find_map(look_up)),
        }
    }
}

impl Operator {
    fn on_values(self, [left, right]: &[Expr; 2], known: &[i128]) -> Option<i128> {
        let (left, right) = (left.value(known)?, right.value(known)?);
        let result = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => (right != 0).then(|| divide(left, right)),
            Self::Remainder => (right != 0).then(|| remainder(left, right)),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        };
        result.filter(|result| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(result))
    }

    fn on_intervals(self, left: Interval, right: Interval) -> Interval {
        let from_corners = |apply: fn(i128, i128) -> i128| {
            let [a, b] = [right.low, right.high].map(|right| apply(left.low, right));
            let [c, d] = [right.low, right.high].map(|right| apply(left.high, right));
            Interval { low: a.min(b).min(c).min(d).max(-i128::MAX), high: a.max(b).max(c).max(d) }
        };
        let is_exact = left.low == left.high && right.low == right.high;
        match self {
            Self::Add => from_corners(i128::saturating_add),
            Self::Subtract => from_corners(i128::saturating_sub),
            Self::Multiply => from_corners(i128::saturating_mul),
            Self::Divide if right.low > 0 || right.high < 0 => from_corners(divide),
            Self::Power if left.low >= 0 || is_exact => {
                from_corners(|base, power| base.saturating_pow(power.clamp(0, 1 << 20) as u32))
            }
            Self::Remainder if right.low > 0 => {
                let is_one_period = right.low == right.high
                    && divide(left.low, right.low) == divide(left.high, right.low);
                if is_one_period {
                    from_corners(remainder)
                } else {
                    Interval { low: 0, high: right.high - 1 }
                }
            }
            Self::Remainder if is_exact && right.low != 0 => from_corners(remainder),
            Self::Divide | Self::Remainder | Self::Power => Interval::ANY,
            Self::Min => from_corners(i128::min),
            Self::Max => from_corners(i128::max),
        }
    }
}

fn divide(left: i128, right: i128) -> i128 {
    left.saturating_mul(right.signum()).div_euclid(right.saturating_abs())
}

fn remainder(left: i128, right: i128) -> i128 {
    left.saturating_mul(right.signum()).rem_euclid(right.saturating_abs()) * right.signum()
}

impl Add<i128> for Expr {
    type Output = Self;

    fn add(self, amount: i128) -> Self {
        if amount == 0 { self } else { Self::apply(Operator::Add, self, Self::Number(amount)) }
    }
}

impl Sub for Expr {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::apply(Operator::Subtract, self, other)
    }
}

impl Mul for Expr {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::apply(Operator::Multiply, self, other)
    }
}
