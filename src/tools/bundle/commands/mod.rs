//! `judge bundle` and `judge submit`, and the code that they share.

mod browser;
pub mod bundle;
mod clipboard;
pub mod submit;
mod target;
mod verified;
