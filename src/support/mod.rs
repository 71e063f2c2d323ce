//! What every other module uses, and that knows nothing of problems or programs.

pub mod cache;
pub mod error;
pub mod files;
pub mod limits;
pub mod text;
pub mod verdict;
