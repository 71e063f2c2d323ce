//! One running program as the judge sees it: its output pipes, and the limits that depend on them.
//!
//! A run ends on the launcher's word and not at end of file, since a stray child can hold stdout
//! open. On Windows CRLF becomes LF here, so that nothing which reads output needs a rule for it.

use std::io::{self, PipeReader, Read, Write};
use std::path::Path;
use std::time::Duration;

use super::busy_wait::BusyWait;
use super::os::{self, Activity, Exit, LaunchError, Launcher, PollEvent};
use super::stderr::StderrLog;
use super::{Cancel, End, Program, Run, RunFolder};
use crate::support::error::{Error, Result};
use crate::support::files::LineEndCleaner;
use crate::support::limits::Limit;

/// Where a job's stdout goes.
pub enum Stdout {
    /// To the judge, which holds the pipe open so that end of file causes no wake-up.
    Captured,
    /// To the judge, which notices when the program closes it.
    Relayed,
    Direct(os::StdioHandle),
}

pub struct Streams {
    pub stdin: os::StdioHandle,
    pub stdout: Stdout,
    /// `None` to capture stderr.
    pub stderr: Option<os::StdioHandle>,
}

/// What a runner lends to the jobs of one run.
pub struct RunContext<'a> {
    pub folder: &'a RunFolder,
    pub buffer: &'a mut [u8],
    pub busy_wait: &'a mut BusyWait,
    pub cancel: &'a Cancel,
}

pub struct Job<'a> {
    launcher: &'a Launcher,
    program: &'a Program,
    /// `None` if stdout bypasses the judge, or has been closed.
    stdout: Option<PipeReader>,
    stderr: PipeReader,
    /// Held so that the pipes never reach end of file. A stray child can keep them open anyway, so
    /// only the launcher's report marks the end of the run.
    _writers: Vec<os::StdioHandle>,
    printed: u64,
    line_ends: LineEndCleaner,
    /// The program has written something since the last call of `activity`.
    has_printed: bool,
    stderr_log: StderrLog<'a>,
    stop_reason: Option<End>,
    exit: Option<Exit>,
}

impl<'a> Job<'a> {
    pub fn start(
        launcher: &'a Launcher,
        program: &'a Program,
        run_folder: &'a RunFolder,
        Streams { stdin, stdout, stderr: shown_stderr }: Streams,
    ) -> Result<Self> {
        let (stderr, stderr_writer) = os::pipe()?;
        let stderr_writer = os::StdioHandle::from(stderr_writer);
        let folder = program.folder.as_deref().unwrap_or(&run_folder.working);
        let is_held = matches!(stdout, Stdout::Captured);
        let (stdout, stdout_writer) = match stdout {
            Stdout::Direct(stream) => (None, stream),
            _ => os::pipe().map(|(reader, writer)| (Some(reader), writer.into()))?,
        };
        launcher
            .spawn(
                program,
                folder,
                [&stdin, &stdout_writer, shown_stderr.as_ref().unwrap_or(&stderr_writer)],
            )
            .map_err(|cause| cannot_start(program, &cause))?;
        let held = is_held.then_some(stdout_writer);
        Ok(Self {
            launcher,
            program,
            stdout,
            stderr,
            _writers: held.into_iter().chain([stderr_writer]).collect(),
            printed: 0,
            line_ends: LineEndCleaner::of_output(),
            has_printed: false,
            stderr_log: StderrLog::new(run_folder.scratch.path()),
            stop_reason: None,
            exit: None,
        })
    }

    /// What to wait for: stdout, stderr and the exit.
    pub fn events(&self) -> [PollEvent<'_>; 3] {
        let [stdout, stderr] = self.pipes();
        if self.has_ended() {
            [PollEvent::Never; 3]
        } else {
            [stdout, stderr, PollEvent::Ended(self.launcher)]
        }
    }

