//! The messages between the judge and a launcher. Both are the same executable, so the format
//! needs no version and uses native byte order.

use std::ffi::{CStr, CString};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::io::FdFlags;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::limits::{Bytes, Limit, Usage};
use crate::process::os::Exit;
use crate::process::{End, Program};

/// A message starts with the length of its body. One with no body kills the current program.
pub const KILL: [u8; 8] = [0; 8];
const ROOM_FOR_STDIO: usize = rustix::cmsg_space!(ScmRights(3));

/// A program as a launcher receives it.
#[derive(Debug, PartialEq)]
pub struct Request {
    pub time: Duration,
    pub memory: Bytes,
    pub stack: Bytes,
    pub folder: CString,
    pub argv: Vec<CString>,
    /// `NAME=value` entries.
    pub env: Vec<CString>,
}

impl Request {
    pub fn new(program: &Program, folder: &Path) -> io::Result<Self> {
        let Program { argv, env, limits, .. } = program;
        let string = |parts: &[&[u8]]| {
            CString::new(parts.concat())
                .map_err(|_| io::Error::other("its command line contains a NUL character"))
        };
        let env =
            env.iter().map(|(name, value)| string(&[name.as_bytes(), b"=", value.as_bytes()]));
        Ok(Self {
            time: limits.time,
            memory: limits.memory,
            stack: limits.stack,
            folder: string(&[folder.as_os_str().as_bytes()])?,
            argv: argv.iter().map(|word| string(&[word.as_bytes()])).collect::<Result<_, _>>()?,
            env: env.collect::<Result<_, _>>()?,
        })
    }

    /// The body is four numbers, and then the folder, the arguments and the environment as
    /// NUL-terminated strings.
    pub fn send(&self, mut socket: &UnixStream, stdio: [BorrowedFd; 3]) -> io::Result<()> {
        let Self { time, memory, stack, folder, argv, env } = self;
        let numbers = [time.as_nanos() as u64, memory.0, stack.0, argv.len() as u64];
        let mut body = numbers.map(u64::to_ne_bytes).concat();
        for string in [folder].into_iter().chain(argv).chain(env) {
            body.extend_from_slice(string.as_bytes_with_nul());
        }
        let message = [&(body.len() as u64).to_ne_bytes()[..], &body].concat();

        let mut room = [MaybeUninit::uninit(); ROOM_FOR_STDIO];
        let mut control = SendAncillaryBuffer::new(&mut room);
        control.push(SendAncillaryMessage::ScmRights(&stdio));
        let sent = sendmsg(socket, &[IoSlice::new(&message)], &mut control, SendFlags::empty())?;
        socket.write_all(&message[sent..])
    }

    /// The next request and its standard streams. It is an error when the judge has gone.
    pub fn receive(mut socket: &UnixStream) -> io::Result<(Self, [OwnedFd; 3])> {
        let (mut length, mut fds) = (KILL, Vec::new());
        // A kill is only ever peeked at while its program runs, and is skipped here.
        while length == KILL {
            let mut room = [MaybeUninit::uninit(); ROOM_FOR_STDIO];
            let mut control = RecvAncillaryBuffer::new(&mut room);
            let data = &mut [IoSliceMut::new(&mut length)];
            let received = recvmsg(socket, data, &mut control, RecvFlags::empty())?;
            socket.read_exact(&mut length[received.bytes..])?;
            if let Some(RecvAncillaryMessage::ScmRights(rights)) = control.drain().next() {
                fds.extend(rights);
            }
        }
        // The program gets copies of them as 0, 1 and 2, and nothing else.
        fds.iter().try_for_each(|fd| rustix::io::fcntl_setfd(fd, FdFlags::CLOEXEC))?;
        let mut body = vec![0; u64::from_ne_bytes(length) as usize];
        socket.read_exact(&mut body)?;
        Self::decode(&body).zip(fds.try_into().ok()).ok_or(io::ErrorKind::InvalidData.into())
    }

