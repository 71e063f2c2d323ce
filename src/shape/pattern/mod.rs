//! The kinds of large input that break solutions, in one table.

mod features;
mod networks;
mod numbers;
mod sequences;

use features::Feature;
pub use networks::Network;
use sequences::Sequence;

use super::Shape;
use super::constraints::Uses;
use super::expr::Interval;
use super::generate::Likeness;
use super::graph::TreeKind;
use super::random::Distribution;

#[derive(Debug)]
pub struct Pattern {
    pub name: &'static str,
    /// What a shape must have for the pattern to differ from the others.
    needs: Feature,
    pub(super) counts: Counts,
    pub(super) values: Distribution,
    /// Takes the place of `values` for a number that is in no list and no row.
    pub(super) header: Option<Distribution>,
    /// Takes the place of `values` wherever the bounds have room for it.
    pub(super) sequence: Option<Sequence>,
    /// How each list is made from the one before it, if it is.
    pub(super) likeness: Option<Likeness>,
    pub(super) tree: TreeKind,
    /// Takes the place of `tree` in a graph that may have cycles.
    pub(super) network: Option<Network>,
    /// Whether a graph's vertices and edges stay in the order in which they were made.
    pub(super) keeps_order: bool,
    /// Whether the rows of an `either` take its choices one after another, rather than at random.
    pub(super) has_phases: bool,
}

/// Which counts give way where not all of them can be at their largest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Counts {
    Square,
    Tall,
    Wide,
    OneTest,
    TinyTests,
    /// Two rows share a sum.
    FewRows,
    /// A sum is shared by as many rows as each is long.
    SquareRows,
    /// A graph has twice as many edges as vertices.
    Sparse,
    /// A graph has no more vertices than its edges need.
    Dense,
}

impl Pattern {
    pub const RANDOM: Self = Self {
        name: "random",
        needs: Feature::Always,
        counts: Counts::Square,
        values: Distribution::Uniform,
        header: Some(Distribution::High),
        sequence: None,
        likeness: None,
        tree: TreeKind::Random,
        network: None,
        keeps_order: false,
        has_phases: false,
    };
    pub const HIGH: Self =
        Self::values("extremes, high", Feature::BeyondHeader, Distribution::High, TreeKind::Deep);

    const fn counts(name: &'static str, needs: Feature, counts: Counts) -> Self {
        Self { name, needs, counts, ..Self::RANDOM }
    }

    const fn values(
        name: &'static str,
        needs: Feature,
        values: Distribution,
        tree: TreeKind,
    ) -> Self {
        Self { name, needs, values, header: None, tree, ..Self::RANDOM }
    }

    const fn sequence(name: &'static str, needs: Feature, sequence: Sequence) -> Self {
        Self {
            sequence: Some(sequence),
            header: None,
            ..Self::counts(name, needs, Counts::FewRows)
        }
    }

    const fn alike(name: &'static str, likeness: Likeness) -> Self {
        Self { name, needs: Feature::SeveralLists, likeness: Some(likeness), ..Self::RANDOM }
    }

    const fn tree(name: &'static str, tree: TreeKind) -> Self {
        Self { name, needs: Feature::Tree, header: None, tree, keeps_order: true, ..Self::RANDOM }
    }

    const fn network(name: &'static str, needs: Feature, network: Network) -> Self {
        Self {
            network: Some(network),
            keeps_order: true,
            ..Self::counts(name, needs, Counts::Sparse)
        }
    }
}

