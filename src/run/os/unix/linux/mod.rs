//! Starting and adopting processes on Linux.

mod procfs;

use std::fs::File;
use std::io::{self, PipeReader, Seek};
use std::num::NonZeroUsize;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::time::Duration;

use libc::{c_int, c_void};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, WaitOptions, getpid, set_child_subreaper, waitpid};

pub use procfs::{activity, bytes_written, running_thread};

use super::exec::Exec;
use super::tree::UsageSample;

/// The processes of the running program, which are all the launcher's descendants.
pub struct Descendants;

impl Descendants {
    pub fn of(_leader: Pid) -> Self {
        Self
    }

    pub fn sample(&mut self) -> UsageSample {
        procfs::sample(getpid())
    }

    /// The launcher's children. It adopts theirs as they die, for the next call.
    pub fn next_to_kill(&mut self, has_children: bool) -> Vec<Pid> {
        if has_children { procfs::children(getpid()) } else { Vec::new() }
    }
}

/// The running executable, even if a rebuild has replaced its file since.
pub fn own_executable() -> io::Result<PathBuf> {
    let link = PathBuf::from("/proc/self/exe");
    if link.exists() { Ok(link) } else { std::env::current_exe() }
}

/// Lets a program with much to print fill the pipe for longer between two wake-ups of the judge.
pub fn grow_pipe_buffer(pipe: &PipeReader) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// A program could open the file behind its stdin anew, for writing, through `/dev/stdin`. So it
/// gets a copy in memory, or a lease on a file that is too large to copy quickly.
pub fn protect_input(mut input: File, idle_limit: Duration) -> io::Result<File> {
    const LARGE: u64 = 1 << 20;
    // A lease makes a writer wait for 45 s, so the idle limit has to end the run before that.
    const LONGEST_WAIT: Duration = Duration::from_secs(30);
    if idle_limit <= LONGEST_WAIT && input.metadata()?.len() >= LARGE && take_read_lease(&input) {
        return Ok(input);
    }
    // The copy is not sealed, since before Linux 6.7 a sealed file cannot be mapped as shared.
    let mut copy = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC)?);
    io::copy(&mut input, &mut copy)?;
    copy.rewind().map(|()| copy)
}

/// The lease lasts until the last descriptor is closed. Only the file's owner can take one.
fn take_read_lease(file: &File) -> bool {
    const F_SETSIG: c_int = 10;
    let fd = file.as_raw_fd();
    // SAFETY: both calls take an integer, and `fd` is open. A waiting writer is announced by
    // SIGURG, which is ignored, in place of SIGIO, which would end the judge.
    unsafe {
        libc::fcntl(fd, F_SETSIG, libc::SIGURG) == 0
            && libc::fcntl(fd, libc::F_SETLEASE, libc::F_RDLCK) == 0
    }
}

pub fn performance_cores() -> Option<NonZeroUsize> {
    None
}

/// Makes orphaned descendants our children, so that they can be measured and killed.
pub fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}

/// Starts a child that shares our memory until it has called exec, as `posix_spawn` does, but
/// sets its own limits first, which `posix_spawn` cannot do.
///
/// # Safety
///
/// The process must have one thread, with every signal blocked. Otherwise another thread or a
/// handler could use the memory that the child is using.
pub unsafe fn spawn_vfork(exec: &Exec) -> io::Result<Pid> {
    struct ChildContext<'a> {
        exec: &'a Exec<'a>,
        failure: Option<io::Error>,
    }

    extern "C" fn child(context: *mut c_void) -> c_int {
        // SAFETY: the parent passed a `ChildContext`, and is suspended until we exec or exit.
        let context = unsafe { &mut *context.cast::<ChildContext>() };
        context.failure = Some(context.exec.become_program());
        127
    }

    let mut context = ChildContext { exec, failure: None };
    // The child needs a few KiB, and pages that it does not touch are free.
    let mut stack = Box::<[u128]>::new_uninit_slice(120 * 1024 / size_of::<u128>());
    let top = stack.as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the stack is aligned and grows down from `top`, and CLONE_VFORK keeps this frame
    // alive and still until the child is done with it.
    let pid = unsafe { libc::clone(child, top, flags, (&raw mut context).cast()) };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    let Some(failure) = context.failure else {
        return Ok(pid);
    };
    let _ = waitpid(Some(pid), WaitOptions::empty());
    Err(failure)
}
