//! Everything that an operating system has to provide. A port needs a module here that exports the
//! names below, and another for its files in `support/files/`.
//!
//! - To start a program, wait for it, kill it and measure it: [`Launcher`].
//! - To wait for several pipes and programs at once: [`wait_for`], [`pipe`], [`make_nonblocking`],
//!   [`write_some`], [`grow_pipe_buffer`] and [`unread_bytes`].
//! - To take over the streams of a process that a tester has started: [`Handover`] and [`hand_over`].
//! - To keep a program from changing the file that is its stdin: [`protect_input`].
//! - To turn Ctrl-C into an orderly stop: [`signals`].
//! - To leave work running in the background: [`detach`] and [`detached_task`].
//! - To fit the machine: [`stack_ceiling`], [`allow_more_open_files`] and [`performance_cores`].
//! - To find a command: [`command_names`], [`is_executable`] and [`may_be_store_stub`].
//! - To query the terminal: [`own_streams`], [`stdout_is_closed`] and the constants.
//!
//! The contract of a launcher is that each program it starts gets exactly one [`Exit`], that no
//! descendant of the program is alive by then, and that none outlives the judge.

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod platform;

use std::io::{PipeReader, PipeWriter};

use serde::{Deserialize, Serialize};

pub use platform::{
    END_OF_INPUT, Handover, LONGEST_TYPED_LINE, Launcher, NULL_DEVICE, PLAIN_LOCALE, SHELL,
    SHELL_METACHARACTERS, StdioHandle, allow_more_open_files, command_names, detach, detached_task,
    explain_start_failure, grow_pipe_buffer, hand_over, hold_foreground, is_executable,
    make_nonblocking, may_be_store_stub, own_streams, performance_cores, pipe, protect_input,
    serve_if_launcher, signals, stack_ceiling, stdout_is_closed, unread_bytes, wait_for,
    write_some,
};

use super::End;
use crate::support::limits::Usage;

/// How a program ended, and what it and its descendants used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Exit {
    pub end: End,
    pub usage: Usage,
}

/// Why a launcher has no [`Exit`] to give.
#[derive(Debug)]
pub enum LaunchError {
    /// Unix only. On Windows, `Launcher::spawn` itself returns a failure to start.
    #[cfg_attr(windows, expect(dead_code))]
    NotStarted(std::io::Error),
    LauncherLost,
}

/// What a program and its descendants are doing at one instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// A thread is running, or waiting for a core or the disk.
    Working,
    /// Every thread is asleep, and at least one may be waiting for stdin.
    Reading,
    /// Every thread is asleep, and none is waiting for stdin.
    Waiting,
    /// The system gives no live figures, so only the clock can stop the program.
    Unknown,
}

/// Something to wait for.
#[derive(Clone, Copy)]
pub enum PollEvent<'a> {
    Readable(&'a PipeReader),
    #[cfg_attr(windows, expect(dead_code))]
    Writable(&'a PipeWriter),
    Ended(&'a Launcher),
    Never,
}
