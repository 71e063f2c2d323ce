//! The launcher process, and the judge's handle on one.
//!
//! A launcher runs one job at a time. It never holds test data, enforces the CPU and memory
//! limits, and kills its job when the socket to the judge closes, however the judge ended.

mod server;
mod wire;

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub(super) use wire::Report;

use super::{Program, platform, sys};

/// The launcher's `argv[0]`. It lacks the word "judge", so `pkill judge` leaves it to clean up.
const NAME: &str = "knight-launcher";

/// Serves as a launcher and exits, if that is what this process was started for.
pub fn serve_if_asked() {
    if std::env::args_os().next().is_some_and(|name| name == NAME) {
        std::process::exit(i32::from(server::serve().is_err()));
    }
}

pub(super) struct Launcher {
    process: Child,
    socket: UnixStream,
}

impl Launcher {
    pub fn start() -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let process = Command::new(platform::own_executable()?)
            .arg0(NAME)
            // Out of reach of a signal to the judge's group, such as Ctrl-C.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { process, socket })
    }

    /// Starts a job on these standard streams. Exactly one report follows.
    pub fn launch(
        &self,
        program: &Program,
        folder: &Path,
        stdio: [BorrowedFd; 3],
    ) -> io::Result<()> {
        let request = wire::encode_request(program, folder)?;
        let sent = sys::send_with_fds(self.socket.as_fd(), &request, stdio)?;
        (&self.socket).write_all(&request[sent..])
    }

    /// Asks for the job to be killed. Harmless if it has just ended.
    pub fn stop_job(&self) -> io::Result<()> {
        (&self.socket).write_all(&wire::STOP)
    }

    /// Readable when the report is ready.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    /// Waits for the job's report. The inner error means that it could not be started.
    pub fn report(&self) -> io::Result<io::Result<Report>> {
        let mut bytes = wire::ReportBytes::default();
        (&self.socket).read_exact(bytes.as_flattened_mut())?;
        Ok(wire::decode_report(bytes))
    }

    pub fn job_is_working(&self) -> bool {
        platform::is_working(self.process.id() as libc::pid_t)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // The launcher answers by killing its job, so after the wait no process is left.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}
