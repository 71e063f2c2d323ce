//! The time limit of a package that states none, which comes from its accepted submissions.

use std::fs;
use std::time::Duration;

use super::{Scheduler, SolutionRuns, build_submissions};
use crate::context::Context;
use crate::judge::Programs;
use crate::problem::Source;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Stamp};
use crate::tools::package::{Package, Submission, Timing};

/// The limit that was last derived, or a new one if the package has changed since.
pub fn derived_time_limit(context: &mut Context, package: &Package) -> Result<Duration> {
    let cached = fs::read_to_string(context.cache().time_limit(cache_key(package))).ok();
    if let Some(millis) = cached.and_then(|text| text.parse().ok()) {
        return Ok(Duration::from_millis(millis));
    }
    let sets_time_limit = |submission: &Submission| {
        submission.expectation.requirements.iter().any(|requirement| requirement.sets_time_limit)
    };
    let programs = Programs::new(&package.problem, context.cache());
    let all = build_submissions(context, package, &programs, &[], sets_time_limit)?;
    let mut scheduler = Scheduler::new(package, &programs);
    derive(context, &mut scheduler, &all)?;
    Ok(scheduler.time_limit)
}

/// Derives and sets the scheduler's time limit. Returns the slowest time, on which it is based.
pub fn derive(
    context: &mut Context,
    scheduler: &mut Scheduler,
    all: &[SolutionRuns],
) -> Result<Duration> {
    let package = scheduler.package;
    let slowest = scheduler.slowest_accepted_time(context, all)?.ok_or_else(|| {
        let is_accepted = |submission: &Submission| submission.expectation.is_accepted();
        let (why, advice) = if package.submissions.iter().any(is_accepted) {
            (
                "no accepted submission passes a case",
                "install the compiler of an accepted submission",
            )
        } else {
            ("has no accepted submission", "add a solution to its submissions/accepted")
        };
        Error::new(format!("the package states no time limit, and {why} to derive one from"))
            .help(format!("give --time-limit, or {advice}"))
    })?;
    let Timing { resolution, factor, .. } = package.timing;
    scheduler.time_limit =
        resolution.mul_f64((slowest.div_duration_f64(resolution) * factor).ceil().max(1.0));
    // A failed cache write only means that the limit is derived again next time.
    let millis = scheduler.time_limit.as_millis().to_string();
    let _ = files::replace(&context.cache().time_limit(cache_key(package)), millis.as_bytes());
    Ok(slowest)
}

/// A cache key over the package's files and the commands that build and run its submissions.
fn cache_key(package: &Package) -> u64 {
    let sources = package.submissions.iter().flat_map(Submission::runnable);
    let commands: Vec<_> = sources
        .map(|Source { language, .. }| (&language.compile, &language.flags, &language.run))
        .collect();
    files::fingerprint((Stamp::of_tree(&package.problem.folder), commands))
}
