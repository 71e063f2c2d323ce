//! The judge's stdout and stderr, and the progress line that shares the terminal with them.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anstream::AutoStream;
use clap::ColorChoice;
use terminal_size::terminal_size_of;

use super::style::{Theme, clip};
use crate::run::{signals, stdout_is_closed};
use crate::support::activity::Activity;
use crate::support::error::{Error, Result};
use crate::support::text::escape;

const REFRESH: Duration = Duration::from_millis(50);
/// Work that ends sooner than this shows no progress, which would only flicker.
const PROGRESS_DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Whether it is a terminal that follows escape sequences. On Windows, asking turns them on.
    pub fn is_terminal(self) -> bool {
        let is_terminal = match self {
            Self::Stdout => io::stdout().is_terminal() && follows_escapes(io::stdout()),
            Self::Stderr => io::stderr().is_terminal() && follows_escapes(io::stderr()),
        };
        is_terminal && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }

    /// Whether the terminal, or a variable such as NO_COLOR, asks for colour.
    pub(super) fn wants_color(self) -> bool {
        let choice = match self {
            Self::Stdout => AutoStream::choice(&io::stdout()),
            Self::Stderr => AutoStream::choice(&io::stderr()),
        };
        choice != anstream::ColorChoice::Never
    }

    /// `None` unless it is a terminal.
    pub(super) fn width(self) -> Option<usize> {
        let size = match self {
            Self::Stdout => terminal_size_of(io::stdout()),
            Self::Stderr => terminal_size_of(io::stderr()),
        };
        size.filter(|_| self.is_terminal()).map(|(width, _)| width.0.into())
    }
}

fn follows_escapes(stream: impl anstream::stream::RawStream) -> bool {
    AutoStream::always(stream).current_choice() == anstream::ColorChoice::AlwaysAnsi
}

/// Writes and flushes. Invalid UTF-8 is replaced on a Windows console, which would reject it.
pub fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    if cfg!(windows) && stdout.is_terminal() {
        stdout.write_all(String::from_utf8_lossy(bytes).as_bytes())?;
    } else {
        stdout.write_all(bytes)?;
    }
    stdout.flush()
}

pub struct Console {
    /// How text for stdout is drawn.
    pub out: Theme,
    /// How text for stderr is drawn.
    pub err: Theme,
    state: Mutex<ConsoleState>,
}

#[derive(Default)]
struct ConsoleState {
    /// Buffered stdout, which is flushed a few times a second rather than after each case.
    pending: Vec<u8>,
    progress: Option<(String, Instant)>,
    progress_is_drawn: bool,
    failure: Option<io::Error>,
}

impl Console {
    /// Runs `work` with a console, and leaves the terminal as it was.
    pub fn scope<T>(color: ColorChoice, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let [out, err] = [Stream::Stdout, Stream::Stderr].map(|stream| Theme::new(stream, color));
        let console = &Self { out, err, state: Mutex::default() };
        let shows_progress = Stream::Stderr.is_terminal();
        let result = thread::scope(|scope| {
            // The sender is dropped when `work` returns or panics, which ends the thread.
            let (_running, finished) = mpsc::channel::<()>();
            // If the thread cannot be spawned, output is only delayed.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                while finished.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                    let mut state = console.state();
                    state.flush();
                    if shows_progress {
                        state.draw_progress();
                    }
                }
            });
            work(console)
        });
        console.end_progress();
        console.flush().and(result)
    }

    /// Fails if anything so far could not be written.
    fn flush(&self) -> Result<()> {
        let mut state = self.state();
        state.flush();
        let failure = state.failure.take().map(Error::from);
        failure.map_or(Ok(()), |failure| Err(failure.during("cannot write to stdout:")))
    }

    pub fn write(&self, stream: Stream, text: &str) {
        let mut state = self.state();
        if stream == Stream::Stdout {
            state.pending.extend(text.as_bytes());
            return;
        }
        state.flush();
        state.erase_progress();
        let _ = io::stderr().write_all(text.as_bytes());
    }

    /// For stdout, in any encoding.
    pub fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        self.state().pending.extend(bytes);
        self.flush()
    }

    pub fn println(&self, line: impl AsRef<str>) {
        self.write(Stream::Stdout, &format!("{}\n", line.as_ref()));
    }

    pub fn eprintln(&self, line: impl AsRef<str>) {
        self.write(Stream::Stderr, &format!("{}\n", line.as_ref()));
    }

    pub fn progress(&self, text: String) {
        let mut state = self.state();
        let since = state.progress.take().map_or_else(Instant::now, |(_, since)| since);
        state.progress = Some((escape(text.as_bytes()), since));
    }

    pub fn end_progress(&self) {
        let mut state = self.state();
        state.progress = None;
        state.erase_progress();
    }

    fn state(&self) -> MutexGuard<'_, ConsoleState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConsoleState {
    fn flush(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        self.erase_progress();
        match write_stdout(&self.pending) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => signals::note_broken_pipe(),
            Err(error) => self.failure = Some(error),
            Ok(()) if stdout_is_closed() => self.failure = Some(io::Error::other("it is closed")),
            Ok(()) => {}
        }
        self.pending.clear();
    }

    fn draw_progress(&mut self) {
        let is_slow = |(_, since): &(String, Instant)| since.elapsed() > PROGRESS_DELAY;
        let line =
            match (self.progress.clone().filter(is_slow), Activity::current().filter(is_slow)) {
                (Some((text, since)), Some((activity, _))) => {
                    Some((format!("{text}; {activity}"), since))
                }
                (progress, activity) => progress.or(activity),
            };
        if let Some((text, since)) = line {
            // A line that wraps could not be erased again.
            let room = Stream::Stderr.width().unwrap_or(80).saturating_sub(1);
            let line = clip(&format!("[{:.1} s] {text}", since.elapsed().as_secs_f64()), room);
            let _ = io::stderr().write_all(format!("\r{line}\x1b[K").as_bytes());
            self.progress_is_drawn = true;
        } else {
            self.erase_progress();
        }
    }

    fn erase_progress(&mut self) {
        if std::mem::take(&mut self.progress_is_drawn) {
            let _ = io::stderr().write_all(b"\r\x1b[K");
        }
    }
}
