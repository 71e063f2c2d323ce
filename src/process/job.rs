//! One running program as the judge sees it: its output pipes, and the limits that depend on them.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use super::launcher::{Launcher, Report};
use super::linger::Linger;
use super::sys::{self, Interest};
use super::tail::HeadAndTail;
use super::{Cancel, End, Program, Run, platform};
use crate::error::{Error, Result};
use crate::limits::Limit;

/// How often the judge looks up from the pipes to check for idleness and cancellation.
pub const TICK: Duration = Duration::from_millis(20);

/// What a runner lends to the jobs of one run.
pub struct Place<'a> {
    pub folder: &'a Path,
    pub buffer: &'a mut [u8],
    pub linger: &'a mut Linger,
    pub cancel: &'a Cancel,
}

pub struct Job<'a> {
    launcher: &'a Launcher,
    program: &'a Program,
    stdout: PipeReader,
    stderr: PipeReader,
    /// Held so that the pipes never reach end of file. That would prove nothing, since a stray
    /// child can keep them open; the launcher's report marks the end.
    _writers: [PipeWriter; 2],
    printed: u64,
    kept_stderr: HeadAndTail,
    stopped_for: Option<End>,
    report: Option<Report>,
}

impl<'a> Job<'a> {
    pub fn start(
        launcher: &'a Launcher,
        program: &'a Program,
        default_folder: &Path,
        stdin: BorrowedFd,
    ) -> Result<Self> {
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        let folder = program.folder.as_deref().unwrap_or(default_folder);
        launcher
            .launch(program, folder, [stdin, stdout_writer.as_fd(), stderr_writer.as_fd()])
            .map_err(|cause| cannot_start(program, &cause))?;
        Ok(Self {
            launcher,
            program,
            stdout,
            stderr,
            _writers: [stdout_writer, stderr_writer],
            printed: 0,
            kept_stderr: HeadAndTail::default(),
            stopped_for: None,
            report: None,
        })
    }

    /// What to wait for: stdout, stderr and the report.
    pub fn interests(&self) -> [Interest<'_>; 3] {
        if self.has_ended() {
            return [Interest::Nothing; 3];
        }
        [self.stdout.as_fd(), self.stderr.as_fd(), self.launcher.socket()].map(Interest::Read)
    }

    /// Handles those of [`Self::interests`] that are ready.
    pub fn advance(
        &mut self,
        ready: [bool; 3],
        buffer: &mut [u8],
        sink: &mut dyn Write,
    ) -> Result<()> {
        let [stdout, stderr, report] = ready;
        self.read([stdout, stderr], buffer, sink)?;
        if !report {
            return Ok(());
        }
        let report = self.launcher.report().map_err(|_| {
            Error::new("the process that launches programs for the judge was killed")
        })?;
        self.report = Some(report.map_err(|cause| cannot_start(self.program, &cause))?);
        // Every writer is dead, so what the pipes hold now is all there will be.
        loop {
            let pipes = [self.stdout.as_fd(), self.stderr.as_fd()].map(Interest::Read);
            match sys::poll(pipes, Duration::ZERO)? {
                [false, false] => return Ok(()),
                ready => self.read(ready, buffer, sink)?,
            }
        }
    }

    fn read(&mut self, ready: [bool; 2], buffer: &mut [u8], sink: &mut dyn Write) -> Result<()> {
        const PLENTY: u64 = 64 * 1024;
        let [stdout, stderr] = ready;
        if stdout {
            let count = self.stdout.read(buffer)?;
            let allowed = self.program.limits.output.0.saturating_sub(self.printed);
            if self.printed < PLENTY && self.printed + count as u64 >= PLENTY {
                platform::enlarge_pipe(self.stdout.as_fd());
            }
            self.printed += count as u64;
            sink.write_all(&buffer[..allowed.min(count as u64) as usize])?;
            if count as u64 > allowed {
                self.stop(End::Exceeded(Limit::Output));
            }
        }
        if stderr {
            let count = self.stderr.read(buffer)?;
            self.kept_stderr.push(&buffer[..count]);
        }
        Ok(())
    }

    /// Has the job killed. The first reason given becomes its end.
    pub fn stop(&mut self, reason: End) {
        if self.stopped_for.is_none() {
            self.stopped_for = Some(reason);
            // A dead launcher is noticed when its report is read.
            let _ = self.launcher.stop_job();
        }
    }

    pub fn has_ended(&self) -> bool {
        self.report.is_some()
    }

    pub fn is_working(&self) -> bool {
        !self.has_ended() && self.launcher.job_is_working()
    }

    pub fn end(&self) -> Option<End> {
        let reported = self.report?.end;
        Some(match (self.stopped_for, reported) {
            (Some(reason @ End::Exceeded(Limit::Output)), _) | (Some(reason), End::Stopped) => {
                reason
            }
            // It ended by itself before the request to stop arrived.
            _ => reported,
        })
    }

    pub fn into_run(self) -> Run {
        Run {
            end: self.end().unwrap_or(End::Stopped),
            usage: self.report.map(|report| report.usage).unwrap_or_default(),
            limits: self.program.limits,
            stderr: self.kept_stderr.into_bytes(),
            file_created: None,
        }
    }
}

fn cannot_start(program: &Program, cause: &io::Error) -> Error {
    let error = Error::file("run", Path::new(&program.argv[0]), cause);
    match cause.raw_os_error() {
        Some(libc::ENOEXEC | libc::ENOENT) => error.help(
            "a script needs a first line such as #!/bin/sh that names an installed interpreter",
        ),
        _ => error,
    }
}

/// Adds up the time during which a run had nothing to do. A program that waits for a core is
/// not idle, so a busy machine cannot turn an accepted solution into a slow one.
pub struct IdleClock {
    looked: Instant,
    idle: Duration,
}

impl IdleClock {
    pub fn start() -> Self {
        Self { looked: Instant::now(), idle: Duration::ZERO }
    }

    /// The idle time so far. `is_working` is asked at most once a tick.
    pub fn read(&mut self, is_working: impl FnOnce() -> bool) -> Duration {
        let passed = self.looked.elapsed();
        if passed >= TICK {
            self.looked = Instant::now();
            if !is_working() {
                // One look says little about a long gap, in which the judge itself was held up.
                self.idle += passed.min(3 * TICK);
            }
        }
        self.idle
    }
}
