//! Runs one program at a time, with a thread that watches it.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::job::{self, ProcessTree};
use super::{Stream, spawn};
use crate::run::os::{Activity, Exit, LaunchError};
use crate::run::{End, Program};
use crate::support::limits::{Limits, Usage};

/// How often a program is measured.
const TICK: Duration = Duration::from_millis(10);

/// Enforces a program's CPU and memory limits.
pub struct Launcher {
    running: Mutex<Option<(JoinHandle<Exit>, Arc<Watch>)>>,
}

/// What a launcher and its watcher share.
struct Watch {
    must_stop: AtomicBool,
    /// When the CPU time was last seen to grow.
    worked: Mutex<Instant>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Launcher {
    pub fn start() -> io::Result<Self> {
        Ok(Self { running: Mutex::new(None) })
    }

    /// Starts a program on these standard streams. One call of [`Self::wait`] must follow.
    pub fn spawn(&self, program: &Program, folder: &Path, stdio: [&Stream; 3]) -> io::Result<()> {
        let (job, started, limits) = (job::create()?, Instant::now(), program.limits);
        let leader = spawn::spawn(&program.argv, &program.env, folder, stdio, Some(&job))?;
        let watch = Arc::new(Watch {
            must_stop: AtomicBool::new(false),
            worked: Mutex::new(Instant::now()),
        });
        let (tree, shared) = (ProcessTree::new(job, leader), watch.clone());
        let watcher =
            thread::Builder::new().spawn(move || shared.until_the_end(tree, limits, started))?;
        *locked(&self.running) = Some((watcher, watch));
        Ok(())
    }

    /// Has the program killed. This is harmless if it has just ended.
    pub fn kill(&self) {
        locked(&self.running)
            .iter()
            .for_each(|(_, watch)| watch.must_stop.store(true, Ordering::SeqCst));
    }

    pub(super) fn has_ended(&self) -> bool {
        locked(&self.running).as_ref().is_none_or(|(watcher, _)| watcher.is_finished())
    }

    pub fn wait(&self) -> Result<Exit, LaunchError> {
        let running = locked(&self.running).take();
        running.and_then(|(watcher, _)| watcher.join().ok()).ok_or(LaunchError::LauncherLost)
    }

    /// `None` unless it has used CPU time of late. That is counted in steps of 16 ms, and a thread
    /// may have to wait as long again for a core.
    pub fn activity(&self) -> Option<Activity> {
        const OF_LATE: Duration = Duration::from_millis(150);
        let has_worked = locked(&self.running)
            .as_ref()
            .is_some_and(|(_, watch)| locked(&watch.worked).elapsed() < OF_LATE);
        has_worked.then_some(Activity::Working)
    }

    /// Not known, so a dialogue is always relayed.
    pub fn bytes_written(&self) -> Option<u64> {
        None
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.kill();
        let _ = self.wait();
    }
}

impl Watch {
    fn until_the_end(&self, mut tree: ProcessTree, limits: Limits, started: Instant) -> Exit {
        let mut cpu = Duration::ZERO;
        let end = loop {
            let usage = tree.measure();
            if std::mem::replace(&mut cpu, usage.cpu) < usage.cpu {
                *locked(&self.worked) = Instant::now();
            }
            let is_due = || self.must_stop.load(Ordering::SeqCst).then_some(End::Stopped);
            if let Some(end) =
                End::over(usage, limits).or_else(|| tree.leader_end(TICK)).or_else(is_due)
            {
                break end;
            }
        };
        let (wall, before) = (started.elapsed(), tree.measure());
        tree.kill();
        let after = tree.measure();
        // The final figures have the last word, since a limit can be crossed between two ticks.
        let usage = Usage { wall, cpu: after.cpu.max(before.cpu).max(cpu), ..after };
        Exit { end: End::over(usage, limits).unwrap_or(end), usage }
    }
}
