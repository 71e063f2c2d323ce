//! Runs programs under limits and measures them.
//!
//! A [`Pool`] has a [`Runner`] for each worker thread. A runner runs one program, or two that talk
//! to each other, and returns only when none of their processes is left. Whatever differs between
//! operating systems is behind [`os`].

mod busy_wait;
mod cancel;
mod conversation;
mod environment;
mod folder;
mod hosted;
mod idle;
mod job;
mod os;
mod pool;
mod program;
mod runner;
mod script;
mod stderr;
mod tail;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use cancel::Cancel;
pub use conversation::{Conversation, Dialogue, DialogueFault, Participants, PipeMode, Side};
pub use environment::inherited_variables;
pub use folder::{RunFile, RunFolder, WorkingFile};
pub use hosted::{Hosted, serve_if_stand_in};
pub use os::{
    END_OF_INPUT, LONGEST_TYPED_LINE, SHELL, SHELL_METACHARACTERS, detach, detached_task,
    is_executable, performance_cores, serve_if_launcher, signals, stack_ceiling, stdout_is_closed,
};
pub use pool::Pool;
pub use program::{NamedFiles, Program, StackSignal};
pub use runner::{Foreground, Runner};
pub use script::Script;
pub use stderr::{MAX_STDERR, Stderr};
pub use tail::HeadAndTail;

use crate::support::limits::{Limit, Limits, Time, Usage};

/// What was measured of a finished run, of which no process is left. It holds no verdict.
#[derive(Debug)]
pub struct Run {
    pub end: End,
    pub usage: Usage,
    pub limits: Limits,
    pub stderr: Stderr,
    /// How many bytes of its stdout the judge has read.
    pub printed: u64,
    /// The program should have written a named file, but printed to stdout.
    pub printed_instead_of_file: bool,
    /// A stray file left in the scratch folder. Unknown in interactive runs, which share the
    /// folder.
    pub file_created: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    /// By a signal, or on Windows by an exception.
    Signalled(i32),
    /// Killed for going over a limit, or found to be over it when it ended.
    Exceeded(Limit),
    /// Killed because its result no longer mattered.
    Stopped,
}

impl End {
    /// The limit on memory or time that these figures are over, if any.
    fn over(usage: Usage, limits: Limits) -> Option<Self> {
        let memory = (usage.memory > limits.memory).then_some(Limit::Memory);
        let time = (usage.cpu > limits.time).then_some(Limit::Time);
        memory.or(time).map(Self::Exceeded)
    }

    /// Worded to follow the program's name.
    pub fn describe(self, usage: Usage, limits: Limits) -> String {
        let (cpu, wall, allowed) = (Time(usage.cpu), Time(usage.wall), Time(limits.time));
        let (peak, memory, output) = (usage.memory, limits.memory, limits.output);
        match self {
            Self::Exited(status) => format!("exited with status {status}"),
            Self::Signalled(signal) => format!("was killed by {}", signals::describe(signal)),
            Self::Exceeded(Limit::Time) => {
                format!("was busy for {cpu} of CPU time, over the limit of {allowed}")
            }
            Self::Exceeded(Limit::Idle) => {
                format!("was blocked: still waiting after {wall}, with {cpu} of CPU time")
            }
            Self::Exceeded(Limit::Memory) => {
                format!("used {peak} of memory, over the limit of {memory}")
            }
            Self::Exceeded(Limit::Output) => format!("printed more than the limit of {output}"),
            Self::Stopped => "was stopped".to_owned(),
        }
    }
}

impl Run {
    /// Whether it ended well, and put its output where that belongs.
    pub fn gave_output(&self) -> bool {
        self.succeeded() && !self.printed_instead_of_file
    }

    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.end.describe(self.usage, self.limits))
    }
}

/// Finds an executable as a shell would, and returns its absolute path.
pub fn find_executable(name: &Path) -> Option<PathBuf> {
    let names = os::command_names(name).into_iter();
    let mut found = names.flat_map(which::which_all).flatten().filter(|path| is_executable(path));
    let first = found.next()?;
    // A Microsoft Store stub is the last resort, since it may only open the Store.
    let real =
        os::may_be_store_stub(&first).then(|| found.find(|path| !os::may_be_store_stub(path)));
    std::path::absolute(real.flatten().unwrap_or(first)).ok()
}
