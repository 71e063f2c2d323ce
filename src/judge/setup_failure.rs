//! Why none of a problem's cases could run.

use crate::support::error::Error;
use crate::support::verdict::Verdict;

/// An error with its verdict: mostly a CE if the solution is to blame, and otherwise a JE.
#[derive(Clone, Debug)]
pub struct SetupFailure {
    pub verdict: Verdict,
    pub error: Error,
}

impl From<Error> for SetupFailure {
    fn from(error: Error) -> Self {
        Self { verdict: Verdict::JudgeError, error }
    }
}

/// Drops the verdict, for callers that only report the error.
impl From<SetupFailure> for Error {
    fn from(failure: SetupFailure) -> Self {
        failure.error
    }
}
