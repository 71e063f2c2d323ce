//! The scheduler: it builds and runs entries on every worker, and reports them in order.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::entry::Entry;
use super::schedule::{Schedule, Step, Task, Workload};
use super::{CaseResult, ProblemResult};
use crate::problem::Problem;
use crate::run::{Pool, Runner};
use crate::support::error::{Error, Result};

/// A place in the order of the report.
#[derive(Clone, Copy)]
pub enum Slot<'a> {
    Entry(&'a Entry<'a>),
    /// A problem that could not be loaded is still reported in its turn.
    Unloaded {
        name: &'a str,
        error: &'a Error,
    },
}

impl<'a> Slot<'a> {
    fn entry(self) -> Option<&'a Entry<'a>> {
        if let Self::Entry(entry) = self { Some(entry) } else { None }
    }

    fn heading(self) -> ProblemResult {
        match self {
            Self::Entry(entry) => entry.heading(),
            Self::Unloaded { name, error } => ProblemResult::not_run(name, error.clone().into()),
        }
    }
}

pub enum Event<'a> {
    /// The cases of this problem follow. `problem` is `None` if it could not be loaded.
    Problem {
        problem: Option<&'a Problem>,
        result: &'a ProblemResult,
    },
    Case(&'a CaseResult),
}

/// Told of each event in order. If it breaks, nothing later runs or counts.
pub type Observer<'a> = dyn FnMut(Event) -> ControlFlow<()> + Send + 'a;

/// The result of each entry that was reached. It is the same on any number of workers.
pub fn judge(
    pool: &mut Pool,
    slots: &[Slot],
    observe: &mut Observer,
) -> Result<Vec<ProblemResult>> {
    let reached = Vec::from_iter(slots.iter().zip(run(pool, slots, observe)?));
    let results = pool.map(&reached, |runner, (slot, reported)| {
        slot.entry().map_or_else(|| slot.heading(), |entry| entry.result(runner, reported))
    })?;
    // Some cases are known to count only now that their groups have been graded.
    for (result, (_, reported)) in results.iter().zip(&reached) {
        let cases = result.indices.iter().zip(&result.cases);
        for (_, case) in cases.filter(|(index, _)| reported.binary_search(index).is_err()) {
            let _ = observe(Event::Case(case));
        }
    }
    Ok(results)
}

struct State<'a, 'o> {
    schedule: Schedule,
    observe: &'a mut Observer<'o>,
    /// For each entry that has been reached, the indices of the cases that have been reported.
    reported: Vec<Vec<usize>>,
}

/// Runs the cases that are expected to count. Returns the indices of those that were reported, in
/// ascending order, for each entry that was reached.
pub fn run(pool: &mut Pool, slots: &[Slot], observe: &mut Observer) -> Result<Vec<Vec<usize>>> {
    let workload = |slot: &Slot| slot.entry().map_or(Workload::default(), Entry::workload);
    let schedule = Schedule::new(slots.iter().map(workload));
    let step_count = schedule.step_count();
    let state = Mutex::new(State { schedule, observe, reported: Vec::new() });
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    pool.distribute(step_count, &|runner: &mut Runner, _, stop| {
        let Some(step) = lock().schedule.take() else { return };
        if let Some(entry) = slots[step.entry].entry() {
            entry.perform(runner, step.task());
        }
        // Workers report for one another, so a result costs no wake-up of a third thread.
        let mut state = lock();
        state.schedule.finish(step);
        while !stop.is_set()
            && let Some(step) = state.schedule.next_to_report()
        {
            if state.report(slots[step.entry], step).is_break() {
                stop.set();
            }
        }
    })?;
    let mut reported = std::mem::take(&mut lock().reported);
    reported.iter_mut().for_each(|indices| indices.sort_unstable());
    Ok(reported)
}

impl State<'_, '_> {
    fn report(&mut self, slot: Slot, step: Step) -> ControlFlow<()> {
        match (step.task(), slot.entry()) {
            (Task::BuildSolution, entry) => {
                self.reported.push(Vec::new());
                let problem = entry.map(|entry| entry.programs.problem);
                (self.observe)(Event::Problem { problem, result: &slot.heading() })
            }
            (Task::Run(position), Some(entry)) if entry.is_sure_to_count(position) => {
                let index = entry.order[position];
                let Some(case) = entry.tally.result_of(index) else {
                    return ControlFlow::Continue(());
                };
                self.reported[step.entry].push(index);
                (self.observe)(Event::Case(&case))
            }
            _ => ControlFlow::Continue(()),
        }
    }
}
