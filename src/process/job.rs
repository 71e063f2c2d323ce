//! One running program as the judge sees it: its output pipes, and the limits that depend on them.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::os::{self, Event, Exit, LaunchError, Launcher};
use super::tail::HeadAndTail;
use super::{End, Program, Run};
use crate::error::{Error, Result};
use crate::limits::Limit;

/// How often the judge looks up from the pipes to check for idleness and cancellation.
pub const TICK: Duration = Duration::from_millis(20);

pub struct Job<'a> {
    launcher: &'a Launcher,
    program: &'a Program,
    stdout: PipeReader,
    stderr: PipeReader,
    /// Held so that the pipes never reach end of file. That would prove nothing, since a stray
    /// child can keep them open; the launcher's word marks the end.
    _writers: [PipeWriter; 2],
    printed: u64,
    kept_stderr: HeadAndTail,
    stopped_for: Option<End>,
    exit: Option<Exit>,
}

impl<'a> Job<'a> {
    pub fn start(
        launcher: &'a Launcher,
        program: &'a Program,
        default_folder: &Path,
        stdin: impl Into<os::Stream>,
    ) -> Result<Self> {
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        let folder = program.folder.as_deref().unwrap_or(default_folder);
        launcher
            .spawn(program, folder, (stdin.into(), &stdout_writer, &stderr_writer))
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
            exit: None,
        })
    }

    /// What to wait for: stdout, stderr and the exit.
    pub fn events(&self) -> [Event<'_>; 3] {
        if self.has_ended() {
            return [Event::Never; 3];
        }
        [Event::Readable(&self.stdout), Event::Readable(&self.stderr), Event::Ended(self.launcher)]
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
            let pipes = [&self.stdout, &self.stderr].map(Event::Readable);
            match os::wait_for(pipes, Duration::ZERO)? {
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
                os::enlarge(&self.stdout);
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
            self.launcher.kill();
        }
    }

    pub fn has_ended(&self) -> bool {
        self.exit.is_some()
    }

    pub fn is_working(&self) -> bool {
        !self.has_ended() && self.launcher.is_working()
    }

    pub fn end(&self) -> Option<End> {
        let reported = self.exit?.end;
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
            usage: self.exit.map(|exit| exit.usage).unwrap_or_default(),
            limits: self.program.limits,
            stderr: self.kept_stderr.into_bytes(),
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
