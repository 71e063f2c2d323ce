//! Judging: builds what a problem needs, runs its cases, and turns what happened into verdicts.
//! Nothing here prints; reporters are told through [`Event`]s and read the results.
//!
//! A [`Session`] schedules the cases of several problems. [`Programs`] holds one problem's built
//! programs and judges one case, and a [`Grader`] decides whether one output is right.

mod answer;
mod attempt;
pub mod compare;
mod crash;
mod debugger;
mod explain;
mod finding;
mod grader;
mod helper;
mod interaction;
mod programs;
mod protocol;
mod results;
mod ruling;
mod session;
mod setup_failure;
mod solution;

pub use answer::{Answer, AnswerSource};
pub use attempt::{Attempt, FailureSignature};
pub use finding::{Caveat, verdict_of_run};
pub use grader::Grader;
pub use helper::Helper;
pub use programs::{Programs, Validity};
pub use protocol::Points;
pub use results::{CaseResult, ContestResult, Detail, Evidence, Outcome, Preview, ProblemResult};
pub use session::{Event, SCREENS, Session};
pub use setup_failure::SetupFailure;
pub use solution::Solution;
