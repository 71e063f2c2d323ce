//! Runs one program at a time, in a scratch folder of its own.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::busy_wait::BusyWait;
use super::conversation::{self, Conversation, Partners, Wiring};
use super::idle::{Ticker, waits_for_judge};
use super::job::{Job, Stdout};
use super::os::{self, Activity, Event, Launcher};
use super::{Cancel, End, Program, Run, RunFolder};
use crate::error::{FileContext, Result};
use crate::limits::Limit;

pub struct Runner {
    /// Started when first needed. Dropped before `folder`, in which their programs run.
    launchers: Vec<Launcher>,
    pub folder: RunFolder,
    buffer: Vec<u8>,
    busy_wait: BusyWait,
    pub(super) cancel: Cancel,
}

/// What a runner lends to the jobs of one run.
pub(super) struct RunContext<'a> {
    pub folder: &'a Path,
    pub buffer: &'a mut [u8],
    pub busy_wait: &'a mut BusyWait,
    pub cancel: &'a Cancel,
}

impl Runner {
    pub(super) fn new(scratch_parent: &Path, cancel: Cancel) -> Result<Self> {
        Ok(Self {
            launchers: Vec::new(),
            folder: RunFolder::new_in(scratch_parent)?,
            buffer: vec![0; 128 * 1024],
            busy_wait: BusyWait::default(),
            cancel,
        })
    }

    /// Runs `program` to its end. `stdin` is passed as a file, so that the program may map it,
    /// and may leave it unread without a deadlock.
    pub fn run(
        &mut self,
        program: &Program,
        stdin: Option<&Path>,
        stdout: &mut dyn Write,
    ) -> Result<Run> {
        let stdin = stdin.unwrap_or(Path::new(os::NULL_DEVICE));
        let stdin = File::open(stdin).on_file("read", stdin)?;
        let run = self.with_launchers(|[launcher], context| {
            let mut job = Job::start(launcher, program, context.folder, stdin, Stdout::Captured)?;
            let (mut ticker, mut idle) = (Ticker::start(), Duration::ZERO);
            let mut has_spoken = false;
            while !job.has_ended() {
                let ready = os::wait_for(job.events(), ticker.remaining())?;
                job.advance(ready, context.buffer, stdout)?;
                context.cancel.check()?;
                // Most programs print once, and then exit.
                if ready == [true, false, false] && !std::mem::replace(&mut has_spoken, true) {
                    let ended = || os::wait_for([Event::Ended(launcher)], Duration::ZERO);
                    context.busy_wait.until(|| !matches!(ended(), Ok([false])));
                }
                if let Some(passed) = ticker.tick()
                    && job.activity() != Activity::Working
                    && !waits_for_judge(job.events())?
                {
                    idle += passed;
                }
                if idle > program.limits.idle() {
                    job.stop(End::Exceeded(Limit::Idle));
                }
            }
            Ok(job.into_run())
        });
        let file_created = self.folder.sweep();
        Ok(Run { file_created, ..run? })
    }

    /// Runs two programs, each reading what the other prints. `None` if `wiring` gave up.
    pub fn converse(&mut self, partners: Partners, wiring: Wiring) -> Result<Option<Conversation>> {
        let conversation = self.with_launchers(|launchers, context| {
            conversation::hold(launchers, partners, wiring, context)
        });
        self.folder.sweep();
        conversation
    }

    fn with_launchers<const N: usize, T>(
        &mut self,
        work: impl FnOnce([&Launcher; N], RunContext) -> Result<T>,
    ) -> Result<T> {
        while self.launchers.len() < N {
            let launcher = Launcher::start().on_file("start a copy of", Path::new("the judge"))?;
            self.launchers.push(launcher);
        }
        let context = RunContext {
            folder: &self.folder.working,
            buffer: &mut self.buffer,
            busy_wait: &mut self.busy_wait,
            cancel: &self.cancel,
        };
        let result = work(std::array::from_fn(|index| &self.launchers[index]), context);
        if result.is_err() {
            // A job may still be running. Dropping its launcher kills it.
            self.launchers.clear();
        }
        result
    }
}
