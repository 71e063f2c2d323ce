//! What a system's module reports about a running program.

use std::time::Duration;

use rustix::process::Pid;

use crate::support::limits::Bytes;

/// The resource usage of a program's live processes at one instant.
#[derive(Default)]
pub struct UsageSample {
    /// The CPU time of these processes, and of the children that they have waited for.
    pub cpu: Duration,
    pub memory: Bytes,
    /// The CPU time of each process, without its children's.
    pub own_cpu: Vec<(Pid, Duration)>,
}
