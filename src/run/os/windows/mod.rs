//! Windows 10 and later.
//!
//! # Theory of operation
//!
//! Each program is created inside a job object of its own, which all its descendants join. The job
//! kills them when its last handle closes, and the judge holds the only one. So nothing outlives a
//! case, or the judge however that ends, and no second process is needed to clean up.
//!
//! ```text
//! worker ── CreateProcess, into the job ──▶ program ── its children
//!    ▲                                        ▲
//!    └── exit and usage ── watcher thread ────┘ measures, and ends the job
//! ```
//!
//! Anonymous pipes cannot be waited for, so [`wait_for`] polls them.

#![allow(unsafe_code)]

mod command_line;
mod handover;
mod job;
mod launcher;
mod pipes;
pub mod signals;
mod spawn;

use std::fs::File;
use std::num::NonZeroUsize;
use std::os::windows::io::{AsHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::{env, io};

use windows_sys::Win32::Foundation::{ERROR_BAD_EXE_FORMAT, HANDLE};

use crate::support::limits::Bytes;

pub use handover::{Handover, hand_over};
pub use launcher::Launcher;
pub use pipes::{grow_pipe_buffer, make_nonblocking, pipe, unread_bytes, wait_for, write_some};

/// An open file or pipe, to be a standard stream of a program.
pub type StdioHandle = OwnedHandle;

/// A console takes no more of a line than the program's buffer holds, which is mostly 4,096 bytes.
pub const LONGEST_TYPED_LINE: usize = 4094;
pub const END_OF_INPUT: &str = "Ctrl-Z and Enter";
pub const NULL_DEVICE: &str = "NUL";
/// UTF-8, where a runtime would use the code page.
pub const PLAIN_LOCALE: (&str, &str) = ("PYTHONUTF8", "1");
/// The arguments that run a command line, which follows them, in the shell.
pub const SHELL: [&str; 2] = ["cmd.exe", "/c"];
/// A command line with one of these needs the shell.
pub const SHELL_METACHARACTERS: &str = "|&<>%^";

/// `None`, since only the linker sets the size of a stack.
pub fn stack_ceiling() -> Option<Bytes> {
    None
}

/// Windows has no low limit on handles.
pub fn allow_more_open_files() {}

pub fn performance_cores() -> Option<NonZeroUsize> {
    None
}

/// Turns a Win32 `BOOL` into a result, with the last error on failure.
fn checked(success: i32) -> io::Result<()> {
    if success == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// The handle must be null, or else be open and have no other owner.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked(i32::from(!handle.is_null()))?;
    // SAFETY: the handle is not null, so the caller guarantees that it is open and unowned.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Copies of the judge's own stdin, stdout and stderr.
pub fn own_streams() -> io::Result<[StdioHandle; 3]> {
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    let [stdin, stdout, stderr] = [stdin.as_handle(), stdout.as_handle(), stderr.as_handle()]
        .map(|handle| handle.try_clone_to_owned());
    Ok([stdin?, stdout?, stderr?])
}

/// A file that is open for reading cannot be opened anew for writing by way of stdin here.
pub fn protect_input(
    input: std::fs::File,
    _idle_limit: std::time::Duration,
) -> io::Result<std::fs::File> {
    Ok(input)
}

/// PATHEXT has others, such as .js and .py, which are opened by whatever the user has chosen for them.
pub fn is_executable(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    // The Store's programs are links that only the loader can follow.
    ["com", "exe", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        && path.symlink_metadata().is_ok_and(|file| !file.is_dir())
}

/// The names under which a command may be installed, the likeliest first.
pub fn command_names(command: &Path) -> Vec<&Path> {
    if command == Path::new("python3") {
        ["python3", "py", "python"].map(Path::new).to_vec()
    } else {
        vec![command]
    }
}

/// Whether the executable may be a stub that only opens the Microsoft Store.
pub fn may_be_store_stub(executable: &Path) -> bool {
    executable
        .parent()
        .and_then(Path::file_name)
        .is_some_and(|folder| folder.eq_ignore_ascii_case("WindowsApps"))
}

/// Advice on a program that exists but could not be started.
pub fn explain_start_failure(cause: &io::Error) -> Option<&'static str> {
    (cause.raw_os_error() == Some(ERROR_BAD_EXE_FORMAT as i32)).then_some(
        "Windows does not run scripts by their first line: name the interpreter before it",
    )
}

/// There are no launcher processes here.
pub fn serve_if_launcher() {}

/// There is no job control here.
pub fn hold_foreground() {}

/// A process without a stdout has a null handle for it, and its writes vanish.
pub fn stdout_is_closed() -> bool {
    std::os::windows::io::AsRawHandle::as_raw_handle(&io::stdout()).is_null()
}

/// Starts a copy of the judge that finds `task` by calling [`detached_task`] with the same name.
/// Failures are not reported.
pub fn detach(name: &str, task: &str) {
    let start = || {
        let null = StdioHandle::from(File::options().read(true).write(true).open(NULL_DEVICE)?);
        // A command line is too short for the task.
        let variables = [(name.into(), task.into())];
        let argv = [env::current_exe()?.into(), name.into()];
        spawn::spawn(&argv, &variables, &env::temp_dir(), [&null; 3], None)
    };
    let _ = start();
}

/// The task of a process that [`detach`] started under this name.
pub fn detached_task(name: &str) -> Option<String> {
    env::args_os().nth(1).filter(|word| word == name).and(env::var(name).ok())
}
