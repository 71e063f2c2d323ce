//! One file a command.

pub mod bundle;
mod clipboard;
pub mod submit;
mod verified;
