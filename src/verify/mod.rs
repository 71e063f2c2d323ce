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
mod tally;
mod walk;

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub use expected::Complaint;
pub use jury::Standing;
use jury::{Entrant, Jury};
pub use tally::Tally;

use crate::build::{self, Profile};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::files::{self, Stamp};
use crate::judge::{Detail, Obstacle, ProblemResult};
use crate::problem::{Expectation, Package, Source, Submission};
use crate::process::{Pool, Runner};
use crate::verdict::Status;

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
    /// `None` if it was skipped.
    pub fn status(&self) -> Option<Status> {
        let Self::Judged { standing, complaint, .. } = self else { return None };
        let is_broken = standing.result.verdict().status() == Status::Broken;
        Some(if is_broken {
            Status::Broken
        } else {
            complaint.as_ref().map_or(Status::Passed, |_| Status::Failed)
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
            Jury::convene(self, package, runnable.map(Entrant::of).collect(), Detail::Failures)?;
        let flaw = self.validate_inputs(package, &jury.twins)?;
        let slowest =
            (!package.timing.is_stated).then(|| self.derive_time_limit(&mut jury)).transpose()?;
        let mut standings = jury.judge(self)?.into_iter();
        let fate = |submission: &Submission| match submission.runnable().map(|_| standings.next()) {
            Ok(Some(Standing {
                result: ProblemResult { obstacle: Some(Obstacle { error, .. }), .. },
                ..
            })) if build::is_for_want_of_a_compiler(&error) => Fate::Skipped(error),
            Ok(Some(standing)) => {
                let limit = jury.time_limit;
                let complaint =
                    expected::complaint(package, &submission.expectation, &standing, limit);
                let warning = expected::warning(package, &submission.expectation, &standing, limit);
                Fate::Judged {
                    standing: Box::new(standing),
                    warning: warning.filter(|_| complaint.is_none()),
                    complaint,
                }
            }
            skipped => Fate::Skipped(skipped.err().unwrap_or(Error::Cancelled)),
        };
        Ok(Verification {
            time_limit: jury.time_limit,
            slowest,
            flaw,
            fates: package.submissions.iter().map(fate).collect(),
        })
    }

    /// Makes the missing files and settles the time limit, so that its problem is like any other.
    pub fn complete(&mut self, package: &mut Package) -> Result<()> {
        self.generate(package)?;
        if package.timing.is_stated {
            return Ok(());
        }
        let noted = fs::read_to_string(self.cache.time_limit(state(package))).ok();
        package.problem.settings.solution_limits.time =
            match noted.and_then(|text| text.parse().ok()) {
                Some(millis) => Duration::from_millis(millis),
                None => {
                    let matters = |submission: &&Submission| {
                        submission.runnable().is_ok()
                            && submission
                                .expectation
                                .demands
                                .iter()
                                .any(|demand| demand.sets_time_limit)
                    };
                    let entrants =
                        package.submissions.iter().filter(matters).map(Entrant::of).collect();
                    let mut jury = Jury::convene(self, package, entrants, Detail::Failures)?;
                    self.derive_time_limit(&mut jury).map(|_| jury.time_limit)?
                }
            };
        Ok(())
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
        let jury = Jury::convene(self, package, vec![entrant], detail)?;
        jury.judge(self)?.pop().ok_or(Error::Cancelled)
    }

    /// The results of `work` on each step below `count`, in order.
    fn each<T: Send>(
        &mut self,
        stage: Stage,
        count: usize,
        work: impl Fn(&mut Runner, usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (done, progress) = (AtomicUsize::new(0), self.progress);
        progress(stage, 0, count);
        self.pool.map(&Vec::from_iter(0..count), |runner, &step| {
            let result = work(runner, step);
            progress(stage, done.fetch_add(1, Ordering::Relaxed) + 1, count);
            result
        })
    }

    /// Gives the jury its limit, and returns the slowest time that went into it.
    fn derive_time_limit(&mut self, jury: &mut Jury) -> Result<Duration> {
        let package = jury.package;
        let slowest = jury.slowest_of_the_good(self)?.ok_or_else(|| {
            Error::new("the package states no time limit, and no accepted submission passes a case to derive one from")
                .help("give --time-limit, or install the compiler of an accepted submission")
        })?;
        let step = package.timing.resolution;
        jury.time_limit =
            step.mul_f64((slowest.div_duration_f64(step) * package.timing.factor).ceil().max(1.0));
        let _ = files::replace(
            &self.cache.time_limit(state(package)),
            jury.time_limit.as_millis().to_string().as_bytes(),
        );
        Ok(slowest)
    }
}

impl From<Obstacle> for Standing {
    fn from(obstacle: Obstacle) -> Self {
        Self {
            result: ProblemResult { obstacle: Some(obstacle), ..ProblemResult::default() },
            ..Self::default()
        }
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
