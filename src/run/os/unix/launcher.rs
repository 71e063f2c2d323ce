//! The judge's handle on a launcher process.

use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::Pid;

use super::wire::{self, LaunchReply, LaunchRequest};
use super::{StdioHandle, descriptors, server, system};
use crate::run::os::{Activity, Exit, LaunchError};
use crate::run::{Program, inherited_variables};

/// The launcher's `argv[0]`. It lacks the word "judge", so `pkill judge` leaves it to clean up.
const NAME: &str = "knight-launcher";

/// Serves as a launcher and exits, if this process was started as one. `main` must call this first.
pub fn serve_if_launcher() {
    let mut words = std::env::args_os();
    if words.next().is_some_and(|name| name == NAME) {
        // SAFETY: `main` has done nothing yet.
        unsafe { descriptors::close_inherited() };
        if let Some(limit) = words.next().and_then(|word| word.to_str()?.parse().ok()) {
            descriptors::limit_open_files(limit);
        }
        std::process::exit(i32::from(server::serve().is_err()));
    }
}

/// Runs one program at a time, and enforces its CPU and memory limits.
pub struct Launcher {
    process: Child,
    pub(super) socket: UnixStream,
}

impl Launcher {
    pub fn start() -> io::Result<Self> {
        let (socket, launcher_end) = UnixStream::pair()?;
        let process = Command::new(system::own_executable()?)
            .arg0(NAME)
            .args(descriptors::SHELL_LIMIT.map(|limit| limit.to_string()))
            .env_clear()
            .envs(inherited_variables())
            // Out of reach of a signal to the judge's group, such as Ctrl-C.
            .process_group(0)
            .stdin(OwnedFd::from(launcher_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { process, socket })
    }

    /// Starts a program on these standard streams. One call of [`Self::wait`] must follow.
    pub fn spawn(
        &self,
        program: &Program,
        folder: &Path,
        stdio: [&StdioHandle; 3],
    ) -> io::Result<()> {
        let stdio = stdio.map(AsFd::as_fd);
        wire::send(&self.socket, &LaunchRequest::new(program, folder)?, &stdio)
    }

    /// Asks for the program to be killed. This is harmless if it has just ended.
    pub fn kill(&self) {
        // A launcher that is gone is noticed by `wait`.
        let _ = (&self.socket).write_all(&wire::KILL);
    }

    pub fn wait(&self) -> Result<Exit, LaunchError> {
        let (reply, _) =
            wire::receive::<LaunchReply>(&self.socket).or(Err(LaunchError::LauncherLost))?;
        reply.map_err(|errno| LaunchError::NotStarted(io::Error::from_raw_os_error(errno)))
    }

    pub fn activity(&self) -> Option<Activity> {
        Some(system::activity(Pid::from_child(&self.process)))
    }

    /// An upper bound on the bytes that finished programs wrote to any file or pipe, if known.
    pub fn bytes_written(&self) -> Option<u64> {
        system::bytes_written(Pid::from_child(&self.process))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // The launcher answers by killing its program, so after the wait no process is left.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}