    fn pipes(&self) -> [PollEvent<'_>; 2] {
        [
            self.stdout.as_ref().map_or(PollEvent::Never, PollEvent::Readable),
            PollEvent::Readable(&self.stderr),
        ]
    }

    /// Handles those of [`Self::events`] that have happened.
    pub fn advance(
        &mut self,
        [stdout, stderr, ended]: [bool; 3],
        buffer: &mut [u8],
        sink: &mut dyn Write,
    ) -> Result<()> {
        self.read([stdout, stderr], buffer, sink)?;
        if !ended {
            return Ok(());
        }
        self.exit = Some(self.launcher.wait().map_err(|error| match error {
            LaunchError::NotStarted(cause) => cannot_start(self.program, &cause),
            LaunchError::LauncherLost => {
                Error::new("the process that launches programs for the judge was killed")
            }
        })?);
        // Every writer is dead, so what the pipes hold now is all there will be.
        loop {
            match os::wait_for(self.pipes(), Duration::ZERO)? {
                [false, false] => return Ok(self.line_ends.forward(&[], true, sink)?),
                ready => self.read(ready, buffer, sink)?,
            }
        }
    }

    fn read(&mut self, ready: [bool; 2], buffer: &mut [u8], sink: &mut dyn Write) -> Result<()> {
        const GROW_PIPE_AFTER: u64 = 64 * 1024;
        let [stdout, stderr] = ready;
        self.has_printed |= stdout || stderr;
        if let Some(pipe) = self.stdout.as_mut().filter(|_| stdout) {
            let count = pipe.read(buffer)? as u64;
            let allowed = self.program.limits.output.0.saturating_sub(self.printed);
            if self.printed < GROW_PIPE_AFTER && self.printed + count >= GROW_PIPE_AFTER {
                os::grow_pipe_buffer(pipe);
            }
            self.printed += count;
            self.line_ends.forward(&buffer[..allowed.min(count) as usize], false, sink)?;
            if count > allowed {
                self.stop(End::Exceeded(Limit::Output));
            } else if count == 0 {
                self.stdout = None;
            }
        }
        if stderr {
            let count = self.stderr.read(buffer)?;
            self.stderr_log.push(&buffer[..count]);
        }
        Ok(())
    }

    /// Asks the launcher to kill the program. The first reason given becomes its [`End`].
    pub fn stop(&mut self, reason: End) {
        if self.stop_reason.is_none() {
            self.stop_reason = Some(reason);
            self.launcher.kill();
        }
    }

    pub fn has_ended(&self) -> bool {
        self.exit.is_some()
    }

    pub fn has_closed_stdout(&self) -> bool {
        self.stdout.is_none()
    }

    /// What the program is doing now. Where Windows saw no CPU time, recent output counts as work.
    pub fn activity(&mut self) -> Activity {
        let has_printed = std::mem::take(&mut self.has_printed);
        match self.launcher.activity() {
            _ if self.has_ended() => Activity::Waiting,
            Some(activity) => activity,
            None if has_printed => Activity::Working,
            None => Activity::Reading,
        }
    }

    pub fn end(&self) -> Option<End> {
        let reported = self.exit?.end;
        Some(match (self.stop_reason, reported) {
            (Some(reason @ End::Exceeded(Limit::Output)), _) | (Some(reason), End::Stopped) => {
                reason
            }
            // The program exited, or went over a limit, before the request to stop arrived.
            _ => reported,
        })
    }

    pub fn into_run(self) -> Run {
        Run {
            end: self.end().unwrap_or(End::Stopped),
            usage: self.exit.map(|exit| exit.usage).unwrap_or_default(),
            limits: self.program.limits,
            stderr: self.stderr_log.finish(),
            printed: self.printed,
            printed_instead_of_file: false,
            file_created: None,
        }
    }
}

fn cannot_start(program: &Program, cause: &io::Error) -> Error {
    let error = Error::file("run", Path::new(&program.argv[0]), cause);
    match os::explain_start_failure(cause) {
        Some(advice) => error.help(advice),
        None => error,
    }
}
