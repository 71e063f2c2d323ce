//! Staying awake for an event that is only microseconds away.
//!
//! Between two cases, the judge and a launcher wake each other. Waking a core that has gone idle
//! takes long enough to make up a seventh of a tiny case.

use std::time::{Duration, Instant};

const MAX_SPIN: Duration = Duration::from_micros(400);
/// How many calls skip spinning after a spin has timed out.
const BACKOFF_CALLS: u32 = 8;

#[derive(Default)]
pub struct BusyWait {
    calls_to_skip: u32,
}

impl BusyWait {
    /// Returns when `has_happened`, or very soon. The caller still has to wait for the event.
    pub fn until(&mut self, has_happened: impl Fn() -> bool) {
        if self.calls_to_skip > 0 {
            self.calls_to_skip -= 1;
            return;
        }
        let started = Instant::now();
        while !has_happened() {
            std::thread::yield_now();
            // Either the event is far off, or this core has other work and was not going to idle.
            if started.elapsed() > MAX_SPIN {
                self.calls_to_skip = BACKOFF_CALLS;
                return;
            }
        }
    }
}
