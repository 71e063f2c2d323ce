//! Draws results: for people, as JSON and as JUnit XML. Each format reads the same values.

mod console;
mod diff;
mod excerpt;
mod human;
pub mod json;
pub mod junit;
mod listing;
mod plot;
mod rerun;
mod runs;
mod scoreboard;
mod scores;
pub mod screen;
pub mod style;
mod summary;
mod table;
pub mod verify;

pub use console::{Console, Stream, write_stdout};
pub use human::{
    compiler_warnings, dimmed, figures, run_summary, setup_failure, warnings, warnings_on,
};
pub use listing::Listing;
pub use rerun::Rerun;
pub use runs::Runs;
pub use scoreboard::scoreboard;
pub use scores::scores;
pub use screen::{changes, quoted, screens};
pub use style::Theme;
pub use summary::{not_judged, summary, unanswered, unchanged};

/// Up to this many problems are reported case by case.
pub const HANDFUL: usize = 5;
