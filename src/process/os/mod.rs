//! Everything that an operating system has to provide. A new system starts here: it gets a module
//! that exports the names below, and one beside `files/unix.rs`.
//!
//! | Duty | Names |
//! |---|---|
//! | spawn a program, wait for it, kill it and measure it | [`Launcher`] |
//! | wait for several pipes and programs at once | [`wait_for`], [`make_nonblocking`], [`enlarge`], [`unread_bytes`] |
//! | turn Ctrl-C into an orderly stop | [`signals`] |
//! | leave work running in the background | [`detach`], [`detached_task`] |
//! | small facts | [`own_streams`], [`is_executable`], [`terminal_width`], [`stdout_is_closed`], the constants |
//!
//! The contract of a launcher is that each program it starts gets exactly one [`Exit`], that no
//! descendant of the program is alive by then, and that none outlives the judge.

#[cfg(not(unix))]
compile_error!("the judge needs Linux or macOS; on Windows, use WSL");

#[cfg(unix)]
mod unix;

use std::io::{PipeReader, PipeWriter};

use serde::{Deserialize, Serialize};
#[cfg(unix)]
pub use unix::{
    LONGEST_TYPED_LINE, Launcher, NULL_DEVICE, PLAIN_LOCALE, SHELL, Stream, detach, detached_task,
    enlarge, explain_start_failure, hold_foreground, is_executable, make_nonblocking, own_streams,
    serve_if_launcher, signals, stdout_is_closed, terminal_width, unread_bytes, wait_for,
};

use super::End;
use crate::limits::Usage;

/// How a program ended, and what it and its descendants used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Exit {
    pub end: End,
    pub usage: Usage,
}

/// Why a launcher has no [`Exit`] to give.
#[derive(Debug)]
pub enum LaunchError {
    NotStarted(std::io::Error),
    LauncherLost,
}

/// What a program and its descendants are doing at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A thread is running, or waiting for a core or the disk.
    Working,
    /// All are asleep, and one may be waiting for its stdin.
    Reading,
    /// All are asleep for other reasons.
    Waiting,
}

/// Something to wait for.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Readable(&'a PipeReader),
    Writable(&'a PipeWriter),
    Ended(&'a Launcher),
    Never,
}
