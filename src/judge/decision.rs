//! The one place where a run gets its verdict: from what was measured, and from the ruling on its
//! output.

use std::time::Duration;

use super::crash;
use super::ruling::Ruling;
use crate::run::{End, Run};
use crate::support::limits::Limit;
use crate::support::verdict::Verdict;

/// The limits that a run is held to, beyond those that it ran under.
#[derive(Clone, Copy, Default)]
pub struct Strictness {
    /// The real time limit, if the run was given longer to show how slow it is.
    pub time_limit: Option<Duration>,
    /// The output limit is on stdout and stderr together.
    pub counts_stderr: bool,
}

/// What the course of a dialogue says of who is to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Talk {
    /// The solution left first, or there was no interactor.
    Ordinary,
    InteractorLeftFirst,
    Deadlock,
}

/// What is wrong with a run, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Exceeded(Limit),
    /// A huge allocation fails without raising the measured memory.
    FailedAllocation,
    Crashed,
    PrintedInsteadOfFile,
    Deadlock,
    /// The judge killed it, so nothing is known of how it would have ended.
    Stopped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub verdict: Verdict,
    /// `None` if the verdict is that of the ruling.
    pub fault: Option<Fault>,
}

pub fn decide(run: &Run, ruling: &Ruling, talk: Talk, strictness: Strictness) -> Decision {
    let is_late = strictness.time_limit.is_some_and(|limit| run.usage.cpu > limit);
    let fault = match (Fault::of(run, strictness), ruling) {
        // Under the real limit, nothing that came later would have happened.
        _ if is_late => Some(Fault::Exceeded(Limit::Time)),
        _ if talk == Talk::Deadlock => Some(Fault::Deadlock),
        // A broken interactor can make any solution crash.
        (_, Ruling::HelperFailed(_)) => None,
        // Whatever the solution does after a rejection is only a consequence of it.
        (_, Ruling::Rejected(_)) if talk == Talk::InteractorLeftFirst => None,
        // An online judge goes by the exit status, so a right output still passes.
        (None, Ruling::Differs { .. } | Ruling::Rejected(_) | Ruling::NotCompared)
            if crash::lost_thread(&run.stderr.kept) =>
        {
            Some(Fault::of_crash(run))
        }
        (fault, _) => fault,
    };
    let verdict = match (fault, ruling) {
        (Some(Fault::Exceeded(Limit::Time | Limit::Idle) | Fault::Deadlock), _) => {
            Verdict::TimeLimit
        }
        (Some(Fault::Exceeded(Limit::Memory) | Fault::FailedAllocation), _) => Verdict::MemoryLimit,
        (Some(Fault::Exceeded(Limit::Output)), _) => Verdict::OutputLimit,
        (Some(Fault::Crashed), _) => Verdict::RuntimeError,
        (Some(Fault::PrintedInsteadOfFile), _) => Verdict::WrongAnswer,
        (Some(Fault::Stopped), _) => Verdict::JudgeError,
        (None, Ruling::Accepted(..)) => Verdict::Accepted,
        (None, Ruling::NotCompared) => Verdict::Ran,
        (None, Ruling::Differs { .. } | Ruling::Rejected(_) | Ruling::Partial(..)) => {
            Verdict::WrongAnswer
        }
        (None, Ruling::HelperFailed(_) | Ruling::AnotherPass | Ruling::NotGiven) => {
            Verdict::JudgeError
        }
    };
    Decision { verdict, fault }
}

/// The verdict of a run of which any output will do.
pub fn verdict_of_run(run: &Run) -> Verdict {
    decide(run, &Ruling::ACCEPTED, Talk::Ordinary, Strictness::default()).verdict
}

impl Fault {
    fn of(run: &Run, strictness: Strictness) -> Option<Self> {
        let is_too_long = run.printed + run.stderr.size > run.limits.output.0;
        Some(match run.end {
            End::Exited(0) if strictness.counts_stderr && is_too_long => {
                Self::Exceeded(Limit::Output)
            }
            End::Exited(0) if run.printed_instead_of_file => Self::PrintedInsteadOfFile,
            End::Exited(0) => return None,
            End::Exceeded(limit) => Self::Exceeded(limit),
            End::Stopped => Self::Stopped,
            End::Exited(_) | End::Signalled(_) => Self::of_crash(run),
        })
    }

    fn of_crash(run: &Run) -> Self {
        if crash::failed_to_allocate(&run.stderr.kept) {
            Self::FailedAllocation
        } else {
            Self::Crashed
        }
    }
}

#[cfg(test)]
mod tests;
