//! The stress-testing commands, one per file.

pub mod generate;
pub mod shrink;
pub mod stress;
