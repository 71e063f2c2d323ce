//! Staying awake for an event that is only microseconds away.
//!
//! Between two cases, the judge and a launcher wake each other. Waking a core that has gone idle
//! takes long enough to make up a seventh of a tiny case.

use std::time::{Duration, Instant};

const LONGEST: Duration = Duration::from_micros(400);
/// How many calls skip spinning after a spin has timed out.
const REST: u32 = 8;

#[derive(Default)]
pub struct BusyWait {
    resting: u32,
}

impl BusyWait {
    /// Returns when `has_happened`, or very soon. The caller still has to wait for the event.
    pub fn until(&mut self, has_happened: impl Fn() -> bool) {
        if self.resting > 0 {
            self.resting -= 1;
            return;
        }
        let started = Instant::now();
        while !has_happened() {
            std::thread::yield_now();
            // Either the event is far off, or this core has other work and was not going to idle.
            if started.elapsed() > LONGEST {
                self.resting = REST;
                return;
            }
        }
    }
}
