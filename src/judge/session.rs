//! Judges the cases of several problems in parallel, and reports them in order.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::{CaseResult, Detail, Outcome, ProblemResult, Programs, SetupFailure};
use crate::build::Profile;
use crate::problem::load::Selection;
use crate::problem::{Case, Problem, Role};
use crate::run::{Pool, Runner};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::verdict::Verdict;

/// How many failures are shown in full. The others have only their line in the list.
pub const SCREENS: usize = 3;

pub enum Event<'a> {
    Building,
    /// The cases of this problem follow. `problem` is `None` if it could not be loaded.
    Problem {
        problem: Option<&'a Problem>,
        result: &'a ProblemResult,
    },
    Case(&'a CaseResult),
}

pub struct Session {
    pub profile: Profile,
    pub fail_fast: bool,
    pub detail: Detail,
    /// Lets a tool add what it can find out about a case that failed.
    pub add_evidence: fn(&Programs, &mut Runner, &Case, &mut CaseResult) -> Result<()>,
}

/// The start of a problem is a step too, which keeps it in order with the cases around it.
enum SessionStep<'a> {
    Start(&'a Selection, &'a Result<Programs<'a>, SetupFailure>),
    Judge(&'a Programs<'a>, &'a Case),
}

enum StepResult<'a> {
    Started(&'a Selection, ProblemResult),
    Judged(CaseResult),
}

impl Session {
    pub fn programs<'a>(&self, problem: &'a Problem, cache: &'a Cache) -> Programs<'a> {
        Programs::new(problem, cache).with_profile(self.profile).with_detail(self.detail)
    }

    pub fn judge(
        &self,
        pool: &mut Pool,
        cache: &Cache,
        selections: &[Selection],
        mut observe: impl FnMut(Event) + Send,
    ) -> Result<Outcome> {
        let started = Instant::now();
        observe(Event::Building);
        let built =
            pool.map(selections, |runner, selection| self.build(runner, cache, selection))?;
        let mut steps = Vec::new();
        for (selection, programs) in selections.iter().zip(&built) {
            steps.push(SessionStep::Start(selection, programs));
            if let Ok(programs) = programs {
                steps.extend(
                    selection.cases().iter().map(|case| SessionStep::Judge(programs, case)),
                );
            }
        }

        let mut problems: Vec<ProblemResult> = Vec::new();
        let failures = FirstFailures::default();
        let work = |runner: &mut Runner, index: usize| {
            let gets_screen = || self.detail == Detail::Everything || failures.admits(index);
            self.run_step(runner, &steps[index], gets_screen)
        };
        pool.run_in_order(steps.len(), work, |_, step| {
            let verdict = match step {
                StepResult::Started(selection, result) => {
                    observe(Event::Problem {
                        problem: selection.problem.as_ref().ok(),
                        result: &result,
                    });
                    let verdict = result.verdict();
                    problems.push(result);
                    verdict
                }
                StepResult::Judged(case) => {
                    observe(Event::Case(&case));
                    let verdict = case.verdict;
                    problems.last_mut().expect("a start precedes its cases").cases.push(case);
                    verdict
                }
            };
            let stops = self.fail_fast && verdict != Verdict::Accepted;
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;

        let selected: usize = selections.iter().map(|selection| selection.cases().len()).sum();
        let judged: usize = problems.iter().map(|problem| problem.cases.len()).sum();
        Ok(Outcome {
            detail: self.detail,
            problems,
            not_run: selected - judged,
            elapsed: started.elapsed(),
        })
    }

    fn build<'a>(
        &self,
        runner: &mut Runner,
        cache: &'a Cache,
        selection: &'a Selection,
    ) -> Result<Programs<'a>, SetupFailure> {
        let problem = selection.problem.as_ref().map_err(Clone::clone)?;
        if problem.command.is_none() {
            problem.required(Role::Main)?;
        }
        problem.require_cases()?;
        let programs = self.programs(problem, cache);
        programs.grader(runner)?;
        programs.solution(runner)?;
        Ok(programs)
    }

    fn run_step<'a>(
        &self,
        runner: &mut Runner,
        step: &SessionStep<'a>,
        gets_screen: impl Fn() -> bool,
    ) -> StepResult<'a> {
        match *step {
            SessionStep::Start(selection, programs) => {
                let heading = programs
                    .as_ref()
                    .map_err(Clone::clone)
                    .and_then(|programs| programs.empty_result(runner));
                let not_run = |failure| ProblemResult::not_run(&selection.name, failure);
                StepResult::Started(selection, heading.unwrap_or_else(not_run))
            }
            SessionStep::Judge(programs, case) => {
                let result = self.judge_case(runner, programs, case, gets_screen);
                StepResult::Judged(
                    result.unwrap_or_else(|error| CaseResult::unjudged(&case.name, &error)),
                )
            }
        }
    }

    fn judge_case(
        &self,
        runner: &mut Runner,
        programs: &Programs,
        case: &Case,
        gets_screen: impl Fn() -> bool,
    ) -> Result<CaseResult> {
        let solution = programs.solution(runner)?;
        let mut result = programs.run_case(runner, solution, case);
        if result.verdict != Verdict::Accepted && gets_screen() {
            (self.add_evidence)(programs, runner, case, &mut result)?;
        }
        Ok(result)
    }
}

/// The steps of the earliest failures so far. Evidence can take long to find, so it is sought only
/// for a failure that may be among those that get a screen.
#[derive(Default)]
struct FirstFailures(Mutex<BTreeSet<usize>>);

impl FirstFailures {
    fn admits(&self, step: usize) -> bool {
        let mut steps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        steps.insert(step);
        steps.iter().take(SCREENS).any(|&first| first == step)
    }
}
