//! One file a command.

pub mod generate;
pub mod shrink;
pub mod stress;
