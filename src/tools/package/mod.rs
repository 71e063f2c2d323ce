//! Kattis and Polygon packages: `judge --package` and `judge verify`.

pub mod contest;
mod group;
pub mod load;
mod model;
pub mod report;
pub mod verify;
pub mod verify_command;

pub use group::{Grading, Group, Member, ScoreRule, Standard, VerdictRule, Worth};
pub use model::{
    Demand, Expectation, Generation, Goal, Missing, Package, Scope, Submission, Timing,
};
