//! Runs one program at a time, in a scratch folder of its own.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use super::busy_wait::BusyWait;
use super::conversation::{self, Conversation, Participants, PipeMode};
use super::hosted::{self, Hosted};
use super::idle::{Ticker, counts_as_idle};
use super::job::{Job, RunContext, Stdout, Streams};
use super::os::{self, Launcher, PollEvent};
use super::{Cancel, End, Program, Run, RunFile, RunFolder};
use crate::support::error::{FileContext, Result};
use crate::support::files::{self, LineEndCleaner};
use crate::support::limits::Limit;

pub struct Runner {
    /// Started when first needed. Dropped before `folder`, in which their programs run.
    launchers: Vec<Launcher>,
    pub folder: RunFolder,
    buffer: Vec<u8>,
    busy_wait: BusyWait,
    pub(super) cancel: Cancel,
}

/// A run that a person watches. Its stderr is the judge's own.
#[derive(Clone, Copy)]
pub struct Foreground<'a> {
    /// `None` for the judge's own stdin, on which the program may wait for as long as it likes.
    pub input: Option<&'a Path>,
    /// The program inherits the judge's stdout too, and so buffers as on any terminal.
    pub prints_directly: bool,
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

    /// For work that waits without running a program.
    pub fn check_cancelled(&self) -> Result<()> {
        self.cancel.check()
    }

    /// Runs `program` to its end. `input` is passed as a file, so that the program may map it, and
    /// may leave it unread without a deadlock.
    pub fn run(
        &mut self,
        program: &Program,
        input: Option<&Path>,
        output: &mut dyn Write,
    ) -> Result<Run> {
        let program = &*program.as_built()?;
        let streams = Streams {
            stdin: self.open_input(program, input)?,
            stdout: Stdout::Captured,
            stderr: None,
        };
        let run = self.run_on(program, streams, program.limits.idle(), output)?;
        program.check_unchanged(&run).map(|()| run)
    }

    pub fn run_in_foreground(
        &mut self,
        program: &Program,
        how: Foreground,
        output: &mut dyn Write,
    ) -> Result<Run> {
        // A stack that is printed at the time limit would read as a crash.
        let program = &Program { stack_signal: None, ..program.clone() };
        let [own_stdin, own_stdout, own_stderr] = os::own_streams()?;
        let (stdin, idle_limit) = match how.input {
            Some(input) => (self.open_input(program, Some(input))?, program.limits.idle()),
            None => {
                os::hold_foreground();
                let stdin = File::from(own_stdin);
                let is_redirected = stdin.metadata().is_ok_and(|file| file.is_file());
                let stdin =
                    if is_redirected { os::protect_input(stdin, Duration::MAX)? } else { stdin };
                (stdin.into(), Duration::MAX)
            }
        };
        let stdout =
            if how.prints_directly { Stdout::Direct(own_stdout) } else { Stdout::Captured };
        self.run_on(
            program,
            Streams { stdin, stdout, stderr: Some(own_stderr) },
            idle_limit,
            output,
        )
    }

    /// Puts the input where the program expects it, and returns its stdin.
    fn open_input(&self, program: &Program, input: Option<&Path>) -> Result<os::StdioHandle> {
        let named = program.files.input.as_ref().zip(input);
        if let Some((name, input)) = named {
            io::copy(
                &mut File::open(input).on_file("read", input)?,
                &mut File::create(self.folder.working.join(name))?,
            )
            .on_file("copy", input)?;
        }
        let stdin = input.filter(|_| named.is_none() || program.files.are_optional);
        match stdin {
            Some(path) => {
                let protect = |file| os::protect_input(file, program.limits.idle());
                Ok(File::open(path).and_then(protect).on_file("read", path)?.into())
            }
            None => Ok(File::open(os::NULL_DEVICE)?.into()),
        }
    }

    fn run_on(
        &mut self,
        program: &Program,
        streams: Streams,
        idle_limit: Duration,
        output: &mut dyn Write,
    ) -> Result<Run> {
        let named = program.files.output.as_ref().map(|name| self.folder.working.join(name));
        let is_too_long =
            || named.iter().flat_map(fs::metadata).any(|file| file.len() > program.limits.output.0);
        let (mut printed, mut placed) = (Vec::new(), Vec::new());
        let run = self.with_launchers(|[launcher], context| {
            placed = context.folder.fill(&program.working_files)?;
            let stdout: &mut dyn Write = if named.is_some() { &mut printed } else { output };
            let mut job = Job::start(launcher, program, context.folder, streams)?;
            let (mut ticker, mut idle) = (Ticker::start(), Duration::ZERO);
            let mut has_printed = false;
            while !job.has_ended() {
                let ready = os::wait_for(job.events(), ticker.remaining())?;
                job.advance(ready, context.buffer, stdout)?;
                context.cancel.check()?;
                // Most programs print once and then exit, so spin briefly instead of sleeping.
                if ready == [true, false, false] && !std::mem::replace(&mut has_printed, true) {
                    let ended = || os::wait_for([PollEvent::Ended(launcher)], Duration::ZERO);
                    context.busy_wait.until(|| !matches!(ended(), Ok([false])));
                }
                if let Some(passed) = ticker.tick()
                    && counts_as_idle(&[job.activity()], job.events())?
                {
                    idle += passed;
                }
                if idle > idle_limit {
                    job.stop(End::Exceeded(Limit::Idle));
                }
                if is_too_long() {
                    job.stop(End::Exceeded(Limit::Output));
                }
            }
            Ok(job.into_run())
        });
        let run = run.and_then(|run| match &named {
            Some(path) => collect_output_file(program, run, path, &printed, output),
            None => Ok(run),
        });
        let leftovers = self.folder.sweep()?;
        let is_new = |name: &_| placed.binary_search(name).is_err() && !program.files.has(name);
        let file_created = leftovers.into_iter().find(is_new);
        Ok(Run { file_created, ..run? })
    }

    /// Runs two programs, each reading what the other prints. `None` if `pipe_mode` gave up.
    pub fn converse(
        &mut self,
        participants: Participants,
        pipe_mode: PipeMode,
    ) -> Result<Option<Conversation>> {
        let (solution, interactor) =
            (&*participants.solution.as_built()?, &*participants.interactor.as_built()?);
        let participants = Participants { solution, interactor, ..participants };
        let conversation = self.with_launchers(|launchers, context| {
            context.folder.fill(&participants.solution.working_files)?;
            let interactor = &in_own_folder(participants.interactor, context.folder)?;
            let participants = Participants { interactor, ..participants };
            conversation::converse(launchers, participants, pipe_mode, context)
        });
        self.folder.sweep()?;
        if let Ok(Some(conversation)) = &conversation {
            solution.check_unchanged(&conversation.solution)?;
            interactor.check_unchanged(&conversation.interactor)?;
        }
        conversation
    }

    /// Runs a tester on `input`, with a last argument that makes it start the solution.
    pub fn host(
        &mut self,
        solution: &Program,
        tester: &Program,
        input: &Path,
        output: &mut dyn Write,
    ) -> Result<Hosted> {
        let programs = [&*solution.as_built()?, &*tester.as_built()?];
        let stdin = self.open_input(tester, Some(input))?;
        let hosted = self.with_launchers(|launchers, context| {
            hosted::host(launchers, programs, stdin, output, context)
        });
        self.folder.sweep()?;
        let hosted = hosted?;
        hosted.solution.iter().try_for_each(|run| programs[0].check_unchanged(run))?;
        programs[1].check_unchanged(&hosted.tester).map(|()| hosted)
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
            folder: &self.folder,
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

/// Moves an interactor that has working files out of the solution's working folder.
fn in_own_folder(interactor: &Program, run_folder: &RunFolder) -> Result<Program> {
    if interactor.working_files.is_empty() {
        return Ok(interactor.clone());
    }
    let folder = run_folder.path(RunFile::InteractorFolder);
    files::remove(&folder);
    files::create_folder(&folder)?;
    interactor.working_files.iter().try_for_each(|file| file.copy_into(&folder))?;
    Ok(interactor.clone().in_folder(&folder))
}

/// Passes on the file at `path` as the program's output. `printed` is what it wrote to stdout.
fn collect_output_file(
    program: &Program,
    run: Run,
    path: &Path,
    printed: &[u8],
    output: &mut dyn Write,
) -> Result<Run> {
    let has_written = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if has_written {
        let mut file = File::open(path).on_file("read", path)?.take(program.limits.output.0);
        let mut line_ends = LineEndCleaner::of_output();
        let mut piece = vec![0; 64 * 1024];
        while let count @ 1.. = file.read(&mut piece)? {
            line_ends.forward(&piece[..count], false, output)?;
        }
        line_ends.forward(&[], true, output)?;
    } else if program.files.are_optional {
        output.write_all(printed)?;
    }
    let printed_instead_of_file =
        !has_written && !program.files.are_optional && !printed.trim_ascii().is_empty();
    Ok(Run { printed_instead_of_file, ..run })
}
