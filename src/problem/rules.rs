//! The rules of judging that no setting changes. A contest's package may have other ones.

use std::time::Duration;

use crate::support::limits::Bytes;

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// How many times a solution may be run on one case, if its checker asks for more.
    pub passes: usize,
    pub points: CheckerPoints,
    pub timing: Timing,
    /// The output limit is on stdout and stderr together.
    pub counts_stderr: bool,
    /// Test files lose their CRs and BOMs even under an exact comparison.
    pub always_cleans_files: bool,
    /// The exit statuses with which an input validator accepts.
    pub valid_statuses: &'static [i32],
    /// What helper programs may use at least.
    pub helper_memory: Bytes,
    pub helper_output: Bytes,
    /// A solution may only read files.
    pub forbids_writing: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            passes: 1,
            points: CheckerPoints::Ignored,
            timing: Timing {
                is_declared: true,
                factor: 2.0,
                resolution: Duration::from_secs(1),
                margin: 1.5,
            },
            counts_stderr: false,
            always_cleans_files: false,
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

/// How the time limit relates to the setters' own solutions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// Whether a time limit was given. If not, the problem's limit is a cap until one is derived.
    pub is_declared: bool,
    /// A derived limit is the slowest accepted case times this, rounded up to the resolution.
    pub factor: f64,
    pub resolution: Duration,
    /// A solution that is too slow should be over the limit by this factor.
    pub margin: f64,
}
