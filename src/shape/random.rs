//! Random numbers that are the same on every machine, and the distributions of values.

use super::expr::{Interval, MAX_MAGNITUDE};

/// SplitMix64. A crate's generator could change with an update, and with it every seed's input.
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
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let width = high.abs_diff(low) + 1;
        let offset = match width >> 64 {
            0 => (u128::from(self.next()) * width) >> 64,
            _ => (u128::from(self.next()) << 64 | u128::from(self.next())) % width,
        };
        low + offset as i128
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
pub enum Distribution {
    Uniform,
    /// Within this distance of the value that is nearest to zero, so that values collide.
    Small(i128),
    /// Within 1 of the point that lies this many thousandths of the way through the interval.
    Cluster(i128),
    NearLow,
    NearHigh,
    MostlyLow,
    MostlyHigh,
    BothEnds,
    /// Each value comes from a distribution of its own.
    Mixed,
    Low,
    Middle,
    High,
    Ascending,
    Descending,
    Alternating,
    /// This value, or the nearest that the bounds allow.
    Exactly(i128),
}

/// Where a value is in the innermost list or rows around it.
#[derive(Clone, Copy, Default)]
pub struct RowPosition {
    pub index: usize,
    pub count: usize,
}

impl Distribution {
    /// A distribution narrow enough for any brute force. `size` is how long lists may be.
    pub fn small(random: &mut Random, size: i128) -> Self {
        // No interval is wider than this, and the square of a huge `--size` would overflow.
        let square = size.saturating_mul(size).min(2 * MAX_MAGNITUDE);
        Self::Small(random.pick(&[1, 1, 2, 2, 4, 9, size, size, 2 * size, square]))
    }

    pub fn any(random: &mut Random, size: i128) -> Self {
        match random.below(12) {
            0 | 1 => Self::small(random, size),
            2 => Self::Small(1 << random.between(4, 62)),
            3 => Self::Cluster(random.between(0, 1000)),
            4 => random.pick(&[Self::NearLow, Self::MostlyLow]),
            5 => random.pick(&[Self::Low, Self::High, Self::High]),
            6 => Self::NearHigh,
            7 => Self::MostlyHigh,
            8 => Self::BothEnds,
            9 => Self::Mixed,
            _ => Self::Uniform,
        }
    }

    /// The distribution for a row that has been rejected this many times.
    pub fn widened(self, redraws: usize) -> Self {
        match (self, redraws) {
            (_, 0) => self,
            (Self::Small(radius), 1..8) => Self::Small(radius.min(1 << 64) << redraws),
            _ => Self::Uniform,
        }
    }

    #[inline]
    pub fn draw(
        self,
        random: &mut Random,
        interval: Interval,
        RowPosition { index, count }: RowPosition,
    ) -> i128 {
        let Interval { low, high } = interval;
        // A fraction of the interval's width, in two steps so that it cannot overflow.
        let fraction = |numerator: i128, denominator: i128| {
            (high - low) / denominator * numerator
                + (high - low) % denominator * numerator / denominator
        };
        let slope = || fraction(index as i128, (count as i128 - 1).max(1));
        let value = match self {
            Self::Small(radius) => {
                let centre = interval.clamp(0);
                random.between(low.max(centre - radius), high.min(centre + radius))
            }
            Self::Cluster(thousandths) => low + fraction(thousandths, 1000) + random.between(-1, 1),
            Self::NearLow => low + random.between(0, 2),
            Self::NearHigh => high - random.between(0, 2),
            Self::MostlyLow if !random.one_in(4) => low,
            Self::MostlyHigh if !random.one_in(4) => high,
            Self::BothEnds => random.pick(&[low, high]),
            Self::Mixed => Self::any(random, 9).draw(random, interval, RowPosition::default()),
            Self::Exactly(value) => value,
            Self::Low => low,
            Self::Middle => low + fraction(1, 2),
            Self::High => high,
            Self::Ascending if count > 0 => low + slope(),
            Self::Descending if count > 0 => high - slope(),
            Self::Alternating => [low, high][index % 2],
            _ => random.between(low, high),
        };
        interval.clamp(value)
    }
}
