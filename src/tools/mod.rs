//! The features around the core. Each owns its arguments, its work and its report, and only `cli`
//! imports them.

pub mod author;
pub mod bundle;
pub mod import;
pub mod layouts;
pub mod package;
pub mod shape;
pub mod stress;
