//! Runs programs under limits and measures them. This is the only layer with unsafe code.
//!
//! A [`Runner`] does not start programs itself. It asks a launcher, a small long-lived copy of
//! the judge, because the kernel charges a child with its parent's memory at the moment of the
//! spawn, and because someone has to be left to clean up if the judge is killed.

#![allow(unsafe_code)]

mod cancel;
mod conversation;
mod exec;
mod job;
pub mod launcher;
mod linger;
mod platform;
mod pool;
mod runner;
pub mod signals;
mod sys;
mod tail;

use std::ffi::OsString;
use std::fmt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub use cancel::Cancel;
pub use conversation::{Dialogue, Side};
pub use pool::Pool;
pub use runner::Runner;
pub use sys::terminal_width;
pub use tail::HeadAndTail;

use crate::limits::{Limit, Limits, Time, Usage};

/// A command line, and the limits it runs under.
#[derive(Clone, Debug)]
pub struct Program {
    /// The path of the executable, then its arguments.
    pub argv: Vec<OsString>,
    /// Added to the judge's own environment.
    pub env: Vec<(OsString, OsString)>,
    /// Where it runs. By default a scratch folder, so that files it writes litter nothing.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
}

impl Program {
    pub fn with_args(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.argv.extend(args.into_iter().map(Into::into));
        program
    }
}

/// A finished run. No process of it is left.
#[derive(Debug)]
pub struct Run {
    pub end: End,
    pub usage: Usage,
    pub limits: Limits,
    /// The start and the end of what it wrote to stderr.
    pub stderr: Vec<u8>,
    /// A file that it left in its scratch folder. Not known in a conversation, where two share one.
    pub file_created: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    /// Killed for going over a limit, or found to be over it when it ended.
    Exceeded(Limit),
    /// Killed because its result no longer mattered.
    Stopped,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

/// How the run ended, worded to follow the program's name.
impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { usage, limits, .. } = self;
        let (cpu, wall, allowed) = (Time(usage.cpu), Time(usage.wall), Time(limits.time));
        let (peak, memory, output) = (usage.memory, limits.memory, limits.output);
        match self.end {
            End::Exited(status) => write!(f, "exited with status {status}"),
            End::Signalled(signal) => write!(f, "was killed by {}", signals::describe(signal)),
            End::Exceeded(Limit::Time) => {
                write!(f, "was busy for {cpu} of CPU time, over the limit of {allowed}")
            }
            End::Exceeded(Limit::Idle) => {
                write!(f, "was blocked: still waiting after {wall}, with {cpu} of CPU time")
            }
            End::Exceeded(Limit::Memory) => {
                write!(f, "used {peak} of memory, over the limit of {memory}")
            }
            End::Exceeded(Limit::Output) => write!(f, "printed more than the limit of {output}"),
            End::Stopped => f.write_str("was stopped"),
        }
    }
}

/// Finds an executable as a shell would, and returns its absolute path.
pub fn find_executable(name: &Path) -> Option<PathBuf> {
    let runnable = |path: &PathBuf| {
        let metadata = path.metadata();
        metadata.is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    let found = if name.as_os_str().as_encoded_bytes().contains(&b'/') {
        Some(name.to_owned()).filter(runnable)
    } else {
        let search = std::env::var_os("PATH")?;
        std::env::split_paths(&search).map(|folder| folder.join(name)).find(runnable)
    };
    std::path::absolute(found?).ok()
}
