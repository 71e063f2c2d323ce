//! Random numbers that are the same on every machine, and the ways in which values are drawn.

use super::expr::{LARGEST, Span};

/// SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// Both ends are included.
    pub fn between(&mut self, least: i128, most: i128) -> i128 {
        let width = most.abs_diff(least) + 1;
        let offset = match width >> 64 {
            0 => (u128::from(self.next()) * width) >> 64,
            _ => (u128::from(self.next()) << 64 | u128::from(self.next())) % width,
        };
        least + offset as i128
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i128 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}

/// How the values of one item are drawn, throughout one input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Uniform,
    /// Within this distance of the value that is nearest to zero, so that values collide.
    Small(i128),
    /// A few neighbours, this many thousandths of the way up.
    Cluster(i128),
    NearLeast,
    NearMost,
    MostlyLeast,
    MostlyMost,
    BothEnds,
    /// Each value in a style of its own.
    Mixed,
    Least,
    Middle,
    Most,
    Rising,
    Falling,
    Alternating,
}

/// Where a value is in the innermost list or rows around it.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub index: usize,
    pub count: usize,
}

impl Style {
    /// Narrow enough for any brute force. `size` is how long lists may be.
    pub fn small(random: &mut Random, size: i128) -> Self {
        // No span is wider than this, and the square of a huge `--size` would overflow.
        let square = size.saturating_mul(size).min(2 * LARGEST);
        Self::Small(random.pick(&[1, 1, 2, 2, 4, 9, size, size, 2 * size, square]))
    }

    pub fn any(random: &mut Random, size: i128) -> Self {
        match random.below(12) {
            0 | 1 => Self::small(random, size),
            2 => Self::Small(1 << random.between(4, 62)),
            3 => Self::Cluster(random.between(0, 1000)),
            4 => random.pick(&[Self::NearLeast, Self::MostlyLeast]),
            5 => random.pick(&[Self::Least, Self::Most, Self::Most]),
            6 => Self::NearMost,
            7 => Self::MostlyMost,
            8 => Self::BothEnds,
            9 => Self::Mixed,
            _ => Self::Uniform,
        }
    }

    #[inline]
    pub fn draw(
        self,
        random: &mut Random,
        span: Span,
        Position { index, count }: Position,
    ) -> i128 {
        let Span { least, most } = span;
        // A fraction of the span's width, in two steps so that it cannot overflow.
        let part = |of: i128, whole: i128| {
            (most - least) / whole * of + (most - least) % whole * of / whole
        };
        let slope = || part(index as i128, (count as i128 - 1).max(1));
        let value = match self {
            Self::Small(reach) => {
                let centre = span.nearest(0);
                random.between(least.max(centre - reach), most.min(centre + reach))
            }
            Self::Cluster(thousandths) => least + part(thousandths, 1000) + random.between(-1, 1),
            Self::NearLeast => least + random.between(0, 2),
            Self::NearMost => most - random.between(0, 2),
            Self::MostlyLeast if !random.one_in(4) => least,
            Self::MostlyMost if !random.one_in(4) => most,
            Self::BothEnds => random.pick(&[least, most]),
            Self::Mixed => Self::any(random, 9).draw(random, span, Position::default()),
            Self::Least => least,
            Self::Middle => least + part(1, 2),
            Self::Most => most,
            Self::Rising if count > 0 => least + slope(),
            Self::Falling if count > 0 => most - slope(),
            Self::Alternating => [least, most][index % 2],
            _ => random.between(least, most),
        };
        span.nearest(value)
    }
}
