//! What lay in reach of a run and was not judged. It fails nothing, and is always listed.

use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NotJudged {
    pub reason: Reason,
    /// A file, or a folder and all that is in it.
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NoCases,
    AmongCases,
    ContestPackage,
    NoObjective,
    NoSource,
    NotBegun,
    Scratch,
    NoInput,
    NoPartner,
    Stray,
}

impl Reason {
    pub fn of(self, path: PathBuf) -> NotJudged {
        NotJudged { reason: self, path }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoCases => "a source with no cases of its own",
            Self::AmongCases => "a program among the cases of another source",
            Self::ContestPackage => "a contest package, which `judge verify` takes",
            Self::NoObjective => "a heuristic contest's inputs, which need --objective",
            Self::NoSource => "test data that no source is judged on",
            Self::NotBegun => "named for a letter that has no source yet",
            Self::Scratch => "scratch, unless `tests` names its folder",
            Self::NoInput => "an expected file that has no input file",
            Self::NoPartner => "half of a case; name its files NAME.in and NAME.out",
            Self::Stray => "a bare number with no answer; if it is an input, add .in to its name",
        })
    }
}
