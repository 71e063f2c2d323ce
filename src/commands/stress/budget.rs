//! When shrinking gives up.

use std::time::{Duration, Instant};

const MAX_CANDIDATES: usize = 5000;
const MAX_TIME: Duration = Duration::from_secs(120);
/// An input of up to this many bytes no longer has to halve.
const SMALL_BYTES: usize = 200;

pub struct ShrinkBudget {
    started: Instant,
    /// A failure that needs a large input would use up the whole budget to no purpose, so an input
    /// that was made to be large has to keep halving. `None` for any other.
    last_halving: Option<Halving>,
}

struct Halving {
    when: Instant,
    bytes: usize,
    candidates: usize,
}

impl ShrinkBudget {
    pub fn new(bytes: usize, has_to_halve: bool) -> Self {
        let started = Instant::now();
        Self {
            started,
            last_halving: has_to_halve.then_some(Halving { when: started, bytes, candidates: 0 }),
        }
    }

    /// Notes the length of the best input after this many candidates.
    pub fn note_best(&mut self, bytes: usize, candidates: usize) {
        match &mut self.last_halving {
            _ if bytes <= SMALL_BYTES => self.last_halving = None,
            Some(last) if bytes <= last.bytes / 2 => {
                *last = Halving { when: Instant::now(), bytes, candidates }
            }
            _ => {}
        }
    }

    pub fn is_spent(&self, candidates: usize) -> bool {
        let has_stalled = |last: &Halving| {
            let seconds = if candidates - last.candidates < 100 { 20 } else { 3 };
            last.when.elapsed() >= Duration::from_secs(seconds)
        };
        candidates >= MAX_CANDIDATES
            || self.started.elapsed() >= MAX_TIME
            || self.last_halving.as_ref().is_some_and(has_stalled)
    }
}
