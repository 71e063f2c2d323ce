//! Starting and adopting processes on Linux.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::PathBuf;

use libc::{c_int, c_void, pid_t};

use crate::process::exec::Exec;
use crate::process::sys::check;

/// This very program, even if a rebuild has replaced its file since.
pub fn own_executable() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() { Ok(link) } else { std::env::current_exe() }
}

/// Makes orphaned descendants our children, so that they can be measured and killed.
pub fn adopt_orphans() {
    // SAFETY: this option takes an integer and touches no memory.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
}

/// Lets a program with much to print fill the pipe for longer between two wake-ups of the judge.
pub fn enlarge_pipe(pipe: BorrowedFd) {
    // SAFETY: the descriptor is open, and the command takes an integer. A refusal is harmless.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
}

/// Starts a child that borrows our memory until it has called exec, as `posix_spawn` does, but
/// sets its own limits first, which `posix_spawn` cannot do. The caller must be single-threaded.
pub fn spawn(exec: &Exec) -> io::Result<pid_t> {
    struct Shared<'a> {
        exec: &'a Exec<'a>,
        failure: Option<io::Error>,
    }

    extern "C" fn child(shared: *mut c_void) -> c_int {
        // SAFETY: the parent passed a `Shared` and is suspended until we exec or exit.
        let shared = unsafe { &mut *shared.cast::<Shared>() };
        // SAFETY: this option takes an integer. It covers a launcher that is itself killed.
        unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
        shared.failure = Some(shared.exec.become_program());
        127
    }

    let mut shared = Shared { exec, failure: None };
    let mut stack = MaybeUninit::<[u128; 2048]>::uninit();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child runs on `stack`, which is aligned and grows down from its end, and
    // CLONE_VFORK keeps this frame alive and still until the child is done with it.
    let pid = check(unsafe {
        let top = stack.as_mut_ptr().add(1).cast();
        libc::clone(child, top, flags, (&raw mut shared).cast())
    })?;
    match shared.failure {
        None => Ok(pid),
        Some(failure) => {
            // SAFETY: a null status pointer is allowed.
            unsafe { libc::waitpid(pid, std::ptr::null_mut(), 0) };
            Err(failure)
        }
    }
}
