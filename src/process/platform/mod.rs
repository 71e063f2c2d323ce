//! What differs between systems. Linux sees a job's whole process tree; the plain POSIX version
//! knows only its process group, and measures it when it has ended.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod posix;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(target_os = "linux")]
mod shed;

use std::time::Duration;

#[cfg(not(target_os = "linux"))]
pub use posix::*;
#[cfg(target_os = "linux")]
pub use {linux::*, procfs::*, shed::shed_memory};

use crate::limits::Bytes;

/// What the living processes of a job have used so far.
#[derive(Default)]
pub struct Footprint {
    pub cpu: Duration,
    pub memory: Bytes,
}