#[rustfmt::skip]
static PATTERNS: [Pattern; 43] = {
    use {Distribution::*, TreeKind::*, numbers::*, sequences::*};
    [
        Pattern::RANDOM,
        Pattern::HIGH,
        Pattern::values("extremes, low", Feature::Values, Low, Binary),
        Pattern::values("extremes, alternating", Feature::RepeatedValues, Alternating, Caterpillar),
        Pattern::values("all equal", Feature::RepeatedValues, Middle, Star),
        Pattern { header: Some(High), ..Pattern::values("sorted", Feature::Order, Ascending, Path) },
        Pattern { keeps_order: true, ..Pattern::values("reversed", Feature::Order, Descending, Path) },
        Pattern { has_phases: true, ..Pattern::counts("commands in phases", Feature::Commands, Counts::Square) },

        Pattern::counts("one huge test", Feature::Tests, Counts::OneTest),
        Pattern::counts("many tiny tests", Feature::Tests, Counts::TinyTests),
        Pattern::counts("a few long rows", Feature::SharedSum, Counts::FewRows),
        Pattern::counts("as many rows as columns", Feature::SharedSum, Counts::SquareRows),
        Pattern::counts("tall", Feature::Area, Counts::Tall),
        Pattern::counts("wide", Feature::Area, Counts::Wide),

        Pattern::tree("a path", Path),
        Pattern::tree("a star", Star),
        Pattern::tree("two long arms", TwoArms),
        Pattern::tree("a caterpillar", Caterpillar),
        Pattern::tree("a binary tree", Binary),
        Pattern::counts("a dense graph", Feature::Graph, Counts::Dense),
        Pattern::network("a narrow grid", Feature::Graph, networks::grid),
        Pattern::network("layers", Feature::Graph, networks::layers),
        Pattern::network("a funnel", Feature::WeightedGraph, networks::funnel),

        Pattern::sequence("consecutive values", Feature::ManyNumbers, consecutive),
        Pattern::sequence("a bare majority", Feature::RepeatedNumbers, bare_majority),
        Pattern::sequence("anti-unordered_map", Feature::Keys, against_libstdcxx),
        Pattern::sequence("anti-unordered_map, old", Feature::Keys, against_old_libstdcxx),
        Pattern::sequence("anti-dict", Feature::Keys, against_python_dict),
        Pattern::sequence("anti-set", Feature::Keys, against_python_set),

        Pattern::alike("near copies", Likeness::NearCopy),
        Pattern::alike("rotations", Likeness::Rotation),
        Pattern::sequence("every letter", Feature::Word, consecutive),
        Pattern::sequence("periodic", Feature::Word, periodic),
        Pattern::sequence("one odd letter", Feature::Word, odd_one_last),
        Pattern::sequence("a Fibonacci word", Feature::Word, fibonacci),
        Pattern::sequence("a Thue-Morse word", Feature::Word, thue_morse),

        Pattern::sequence("primes", Feature::WideNumber, prime),
        Pattern::sequence("many divisors", Feature::WideNumber, highly_composite),
        Pattern::sequence("squares of primes", Feature::SingleNumber, prime_square),
        Pattern::sequence("products of two primes", Feature::SingleNumber, semiprime),
        Pattern::sequence("powers of two", Feature::SingleNumber, near_power_of_two::<0>),
        Pattern::sequence("powers of two, less 1", Feature::SingleNumber, near_power_of_two::<-1>),
        Pattern::sequence("powers of two, plus 1", Feature::SingleNumber, near_power_of_two::<1>),
    ]
};

impl Shape {
    /// The patterns that apply to this shape. The first is the random one.
    pub fn patterns(&self) -> Vec<&'static Pattern> {
        let features = features::of(self);
        PATTERNS.iter().filter(|pattern| features.contains(&pattern.needs)).collect()
    }
}

impl Pattern {
    pub(super) fn distribution(&self, uses: Uses) -> Distribution {
        match self.values {
            // A low left end makes a range as wide as possible.
            Distribution::High if uses.is_lower_bound => Distribution::Low,
            values => values,
        }
    }

    /// The most that a count with these uses should be. `widest` has the interval of each slot.
    pub(super) fn max_count(&self, uses: Uses, widest: &[Interval], size: i128) -> Option<i128> {
        let edges = uses.edges.map(|rows| widest[rows].high.min(size));
        let side = |area: i128| area.max(1).isqrt();
        match self.counts {
            Counts::Tall => None,
            Counts::Wide => uses.max_area.and(Some(1)),
            Counts::FewRows if uses.shared_sum.is_some() => Some(2),
            Counts::SquareRows if uses.shared_sum.is_some() => uses.shared_sum.map(side),
            Counts::Sparse if edges.is_some() => edges.map(|edges| edges / 2 + 1),
            Counts::Dense if edges.is_some() => {
                edges.map(|edges| side(edges.saturating_mul(2)) + 2)
            }
            _ => uses.max_area.map(side),
        }
    }

    /// Whether the input has as many full-size tests as the sums allow.
    pub(super) fn fills_tests(&self) -> bool {
        !matches!(self.counts, Counts::OneTest | Counts::TinyTests)
    }

    /// Whether the pattern's sequence is meant for words, or else for numbers.
    pub(super) fn is_for_words(&self) -> bool {
        self.needs == Feature::Word
    }
}
