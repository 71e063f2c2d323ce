//! A program's processes as its launcher sees them: measuring, reaping and killing.

use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::system;
use crate::run::{End, StackSignal};
use crate::support::limits::{Bytes, Usage};

/// `ru_maxrss` is in bytes on Apple's systems and in KiB elsewhere.
const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
/// On macOS `ru_maxrss` also counts what malloc has freed, so a last sample takes its place.
const SAMPLES_THE_PEAK: bool = cfg!(all(target_os = "macos", not(plain_posix)));

/// The resource usage of a program's live processes at one instant.
#[derive(Default)]
pub struct UsageSample {
    /// The CPU time of these processes, and of the children that they have waited for.
    pub cpu: Duration,
    pub memory: Bytes,
    /// The CPU time of each process, without its children's.
    pub own_cpu: Vec<(Pid, Duration)>,
}

pub struct ProcessTree {
    leader: Pid,
    leader_status: Option<ExitStatus>,
    descendants: system::Descendants,
    /// The CPU time of the processes that have been reaped, and the peak memory so far.
    usage: Usage,
    /// The CPU time of each process at its last sample. If a parent ignores SIGCHLD, the kernel
    /// discards its children's times, and these samples are the only record.
    last_seen: HashMap<Pid, Duration>,
}

impl ProcessTree {
    pub fn new(leader: Pid) -> Self {
        Self {
            leader,
            leader_status: None,
            descendants: system::Descendants::of(leader),
            usage: Usage::default(),
            last_seen: HashMap::new(),
        }
    }

    pub fn leader_end(&self) -> Option<End> {
        let status = self.leader_status?;
        status.signal().map(End::Signalled).or(status.code().map(End::Exited))
    }

    /// The final usage, once every process has been reaped.
    pub fn usage(&self) -> Usage {
        Usage { cpu: self.usage.cpu.max(self.last_seen.values().sum()), ..self.usage }
    }

    /// The usage so far, including that of the live processes.
    pub fn measure(&mut self) -> Usage {
        let live = self.descendants.sample();
        self.last_seen.extend(live.own_cpu);
        self.usage.memory = self.usage.memory.max(live.memory);
        Usage { cpu: self.usage().cpu.max(self.usage.cpu + live.cpu), ..self.usage }
    }

    /// Signals the leader. On Linux, a thread that is named in its place is the one to handle the
    /// signal, and solutions often work in a second thread for the sake of its larger stack.
    pub fn signal_busy_thread(&self, signal: StackSignal) {
        let busy = system::running_thread(self.leader);
        let signal = match signal {
            StackSignal::Abort => Signal::ABORT,
            StackSignal::Quit => Signal::QUIT,
        };
        let _ = kill_process(busy.unwrap_or(self.leader), signal);
    }

    /// Kills the remaining processes, even outside the group. Returns whether there were any.
    pub fn kill_remaining(&mut self) -> bool {
        let has_children = self.reap();
        // They are listed first, since a process can be lost once its parent has died.
        let found = self.descendants.next_to_kill(has_children);
        let _ = kill_process_group(self.leader, Signal::KILL);
        let leader = self.leader_status.is_none().then_some(self.leader);
        for &pid in found.iter().chain(&leader) {
            let _ = kill_process(pid, Signal::KILL);
        }
        has_children || !found.is_empty()
    }

    /// Collects the children that have ended. Returns whether any is still alive.
    pub fn reap(&mut self) -> bool {
        let duration = |time: libc::timeval| {
            Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
        };
        if SAMPLES_THE_PEAK {
            self.measure();
        }
        let is_peak_known = SAMPLES_THE_PEAK && self.usage.memory.0 > 0;
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
            let (pid, used) = unsafe {
                let mut used: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG, &mut used), used)
            };
            if pid <= 0 {
                return pid == 0;
            }
            self.usage.cpu += duration(used.ru_utime) + duration(used.ru_stime);
            if !is_peak_known {
                self.usage.memory =
                    self.usage.memory.max(Bytes(used.ru_maxrss as u64 * MAX_RSS_UNIT));
            }
            if Pid::from_raw(pid) == Some(self.leader) {
                self.leader_status = Some(ExitStatus::from_raw(status));
            }
        }
    }
}
