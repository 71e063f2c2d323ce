//! What the grader found in one run of a solution.

use super::compare::Difference;
use super::{Points, crash};
use crate::run::{End, Run};
use crate::support::error::Error;
use crate::support::files::TextFile;
use crate::support::limits::Limit;
use crate::support::verdict::Verdict;

pub enum Finding {
    /// With the message of a checker or an interactor, if it left one.
    Accepted(String, Option<Points>),
    /// In a multi-pass problem, the checker or the interactor has written the next pass's input.
    AnotherPass,
    /// The run itself failed; its [`End`] says how.
    BadRun(Verdict),
    Differs {
        expected: TextFile,
        at: Difference,
    },
    /// By a checker or an interactor, with this message.
    Rejected(String),
    /// A testlib program gave less than full points, which still count towards the score.
    Partial(String, Points),
    Deadlock,
    HelperFailed(Error),
}

impl Finding {
    pub const ACCEPTED: Self = Self::Accepted(String::new(), None);

    pub fn is_accepted(&self) -> bool {
        matches!(self, Self::Accepted(..))
    }
}

/// A reason to doubt an accepted verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The case has no expected file, so the checker was given an empty one.
    NoExpectedFile,
    /// The interactor wrote to testlib's TOUT, but the problem has no checker to read it.
    UnreadInteractorResult,
    /// A Kattis validator accepted the output, but gave it less than full points.
    PartialPoints,
    /// The solution created a file, which its contest does not allow.
    WroteFile,
}

/// The verdict that follows from how a run went, or `None` if its output has to be judged.
pub fn verdict_of_run(run: &Run) -> Option<Verdict> {
    Some(match run.end {
        End::Exited(0) => return run.printed_instead_of_file.then_some(Verdict::WrongAnswer),
        End::Exceeded(Limit::Time | Limit::Idle) => Verdict::TimeLimit,
        End::Exceeded(Limit::Memory) => Verdict::MemoryLimit,
        End::Exceeded(Limit::Output) => Verdict::OutputLimit,
        // A huge allocation fails without raising the measured memory.
        End::Exited(_) | End::Signalled(_) if crash::failed_to_allocate(&run.stderr.kept) => {
            Verdict::MemoryLimit
        }
        End::Exited(_) | End::Signalled(_) => Verdict::RuntimeError,
        // The judge killed it, so nothing is known of how it would have ended.
        End::Stopped => Verdict::JudgeError,
    })
}
