//! The messages between the judge and a launcher. Both are the same executable, so the format
//! needs no version and uses native byte order.

use std::ffi::CStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use crate::limits::{Bytes, Limit, Usage};
use crate::process::exec::Request;
use crate::process::{End, Program};

/// A request starts with the length of its body.
pub type Length = [u8; 8];

/// A request with no body asks for the current job to be killed.
pub const STOP: Length = [0; 8];

/// Four numbers, then NUL-terminated strings: the folder, the arguments and the environment.
pub fn encode_request(program: &Program, folder: &Path) -> io::Result<Vec<u8>> {
    let Program { argv, env, limits, .. } = program;
    let numbers =
        [limits.time.as_micros() as u64, limits.memory.0, limits.stack.0, argv.len() as u64];
    let mut bytes = Vec::with_capacity(512);
    bytes.extend_from_slice(&Length::default());
    bytes.extend_from_slice(numbers.map(u64::to_ne_bytes).as_flattened());
    let mut push = |parts: &[&[u8]]| {
        if parts.iter().any(|part| part.contains(&0)) {
            return Err(io::Error::other("its command line contains a NUL character"));
        }
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
        bytes.push(0);
        Ok(())
    };
    push(&[folder.as_os_str().as_bytes()])?;
    for arg in argv {
        push(&[arg.as_bytes()])?;
    }
    for (name, value) in env {
        push(&[name.as_bytes(), b"=", value.as_bytes()])?;
    }
    let (length, body) = bytes.split_at_mut(size_of::<Length>());
    length.copy_from_slice(&(body.len() as u64).to_ne_bytes());
    Ok(bytes)
}

pub fn decode_request(mut body: &[u8]) -> Option<Request> {
    let mut number = || {
        let (word, rest) = body.split_first_chunk()?;
        body = rest;
        Some(u64::from_ne_bytes(*word))
    };
    let (time, memory, stack, arg_count) = (number()?, number()?, number()?, number()?);
    let mut strings = std::iter::from_fn(|| {
        let string = CStr::from_bytes_until_nul(body).ok()?;
        body = &body[string.count_bytes() + 1..];
        Some(string.to_owned())
    });
    Some(Request {
        time: Duration::from_micros(time),
        memory: Bytes(memory),
        stack: Bytes(stack),
        folder: strings.next()?,
        argv: strings.by_ref().take(arg_count as usize).collect(),
        env: strings.collect(),
    })
}

#[derive(Clone, Copy)]
pub struct Report {
    pub end: End,
    pub usage: Usage,
}

pub type ReportBytes = [[u8; 8]; 5];

const NOT_STARTED: u64 = 0;
const EXITED: u64 = 1;
const SIGNALLED: u64 = 2;
const OVER_TIME: u64 = 3;
const OVER_MEMORY: u64 = 4;
const STOPPED: u64 = 5;

pub fn encode_report(report: &io::Result<Report>) -> ReportBytes {
    let (kind, detail) = match report.as_ref().map(|report| report.end) {
        Err(error) => (NOT_STARTED, error.raw_os_error().unwrap_or(libc::EINVAL)),
        Ok(End::Exited(status)) => (EXITED, status),
        Ok(End::Signalled(signal)) => (SIGNALLED, signal),
        Ok(End::Exceeded(Limit::Time)) => (OVER_TIME, 0),
        Ok(End::Exceeded(Limit::Memory)) => (OVER_MEMORY, 0),
        // The judge enforces the other limits, and knows why it asked for a stop.
        Ok(End::Exceeded(Limit::Idle | Limit::Output) | End::Stopped) => (STOPPED, 0),
    };
    let usage = report.as_ref().map(|report| report.usage).unwrap_or_default();
    let (cpu, wall) = (usage.cpu.as_micros() as u64, usage.wall.as_micros() as u64);
    [kind, detail as u64, cpu, wall, usage.memory.0].map(u64::to_ne_bytes)
}

pub fn decode_report(bytes: ReportBytes) -> io::Result<Report> {
    let [kind, detail, cpu, wall, memory] = bytes.map(u64::from_ne_bytes);
    let end = match kind {
        NOT_STARTED => return Err(io::Error::from_raw_os_error(detail as i32)),
        EXITED => End::Exited(detail as i32),
        SIGNALLED => End::Signalled(detail as i32),
        OVER_TIME => End::Exceeded(Limit::Time),
        OVER_MEMORY => End::Exceeded(Limit::Memory),
        _ => End::Stopped,
    };
    let usage = Usage {
        cpu: Duration::from_micros(cpu),
        wall: Duration::from_micros(wall),
        memory: Bytes(memory),
    };
    Ok(Report { end, usage })
}
