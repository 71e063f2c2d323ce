//! What a new child does between its creation and the start of the program.

use std::convert::Infallible;
use std::ffi::{CStr, CString};
use std::os::fd::OwnedFd;
use std::{io, ptr};

use libc::c_char;
use rustix::process::{Resource, Rlimit, chdir, getrlimit, setpgid, setrlimit, setsid};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
use rustix::termios::isatty;

use super::signals::{self, Blocked};
use super::wire::LaunchRequest;

/// Everything the child needs, prepared beforehand because it may not allocate.
pub struct Exec<'a> {
    request: &'a LaunchRequest,
    stdio: [OwnedFd; 3],
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
}

impl<'a> Exec<'a> {
    pub fn new(request: &'a LaunchRequest, inherited: &'a [CString], stdio: [OwnedFd; 3]) -> Self {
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

    /// Replaces the calling process by the program, and so returns only a failure. It allocates
    /// nothing and takes no lock.
    pub fn become_program(&self) -> io::Result<Infallible> {
        // The launcher's handlers must not run in the child, and Rust ignores SIGPIPE.
        let changed = signals::INTERRUPTS.into_iter().chain([libc::SIGCHLD, libc::SIGPIPE]);
        changed.for_each(signals::restore_default);
        signals::block(Blocked::None);
        signals::die_with_parent();
        let [stdin, stdout, stderr] = &self.stdio;
        // Either way the program leads its own process group. A background group of the judge's
        // session would be stopped for using the terminal, so that case needs a new session.
        if isatty(stdin) || isatty(stderr) || isatty(stdout) {
            setsid()?;
        } else {
            setpgid(None, None)?;
        }
        dup2_stdin(stdin).and(dup2_stdout(stdout)).and(dup2_stderr(stderr))?;
        chdir(self.request.folder.as_c_str())?;
        for (resource, wanted) in [
            (Resource::Stack, self.request.limits.stack.0),
            (Resource::Core, 0),
            // Only a backstop: the launcher normally notices first.
            (Resource::Cpu, self.request.limits.time.as_secs() + 2),
        ] {
            let maximum = getrlimit(resource).maximum;
            let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
            let _ = setrlimit(resource, Rlimit { current, maximum });
        }
        // SAFETY: both arrays end in a null pointer, and point to strings that outlive `self`.
        unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.envp.as_ptr()) };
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
