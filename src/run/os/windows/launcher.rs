//! Runs one program at a time, with a thread that watches it.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::job::{self, ProcessTree};
use super::{StdioHandle, spawn};
use crate::run::os::{Activity, Exit, LaunchError};
use crate::run::{End, Program};
use crate::support::limits::{Limits, Usage};

/// How often a program is measured.
const TICK: Duration = Duration::from_millis(10);

/// Enforces a program's CPU and memory limits.
pub struct Launcher {
    running: Mutex<Option<WatcherThread>>,
}

/// The thread that watches the running program.
struct WatcherThread {
    thread: JoinHandle<Exit>,
    state: Arc<WatchState>,
}

/// What a launcher and its watcher share.
struct WatchState {
    must_stop: AtomicBool,
    /// When the CPU time was last seen to grow.
    last_active: Mutex<Instant>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Launcher {
    pub fn start() -> io::Result<Self> {
        Ok(Self { running: Mutex::new(None) })
    }

    /// Starts a program on these standard streams. One call of [`Self::wait`] must follow.
    pub fn spawn(
        &self,
        program: &Program,
        folder: &Path,
        stdio: [&StdioHandle; 3],
    ) -> io::Result<()> {
        let (job, started, limits) = (job::create()?, Instant::now(), program.limits);
        let leader = spawn::spawn(&program.argv, &program.env, folder, stdio, Some(&job))?;
        let state = Arc::new(WatchState {
            must_stop: AtomicBool::new(false),
            last_active: Mutex::new(Instant::now()),
        });
        let (tree, shared) = (ProcessTree::new(job, leader), state.clone());
        let thread =
            thread::Builder::new().spawn(move || shared.watch_until_exit(tree, limits, started))?;
        *locked(&self.running) = Some(WatcherThread { thread, state });
        Ok(())
    }

    /// Asks for the program to be killed. This is harmless if it has just ended.
    pub fn kill(&self) {
        if let Some(watcher) = &*locked(&self.running) {
            watcher.state.must_stop.store(true, Ordering::SeqCst);
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        locked(&self.running).as_ref().is_none_or(|watcher| watcher.thread.is_finished())
    }

    pub fn wait(&self) -> Result<Exit, LaunchError> {
        let running = locked(&self.running).take();
        running.and_then(|watcher| watcher.thread.join().ok()).ok_or(LaunchError::LauncherLost)
    }

    /// `None` unless the program has used CPU time recently. The window is generous because Windows
    /// counts CPU time in steps of 16 ms, and a thread may wait as long again for a core.
    pub fn activity(&self) -> Option<Activity> {
        const RECENTLY: Duration = Duration::from_millis(150);
        let has_worked = locked(&self.running)
            .as_ref()
            .is_some_and(|watcher| locked(&watcher.state.last_active).elapsed() < RECENTLY);
        has_worked.then_some(Activity::Working)
    }

    /// Unknown on Windows, so an interactive run always goes through the judge's relay.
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

impl WatchState {
    fn watch_until_exit(&self, mut tree: ProcessTree, limits: Limits, started: Instant) -> Exit {
        let mut cpu = Duration::ZERO;
        let end = loop {
            let usage = tree.measure();
            if std::mem::replace(&mut cpu, usage.cpu) < usage.cpu {
                *locked(&self.last_active) = Instant::now();
            }
            let stop_requested = || self.must_stop.load(Ordering::SeqCst).then_some(End::Stopped);
            if let Some(end) =
                End::over(usage, limits).or_else(|| tree.leader_end(TICK)).or_else(stop_requested)
            {
                break end;
            }
        };
        let (wall, before) = (started.elapsed(), tree.measure());
        tree.kill();
        let after = tree.measure();
        // The final usage decides, since a limit can be crossed between two ticks.
        let usage = Usage { wall, cpu: after.cpu.max(before.cpu).max(cpu), ..after };
        Exit { end: End::over(usage, limits).unwrap_or(end), usage }
    }
}
