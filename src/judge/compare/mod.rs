//! Decides whether an output is right, and finds what to show when it is not.
//!
//! Everything here streams and works on bytes, so no size or encoding of output is special.

mod capture;
mod cursor;
mod difference;
mod excerpt;
mod hint;
mod mismatch;
pub mod number;

pub use capture::Capture;
pub use difference::{Difference, first_difference, tokens_match};
pub use excerpt::{Excerpt, ExcerptLine};
pub use hint::hint;
pub use mismatch::Mismatch;
