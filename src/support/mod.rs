//! Utilities for every other module. Nothing here knows about problems or programs.

pub mod cache;
pub mod error;
pub mod files;
pub mod http;
pub mod limits;
pub mod text;
pub mod verdict;
pub mod yaml;
