//! The fallback for other Unix systems, which measures a run only when it has ended.

use std::io::{self, PipeReader};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use rustix::process::Pid;

pub use super::fork::spawn as spawn_vfork;

use super::tree::UsageSample;
use crate::run::os::Activity;

/// Nothing is known of them beyond the process group.
pub struct Descendants;

impl Descendants {
    pub fn of(_leader: Pid) -> Self {
        Self
    }

    /// Unknown, so the limits are enforced by `RLIMIT_CPU`, by the clock and on the final usage.
    pub fn sample(&mut self) -> UsageSample {
        UsageSample::default()
    }

    pub fn next_to_kill(&mut self, _has_children: bool) -> Vec<Pid> {
        Vec::new()
    }
}

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn grow_pipe_buffer(_pipe: &PipeReader) {}

pub fn activity(_root: Pid) -> Activity {
    Activity::Unknown
}

pub fn running_thread(_process: Pid) -> Option<Pid> {
    None
}

pub fn bytes_written(_root: Pid) -> Option<u64> {
    None
}

/// A file that is open for reading cannot be opened anew for writing by way of stdin here.
pub fn protect_input(
    input: std::fs::File,
    _idle_limit: std::time::Duration,
) -> io::Result<std::fs::File> {
    Ok(input)
}

pub fn adopt_orphans() {}

pub fn performance_cores() -> Option<NonZeroUsize> {
    None
}
