//! Judges a package's submissions as its contest would, and checks them against expectations.

mod duplicates;
mod expected;
mod generate;
mod inputs;
mod needed;
mod regrade;
mod scheduler;
mod score;
mod scorecard;
mod scorer;
mod self_tests;
mod stage;
mod time_limit;

use std::time::Duration;

pub use expected::Violation;
pub use generate::missing_files;
pub use regrade::shortfall;
pub use scheduler::{Scheduler, SolutionRuns};
pub use scorecard::{GroupSummary, Scorecard};
use stage::Stage;
pub use time_limit::derived_time_limit;

use super::{Expectation, Package, Submission};
use crate::build::Profile;
use crate::context::Context;
use crate::judge::{Programs, Solution};
use crate::problem::Role;
use crate::run::Runner;
use crate::support::error::{Error, Result};
use crate::support::verdict::Status;

/// The helpers needed to judge any solution of a package.
pub const JUDGING_ROLES: [Role; 2] = [Role::Checker, Role::Scorer];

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
    Judged { scorecard: Box<Scorecard>, violation: Option<Violation>, warning: Option<String> },
}

impl SubmissionResult {
    fn of(
        package: &Package,
        expectation: &Expectation,
        scorecard: Scorecard,
        limit: Duration,
    ) -> Self {
        if let Some(failure) = &scorecard.result.setup_failure
            && failure.error.is_missing_tool()
        {
            return Self::Skipped(failure.error.clone());
        }
        let violation = expected::violation(package, expectation, &scorecard, limit);
        let warning = match violation {
            Some(_) => None,
            None => expected::warning(package, expectation, &scorecard, limit),
        };
        Self::Judged { scorecard: Box::new(scorecard), violation, warning }
    }

    /// `None` if it was skipped.
    pub fn status(&self) -> Option<Status> {
        let Self::Judged { scorecard, violation, .. } = self else { return None };
        Some(match violation {
            _ if scorecard.result.verdict().status() == Status::Broken => Status::Broken,
            Some(_) => Status::Failed,
            None => Status::Passed,
        })
    }
}

pub fn verify(context: &mut Context, package: &Package) -> Result<Verification> {
    missing_files(context, package)?;
    let programs = Programs::new(&package.problem, context.cache());
    let all = build_submissions(context, package, &programs, &[Role::Validator], |_| true)?;
    let mut scheduler = Scheduler::new(package, &programs);
    let input_error = match inputs::validate(context, package, &programs, &scheduler.originals)? {
        None => self_tests::run(context, package, &programs)?,
        invalid => invalid,
    };
    let is_derived = !package.timing.is_declared;
    let slowest =
        is_derived.then(|| time_limit::derive(context, &mut scheduler, &all)).transpose()?;
    let time_limit = scheduler.time_limit;
    let result = |(submission, scorecard): (&Submission, _)| {
        SubmissionResult::of(package, &submission.expectation, scorecard, time_limit)
    };
    let scorecards = scheduler.judge_all(context, &all)?;
    let results = package.submissions.iter().zip(scorecards).map(result).collect();
    Ok(Verification { time_limit, slowest, input_error, results })
}

/// Builds the `wanted` submissions, the programs that judge them and these other `helpers`.
fn build_submissions<'a>(
    context: &mut Context,
    package: &'a Package,
    programs: &Programs,
    helpers: &[Role],
    wanted: impl Fn(&Submission) -> bool,
) -> Result<Vec<SolutionRuns<'a>>> {
    enum BuildStep<'a> {
        Helper(Role),
        Submission(&'a Submission),
    }
    let build = |runner: &mut Runner, submission: &Submission| {
        let source = submission.runnable()?;
        let mut solution =
            Solution::of(runner, programs.cache, programs.problem, source, Profile::Judge)?;
        solution.submission_name = Some(submission.name.clone());
        Ok(solution)
    };
    // A checker often takes longest to build, so it starts first.
    let roles = [&JUDGING_ROLES, helpers].concat().into_iter().map(BuildStep::Helper);
    let submissions = package.submissions.iter().filter(|submission| wanted(submission));
    let steps: Vec<_> = roles.chain(submissions.map(BuildStep::Submission)).collect();
    let built = Stage::Building.run(context, package, &steps, |runner, step| match *step {
        BuildStep::Helper(role) => {
            // `programs` caches a build failure and reports it when the helper is needed.
            let _ = programs.build(runner, role);
            None
        }
        BuildStep::Submission(submission) => {
            Some(SolutionRuns::new(package, &submission.expectation, build(runner, submission)))
        }
    })?;
    programs.build_all(&mut context.pool, &JUDGING_ROLES)?;
    Ok(built.into_iter().flatten().collect())
}
