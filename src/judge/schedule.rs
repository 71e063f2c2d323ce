//! The order in which workers take the steps of judging, and the order in which those are reported.
//!
//! A free worker takes the earliest step that need not wait for a build. So a problem is built only
//! when the workers have nothing earlier to do, and the first verdict never waits for the last build.

/// The work on one solution of one problem.
#[derive(Clone, Copy, Default)]
pub struct Workload {
    pub cases: usize,
    /// One case's result may make a later case needless.
    pub may_skip: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The index of its workload.
    pub entry: usize,
    /// Its place among the steps of that workload.
    number: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    BuildHelpers,
    BuildSolution,
    /// The case at this position of the workload.
    Run(usize),
}

/// The steps with which each workload starts. A checker often takes longest to build.
const BUILDS: [Task; 2] = [Task::BuildHelpers, Task::BuildSolution];

impl Step {
    pub fn task(self) -> Task {
        BUILDS.get(self.number).copied().unwrap_or_else(|| Task::Run(self.number - BUILDS.len()))
    }
}

pub struct Schedule {
    entries: Vec<Progress>,
    /// The entries that have begun and have steps left to take, and the next one to begin.
    open: Vec<usize>,
    next_to_report: Step,
}

struct Progress {
    may_skip: bool,
    /// One for each step. Steps are taken in order, and may finish in any.
    is_finished: Vec<bool>,
    taken: usize,
    running: usize,
}

impl Progress {
    /// What speaks against taking the next step now: it would wait for a build, or it would run
    /// beside this many cases that may yet make it needless.
    fn drawbacks(&self) -> (bool, usize) {
        let is_case = self.taken >= BUILDS.len();
        let would_wait = is_case && self.is_finished[..BUILDS.len()].contains(&false);
        (would_wait, if is_case && self.may_skip { self.running } else { 0 })
    }
}

impl Schedule {
    pub fn new(workloads: impl Iterator<Item = Workload>) -> Self {
        let progress = |Workload { cases, may_skip }| Progress {
            may_skip,
            is_finished: vec![false; BUILDS.len() + cases],
            taken: 0,
            running: 0,
        };
        let entries: Vec<Progress> = workloads.map(progress).collect();
        let open = Vec::from_iter((!entries.is_empty()).then_some(0));
        Self { entries, open, next_to_report: Step { entry: 0, number: 0 } }
    }

    pub fn step_count(&self) -> usize {
        self.entries.iter().map(|progress| progress.is_finished.len()).sum()
    }

    /// The step for a free worker. `None` once every step has been taken.
    pub fn take(&mut self) -> Option<Step> {
        let &entry = self.open.iter().min_by_key(|&&entry| self.entries[entry].drawbacks())?;
        let has_successor = entry + 1 < self.entries.len();
        let progress = &mut self.entries[entry];
        let step = Step { entry, number: progress.taken };
        progress.taken += 1;
        progress.running += 1;
        if step.number == 0 && has_successor {
            self.open.push(entry + 1);
        }
        if progress.taken == progress.is_finished.len() {
            self.open.retain(|&open| open != entry);
        }
        Some(step)
    }

    pub fn finish(&mut self, step: Step) {
        let progress = &mut self.entries[step.entry];
        progress.is_finished[step.number] = true;
        progress.running -= 1;
    }

    /// The next step in order, if it has finished.
    pub fn next_to_report(&mut self) -> Option<Step> {
        let step = self.next_to_report;
        let steps = &self.entries.get(step.entry)?.is_finished;
        if !steps[step.number] {
            return None;
        }
        self.next_to_report = if step.number + 1 < steps.len() {
            Step { number: step.number + 1, ..step }
        } else {
            Step { entry: step.entry + 1, number: 0 }
        };
        Some(step)
    }
}

#[cfg(test)]
mod tests;
