//! Runners on parallel threads, with results delivered in order.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::{Cancel, Runner, os, signals};
use crate::support::error::Result;

pub struct Pool {
    size: NonZeroUsize,
    scratch_parent: PathBuf,
    cancel: Cancel,
    runners: Vec<Runner>,
}

impl Pool {
    pub fn new(size: NonZeroUsize, scratch_parent: PathBuf, cancel: Cancel) -> Self {
        os::allow_more_open_files();
        Self { size, scratch_parent, cancel, runners: Vec::new() }
    }

    /// A runner for work on the calling thread.
    pub fn runner(&mut self) -> Result<&mut Runner> {
        let cancel = self.cancel.clone();
        Ok(&mut self.runners(1, &cancel)?[0])
    }

    /// Calls `work` for each index below `count`, and `deliver` on each result in index order,
    /// until it breaks. Work that was cancelled is never delivered, and is an error.
    pub fn run_in_order<T: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Runner, usize) -> T + Sync,
        deliver: impl FnMut(usize, T) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        // Workers deliver for one another, so a result costs no wake-up of a third thread.
        let queue = Mutex::new((0, HashMap::new(), deliver));
        self.distribute(count, &|runner, index, batch| {
            let result = work(runner, index);
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            let (next_to_deliver, waiting, deliver) = &mut *queue;
            waiting.insert(index, result);
            while !batch.is_set()
                && let Some(result) = waiting.remove(next_to_deliver)
            {
                if deliver(*next_to_deliver, result).is_break() {
                    batch.set();
                }
                *next_to_deliver += 1;
            }
        })
    }

    /// The results of `work` on each item, in order.
    pub fn map<'a, I: Sync, T: Send>(
        &mut self,
        items: &'a [I],
        work: impl Fn(&mut Runner, &'a I) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut results = Vec::with_capacity(items.len());
        let collect = |_, result| {
            results.push(result);
            ControlFlow::Continue(())
        };
        self.run_in_order(items.len(), |runner, index| work(runner, &items[index]), collect)?;
        Ok(results)
    }

    /// Gives each index below `count` to the next free worker, until `work` sets the flag that it is
    /// given, which also stops the runs under way. It is an error if the pool was cancelled. This is
    /// not generic, so that the threading is compiled once rather than for each caller.
    pub fn distribute(
        &mut self,
        count: usize,
        work: &(dyn Fn(&mut Runner, usize, &Cancel) + Sync),
    ) -> Result<()> {
        let batch = &self.cancel.child();
        let next_index = AtomicUsize::new(0);
        let serve = |runner: &mut Runner| {
            loop {
                let index = next_index.fetch_add(1, Ordering::Relaxed);
                if index >= count || batch.is_set() {
                    return;
                }
                work(runner, index, batch);
            }
        };
        if let Some((first, others)) = self.runners(count, batch)?.split_first_mut() {
            std::thread::scope(|scope| {
                for runner in others {
                    // If a thread cannot be spawned, the other workers take its share.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, || serve(runner));
                }
                serve(first);
            });
        }
        self.cancel.check()
    }

    fn runners(&mut self, wanted: usize, cancel: &Cancel) -> Result<&mut [Runner]> {
        let count = wanted.min(self.size.get());
        while self.runners.len() < count {
            // A runner has processes and scratch files, so Ctrl-C must now wait for clean-up.
            signals::catch_interrupts();
            self.runners.push(Runner::new(&self.scratch_parent, cancel.clone())?);
        }
        for runner in &mut self.runners {
            runner.cancel = cancel.clone();
        }
        Ok(&mut self.runners[..count])
    }
}
