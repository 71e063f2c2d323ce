//! The time limit of a package that states none, which comes from its accepted submissions.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::{Verifier, entries, slots};
use crate::judge::entry::Entry;
use crate::judge::scheduler;
use crate::judge::{CaseResult, Programs, duplicates};
use crate::problem::{Role, Source, Submission, Timing};
use crate::support::error::{Error, Result};
use crate::support::files::{self, Stamp};
use crate::support::verdict::Verdict;

pub(super) struct Derived {
    pub limit: Duration,
    /// The time on which it is based.
    pub slowest: Duration,
}

impl Verifier<'_> {
    /// The limit that was last derived, or a new one if the package has changed since.
    pub fn time_limit(&mut self) -> Result<Duration> {
        let cached = fs::read_to_string(self.time_limit_file()).ok();
        if let Some(millis) = cached.and_then(|text| text.parse().ok()) {
            return Ok(Duration::from_millis(millis));
        }
        let sets_time_limit = |submission: &&Submission| {
            submission.expectation.requirements.iter().any(|it| it.sets_time_limit)
        };
        let problem = &self.package.problem;
        let programs = Programs::new(problem, self.cache);
        let submissions = self.package.submissions.iter().filter(sets_time_limit);
        let mut entries = entries(&programs, submissions, &duplicates::originals(problem));
        let derived = self.derive_time_limit(&mut entries);
        // A broken checker is the better reason why nothing passed.
        programs.build(self.pool.runner()?, Role::Checker)?;
        Ok(derived?.limit)
    }

    /// Times the entries on the cases that the limit has to allow, and then gives them that limit.
    pub(super) fn derive_time_limit(&mut self, entries: &mut [Entry]) -> Result<Derived> {
        let problem = &self.package.problem;
        for Entry { order, tally, .. } in entries.iter_mut() {
            let contest = tally.contest.as_ref();
            order.retain(|&case| contest.is_some_and(|it| it.expectation.sets_time_limit_on(case)));
        }
        scheduler::run(self.pool, &slots(entries), &mut self.progress_of("timing", entries.len()))?;
        let slowest = entries.iter().filter_map(slowest_time).max();
        let slowest = slowest.ok_or_else(|| self.nothing_to_time())?;

        let Timing { resolution, factor, .. } = problem.rules.timing;
        let limit =
            resolution.mul_f64((slowest.div_duration_f64(resolution) * factor).ceil().max(1.0));
        for entry in entries.iter_mut() {
            entry.order = problem.scoring.root.cases();
            entry.tally.contest.iter_mut().for_each(|contest| contest.time_limit = limit);
        }
        // A failed cache write only means that the limit is derived again next time.
        let _ = files::replace(&self.time_limit_file(), limit.as_millis().to_string().as_bytes());
        Ok(Derived { limit, slowest })
    }

    fn nothing_to_time(&self) -> Error {
        let is_accepted = |submission: &Submission| submission.expectation.is_accepted();
        let (why, advice) = if self.package.submissions.iter().any(is_accepted) {
            (
                "no accepted submission passes a case",
                "install the compiler of an accepted submission",
            )
        } else {
            ("has no accepted submission", "add a solution to its submissions/accepted")
        };
        Error::new(format!("the package states no time limit, and {why} to derive one from"))
            .help(format!("give --time-limit, or {advice}"))
    }

    /// Its name covers the package's files and the commands that build and run its submissions.
    fn time_limit_file(&self) -> PathBuf {
        let sources = self.package.submissions.iter().flat_map(|submission| &submission.source);
        let commands: Vec<_> = sources
            .map(|Source { language, .. }| (&language.compile, &language.flags, &language.run))
            .collect();
        let files = Stamp::of_tree(&self.package.problem.folder);
        self.cache.time_limit(files::fingerprint((files, commands)))
    }
}

/// The longest CPU time of this entry that the limit has to allow.
fn slowest_time(entry: &Entry) -> Option<Duration> {
    let may_fail = !entry.tally.contest.as_ref()?.expectation.is_accepted();
    let counts = |case: &&CaseResult| {
        case.verdict == Verdict::Accepted || (may_fail && case.verdict != Verdict::TimeLimit)
    };
    entry.tally.results().filter(counts).filter_map(|case| Some(case.usage?.cpu)).max()
}
