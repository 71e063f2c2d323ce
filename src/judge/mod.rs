//! Judging: builds what a problem needs, runs its cases, and turns what happened into verdicts.
//! Nothing here prints; reporters are told through [`Event`]s and read the results.

mod attempt;
pub mod compare;
mod crash;
mod explain;
mod grader;
mod interaction;
mod programs;
mod protocol;
mod reference;
mod results;
mod ruling;

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

pub use attempt::{Attempt, Caveat, Symptom, verdict_of_run};
pub use grader::Grader;
pub use programs::{Helper, Solution, Validity};
pub use protocol::Points;
pub use reference::{Answer, Reference, Standing};
pub use results::{CaseResult, Detail, Evidence, Mark, Obstacle, Outcome, Preview, ProblemResult};

use crate::build::Profile;
use crate::problem::load::Selection;
use crate::problem::{Case, Problem, Role};
use crate::run::{Pool, Runner};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::limits::Bytes;
use crate::support::verdict::Verdict;
use crate::tools::shape::failing_test::Inquiry;

/// A thousand runaway printers must not fill the disk.
const MOST_SAVED: Bytes = Bytes::mib(1024);

pub enum Event<'a> {
    Building,
    /// The results of this problem follow. The last are the warnings of a build made just now.
    Problem(&'a Selection, &'a ProblemResult, &'a [String]),
    Case(&'a CaseResult),
}

pub struct Session<'a> {
    pub cache: &'a Cache,
    pub profile: Profile,
    pub fail_fast: bool,
    pub detail: Detail,
}

/// A problem whose programs are built.
struct Prepared<'a> {
    problem: &'a Problem,
    grader: Grader,
    solution: Solution,
    /// Built only when a failing test has to be named.
    brute: OnceLock<Option<Helper>>,
}

/// The start of a problem is a step too, which keeps it in order with the cases around it.
enum Step<'a> {
    Start(&'a Selection, &'a Result<Prepared<'a>, Obstacle>),
    Judge(&'a Prepared<'a>, &'a Case),
}

enum Done<'a> {
    Started(&'a Selection, ProblemResult, &'a [String]),
    Judged(CaseResult),
}

impl Session<'_> {
    /// Judges the cases in parallel, and tells `observe` of them in the order given.
    pub fn judge(
        &self,
        pool: &mut Pool,
        selections: &[Selection],
        mut observe: impl FnMut(Event) + Send,
    ) -> Result<Outcome> {
        let started = Instant::now();
        observe(Event::Building);
        let prepared = pool.map(selections, |runner, selection| self.prepare(runner, selection))?;
        let mut steps = Vec::new();
        for (selection, prepared) in selections.iter().zip(&prepared) {
            steps.push(Step::Start(selection, prepared));
            if let Ok(prepared) = prepared {
                steps.extend(selection.cases().iter().map(|case| Step::Judge(prepared, case)));
            }
        }
        let bytes_saved = AtomicU64::new(0);
        let work = |runner: &mut Runner, index: usize| match steps[index] {
            Step::Start(selection, Ok(Prepared { problem, solution, .. })) => Done::Started(
                selection,
                ProblemResult::new(problem, solution),
                solution.fresh_warnings(),
            ),
            Step::Start(selection, Err(obstacle)) => {
                let result = ProblemResult {
                    name: selection.name.clone(),
                    obstacle: Some(obstacle.clone()),
                    ..Default::default()
                };
                Done::Started(selection, result, &[])
            }
            Step::Judge(prepared, case) => Done::Judged(
                self.judge_case(runner, prepared, case, &bytes_saved)
                    .unwrap_or_else(|error| CaseResult::unjudged(&case.name, &error)),
            ),
        };

        let mut problems: Vec<ProblemResult> = Vec::new();
        pool.run_in_order(steps.len(), work, |_, done| {
            let verdict = match done {
                Done::Started(selection, result, fresh_warnings) => {
                    observe(Event::Problem(selection, &result, fresh_warnings));
                    let verdict = result.verdict();
                    problems.push(result);
                    verdict
                }
                Done::Judged(case) => {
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

    fn prepare<'a>(
        &self,
        runner: &mut Runner,
        selection: &'a Selection,
    ) -> Result<Prepared<'a>, Obstacle> {
        let problem = selection.problem.as_ref().map_err(Clone::clone)?;
        if problem.command.is_none() {
            problem.required(Role::Main)?;
        }
        problem.require_cases()?;
        Ok(Prepared {
            problem,
            grader: Grader { detail: self.detail, ..Grader::build(runner, self.cache, problem)? },
            solution: Solution::build(runner, self.cache, problem, self.profile)?,
            brute: OnceLock::new(),
        })
    }

    fn judge_case(
        &self,
        runner: &mut Runner,
        Prepared { problem, grader, solution, brute }: &Prepared,
        case: &Case,
        bytes_saved: &AtomicU64,
    ) -> Result<CaseResult> {
        let expected = grader.expected_file(case)?;
        let grader = &grader.for_case(&case.arguments);
        let solution = &solution.for_case(&case.arguments);
        let attempt = grader.attempt(runner, solution, &case.input, expected)?;
        let has_passed = attempt.verdict() == Verdict::Accepted;
        let path = if has_passed { Cache::shown_output } else { Cache::failed_output };
        let mut result = attempt.into_result(&case.name, |size| {
            let has_room = bytes_saved.fetch_add(size, Ordering::Relaxed) < MOST_SAVED.0;
            has_room.then(|| path(self.cache, &problem.name, &case.name))
        })?;
        if let Some(shape) = problem.settings.shape.as_deref()
            && Inquiry::is_due(shape, &result)
        {
            let build = || Helper::build(runner, self.cache, problem, Role::Brute).ok().flatten();
            let inquiry =
                Inquiry { shape, grader, solution, brute: brute.get_or_init(build).as_ref() };
            let read = |path| TextFile::new(path, grader.rules.form()).read_all();
            let input = read(case.input.as_path())?;
            let expected = expected.map(read).transpose()?;
            inquiry.name_test(runner, &mut result, &input, expected.as_deref())?;
        }
        Ok(result)
    }
}
