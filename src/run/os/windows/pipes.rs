//! Pipes, and waiting for several of them at once.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::windows::io::AsRawHandle;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use windows_sys::Win32::System::Pipes::{
    CreatePipe, PIPE_NOWAIT, PeekNamedPipe, SetNamedPipeHandleState,
};

use super::{checked, owned};
use crate::run::os::Event;

/// Large, so that a program can go on printing while the judge sleeps between two looks.
pub fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the pointers are to locals, and once the call has worked both handles are ours.
    unsafe {
        checked(CreatePipe(&mut reader, &mut writer, ptr::null(), 1 << 20))?;
        Ok((owned(reader)?.into(), owned(writer)?.into()))
    }
}

pub fn enlarge(_pipe: &PipeReader) {}

/// Waits until any event has happened, and says which have. A timeout leaves all false.
///
/// Whether a pipe has room cannot be asked, so that is never reported. It only cuts the wait short,
/// for the caller to try again.
pub fn wait_for<const N: usize>(events: [Event; N], timeout: Duration) -> io::Result<[bool; N]> {
    /// The reply in a dialogue mostly comes sooner than the shortest sleep would end.
    const AWAKE: Duration = Duration::from_micros(300);
    const NAP: Duration = Duration::from_millis(1);
    let wants_room = events.iter().any(|event| matches!(event, Event::Writable(_)));
    let (started, timeout) = (Instant::now(), if wants_room { timeout.min(NAP) } else { timeout });
    loop {
        let ready = events.map(|event| match event {
            // A pipe that has been closed is ready, to give its end of file.
            Event::Readable(pipe) => peek(pipe) != Some(0),
            Event::Ended(launcher) => launcher.has_ended(),
            Event::Writable(_) | Event::Never => false,
        });
        match started.elapsed() {
            waited if ready.contains(&true) || waited >= timeout => return Ok(ready),
            waited if waited < AWAKE => thread::yield_now(),
            _ => thread::sleep(NAP),
        }
    }
}

/// How many bytes it holds. `None` once it is empty and has no writer.
fn peek(pipe: &PipeReader) -> Option<u32> {
    let (mut available, nothing) = (0, ptr::null_mut());
    // SAFETY: the handle is open, and the only pointer that is not null is to a local.
    let peeked = unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), ptr::null_mut(), 0, nothing, &mut available, nothing)
    };
    checked(peeked).ok().map(|()| available)
}

/// `None` while a program may be reading from it, since a look would then wait for that read to
/// end.
pub fn unread_bytes(pipe: &PipeReader, has_reader: bool) -> Option<u64> {
    (!has_reader).then(|| peek(pipe).map_or(0, u64::from))
}

pub fn make_nonblocking(pipe: &PipeWriter) -> io::Result<()> {
    // SAFETY: the handle is open, and the only pointer that is not null is to a constant.
    checked(unsafe {
        SetNamedPipeHandleState(pipe.as_raw_handle(), &PIPE_NOWAIT, ptr::null(), ptr::null())
    })
}

/// As much as fits in a nonblocking pipe. A write that does not fit whole may write nothing.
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
