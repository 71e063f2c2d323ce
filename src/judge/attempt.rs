//! One run of a solution on one input, and what was found.

use super::compare::Difference;
use super::{Grader, Points, Solution, crash};
use crate::run::{Dialogue, End, Run, RunFolder};
use crate::support::error::Error;
use crate::support::files::TextFile;
use crate::support::limits::Limit;
use crate::support::verdict::Verdict;

pub struct Attempt<'a> {
    pub(super) grader: &'a Grader,
    pub(super) solution: &'a Solution,
    pub(super) finding: Finding,
    pub(super) run: Run,
    pub(super) input: TextFile,
    /// Where the output is, unless the run passed or was interactive. Holding the folder keeps its
    /// runner from running anything else, which would replace the output.
    pub(super) output_in: Option<&'a RunFolder>,
    pub(super) dialogue: Option<Dialogue>,
    /// It failed, and then passed when it was run again to record the dialogue.
    pub(super) is_flaky: bool,
    pub(super) caveats: Vec<Caveat>,
    /// Which run on this case it was, counted from 1.
    pub(super) pass: usize,
}

/// A reason to doubt a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The checker was given an empty answer.
    NoExpectedFile,
    /// The interactor left a result for a checker, and there is none.
    UnreadTout,
}

pub enum Finding {
    /// With the message of a checker or an interactor, if it left one.
    Right(String, Option<Points>),
    /// The checker or the interactor has written the input of another run.
    AnotherPass,
    /// The run itself went wrong, in the way that its end tells.
    BadRun(Verdict),
    Differs {
        expected: TextFile,
        at: Difference,
    },
    /// By a checker or an interactor, with this message.
    Rejected(String),
    Deadlock,
    HelperFailed(Error),
}

/// What two failures must share to count as the same one.
#[derive(Debug, PartialEq, Eq)]
pub struct Symptom {
    verdict: Verdict,
    /// How a crash ended, and on which line if it said so.
    crash: Option<(End, Option<usize>)>,
}

impl Symptom {
    /// Whether it shows only against a right answer.
    pub fn needs_answer(&self) -> bool {
        self.verdict == Verdict::WrongAnswer
    }
}

impl Finding {
    pub const RIGHT: Self = Self::Right(String::new(), None);

    pub fn is_right(&self) -> bool {
        matches!(self, Self::Right(..))
    }
}

impl Attempt<'_> {
    /// A run that was let go on past its time limit is a TLE, whatever it printed.
    pub(super) fn within_time_limit(mut self) -> Self {
        if let Some(limit) = self.solution.time_limit
            && self.run.usage.cpu > limit
        {
            self.finding = Finding::BadRun(Verdict::TimeLimit);
            self.run.end = End::Exceeded(Limit::Time);
            self.run.limits.time = limit;
        }
        self
    }

    pub fn symptom(&self) -> Symptom {
        let verdict = self.verdict();
        let stderr = String::from_utf8_lossy(&self.run.stderr.kept);
        let line = || Some(crash::source_line(&stderr, self.solution.source.as_ref()?)?.number);
        Symptom {
            verdict,
            crash: (verdict == Verdict::RuntimeError).then(|| (self.run.end, line())),
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.finding {
            Finding::Right(..) => Verdict::Accepted,
            Finding::BadRun(verdict) => verdict,
            Finding::Differs { .. } | Finding::Rejected(_) => Verdict::WrongAnswer,
            Finding::Deadlock => Verdict::TimeLimit,
            Finding::HelperFailed(_) | Finding::AnotherPass => Verdict::JudgeError,
        }
    }
}

/// The verdict that a run earns whatever it printed, if any.
pub fn verdict_of_run(run: &Run) -> Option<Verdict> {
    Some(match run.end {
        End::Exited(0) => return run.printed_instead.then_some(Verdict::WrongAnswer),
        End::Exceeded(Limit::Time | Limit::Idle) => Verdict::TimeLimit,
        End::Exceeded(Limit::Memory) => Verdict::MemoryLimit,
        End::Exceeded(Limit::Output) => Verdict::OutputLimit,
        // A request for far too much fails without any memory having been used.
        End::Exited(_) | End::Signalled(_) if crash::failed_to_allocate(&run.stderr.kept) => {
            Verdict::MemoryLimit
        }
        End::Exited(_) | End::Signalled(_) => Verdict::RuntimeError,
        End::Stopped => Verdict::JudgeError,
    })
}
