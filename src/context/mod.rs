//! What every command works with.

mod flags;
pub mod protect;

pub use flags::{Common, Format, ProgramFlags, SolutionFlags};

use crate::judge::Obstacle;
use crate::problem::Problem;
use crate::problem::load::Workspace;
use crate::report::{self, Console, Stream};
use crate::run::{Cancel, Pool, signals};
use crate::support::error::Result;
use crate::support::verdict::Status;

/// From here on there are processes and scratch files, so Ctrl-C waits for their clean-up.
pub fn start_pool(workspace: &Workspace, common: &Common, cancel: Cancel) -> Pool {
    signals::catch_interrupts();
    Pool::new(common.workers(), workspace.cache.scratch(), cancel)
}

/// Shows why a problem could not be run, and gives the exit status for that.
pub fn give_up(console: &Console, problem: &Problem, obstacle: Obstacle) -> Result<Status> {
    console.end_progress();
    if obstacle.error.is_cancelled() {
        return Err(obstacle.error);
    }
    console.write(Stream::Stderr, &report::obstacle(console.err, &problem.name, &obstacle));
    Ok(obstacle.verdict.status())
}
