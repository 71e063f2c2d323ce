//! Judging rules that only a contest package can set.

use super::Source;
use crate::support::limits::Bytes;

#[derive(Clone, Copy, Debug)]
pub struct ContestRules {
    /// How many times a solution may be run on one case, if its checker asks for more.
    pub passes: usize,
    pub points: CheckerPoints,
    /// The output limit is on stdout and stderr together.
    pub counts_stderr: bool,
    /// The exit statuses with which an input validator accepts.
    pub valid_statuses: &'static [i32],
    /// What the package's own programs may use at least.
    pub helper_memory: Bytes,
    pub helper_output: Bytes,
    /// The contest lets a solution only read files.
    pub forbids_writing: bool,
}

/// The rules for a problem that does not come from a package.
impl Default for ContestRules {
    fn default() -> Self {
        Self {
            passes: 1,
            points: CheckerPoints::Ignored,
            counts_stderr: false,
            // testlib accepts with 0, and Kattis with 42.
            valid_statuses: &[0, 42],
            helper_memory: Bytes(0),
            helper_output: Bytes(0),
            forbids_writing: false,
        }
    }
}

/// How to interpret the points that a checker awards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckerPoints {
    /// The problem is pass-fail, so partial points count as a failure.
    Ignored,
    Absolute,
    /// A percentage of what the case is worth.
    Percent,
}

/// One of a package's input validators, of which there may be several.
#[derive(Clone, Debug)]
pub struct NamedValidator {
    /// The key under which a case lists this validator's arguments.
    pub name: String,
    pub source: Source,
}
