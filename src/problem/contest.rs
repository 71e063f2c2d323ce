//! What a contest's package says of judging, beyond what any setting can.

use super::Source;

#[derive(Clone, Copy, Debug)]
pub struct ContestRules {
    /// How many times a solution may be run on one case, if its checker asks for more.
    pub passes: usize,
    pub points: CheckerPoints,
    /// The output limit is on stdout and stderr together.
    pub counts_stderr: bool,
    /// The exit statuses with which an input validator accepts.
    pub valid_statuses: &'static [i32],
}

/// The rules for a problem that is no package.
impl Default for ContestRules {
    fn default() -> Self {
        Self {
            passes: 1,
            points: CheckerPoints::Ignored,
            counts_stderr: false,
            // testlib accepts with 0, and Kattis with 42.
            valid_statuses: &[0, 42],
        }
    }
}

/// What the points that a checker gives mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckerPoints {
    /// The problem has no scores, so partial points are no pass.
    Ignored,
    Absolute,
    /// A percentage of what the case is worth.
    Percent,
}

/// One of a package's input validators, of which there may be several.
#[derive(Clone, Debug)]
pub struct NamedValidator {
    /// The name by which a case gives it arguments.
    pub name: String,
    pub source: Source,
}
