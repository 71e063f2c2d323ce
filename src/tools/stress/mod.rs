//! Stress testing: the solution against a brute force on generated inputs, the search for the
//! smallest input on which it still fails, and the solution alone on the largest inputs.

pub mod commands;
mod largest;
mod report;
mod search;
mod shrinking;
mod supply;
mod trial;

pub use largest::{LargeRun, run_largest};
pub use search::{Found, Plan, SearchEvent, Searched, search};
pub use shrinking::{Ending, Shrunk, shrink};
pub use supply::{Recipe, Supply, any_seed};
pub use trial::{Counterexample, StressPrograms};
