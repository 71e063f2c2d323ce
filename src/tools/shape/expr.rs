//! Arithmetic on the names of a shape: exactly, and on spans where a name has no value yet.

use std::ops::{Add, Mul, Sub};

/// Where the value of a name is kept. Slots are numbered in the order of the text.
pub type Slot = usize;

/// Differences of numbers up to this size cannot overflow.
pub const LARGEST: i128 = 10_i128.pow(37);
/// After the point of a decimal.
pub const MOST_PLACES: u32 = 30;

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
    Power,
    Min,
    Max,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub least: i128,
    pub most: i128,
}

impl Span {
    pub const ANY: Self = Self { least: -i128::MAX, most: i128::MAX };

    pub fn only(value: i128) -> Self {
        Self { least: value, most: value }
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn contains(self, value: i128) -> bool {
        (self.least..=self.most).contains(&value)
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.most).max(self.least)
    }
}

impl Expr {
    /// Works it out at once if it has no names.
    pub fn apply(operator: Operator, left: Self, right: Self) -> Self {
        let whole = Self::Apply(operator, Box::new([left, right]));
        whole.value(&[]).map_or(whole, Self::Number)
    }

    /// `None` if it is too large, divides by zero, or has a name beyond those that are `known`.
    #[inline]
    pub fn value(&self, known: &[i128]) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Name(slot) => known.get(*slot).copied(),
            Self::Apply(operator, operands) => operator.on_values(operands, known),
        }
    }

    /// A span that holds every value that it can have.
    pub fn span(&self, spans: &[Span]) -> Span {
        match self {
            Self::Number(number) => Span::only(*number),
            Self::Name(slot) => spans[*slot],
            Self::Apply(operator, operands) => {
                operator.on_spans(operands[0].span(spans), operands[1].span(spans))
            }
        }
    }

    pub fn names(&self) -> Vec<Slot> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Name(slot) => vec![*slot],
            Self::Apply(_, operands) => operands.iter().flat_map(Self::names).collect(),
        }
    }

    /// The first thing that `look_up` finds for one of its names.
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
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        };
        result.filter(|result| (-LARGEST..=LARGEST).contains(result))
    }

    fn on_spans(self, left: Span, right: Span) -> Span {
        let by_corners = |apply: fn(i128, i128) -> i128| {
            let [a, b] = [right.least, right.most].map(|right| apply(left.least, right));
            let [c, d] = [right.least, right.most].map(|right| apply(left.most, right));
            Span { least: a.min(b).min(c).min(d).max(-i128::MAX), most: a.max(b).max(c).max(d) }
        };
        let is_exact = left.least == left.most && right.least == right.most;
        match self {
            Self::Add => by_corners(i128::saturating_add),
            Self::Subtract => by_corners(i128::saturating_sub),
            Self::Multiply => by_corners(i128::saturating_mul),
            Self::Divide if right.least > 0 || right.most < 0 => by_corners(divide),
            Self::Power if left.least >= 0 || is_exact => {
                by_corners(|base, power| base.saturating_pow(power.clamp(0, 1 << 20) as u32))
            }
            Self::Divide | Self::Power => Span::ANY,
            Self::Min => by_corners(i128::min),
            Self::Max => by_corners(i128::max),
        }
    }
}

fn divide(left: i128, right: i128) -> i128 {
    left.saturating_mul(right.signum()).div_euclid(right.saturating_abs())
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
