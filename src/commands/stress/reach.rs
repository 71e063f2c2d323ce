//! Which inputs the brute force is asked to answer: none beyond a size at which it was slow.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::support::text::tokens;

/// The two things that slow a brute force down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Workload {
    /// Each number counts as one, and each word as its length.
    pub length: usize,
    pub largest_number: u128,
}

impl Workload {
    /// No brute force is slow, or gives up, for the length of an input that is shorter than this.
    pub const SHORT: usize = 10;

    pub fn of(text: &[u8]) -> Self {
        let mut size = Self::default();
        for token in tokens(text) {
            let whole = str::from_utf8(token).ok().and_then(|token| token.split('.').next());
            // A long run of digits, such as 0110, is a word.
            let whole = whole.filter(|it| it.len() < 20 && (it.len() == 1 || !it.starts_with('0')));
            let whole = whole.and_then(|it| it.parse::<i128>().ok());
            size.length += whole.map_or(token.len(), |_| 1);
            size.largest_number = size.largest_number.max(whole.map_or(0, i128::unsigned_abs));
        }
        size
    }

    fn reaches(self, other: Self) -> bool {
        self.length >= other.length && self.largest_number >= other.largest_number
    }
}

#[derive(Default)]
pub struct Reach(Mutex<Known>);

#[derive(Default)]
struct Known {
    quickest: Option<Duration>,
    /// The largest number in any input that it has answered.
    largest_answered: u128,
    /// An input that reaches any of these in both measures is out of reach.
    ceilings: Vec<Workload>,
}

impl Reach {
    pub fn allows(&self, input: Workload) -> bool {
        !self.known().ceilings.iter().any(|&ceiling| input.reaches(ceiling))
    }

    /// `None` until it has answered something.
    pub fn quickest(&self) -> Option<Duration> {
        self.known().quickest
    }

    pub fn note_answered(&self, input: Workload, time: Duration) {
        let mut known = self.known();
        known.quickest = Some(known.quickest.map_or(time, |other| other.min(time)));
        known.largest_answered = known.largest_answered.max(input.largest_number);
    }

    /// Rules out what is nearly as long. If the input's numbers may be to blame, that goes only for
    /// numbers that are nearly as large, and a further timeout adds another ceiling.
    pub fn note_too_large(&self, Workload { length, largest_number: number }: Workload) {
        let mut known = self.known();
        // A count is a number too, but is covered by the length.
        let is_new = number > known.largest_answered && number > length as u128;
        let largest_number = match number {
            _ if length >= Workload::SHORT && !is_new => 0,
            10_001.. => number.isqrt(),
            _ => number / 2,
        };
        known.ceilings.push(Workload { length: length * 2 / 3, largest_number });
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(length: usize, largest_number: u128) -> Workload {
        Workload { length, largest_number }
    }

    #[test]
    fn a_timeout_rules_out_the_length_unless_the_numbers_may_be_to_blame() {
        let reach = Reach::default();
        reach.note_answered(input(12, 1000), Duration::ZERO);
        reach.note_too_large(input(3, 1_000_000_000));
        assert!(reach.allows(input(500, 1000)) && !reach.allows(input(2, 1_000_000)));
        reach.note_too_large(input(30, 900));
        assert!(reach.allows(input(19, 1000)) && !reach.allows(input(30, 1)));
    }
}
