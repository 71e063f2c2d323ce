//! The fallback for systems without /proc and subreapers, such as macOS.

use std::io::{self, PipeReader};
use std::path::PathBuf;

use rustix::process::Pid;

pub use super::fork::spawn as spawn_quickly;
use crate::limits::Usage;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn enlarge(_pipe: &PipeReader) {}

pub fn children(_parent: Pid) -> Vec<Pid> {
    Vec::new()
}

/// Unknown, so the limits are enforced by `RLIMIT_CPU` and on the final figures.
pub fn living_usage(_root: Pid) -> Usage {
    Usage::default()
}

/// Unknown, so the idle limit acts as a limit on wall-clock time.
pub fn is_working(_root: Pid) -> bool {
    false
}

pub fn adopt_orphans() {}

pub fn die_with_parent() {}
