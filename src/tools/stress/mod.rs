//! Stress testing: the solution against a brute force on generated inputs, the search for the
//! smallest input on which it still fails, and the solution on the largest inputs.

mod budget;
mod climb;
pub mod commands;
mod coverage;
mod inputs;
mod largest;
mod probe;
mod report;
mod save;
mod search;
mod shrinking;
mod trial;
