//! The reports on packages.

pub mod human;
pub mod json;
pub mod junit;
mod table;
