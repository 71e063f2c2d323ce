//! Waiting for several descriptors at once.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use crate::run::os::PollEvent;

/// Waits until any event has happened, and says which have. A timeout or a signal leaves all false.
pub fn wait_for<const N: usize>(
    events: [PollEvent; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let wanted = events.map(|event| match event {
        PollEvent::Readable(pipe) => Some((pipe.as_fd(), PollFlags::IN)),
        PollEvent::Writable(pipe) => Some((pipe.as_fd(), PollFlags::OUT)),
        PollEvent::Ended(launcher) => Some((launcher.socket.as_fd(), PollFlags::IN)),
        PollEvent::Never => None,
    });
    let mut fds: Vec<PollFd> =
        wanted.iter().flatten().map(|&(fd, flags)| PollFd::from_borrowed_fd(fd, flags)).collect();
    poll_all(&mut fds, timeout)?;
    let mut results = fds.iter().map(|fd| !fd.revents().is_empty());
    Ok(wanted.map(|event| event.is_some() && results.next() == Some(true)))
}

/// Like [`wait_for`], for the launcher's own sockets. An error counts as nothing being ready.
pub fn readable<const N: usize>(sources: [&impl AsFd; N], timeout: Duration) -> [bool; N] {
    let mut fds = sources.map(|source| PollFd::new(source, PollFlags::IN));
    let _ = poll_all(&mut fds, timeout);
    fds.map(|fd| !fd.revents().is_empty())
}

fn poll_all(fds: &mut [PollFd], timeout: Duration) -> io::Result<()> {
    loop {
        match poll(fds, Timespec::try_from(timeout).ok().as_ref()) {
            // With no timeout to wait out, an interrupted poll must not pass for "not ready".
            Err(Errno::INTR) if timeout.is_zero() => {}
            Ok(_) | Err(Errno::INTR) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
    }
}

pub fn make_nonblocking(pipe: &PipeWriter) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(pipe, true)?)
}

/// Writes as much as fits in a nonblocking pipe.
pub fn write_some(pipe: &mut PipeWriter, bytes: &[u8]) -> usize {
    pipe.write(bytes).unwrap_or(0)
}

pub fn unread_bytes(pipe: &PipeReader, _has_reader: bool) -> Option<u64> {
    rustix::io::ioctl_fionread(pipe).ok()
}
