//! Judging as a contest does, and holding a package's submissions to what is expected of them.
//!
//! Which cases a submission needs depends on how the earlier ones went, and [`walk`] decides that.
//! To keep every core busy, the cases that look needed are first run in parallel, each submission's
//! first case before anyone's second. The walk then goes over those results and runs whatever it
//! still lacks, so the outcome is the same on any number of workers.

mod expected;
mod generate;
mod inputs;
mod jury;
mod score;
mod scorer;
mod tally;
mod walk;

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub use expected::Complaint;
pub use jury::Standing;
use jury::{Entrant, Jury};
pub use tally::Tally;

use super::{Expectation, Package, Submission};
use crate::build::{self, Profile};
use crate::judge::Detail;
use crate::problem::Source;
use crate::run::{Pool, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Stamp};
use crate::support::verdict::Status;

#[derive(Clone, Copy)]
pub enum Stage {
    Generating,
    Building,
    Validating,
    Timing,
    Judging,
}

pub struct Context<'a> {
    pub pool: &'a mut Pool,
    pub cache: &'a Cache,
    /// Is told how many steps of a stage are done, and how many there are.
    pub progress: &'a (dyn Fn(Stage, usize, usize) + Sync),
}

pub struct Verification {
    pub time_limit: Duration,
    /// The time from which the limit was derived, if it was.
    pub slowest: Option<Duration>,
    /// What is wrong with the inputs, if anything.
    pub flaw: Option<Error>,
    /// In the order of the package's submissions.
    pub fates: Vec<Fate>,
}

pub enum Fate {
    Skipped(Error),
    Judged { standing: Box<Standing>, complaint: Option<Complaint>, warning: Option<String> },
}

impl Fate {
    fn of(
        package: &Package,
        expectation: &Expectation,
        standing: Standing,
        limit: Duration,
    ) -> Self {
        if let Some(obstacle) = &standing.result.obstacle
            && obstacle.error.is_missing_tool()
        {
            return Self::Skipped(obstacle.error.clone());
        }
        let complaint = expected::complaint(package, expectation, &standing, limit);
        let warning = match complaint {
            Some(_) => None,
            None => expected::warning(package, expectation, &standing, limit),
        };
        Self::Judged { standing: Box::new(standing), complaint, warning }
    }

    /// `None` if it was skipped.
    pub fn status(&self) -> Option<Status> {
        let Self::Judged { standing, complaint, .. } = self else { return None };
        Some(match complaint {
            _ if standing.result.verdict().status() == Status::Broken => Status::Broken,
            Some(_) => Status::Failed,
            None => Status::Passed,
        })
    }
}

impl Submission {
    /// An error if it cannot be run here.
    pub fn runnable(&self) -> Result<&Source> {
        let source = self.source.as_ref().map_err(Clone::clone)?;
        build::check_installed(&source.language).map(|()| source)
    }
}

impl Context<'_> {
    pub fn verify(&mut self, package: &Package) -> Result<Verification> {
        self.generate(package)?;
        let runnable =
            package.submissions.iter().filter(|submission| submission.runnable().is_ok());
        let mut jury =
            Jury::build(self, package, runnable.map(Entrant::of).collect(), Detail::Failures)?;
        let flaw = self.validate_inputs(package, &jury.twins)?;
        let slowest =
            (!package.timing.is_stated).then(|| self.derive_time_limit(&mut jury)).transpose()?;
        let time_limit = jury.time_limit;
        let mut standings = jury.judge(self)?.into_iter();
        let mut fates = Vec::new();
        for submission in &package.submissions {
            fates.push(
                match submission.runnable().and_then(|_| standings.next().ok_or(Error::cancelled()))
                {
                    Ok(standing) => {
                        Fate::of(package, &submission.expectation, standing, time_limit)
                    }
                    Err(why) => Fate::Skipped(why),
                },
            );
        }
        Ok(Verification { time_limit, slowest, flaw, fates })
    }

    /// Makes the missing files and settles the time limit, so that its problem is like any other.
    pub fn complete(&mut self, package: &mut Package) -> Result<()> {
        self.generate(package)?;
        if !package.timing.is_stated {
            package.problem.settings.solution_limits.time = self.unstated_time_limit(package)?;
        }
        Ok(())
    }

    /// The one that was last derived, unless the package has changed since.
    fn unstated_time_limit(&mut self, package: &Package) -> Result<Duration> {
        let noted = fs::read_to_string(self.cache.time_limit(state(package))).ok();
        if let Some(millis) = noted.and_then(|text| text.parse().ok()) {
            return Ok(Duration::from_millis(millis));
        }
        let matters = |submission: &&Submission| {
            let demands = &submission.expectation.demands;
            submission.runnable().is_ok() && demands.iter().any(|demand| demand.sets_time_limit)
        };
        let entrants = package.submissions.iter().filter(matters).map(Entrant::of).collect();
        let mut jury = Jury::build(self, package, entrants, Detail::Failures)?;
        self.derive_time_limit(&mut jury)?;
        Ok(jury.time_limit)
    }

    /// The problem's own solution, in a package that is complete.
    pub fn judge(
        &mut self,
        package: &Package,
        profile: Profile,
        detail: Detail,
    ) -> Result<Standing> {
        let entrant =
            Entrant { source: None, name: "", profile, expectation: &Expectation::default() };
        let jury = Jury::build(self, package, vec![entrant], detail)?;
        jury.judge(self)?.pop().ok_or(Error::cancelled())
    }

    /// The results of `work` on each step, in order.
    fn each<'s, S: Sync, T: Send>(
        &mut self,
        stage: Stage,
        steps: &'s [S],
        work: impl Fn(&mut Runner, &'s S) -> T + Sync,
    ) -> Result<Vec<T>> {
        let progress = self.progress;
        let done = AtomicUsize::new(0);
        progress(stage, 0, steps.len());
        self.pool.map(steps, |runner, step| {
            let result = work(runner, step);
            progress(stage, done.fetch_add(1, Ordering::Relaxed) + 1, steps.len());
            result
        })
    }

    /// Gives the jury its limit, and returns the slowest time that went into it.
    fn derive_time_limit(&mut self, jury: &mut Jury) -> Result<Duration> {
        let package = jury.package;
        let slowest = jury.slowest_of_the_good(self)?.ok_or_else(|| {
            let message = "the package states no time limit, \
                           and no accepted submission passes a case to derive one from";
            Error::new(message)
                .help("give --time-limit, or install the compiler of an accepted submission")
        })?;
        let step = package.timing.resolution;
        jury.time_limit =
            step.mul_f64((slowest.div_duration_f64(step) * package.timing.factor).ceil().max(1.0));
        // If this cannot be noted, it is only derived again.
        let millis = jury.time_limit.as_millis().to_string();
        let _ = files::replace(&self.cache.time_limit(state(package)), millis.as_bytes());
        Ok(slowest)
    }
}

/// Changes when any of a package's files does, or the way in which its submissions are run.
fn state(package: &Package) -> u64 {
    let sources = package.submissions.iter().flat_map(Submission::runnable);
    let commands: Vec<_> = sources
        .map(|Source { language, .. }| (&language.compile, &language.flags, &language.run))
        .collect();
    files::fingerprint((Stamp::of_tree(&package.problem.folder), commands))
}
