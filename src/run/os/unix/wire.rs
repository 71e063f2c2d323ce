//! The messages between the judge and a launcher: a length, and then that much JSON. Both sides are
//! the same executable, so the format needs no version.

use std::ffi::CString;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::io::FdFlags;
use sendfd::{RecvWithFd, SendWithFd};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::run::os::Exit;
use crate::run::{Program, StackSignal};
use crate::support::limits::Limits;

/// A message with no body kills the current program.
pub const KILL: [u8; 8] = [0; 8];

/// How a program ended, or the `errno` that kept it from starting.
pub type LaunchReply = Result<Exit, i32>;

/// A program as a launcher receives it.
#[derive(Debug, Serialize, Deserialize)]
pub struct LaunchRequest {
    pub limits: Limits,
    pub stack_signal: Option<StackSignal>,
    pub folder: CString,
    pub argv: Vec<CString>,
    /// `NAME=value` entries.
    pub env: Vec<CString>,
}

impl LaunchRequest {
    pub fn new(program: &Program, folder: &Path) -> io::Result<Self> {
        let Program { argv, env, limits, .. } = program;
        let string = |parts: &[&[u8]]| {
            CString::new(parts.concat())
                .map_err(|_| io::Error::other("its command line contains a NUL character"))
        };
        let env =
            env.iter().map(|(name, value)| string(&[name.as_bytes(), b"=", value.as_bytes()]));
        Ok(Self {
            limits: *limits,
            stack_signal: program.stack_signal,
            folder: string(&[folder.as_os_str().as_bytes()])?,
            argv: argv.iter().map(|word| string(&[word.as_bytes()])).collect::<Result<_, _>>()?,
            env: env.collect::<Result<_, _>>()?,
        })
    }
}

/// Sends a message, and copies of up to three descriptors with it.
pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let bytes = [&(body.len() as u64).to_ne_bytes()[..], &body].concat();
    let fds: Vec<RawFd> = fds.iter().map(AsRawFd::as_raw_fd).collect();
    let sent = if fds.is_empty() { 0 } else { socket.send_with_fd(&bytes, &fds)? };
    socket.write_all(&bytes[sent..])
}

/// The next message with its descriptors. Fails once the other side has closed the socket.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let (mut length, mut fds) = (KILL, Vec::new());
    // While a program runs the launcher only polls the socket, so a stale kill may still be queued.
    while length == KILL {
        let mut raw_fds = [0; 3];
        let (byte_count, fd_count) = socket.recv_with_fd(&mut length, &mut raw_fds)?;
        // SAFETY: the kernel has just made these descriptors, and nothing else owns them.
        fds.extend(raw_fds[..fd_count].iter().map(|&fd| unsafe { OwnedFd::from_raw_fd(fd) }));
        socket.read_exact(&mut length[byte_count..])?;
    }
    // A program must inherit these descriptors only as its 0, 1 and 2.
    fds.iter().try_for_each(|fd| rustix::io::fcntl_setfd(fd, FdFlags::CLOEXEC))?;
    let mut body = vec![0; u64::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, fds))
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;

    use super::*;

    #[test]
    fn a_message_arrives_whole_with_its_descriptors_after_a_stale_kill() {
        let words: Vec<CString> = vec![c"a b".into(), c"".into(), c"\xff".into()];
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        let (reader, writer) = io::pipe().unwrap();
        ours.write_all(&KILL).unwrap();
        send(&ours, &words, &[reader.as_fd(), reader.as_fd(), writer.as_fd()]).unwrap();
        drop((ours, writer));
        let (received, mut fds) = receive::<Vec<CString>>(&theirs).unwrap();
        io::PipeWriter::from(fds.remove(2)).write_all(b"hi").unwrap();
        assert_eq!((received, io::read_to_string(reader).unwrap()), (words, "hi".into()));
        assert!(receive::<LaunchReply>(&theirs).is_err());
    }
}
