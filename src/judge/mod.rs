//! Judging: builds what a problem needs, runs its cases, and turns what happened into verdicts.
//! Nothing here prints; reporters are told through [`Event`]s and read the results.
//!
//! A [`Session`] and a [`verify::Verifier`] each turn their work into entries, one for each solution
//! on a problem, which the one `scheduler` builds and runs. [`Programs`] holds a problem's built
//! programs, a [`Referee`] rules on an output, and `decision` gives a run its verdict.

mod answer;
mod atcoder;
mod attempt;
mod checks;
pub mod compare;
mod crash;
mod debugger;
mod decision;
mod duplicates;
mod entry;
mod evidence;
mod explain;
pub mod failing_test;
mod helper;
pub mod heuristic;
mod interaction;
mod programs;
mod protocol;
mod referee;
mod results;
mod ruling;
mod schedule;
mod scheduler;
mod score;
mod scorer;
mod session;
mod site_rules;
mod solution;
mod tally;
pub mod verify;

pub use answer::Answer;
pub use attempt::{Attempt, FailureSignature};
pub use checks::{Checked, FailedCheck};
pub use crash::SourceLine;
pub use decision::verdict_of_run;
pub use evidence::{Evidence, Preview};
pub use helper::Helper;
pub use programs::{Programs, Validity};
pub use protocol::Points;
pub use referee::Referee;
pub use results::{
    CaseResult, Caveat, ContestResult, Detail, Outcome, ProblemResult, SetupFailure,
};
pub use scheduler::Event;
pub use session::{SCREENS, Session};
pub use solution::Solution;
