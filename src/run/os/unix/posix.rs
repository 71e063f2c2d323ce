//! The fallback for systems without /proc and subreapers, such as macOS.

use std::io::{self, PipeReader};
use std::path::PathBuf;

use rustix::process::Pid;

pub use super::fork::spawn as spawn_vfork;

use super::sample::UsageSample;
use crate::run::os::Activity;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn grow_pipe_buffer(_pipe: &PipeReader) {}

pub fn children(_parent: Pid) -> Vec<Pid> {
    Vec::new()
}

/// Unknown, so the limits are enforced by `RLIMIT_CPU` and on the final usage.
pub fn sample(_root: Pid) -> UsageSample {
    UsageSample::default()
}

/// Unknown, so the idle limit acts as a limit on the wall-clock time without output.
pub fn activity(_root: Pid) -> Option<Activity> {
    None
}

pub fn bytes_written(_root: Pid) -> Option<u64> {
    None
}

/// A file that is open for reading cannot be opened anew for writing by way of stdin here.
pub fn unwritable(input: std::fs::File) -> io::Result<std::fs::File> {
    Ok(input)
}

pub fn adopt_orphans() {}
