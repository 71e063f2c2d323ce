//! Linux, macOS and other Unix systems.
//!
//! # Theory of operation
//!
//! The judge never starts a solution itself. Each worker thread keeps a launcher, which is a
//! small copy of the judge that runs one program at a time:
//!
//! ```text
//! worker ── request, with stdin, stdout and stderr ──▶ launcher ── spawn ──▶ program
//!        ◀─────────── exit status and usage ──────────          ◀── wait4 ──
//! ```
//!
//! There are two reasons. The kernel charges a child with the peak memory of its parent, so the
//! parent must stay small. And when the judge is killed, the launcher sees its socket close and is
//! still there to kill the program. Test data flows through the pipes, never through the launcher.
//!
//! On Linux the launcher adopts orphans, and so sees the program's whole process tree. On macOS it
//! follows the tree from tick to tick. Elsewhere it knows only the process group, and measures it
//! when it has ended.

#![allow(unsafe_code)]

mod descriptors;
mod detach;
mod exec;
mod fork;
mod handover;
mod launcher;
mod pipes;
#[cfg(any(test, all(target_os = "macos", not(plain_posix))))]
mod process_table;
mod server;
pub mod signals;
mod terminal;
mod tree;
mod wire;

#[cfg(all(target_os = "linux", not(plain_posix)))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(all(target_os = "macos", not(plain_posix)))]
#[path = "macos/mod.rs"]
mod system;
#[cfg(any(not(any(target_os = "linux", target_os = "macos")), plain_posix))]
#[path = "posix.rs"]
mod system;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::process::{Resource, getrlimit};

use crate::support::limits::Bytes;

pub use descriptors::allow_more_open_files;
pub use detach::{detach, detached_task};
pub use handover::{Handover, hand_over};
pub use launcher::{Launcher, serve_if_launcher};
pub use pipes::{make_nonblocking, unread_bytes, wait_for, write_some};
pub use std::io::pipe;
pub use system::{grow_pipe_buffer, performance_cores, protect_input};
pub use terminal::{END_OF_INPUT, LONGEST_TYPED_LINE, hold_foreground, stdout_is_closed};

/// An open file or pipe, to be a standard stream of a program.
pub type StdioHandle = std::os::fd::OwnedFd;

pub const NULL_DEVICE: &str = "/dev/null";
/// English messages, a decimal point and UTF-8.
pub const PLAIN_LOCALE: (&str, &str) =
    ("LC_ALL", if cfg!(target_vendor = "apple") { "en_US.UTF-8" } else { "C.UTF-8" });
/// The arguments that run a command line, which follows them, in the shell.
pub const SHELL: [&str; 2] = ["/bin/sh", "-c"];
/// A command line with one of these needs the shell.
pub const SHELL_METACHARACTERS: &str = "|&;<>()$`*?[~\n";

/// Copies of the judge's own stdin, stdout and stderr.
pub fn own_streams() -> io::Result<[StdioHandle; 3]> {
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    let [stdin, stdout, stderr] =
        [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()].map(|fd| fd.try_clone_to_owned());
    Ok([stdin?, stdout?, stderr?])
}

/// The largest stack that the judge can give to an executable that has no size linked in.
pub fn stack_ceiling() -> Option<Bytes> {
    Some(Bytes(getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX)))
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// The names under which a command may be installed.
pub fn command_names(command: &Path) -> Vec<&Path> {
    vec![command]
}

pub fn may_be_store_stub(_executable: &Path) -> bool {
    false
}

/// Advice on a program that exists but could not be started.
pub fn explain_start_failure(cause: &io::Error) -> Option<&'static str> {
    matches!(cause.raw_os_error(), Some(libc::ENOEXEC | libc::ENOENT)).then_some(
        "a script needs a first line such as #!/bin/sh that names an installed interpreter",
    )
}
