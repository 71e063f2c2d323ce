//! The kinds of largest input that break solutions.

use std::fmt;

use super::Shape;
use super::constraints::Uses;
use super::graph::TreeKind;
use super::random::Distribution;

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
    /// The patterns that apply to this shape.
    pub fn patterns(&self) -> Vec<Pattern> {
        use Pattern::*;
        let mut patterns = vec![Random, AllEqual, Sorted, Reversed, Largest, Smallest, Alternating];
        if self.constraints.has_graph {
            patterns.extend([Path, Star]);
        }
        if self.has_tests() {
            patterns.extend([OneHugeTest, ManyTinyTests]);
        }
        patterns
    }
}

impl Pattern {
    pub(super) fn distribution(self, uses: Uses) -> Distribution {
        match self {
            Self::AllEqual => Distribution::Middle,
            Self::Sorted => Distribution::Ascending,
            Self::Reversed => Distribution::Descending,
            // A low left end makes a range as wide as possible.
            Self::Largest if uses.is_lower_bound => Distribution::Low,
            Self::Largest => Distribution::High,
            Self::Smallest => Distribution::Low,
            Self::Alternating => Distribution::Alternating,
            _ => Distribution::Uniform,
        }
    }

    /// The first side of a rectangle with this area, which makes it tall, wide or square.
    pub(super) fn side(self, area: i128) -> i128 {
        match self {
            Self::Sorted | Self::Smallest => area,
            Self::Reversed | Self::Alternating => 1,
            _ => area.max(1).isqrt(),
        }
    }

    /// Whether the input has as many full-size tests as the sums allow.
    pub(super) fn fills_tests(self) -> bool {
        !matches!(self, Self::OneHugeTest | Self::ManyTinyTests)
    }

    /// Whether a graph's vertices and edges stay in the order in which they were generated.
    pub(super) fn is_ordered(self) -> bool {
        matches!(self, Self::Path | Self::Star | Self::Reversed)
    }

    pub(super) fn tree_kind(self) -> TreeKind {
        match self {
            Self::Path | Self::Sorted | Self::Reversed => TreeKind::Path,
            Self::Star | Self::AllEqual => TreeKind::Star,
            Self::Largest => TreeKind::Deep,
            Self::Alternating => TreeKind::Caterpillar,
            Self::Smallest => TreeKind::Binary,
            _ => TreeKind::Random,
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
