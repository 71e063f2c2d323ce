//! The launcher's own side: start a program, watch it, kill all of it, reply.

use std::ffi::CString;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::exec::Exec;
use super::pipes::readable;
use super::signals::{self, Blocked};
use super::tree::ProcessTree;
use super::wire::{self, LaunchReply, LaunchRequest};
use super::{fork, system};
use crate::run::busy_wait::BusyWait;
use crate::run::os::Exit;
use crate::run::{End, StackSignal};
use crate::support::limits::{Limit, Usage};

/// How often a program is measured. A run shorter than this never pays for a measurement.
const TICK: Duration = Duration::from_millis(10);
/// With vfork a program starts 0.15 ms sooner than with fork, but its peak memory is then at least
/// the launcher's few MiB. So vfork is used only after this many runs.
const FORKED_RUNS: usize = 100;

/// Serves until the judge has gone. This process must have one thread, and starts no other.
pub fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (sigchld, sigchld_writer) = UnixStream::pair()?;
    // A signal that the shell ignored would otherwise stay ignored in every program.
    (1..32).filter(|&signal| signal != libc::SIGPIPE).for_each(signals::restore_default);
    signals::block(Blocked::None);
    system::adopt_orphans();
    signals::catch_interrupts();
    signal_hook::low_level::pipe::register(libc::SIGCHLD, sigchld_writer)?;
    let inherited: Vec<CString> = std::env::vars_os()
        .flat_map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()))
        .collect();
    let mut server = Server { socket, sigchld, runs: 0 };
    let mut busy_wait = BusyWait::default();
    while !signals::interrupted() {
        let (request, stdio) = wire::receive(&server.socket)?;
        let stdio = stdio.try_into().or(Err(io::ErrorKind::InvalidData))?;
        let exit = server.run(&request, &inherited, stdio);
        let reply: LaunchReply = exit.map_err(|error| error.raw_os_error().unwrap_or(libc::EINVAL));
        wire::send(&server.socket, &reply, &[])?;
        busy_wait.until(|| readable([&server.socket], Duration::ZERO) == [true]);
    }
    Ok(())
}

struct Server {
    socket: UnixStream,
    /// Becomes readable when a child ends.
    sigchld: UnixStream,
    runs: usize,
}

impl Server {
    fn run(
        &mut self,
        request: &LaunchRequest,
        env: &[CString],
        stdio: [OwnedFd; 3],
    ) -> io::Result<Exit> {
        let started = Instant::now();
        let mut tree = ProcessTree::new(self.spawn(&Exec::new(request, env, stdio))?);
        let stop_reason = self.watch(&mut tree, request);
        let wall = started.elapsed();
        let at_limit = request
            .stack_signal
            .filter(|_| stop_reason == Some(End::Exceeded(Limit::Time)))
            .map(|signal| self.ask_for_stack(&mut tree, signal));
        while tree.kill_remaining() {
            self.sleep([&self.sigchld]);
        }
        let usage = Usage { wall, ..at_limit.unwrap_or_else(|| tree.usage()) };
        // The final usage decides: a limit can be crossed between two ticks, and some systems
        // cannot measure a running program at all.
        let end = End::over(usage, request.limits).or(stop_reason).or(tree.leader_end());
        Ok(Exit { end: end.unwrap_or(End::Stopped), usage })
    }

    /// A freshly written executable is busy for as long as any process still holds it open, so
    /// that failure is tried again.
    fn spawn(&mut self, exec: &Exec) -> io::Result<Pid> {
        self.runs += 1;
        let spawn = if self.runs <= FORKED_RUNS { fork::spawn } else { system::spawn_vfork };
        let mut tries_left = 20;
        loop {
            signals::block(Blocked::All);
            // SAFETY: a launcher has one thread, and its signals are blocked.
            let spawned = unsafe { spawn(exec) };
            signals::block(Blocked::None);
            match spawned {
                Err(error)
                    if error.kind() == io::ErrorKind::ExecutableFileBusy && tries_left > 0 =>
                {
                    tries_left -= 1;
                    std::thread::sleep(TICK);
                }
                done => return done,
            }
        }
    }

    /// Waits for the leader to end, or returns the reason to end it.
    fn watch(&self, tree: &mut ProcessTree, request: &LaunchRequest) -> Option<End> {
        let mut measured = Instant::now();
        loop {
            let [_, has_message] = self.sleep([&self.sigchld, &self.socket]);
            tree.reap();
            if tree.leader_end().is_some() {
                return None;
            }
            // During a run the judge's only message is "kill", and a closed socket means the same.
            if has_message || signals::interrupted() {
                return Some(End::Stopped);
            }
            if measured.elapsed() >= TICK {
                measured = Instant::now();
                if let Some(end) = End::over(tree.measure(), request.limits) {
                    return Some(end);
                }
            }
        }
    }

    /// Lets the program print its stack. Returns its usage before that, which is what counts.
    fn ask_for_stack(&self, tree: &mut ProcessTree, signal: StackSignal) -> Usage {
        /// A sanitizer needs up to a second to look up source lines.
        const TIMEOUT: Duration = Duration::from_secs(5);
        let (usage, asked) = (tree.measure(), Instant::now());
        tree.signal_busy_thread(signal);
        while tree.leader_end().is_none() && asked.elapsed() < TIMEOUT && !signals::interrupted() {
            if let [_, true] = self.sleep([&self.sigchld, &self.socket]) {
                break;
            }
            tree.reap();
        }
        usage
    }

    /// Sleeps until the next tick or until a source is readable. The first must be `sigchld`.
    fn sleep<const N: usize>(&self, sources: [&UnixStream; N]) -> [bool; N] {
        let ready = readable(sources, TICK);
        if ready[0] {
            let _ = (&self.sigchld).read(&mut [0; 64]);
        }
        ready
    }
}
