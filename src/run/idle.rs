//! Telling when a run has nothing to do.
//!
//! At each tick the judge samples what the programs are doing, and then checks whether any of their
//! pipes is waiting for the judge itself. Since it moves no bytes in between, a run that is asleep
//! with nothing pending is truly idle. Waiting for a core or for the judge never counts.
//!
//! Where the system cannot say what a program is doing, all time counts, so the idle limit is a
//! limit on the wall-clock time.

use std::time::{Duration, Instant};

use super::os::{self, Activity, PollEvent};
use crate::support::error::Result;

const TICK: Duration = Duration::from_millis(20);

pub struct Ticker {
    last: Instant,
}

impl Ticker {
    pub fn start() -> Self {
        Self { last: Instant::now() }
    }

    pub fn remaining(&self) -> Duration {
        TICK.saturating_sub(self.last.elapsed())
    }

    /// If a sample is due, the length of time that it represents.
    pub fn tick(&mut self) -> Option<Duration> {
        let passed = Some(self.last.elapsed()).filter(|&passed| passed >= TICK)?;
        self.last = Instant::now();
        // One sample says little about a long gap, in which the judge itself was held up.
        Some(passed.min(3 * TICK))
    }
}

/// Whether a tick counts towards the idle limit. `events` are those of the programs' pipes.
pub fn counts_as_idle<const N: usize>(
    activities: &[Activity],
    events: [PollEvent; N],
) -> Result<bool> {
    Ok(activities.contains(&Activity::Unknown)
        || !(activities.contains(&Activity::Working) || waits_for_judge(events)?))
}

fn waits_for_judge<const N: usize>(events: [PollEvent; N]) -> Result<bool> {
    Ok(os::wait_for(events, Duration::ZERO)?.contains(&true))
}
