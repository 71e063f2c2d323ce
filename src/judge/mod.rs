//! Judging: builds what a problem needs, runs its cases, and turns what happened into verdicts.
//! Nothing here prints; reporters are told through [`Event`]s and read the results.

mod attempt;
mod crash;
mod explain;
mod harness;
mod reference;
mod results;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

pub use attempt::{Attempt, Symptom};
pub use harness::{Harness, Helper};
pub use reference::{Answer, Reference, Validity};
pub use results::{CaseResult, Failure, Obstacle, Outcome, Preview, ProblemResult};

use crate::build::{Builder, Profile};
use crate::error::{Error, Result};
use crate::limits::Bytes;
use crate::process::{Pool, Runner};
use crate::project::{Case, Expected, Selection};
use crate::text::{shell_word, shown};
use crate::verdict::Verdict;

pub enum Event<'a> {
    Building,
    /// The results of this problem follow.
    Problem(&'a Selection, &'a ProblemResult),
    Case(&'a CaseResult),
}

pub struct Session {
    pub builder: Builder,
    pub profile: Profile,
    pub fail_fast: bool,
}

impl Session {
    /// Judges the cases in parallel, and tells `observe` of them in the order given.
    pub fn judge(
        &self,
        pool: &mut Pool,
        selections: &[Selection],
        mut observe: impl FnMut(Event) + Send,
    ) -> Result<Outcome> {
        let started = Instant::now();
        observe(Event::Building);
        let harnesses =
            pool.map(selections, |runner, selection| self.prepare(runner, selection))?;

        // Each problem is announced by a step without a case, which keeps it in order.
        let mut steps: Vec<(usize, Option<(&Harness, &Case)>)> = Vec::new();
        for (index, (selection, harness)) in selections.iter().zip(&harnesses).enumerate() {
            steps.push((index, None));
            if let Ok(harness) = harness {
                steps.extend(selection.cases.iter().map(|case| (index, Some((harness, case)))));
            }
        }
        let saved = SavedOutputs::default();
        let work = |runner: &mut Runner, step: usize| {
            let (index, job) = steps[step];
            job.map(|(harness, case)| {
                self.judge_case(runner, harness, &selections[index].name, case, &saved)
            })
        };

        let mut problems: Vec<ProblemResult> = Vec::new();
        pool.run_in_order(steps.len(), work, |step, result| {
            let index = steps[step].0;
            let verdict = match result {
                Some(case) => {
                    observe(Event::Case(&case));
                    let verdict = case.verdict;
                    problems[index].cases.push(case);
                    verdict
                }
                None => {
                    let obstacle = harnesses[index].as_ref().err().cloned();
                    let verdict =
                        obstacle.as_ref().map_or(Verdict::Accepted, |obstacle| obstacle.verdict);
                    problems.push(ProblemResult {
                        name: selections[index].name.clone(),
                        obstacle,
                        cases: Vec::new(),
                    });
                    observe(Event::Problem(&selections[index], &problems[index]));
                    verdict
                }
            };
            if self.fail_fast && verdict != Verdict::Accepted {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;

        let selected: usize = selections.iter().map(|selection| selection.cases.len()).sum();
        let judged: usize = problems.iter().map(|problem| problem.cases.len()).sum();
        Ok(Outcome { problems, not_run: selected - judged, elapsed: started.elapsed() })
    }

    fn prepare(&self, runner: &mut Runner, selection: &Selection) -> Result<Harness, Obstacle> {
        let problem = selection.problem.as_ref().map_err(Clone::clone)?;
        problem.solution()?;
        if selection.cases.is_empty() {
            let help = match problem.overrides.tests {
                Some(_) => "name the files NAME.in and NAME.out".to_owned(),
                None => {
                    format!(
                        "put NAME.in and NAME.out there, or run `judge add {}`",
                        shell_word(&problem.name)
                    )
                }
            };
            return Err(Error::new(format!("there are no cases in {}", shown(&problem.testdata)))
                .help(help)
                .into());
        }
        Harness::build(runner, &self.builder, problem, self.profile)
    }

    fn judge_case(
        &self,
        runner: &mut Runner,
        harness: &Harness,
        problem: &str,
        case: &Case,
        saved: &SavedOutputs,
    ) -> CaseResult {
        let mut try_to_judge = || {
            if let Some(defect) = &case.defect {
                return Err(Error::clone(defect));
            }
            let expected = match &case.expected {
                Expected::At(path) => Some(path.as_path()),
                Expected::Missing(_) if !harness.needs_expected() => None,
                Expected::Missing(path) => {
                    return Err(Error::new(format!("{} has no expected file", shown(&case.input)))
                        .help(format!("create {}, or let `judge bless` write it", shown(path))));
                }
            };
            let attempt = harness.attempt(runner, &case.input, expected)?;
            let save_at =
                |size| saved.admit(size, || self.builder.cache.failed_output(problem, &case.name));
            attempt.into_result(harness, &case.name, save_at)
        };
        try_to_judge().unwrap_or_else(|error| CaseResult::unjudged(&case.name, error))
    }
}

/// Keeps a thousand runaway printers from filling the disk.
#[derive(Default)]
struct SavedOutputs(AtomicU64);

impl SavedOutputs {
    fn admit(&self, size: u64, path: impl FnOnce() -> PathBuf) -> Option<PathBuf> {
        (self.0.fetch_add(size, Ordering::Relaxed) < Bytes::mib(1024).0).then(path)
    }
}
