//! The kinds of largest input that break solutions.

use std::fmt;

use super::Shape;
use super::graph::Growth;
use super::random::Style;
use super::rules::Uses;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Random,
    AllEqual,
    Sorted,
    Reversed,
    Largest,
    Smallest,
    Alternating,
    Path,
    Star,
    OneHugeTest,
    ManyTinyTests,
}

impl Shape {
    /// Those that apply to it.
    pub fn patterns(&self) -> Vec<Pattern> {
        use Pattern::*;
        let mut patterns = vec![Random, AllEqual, Sorted, Reversed, Largest, Smallest, Alternating];
        if self.rules.has_graph {
            patterns.extend([Path, Star]);
        }
        if self.has_tests() {
            patterns.extend([OneHugeTest, ManyTinyTests]);
        }
        patterns
    }
}

impl Pattern {
    pub(super) fn style(self, uses: Uses) -> Style {
        match self {
            Self::AllEqual => Style::Middle,
            Self::Sorted => Style::Rising,
            Self::Reversed => Style::Falling,
            // The left end of a range, which is then as wide as can be.
            Self::Largest if uses.is_floor => Style::Least,
            Self::Largest => Style::Most,
            Self::Smallest => Style::Least,
            Self::Alternating => Style::Alternating,
            _ => Style::Uniform,
        }
    }

    /// The first side of a rectangle with this area: it is tall, wide or square.
    pub(super) fn side(self, area: i128) -> i128 {
        match self {
            Self::Sorted | Self::Smallest => area,
            Self::Reversed | Self::Alternating => 1,
            _ => area.max(1).isqrt(),
        }
    }

    /// Whether it has as many tests as it can without making them smaller.
    pub(super) fn fills_tests(self) -> bool {
        !matches!(self, Self::OneHugeTest | Self::ManyTinyTests)
    }

    /// Whether a graph's vertices and edges stay in the order in which it grew.
    pub(super) fn is_ordered(self) -> bool {
        matches!(self, Self::Path | Self::Star | Self::Reversed)
    }

    pub(super) fn growth(self) -> Growth {
        match self {
            Self::Path | Self::Sorted | Self::Reversed => Growth::Path,
            Self::Star | Self::AllEqual => Growth::Star,
            Self::Largest => Growth::Deep,
            Self::Alternating => Growth::Caterpillar,
            Self::Smallest => Growth::Binary,
            _ => Growth::Random,
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Random => "random",
            Self::AllEqual => "all equal",
            Self::Sorted => "sorted",
            Self::Reversed => "reversed",
            Self::Largest => "extremes, high",
            Self::Smallest => "extremes, low",
            Self::Alternating => "extremes, alternating",
            Self::Path => "a path",
            Self::Star => "a star",
            Self::OneHugeTest => "one huge test",
            Self::ManyTinyTests => "many tiny tests",
        })
    }
}
