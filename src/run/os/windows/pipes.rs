//! Pipes, and waiting for several of them at once.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::windows::io::AsRawHandle;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use windows_sys::Win32::System::Pipes::{
    CreatePipe, PIPE_NOWAIT, PeekNamedPipe, SetNamedPipeHandleState,
};

use super::{checked, owned};
use crate::run::os::PollEvent;

/// The buffer is large, so that a program can keep printing while the judge sleeps between polls.
pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the pointers are to locals, and once the call has worked both handles are ours.
    unsafe {
        checked(CreatePipe(&mut reader, &mut writer, ptr::null(), 1 << 20))?;
        Ok((owned(reader)?.into(), owned(writer)?.into()))
    }
}

pub fn grow_pipe_buffer(_pipe: &PipeReader) {}

/// Waits until any event has happened, and says which have. A timeout leaves all false.
///
/// Windows cannot tell whether a pipe has room, so `PollEvent::Writable` is never reported. That event
/// only shortens the wait, so that the caller retries its write.
pub fn wait_for<const N: usize>(
    events: [PollEvent; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    /// An interactive program usually replies before the shortest possible sleep would end.
    const SPIN_TIME: Duration = Duration::from_micros(300);
    const POLL_INTERVAL: Duration = Duration::from_millis(1);
    let wants_room = events.iter().any(|event| matches!(event, PollEvent::Writable(_)));
    let (started, timeout) =
        (Instant::now(), if wants_room { timeout.min(POLL_INTERVAL) } else { timeout });
    loop {
        let ready = events.map(|event| match event {
            // A pipe that has been closed is ready, to give its end of file.
            PollEvent::Readable(pipe) => peek(pipe) != Some(0),
            PollEvent::Ended(launcher) => launcher.has_ended(),
            PollEvent::Writable(_) | PollEvent::Never => false,
        });
        match started.elapsed() {
            waited if ready.contains(&true) || waited >= timeout => return Ok(ready),
            waited if waited < SPIN_TIME => thread::yield_now(),
            _ => thread::sleep(POLL_INTERVAL),
        }
    }
}

/// How many bytes the pipe holds. `None` once it is empty and has no writer.
fn peek(pipe: &PipeReader) -> Option<u32> {
    let (mut available, unused) = (0, ptr::null_mut());
    // SAFETY: the handle is open, and the only pointer that is not null is to a local.
    let peeked = unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), ptr::null_mut(), 0, unused, &mut available, unused)
    };
    checked(peeked).ok().map(|()| available)
}

/// `None` while a program may be reading the pipe, since peeking would block until that read ends.
pub fn unread_bytes(pipe: &PipeReader, has_reader: bool) -> Option<u64> {
    (!has_reader).then(|| peek(pipe).map_or(0, u64::from))
}

pub fn make_nonblocking(pipe: &PipeWriter) -> io::Result<()> {
    // SAFETY: the handle is open, and the only pointer that is not null is to a constant.
    checked(unsafe {
        SetNamedPipeHandleState(pipe.as_raw_handle(), &PIPE_NOWAIT, ptr::null(), ptr::null())
    })
}

/// Writes as much as fits in a nonblocking pipe. A write that does not fit whole may write nothing.
pub fn write_some(pipe: &mut PipeWriter, bytes: &[u8]) -> usize {
    let mut written = 0;
    while let Some(rest) = bytes.get(written..).filter(|rest| !rest.is_empty()) {
        match pipe.write(&rest[..rest.len().min(4096)]) {
            Ok(0) | Err(_) => break,
            Ok(count) => written += count,
        }
    }
    written
}
