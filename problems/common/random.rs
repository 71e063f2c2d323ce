//! Seeded random numbers (SplitMix64), the same on every platform and compiler.

use std::ops::RangeInclusive;

pub struct Random {
    state: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Random { state: seed }
    }

    /// A number in `range`, which must not be empty.
    pub fn pick(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (low, high) = range.into_inner();
        let count = i128::from(high - low) + 1;
        // Scales 64 random bits down to 0..count.
        low + ((i128::from(self.bits()) * count) >> 64) as i64
    }

    pub fn one_in(&mut self, count: i64) -> bool {
        self.pick(1..=count) == 1
    }

    /// A 0-based place on a side of `length` squares, mostly close to a wall.
    pub fn coordinate(&mut self, length: i64) -> i64 {
        let last = length - 1;
        let depth = if self.one_in(3) { last } else { last.min(2) };
        let margin = self.pick(0..=depth);
        if self.one_in(2) { margin } else { last - margin }
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }
}
