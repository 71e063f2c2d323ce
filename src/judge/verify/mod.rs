//! Judges a package's submissions as its contest would, and checks them against expectations.

mod expected;
mod generate;
mod time_limit;
mod validate;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub use expected::Violation;

use super::entry::Entry;
use super::schedule::Task;
use super::scheduler::{self, Event, Slot};
use super::{ProblemResult, Programs, duplicates};
use crate::problem::{Package, Role, Submission};
use crate::run::{Pool, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::verdict::Status;

/// The work on one package.
pub struct Verifier<'a> {
    pub package: &'a Package,
    pub pool: &'a mut Pool,
    pub cache: &'a Cache,
    /// Shows how far the work has got.
    pub progress: &'a (dyn Fn(String) + Sync),
}

pub struct Verification {
    pub time_limit: Duration,
    /// The time from which the limit was derived, if it was.
    pub slowest: Option<Duration>,
    /// What is wrong with the inputs, the validators or the checker, if anything.
    pub input_error: Option<Error>,
    /// In the order of the package's submissions.
    pub results: Vec<SubmissionResult>,
}

pub enum SubmissionResult {
    Skipped(Error),
    Judged { result: Box<ProblemResult>, violation: Option<Violation>, warning: Option<String> },
}

impl SubmissionResult {
    /// `None` if it was skipped.
    pub fn status(&self) -> Option<Status> {
        let Self::Judged { result, violation, .. } = self else { return None };
        let if_violated = result.verdict().status().max(Status::Failed);
        Some(if violation.is_some() { if_violated } else { Status::Passed })
    }
}

impl<'a> Verifier<'a> {
    pub fn verify(&mut self) -> Result<Verification> {
        let problem = &self.package.problem;
        self.make_missing_files(|_| true)?;
        let programs = Programs::new(problem, self.cache);
        let originals = duplicates::originals(problem);
        let mut entries = entries(&programs, &self.package.submissions, &originals);
        self.build(&programs, &entries)?;
        let input_error = self.validate(&programs, &originals)?;

        let (mut time_limit, mut slowest) = (problem.settings.time_limit.0, None);
        if !problem.rules.timing.is_declared {
            let derived = self.derive_time_limit(&mut entries)?;
            (time_limit, slowest) = (derived.limit, Some(derived.slowest));
        }
        let mut observe = self.progress_of("judging", entries.len());
        let results = scheduler::judge(self.pool, &slots(&entries), &mut observe)?;
        let judged = Vec::from_iter(entries.iter().zip(results));
        let results =
            self.pool.map(&judged, |runner, (entry, result)| check(runner, entry, result))?;
        Ok(Verification { time_limit, slowest, input_error, results })
    }

    /// Builds everything before the inputs are validated, so that no core waits for one validator.
    fn build(&mut self, programs: &Programs, entries: &[Entry]) -> Result<()> {
        const HELPERS: [Role; 3] = [Role::Checker, Role::Scorer, Role::Validator];
        let steps = Vec::from_iter(0..HELPERS.len() + entries.len());
        self.in_parallel("compiling", &steps, |runner, &step| match HELPERS.get(step) {
            // `programs` keeps a failure, and reports it when the helper is needed.
            Some(&role) => _ = programs.build(runner, role),
            None => entries[step - HELPERS.len()].perform(runner, Task::BuildSolution),
        })?;
        Ok(programs.build_all(self.pool, &[Role::Checker, Role::Scorer])?)
    }

    /// The results of `work` on each step, in order.
    fn in_parallel<'s, S: Sync, T: Send>(
        &mut self,
        activity: &str,
        steps: &'s [S],
        work: impl Fn(&mut Runner, &'s S) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (progress, name, total) = (self.progress, &self.package.problem.name, steps.len());
        let show = |done| progress(format!("{name}: {activity}, {done} of {total}"));
        let done = AtomicUsize::new(0);
        show(0);
        self.pool.map(steps, |runner, step| {
            let result = work(runner, step);
            show(done.fetch_add(1, Ordering::Relaxed) + 1);
            result
        })
    }

    /// An observer that shows which of `total` submissions the scheduler has reached.
    fn progress_of(
        &self,
        activity: &'a str,
        total: usize,
    ) -> impl FnMut(Event) -> ControlFlow<()> + use<'a> {
        let (progress, name, mut reached) = (self.progress, &self.package.problem.name, 0);
        move |event| {
            if let Event::Problem { .. } = event {
                reached += 1;
                progress(format!("{name}: {activity} submission {reached} of {total}"));
            }
            ControlFlow::Continue(())
        }
    }
}

fn entries<'a>(
    programs: &'a Programs,
    submissions: impl IntoIterator<Item = &'a Submission>,
    originals: &[usize],
) -> Vec<Entry<'a>> {
    let entry = |submission| Entry::in_contest(programs, Some(submission), originals.to_vec());
    submissions.into_iter().map(entry).collect()
}

fn slots<'a>(entries: &'a [Entry]) -> Vec<Slot<'a>> {
    entries.iter().map(Slot::Entry).collect()
}

/// Holds a submission's result against what is expected of it.
fn check(runner: &mut Runner, entry: &Entry, result: &ProblemResult) -> SubmissionResult {
    if let Some(failure) = result.setup_failure.as_ref().filter(|it| it.error.is_missing_tool()) {
        return SubmissionResult::Skipped(failure.error.clone());
    }
    let (problem, mut result) = (entry.programs.problem, Box::new(result.clone()));
    let contest = entry.tally.contest.as_ref().expect("a submission is judged as in its contest");
    let violation = expected::violation(problem, contest, &result);
    if let Some(Violation { case: Some(at), .. }) = violation {
        result.cases[at] = entry.with_failing_test(runner, result.indices[at], &result.cases[at]);
    }
    let warning =
        violation.is_none().then(|| expected::warning(problem, contest, &result)).flatten();
    SubmissionResult::Judged { result, violation, warning }
}
