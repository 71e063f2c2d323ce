//! Stress testing: the solution against a brute force on generated inputs, the search for the
//! smallest input on which it still fails, and the solution alone on the largest inputs.

pub mod commands;
mod inputs;
mod largest;
mod report;
mod save;
mod search;
mod shrinking;
mod trial;
