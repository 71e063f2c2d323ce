//! The portable way to start a program.

use std::io::{self, Read, Write};

use rustix::process::{Pid, WaitOptions, waitpid};

use super::exec::Exec;

/// # Safety
///
/// The process must have one thread, or the child could inherit a lock that nobody releases.
pub unsafe fn spawn(exec: &Exec) -> io::Result<Pid> {
    // A successful exec closes this pipe; a failed one sends its error number.
    let (mut error_reader, mut error_writer) = io::pipe()?;
    // SAFETY: with one thread, the child is a complete and consistent copy of us.
    let pid = unsafe { libc::fork() };
    if pid == 0 {
        let error = exec.become_program();
        let _ = error_writer.write_all(&error.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes());
        signal_hook::low_level::exit(127);
    }
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    drop(error_writer);
    let mut errno = [0; 4];
    if error_reader.read_exact(&mut errno).is_err() {
        return Ok(pid);
    }
    let _ = waitpid(Some(pid), WaitOptions::empty());
    Err(io::Error::from_raw_os_error(i32::from_ne_bytes(errno)))
}
