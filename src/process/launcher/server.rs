//! The launcher's own side: start a job, watch it, end all of it, report.

use std::ffi::CString;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, IntoRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

use libc::{c_int, pid_t};

use super::wire::{self, Report};
use crate::limits::{Limit, Usage};
use crate::process::exec::{Exec, Request};
use crate::process::linger::Linger;
use crate::process::sys::{self, Interest, Waited};
use crate::process::{End, platform, signals};

/// How often a job is measured. A run shorter than this never pays for a measurement.
const TICK: Duration = Duration::from_millis(10);

pub fn serve() -> io::Result<()> {
    platform::adopt_orphans();
    let server = Server {
        socket: UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?),
        wake_ups: wake_on_signals()?,
        inherited: std::env::vars_os()
            .filter_map(|(name, value)| {
                CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()).ok()
            })
            .collect(),
    };
    platform::shed_memory();
    let mut linger = Linger::default();
    while let Some((request, stdio)) = server.next_request()? {
        let report = server.run(&request, stdio);
        (&server.socket).write_all(wire::encode_report(&report).as_flattened())?;
        linger.until(Interest::Read(server.socket.as_fd()));
    }
    Ok(())
}

/// Returns a pipe that becomes readable when a child ends or we are told to quit.
fn wake_on_signals() -> io::Result<PipeReader> {
    static WRITER: AtomicI32 = AtomicI32::new(-1);
    extern "C" fn wake(signal: c_int) {
        if signal != libc::SIGCHLD {
            signals::note_interrupt(signal);
        }
        // SAFETY: `write` is async-signal-safe, and the descriptor is never closed.
        unsafe { libc::write(WRITER.load(Ordering::SeqCst), b"!".as_ptr().cast(), 1) };
    }
    let (reader, writer) = io::pipe()?;
    sys::set_nonblocking(writer.as_fd())?;
    WRITER.store(writer.into_raw_fd(), Ordering::SeqCst);
    for signal in signals::INTERRUPTS.into_iter().chain([libc::SIGCHLD]) {
        signals::handle(signal, wake);
    }
    Ok(reader)
}

struct Server {
    socket: UnixStream,
    wake_ups: PipeReader,
    inherited: Vec<CString>,
}

impl Server {
    /// The next job and its standard streams, or `None` when the judge is gone.
    fn next_request(&self) -> io::Result<Option<(Request, [OwnedFd; 3])>> {
        while !signals::interrupted() {
            let mut length = wire::Length::default();
            let (received, stdio) = sys::receive_with_fds(self.socket.as_fd(), &mut length)?;
            if received == 0 {
                break;
            }
            (&self.socket).read_exact(&mut length[received..])?;
            // The judge's stop is only ever peeked at while its job runs, and is skipped here.
            if length != wire::STOP {
                let mut body = vec![0; u64::from_ne_bytes(length) as usize];
                (&self.socket).read_exact(&mut body)?;
                return Ok(wire::decode_request(&body).zip(stdio));
            }
        }
        Ok(None)
    }

    fn run(&self, request: &Request, stdio: [OwnedFd; 3]) -> io::Result<Report> {
        let exec = Exec::new(request, &self.inherited, stdio);
        let started = Instant::now();
        let mut family =
            Family { leader: spawn_patiently(&exec)?, status: None, usage: Usage::default() };
        drop(exec);
        let cut_short = self.watch(&mut family, request);
        family.usage.wall = started.elapsed();
        self.end_all(&mut family);

        let Family { usage, status, .. } = family;
        let signal = status.and_then(|status| status.signal());
        // The limits are checked again, since a job can cross one between two ticks.
        let over = exceeded(&usage, request).filter(|_| cut_short.is_none());
        let end = match (cut_short.or(over), signal) {
            (Some(end), _) => end,
            (None, Some(signal)) => End::Signalled(signal),
            (None, None) => End::Exited(status.and_then(|status| status.code()).unwrap_or(-1)),
        };
        Ok(Report { end, usage })
    }

    /// Waits for the leader to end, or returns the reason to end it.
    fn watch(&self, family: &mut Family, request: &Request) -> Option<End> {
        let mut measured = Instant::now();
        loop {
            let judge_spoke = self.wait(Interest::Read(self.socket.as_fd()));
            family.reap();
            if family.status.is_some() {
                return None;
            }
            // Mid-job, the judge says nothing but "stop", and a closed socket means the same.
            if judge_spoke || signals::interrupted() {
                return Some(End::Stopped);
            }
            if measured.elapsed() >= TICK {
                measured = Instant::now();
                let living = platform::footprint(own_pid());
                family.usage.memory = family.usage.memory.max(living.memory);
                let cpu = family.usage.cpu + living.cpu;
                if let Some(end) = exceeded(&Usage { cpu, ..family.usage }, request) {
                    return Some(end);
                }
            }
        }
    }

    /// Kills and reaps whatever is left, including processes that have left the group.
    fn end_all(&self, family: &mut Family) {
        sys::kill_group(family.leader);
        while family.reap() == Survivors::Some {
            if family.status.is_none() {
                sys::kill(family.leader);
            }
            // Each death hands us the next generation.
            platform::children(own_pid()).into_iter().for_each(sys::kill);
            self.wait(Interest::Nothing);
        }
    }

    /// Sleeps until a signal, the next tick or `other`, and says whether `other` is ready.
    fn wait(&self, other: Interest) -> bool {
        let wake_ups = Interest::Read(self.wake_ups.as_fd());
        let [woken, ready] = sys::poll([wake_ups, other], TICK).unwrap_or_default();
        if woken {
            let _ = (&self.wake_ups).read(&mut [0; 64]);
        }
        ready
    }
}

/// A job's processes, and the total of those that have ended.
struct Family {
    leader: pid_t,
    status: Option<ExitStatus>,
    usage: Usage,
}

#[derive(PartialEq)]
enum Survivors {
    Some,
    None,
}

impl Family {
    fn reap(&mut self) -> Survivors {
        loop {
            match sys::reap_any() {
                Waited::AllRunning => return Survivors::Some,
                Waited::NoChildren => return Survivors::None,
                Waited::Ended(child) => {
                    self.usage.cpu += child.cpu;
                    self.usage.memory = self.usage.memory.max(child.memory);
                    if child.pid == self.leader {
                        self.status = Some(child.status);
                    }
                }
            }
        }
    }
}

fn exceeded(usage: &Usage, request: &Request) -> Option<End> {
    let memory = (usage.memory > request.memory).then_some(Limit::Memory);
    let time = (usage.cpu > request.time).then_some(Limit::Time);
    memory.or(time).map(End::Exceeded)
}

/// A freshly written executable is busy for as long as any process still holds it open.
fn spawn_patiently(exec: &Exec) -> io::Result<pid_t> {
    for _ in 0..20 {
        match platform::spawn(exec) {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(TICK)
            }
            done => return done,
        }
    }
    platform::spawn(exec)
}

fn own_pid() -> pid_t {
    std::process::id() as pid_t
}
