//! Kattis and Polygon packages: `judge --package` and `judge verify`.

pub mod contest;
mod group;
pub mod load;
mod model;
pub mod report;
pub mod verify;
pub mod verify_command;

pub use group::{CaseScoring, Grading, Group, Member, ScoreRule, StandardGrading, VerdictRule};
pub use model::{
    CaseScope, Expectation, Generation, Goal, MissingFiles, Package, Requirement, SelfTest,
    Submission, Timing,
};
