//! What a new child does between its creation and the start of the program.

use std::convert::Infallible;
use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::ptr;
use std::time::Duration;

use libc::c_char;

use super::signals;
use super::sys::check;
use crate::limits::Bytes;

/// A program as a launcher receives it.
pub struct Request {
    pub time: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    pub folder: CString,
    pub argv: Vec<CString>,
    /// `NAME=value` entries.
    pub env: Vec<CString>,
}

/// Everything the child needs, prepared beforehand because it may not allocate.
pub struct Exec<'a> {
    request: &'a Request,
    stdio: [OwnedFd; 3],
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
}

impl<'a> Exec<'a> {
    pub fn new(request: &'a Request, inherited: &'a [CString], stdio: [OwnedFd; 3]) -> Self {
        let overridden: Vec<&[u8]> = request.env.iter().map(|entry| name_part(entry)).collect();
        let kept = inherited
            .iter()
            .filter(|entry| !overridden.iter().any(|name| entry.as_bytes().starts_with(name)));
        Self {
            request,
            stdio,
            argv: null_terminated(request.argv.iter()),
            envp: null_terminated(kept.chain(&request.env)),
        }
    }

    /// Replaces the calling process by the program, and so returns only a failure.
    pub fn become_program(&self) -> io::Error {
        let Err(failure) = self.try_become_program();
        failure
    }

    fn try_become_program(&self) -> io::Result<Infallible> {
        // Rust ignores SIGPIPE, and an ignored signal would stay so across exec.
        signals::set_disposition(libc::SIGPIPE, libc::SIG_DFL);
        // SAFETY: these calls are async-signal-safe, and are given only open descriptors, local
        // values, and strings and null-terminated arrays that live as long as `self`.
        unsafe {
            check(libc::setpgid(0, 0))?;
            for (standard, fd) in (0..).zip(&self.stdio) {
                check(libc::dup2(fd.as_raw_fd(), standard))?;
                libc::close(fd.as_raw_fd());
            }
            check(libc::chdir(self.request.folder.as_ptr()))?;
            for (resource, wanted) in [
                (libc::RLIMIT_STACK, self.request.stack.0),
                (libc::RLIMIT_CORE, 0),
                // Only a backstop: the launcher normally notices first.
                (libc::RLIMIT_CPU, self.request.time.as_secs() + 2),
            ] {
                let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                libc::getrlimit(resource, &mut limit);
                limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
                libc::setrlimit(resource, &limit);
            }
            libc::execve(self.argv[0], self.argv.as_ptr(), self.envp.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}

/// `NAME=` of `NAME=value`.
fn name_part(entry: &CStr) -> &[u8] {
    entry.to_bytes().split_inclusive(|&byte| byte == b'=').next().unwrap_or_default()
}

fn null_terminated<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
