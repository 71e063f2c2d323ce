//! Draws results: for people, as JSON and as JUnit XML. Each format reads the same values.

mod console;
mod diff;
mod excerpt;
mod human;
pub mod json;
pub mod junit;
mod rerun;
pub mod screen;
pub mod style;

pub use console::{Console, Stream, write_stdout};
pub use human::{
    Listing, Progress, aside, compiler_warnings, figures, lone_run, obstacle, summary, unanswered,
    warnings, warnings_on,
};
pub use rerun::Rerun;
pub use screen::{changes, quoted, screens};
pub use style::Theme;