    fn decode(body: &[u8]) -> Option<Self> {
        let (numbers, strings) = body.split_first_chunk::<32>()?;
        let numbers: [[u8; 8]; 4] = numbers.as_chunks().0.try_into().ok()?;
        let [time, memory, stack, arg_count] = numbers.map(u64::from_ne_bytes);
        let mut strings = strings
            .split_inclusive(|&byte| byte == 0)
            .filter_map(|string| CStr::from_bytes_with_nul(string).ok().map(CStr::to_owned));
        Some(Self {
            time: Duration::from_nanos(time),
            memory: Bytes(memory),
            stack: Bytes(stack),
            folder: strings.next()?,
            argv: strings.by_ref().take(arg_count as usize).collect(),
            env: strings.collect(),
        })
    }
}

pub type Reply = [[u8; 8]; 5];

const NOT_STARTED: u64 = 0;
const EXITED: u64 = 1;
const SIGNALLED: u64 = 2;
const OVER_TIME: u64 = 3;
const OVER_MEMORY: u64 = 4;
const STOPPED: u64 = 5;

pub fn encode_reply(exit: &io::Result<Exit>) -> Reply {
    let (kind, detail) = match exit.as_ref().map(|exit| exit.end) {
        Err(error) => (NOT_STARTED, error.raw_os_error().unwrap_or(libc::EINVAL)),
        Ok(End::Exited(status)) => (EXITED, status),
        Ok(End::Signalled(signal)) => (SIGNALLED, signal),
        Ok(End::Exceeded(Limit::Time)) => (OVER_TIME, 0),
        Ok(End::Exceeded(Limit::Memory)) => (OVER_MEMORY, 0),
        // The judge enforces the other limits, and knows why it asked for a kill.
        Ok(End::Exceeded(Limit::Idle | Limit::Output) | End::Stopped) => (STOPPED, 0),
    };
    let usage = exit.as_ref().map(|exit| exit.usage).unwrap_or_default();
    let (cpu, wall) = (usage.cpu.as_micros() as u64, usage.wall.as_micros() as u64);
    [kind, detail as u64, cpu, wall, usage.memory.0].map(u64::to_ne_bytes)
}

pub fn decode_reply(reply: Reply) -> io::Result<Exit> {
    let [kind, detail, cpu, wall, memory] = reply.map(u64::from_ne_bytes);
    let end = match kind {
        NOT_STARTED => return Err(io::Error::from_raw_os_error(detail as i32)),
        EXITED => End::Exited(detail as i32),
        SIGNALLED => End::Signalled(detail as i32),
        OVER_TIME => End::Exceeded(Limit::Time),
        OVER_MEMORY => End::Exceeded(Limit::Memory),
        _ => End::Stopped,
    };
    let [cpu, wall] = [cpu, wall].map(Duration::from_micros);
    Ok(Exit { end, usage: Usage { cpu, wall, memory: Bytes(memory) } })
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;

    use super::*;

    #[test]
    fn a_request_arrives_whole_with_its_streams_after_a_stale_kill() {
        let request = Request {
            time: Duration::from_millis(1500),
            memory: Bytes(7),
            stack: Bytes(8),
            folder: c"/a b".into(),
            argv: vec![c"/bin/x".into(), c"".into(), c"\xff".into()],
            env: vec![c"A=".into()],
        };
        let (mut ours, theirs) = UnixStream::pair().unwrap();
        let (reader, writer) = io::pipe().unwrap();
        ours.write_all(&KILL).unwrap();
        request.send(&ours, [reader.as_fd(), writer.as_fd(), reader.as_fd()]).unwrap();
        drop((ours, writer));
        let (received, [_, stdout, _]) = Request::receive(&theirs).unwrap();
        io::PipeWriter::from(stdout).write_all(b"hi").unwrap();
        assert_eq!((received, io::read_to_string(reader).unwrap()), (request, "hi".into()));
        assert!(Request::receive(&theirs).is_err());
    }

    #[test]
    fn a_reply_arrives_whole() {
        let [cpu, wall] = [3, 4].map(Duration::from_micros);
        let over = [Limit::Time, Limit::Memory].map(End::Exceeded);
        for end in [End::Exited(-1), End::Signalled(9), End::Stopped].into_iter().chain(over) {
            let exit = Exit { end, usage: Usage { cpu, wall, memory: Bytes(5) } };
            assert_eq!(decode_reply(encode_reply(&Ok(exit))).unwrap(), exit);
        }
        let failure = encode_reply(&Err(io::Error::from_raw_os_error(libc::ENOEXEC)));
        assert_eq!(decode_reply(failure).unwrap_err().raw_os_error(), Some(libc::ENOEXEC));
    }
}
