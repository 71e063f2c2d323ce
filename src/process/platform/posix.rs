//! The fallback for systems without /proc and subreapers, such as macOS.

use std::io::{self, Read, Write};
use std::os::fd::BorrowedFd;
use std::path::PathBuf;

use libc::pid_t;

use super::Footprint;
use crate::process::exec::Exec;
use crate::process::sys::check;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn adopt_orphans() {}

pub fn shed_memory() {}

pub fn enlarge_pipe(_pipe: BorrowedFd) {}

pub fn children(_parent: pid_t) -> Vec<pid_t> {
    Vec::new()
}

/// Unknown, so the limits are enforced by `RLIMIT_CPU` and on the final figures.
pub fn footprint(_root: pid_t) -> Footprint {
    Footprint::default()
}

/// Unknown, so the idle limit acts as a limit on wall-clock time.
pub fn is_working(_root: pid_t) -> bool {
    false
}

/// The caller must be single-threaded.
pub fn spawn(exec: &Exec) -> io::Result<pid_t> {
    // A successful exec closes this pipe; a failed one sends its error number.
    let (mut failures, mut failure) = io::pipe()?;
    // SAFETY: with one thread, the child is a complete and consistent copy of us.
    let pid = check(unsafe { libc::fork() })?;
    if pid == 0 {
        let number = exec.become_program().raw_os_error().unwrap_or(libc::EINVAL);
        let _ = failure.write_all(&number.to_ne_bytes());
        // SAFETY: `_exit` ends the child without running the parent's clean-up a second time.
        unsafe { libc::_exit(127) };
    }
    drop(failure);
    let mut number = [0; 4];
    if failures.read_exact(&mut number).is_err() {
        return Ok(pid);
    }
    // SAFETY: a null status pointer is allowed.
    unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
    Err(io::Error::from_raw_os_error(i32::from_ne_bytes(number)))
}
