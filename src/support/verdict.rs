//! Verdicts, and the exit status that each one leads to.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    /// It ran within the limits, and nothing was compared.
    Ran,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// Could not be judged, which says nothing about the solution.
    JudgeError,
}

impl Verdict {
    pub fn is_pass(self) -> bool {
        self.status() == Status::Passed
    }

    pub fn status(self) -> Status {
        match self {
            Self::Accepted | Self::Ran => Status::Passed,
            Self::JudgeError => Status::Broken,
            _ => Status::Failed,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "AC",
            Self::Ran => "OK",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
        })
    }
}

/// The exit status of the judge. Of several, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    /// A solution failed.
    Failed = 1,
    /// Something could not be judged, or the command or a setting is wrong.
    Broken = 2,
}
