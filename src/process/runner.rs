//! Runs one program at a time, in a scratch folder of its own.

use std::fs::{self, File};
use std::io::Write;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::conversation::{self, Conversation};
use super::job::{IdleClock, Job, Place, TICK};
use super::launcher::Launcher;
use super::linger::Linger;
use super::sys::{self, Interest};
use super::{Cancel, End, Program, Run};
use crate::error::{FileContext, Result};
use crate::files::{self, Scratch};
use crate::limits::Limit;

pub struct Runner {
    /// Started when first needed. Dropped before `scratch`, in which their jobs run.
    launchers: Vec<Launcher>,
    scratch: Scratch,
    working_folder: PathBuf,
    buffer: Vec<u8>,
    linger: Linger,
    pub(super) cancel: Cancel,
}

impl Runner {
    pub(super) fn new(scratch_parent: &Path, cancel: Cancel) -> Result<Self> {
        let scratch = Scratch::new_in(scratch_parent)?;
        let working_folder = scratch.path().join("run");
        files::create_folder(&working_folder)?;
        Ok(Self {
            launchers: Vec::new(),
            scratch,
            working_folder,
            buffer: vec![0; 128 * 1024],
            linger: Linger::default(),
            cancel,
        })
    }

    /// A path that only this runner uses.
    pub fn scratch_path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Runs `program` to its end. `stdin` is passed as a file, so that the program may map it,
    /// and may leave it unread without a deadlock.
    pub fn run(
        &mut self,
        program: &Program,
        stdin: Option<&Path>,
        stdout: &mut dyn Write,
    ) -> Result<Run> {
        let stdin = stdin.unwrap_or(Path::new("/dev/null"));
        let stdin = File::open(stdin).on_file("read", stdin)?;
        let run = self.with_launchers(|[launcher], place| {
            let mut job = Job::start(launcher, program, place.folder, stdin.as_fd())?;
            let mut clock = IdleClock::start();
            let mut has_spoken = false;
            while !job.has_ended() {
                let ready = sys::poll(job.interests(), TICK)?;
                job.advance(ready, place.buffer, stdout)?;
                place.cancel.check()?;
                // Most programs print once, and then exit.
                if ready == [true, false, false] && !std::mem::replace(&mut has_spoken, true) {
                    place.linger.until(Interest::Read(launcher.socket()));
                }
                if clock.read(|| job.is_working()) > program.limits.idle() {
                    job.stop(End::Exceeded(Limit::Idle));
                }
            }
            Ok(job.into_run())
        });
        let file_created = self.sweep();
        Ok(Run { file_created, ..run? })
    }

    /// Runs two programs, each reading what the other prints. The solution is stopped once the
    /// interactor has ended in a way that `accepts` does not.
    pub fn converse(
        &mut self,
        solution: &Program,
        interactor: &Program,
        accepts: impl Fn(End) -> bool,
    ) -> Result<Conversation> {
        let conversation = self.with_launchers(|launchers, place| {
            conversation::relay(launchers, [solution, interactor], place, accepts)
        });
        self.sweep();
        conversation
    }

    /// Empties the working folder, since what one run leaves behind must not change the verdict
    /// of the next. Returns the name of something that was there.
    fn sweep(&self) -> Option<PathBuf> {
        let litter = files::children(&self.working_folder);
        for path in &litter {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
        litter.first()?.file_name().map(PathBuf::from)
    }

    fn with_launchers<const N: usize, T>(
        &mut self,
        work: impl FnOnce([&Launcher; N], Place) -> Result<T>,
    ) -> Result<T> {
        while self.launchers.len() < N {
            let launcher = Launcher::start().on_file("start a copy of", Path::new("the judge"))?;
            self.launchers.push(launcher);
        }
        let place = Place {
            folder: &self.working_folder,
            buffer: &mut self.buffer,
            linger: &mut self.linger,
            cancel: &self.cancel,
        };
        let result = work(std::array::from_fn(|index| &self.launchers[index]), place);
        if result.is_err() {
            // A job may still be running. Dropping its launcher kills it.
            self.launchers.clear();
        }
        result
    }
}
