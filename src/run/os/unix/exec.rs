//! What a new child does between its creation and the start of the program.

use std::ffi::{CStr, CString};
use std::io::{self, IsTerminal};
use std::os::fd::{AsRawFd, OwnedFd};
use std::ptr;

use libc::{c_char, c_int};
use rustix::process::{Resource, getrlimit};

use super::signals::{self, Blocked};
use super::wire::LaunchRequest;

/// Everything the child needs, as plain numbers and pointers.
///
/// The child may not allocate. It should also run as little of the judge's code as it can, since
/// every page that it touches counts towards the program's peak memory.
pub struct Exec<'a> {
    stdio: [c_int; 3],
    uses_terminal: bool,
    folder: *const c_char,
    stack_limit: libc::rlimit,
    core_limit: libc::rlimit,
    cpu_limit: libc::rlimit,
    no_signals: libc::sigset_t,
    executable: *const c_char,
    argv: *const *const c_char,
    envp: *const *const c_char,
    /// What the fields above refer to.
    _owners: (&'a LaunchRequest, [OwnedFd; 3], [Vec<*const c_char>; 2]),
}

impl<'a> Exec<'a> {
    pub fn new(request: &'a LaunchRequest, inherited: &'a [CString], stdio: [OwnedFd; 3]) -> Self {
        let overridden: Vec<&[u8]> = request.env.iter().map(|entry| name_part(entry)).collect();
        let kept = inherited
            .iter()
            .filter(|entry| !overridden.iter().any(|name| entry.as_bytes().starts_with(name)));
        let argv = null_terminated(request.argv.iter());
        let envp = null_terminated(kept.chain(&request.env));
        Self {
            stdio: stdio.each_ref().map(AsRawFd::as_raw_fd),
            uses_terminal: stdio.iter().any(IsTerminal::is_terminal),
            folder: request.folder.as_ptr(),
            stack_limit: soft_limit(Resource::Stack, request.limits.stack.0),
            core_limit: soft_limit(Resource::Core, 0),
            // Only a backstop: the launcher normally notices first.
            cpu_limit: soft_limit(Resource::Cpu, request.limits.time.as_secs() + 2),
            no_signals: signals::set_of(Blocked::None),
            executable: argv[0],
            argv: argv.as_ptr(),
            envp: envp.as_ptr(),
            _owners: (request, stdio, [argv, envp]),
        }
    }

    /// Replaces the calling process by the program, and so returns only a failure.
    pub fn become_program(&self) -> io::Error {
        let [stdin, stdout, stderr] = self.stdio;
        // SAFETY: each call is async-signal-safe. Each pointer is to a field, or to something that
        // `self` keeps alive, and `argv` and `envp` end in a null pointer.
        unsafe {
            // The launcher's handlers must not run in the child, and Rust ignores SIGPIPE.
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::signal(libc::SIGTERM, libc::SIG_DFL);
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            libc::signal(libc::SIGCHLD, libc::SIG_DFL);
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            libc::sigprocmask(libc::SIG_SETMASK, &self.no_signals, NO_OLD_MASK);
            // Only Linux can kill the program when its launcher is killed.
            #[cfg(all(target_os = "linux", not(plain_posix)))]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            libc::setrlimit(libc::RLIMIT_STACK, &self.stack_limit);
            libc::setrlimit(libc::RLIMIT_CORE, &self.core_limit);
            libc::setrlimit(libc::RLIMIT_CPU, &self.cpu_limit);
            // Either way the program leads its own process group. A background group of the judge's
            // session would be stopped for using the terminal, so that case needs a new session.
            let leads_group = if self.uses_terminal { libc::setsid() } else { libc::setpgid(0, 0) };
            if leads_group != -1
                && libc::dup2(stdin, 0) != -1
                && libc::dup2(stdout, 1) != -1
                && libc::dup2(stderr, 2) != -1
                && libc::chdir(self.folder) != -1
            {
                libc::execve(self.executable, self.argv, self.envp);
            }
        }
        io::Error::last_os_error()
    }
}

const NO_OLD_MASK: *mut libc::sigset_t = ptr::null_mut();

/// As much of `wanted` as the hard limit allows.
fn soft_limit(resource: Resource, wanted: u64) -> libc::rlimit {
    let rlim_max = getrlimit(resource).maximum.map_or(libc::RLIM_INFINITY, |most| most as _);
    libc::rlimit { rlim_cur: rlim_max.min(wanted as _), rlim_max }
}

/// `NAME=` of `NAME=value`.
fn name_part(entry: &CStr) -> &[u8] {
    entry.to_bytes().split_inclusive(|&byte| byte == b'=').next().unwrap_or_default()
}

fn null_terminated<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}
