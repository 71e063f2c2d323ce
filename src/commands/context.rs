//! What every command works with.

use std::num::NonZeroUsize;

use super::SharedFlags;
use crate::judge::SetupFailure;
use crate::load::{Overrides, Workspace};
use crate::report::{self, Console, Rerun, Stream};
use crate::run::{Cancel, Pool};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::verdict::Status;

/// A command that works on the problems of a project or a folder.
pub trait Command {
    /// The flags that it shares with every such command.
    fn shared(&self) -> &SharedFlags;

    /// The arguments that name problems.
    fn targets(&self) -> &[String];

    /// Adds the overrides from the command's own flags, such as `--solution`.
    fn add_overrides(&self, _overrides: &mut Overrides) {}

    fn run(&self, context: &mut Context) -> Result<Status>;
}

pub struct Context<'a> {
    pub console: &'a Console,
    pub rerun: &'a Rerun,
    pub workspace: &'a Workspace,
    pub pool: Pool,
    workers: NonZeroUsize,
}

impl<'a> Context<'a> {
    pub fn new(
        console: &'a Console,
        rerun: &'a Rerun,
        workspace: &'a Workspace,
        workers: NonZeroUsize,
    ) -> Self {
        let pool = Pool::new(workers, workspace.cache.scratch(), Cancel::default());
        Self { console, rerun, workspace, pool, workers }
    }

    /// A context with a pool of its own, whose work stops once `cancel` is set.
    pub fn with_cancel(&self, cancel: Cancel) -> Self {
        Self { pool: Pool::new(self.workers, self.cache().scratch(), cancel), ..*self }
    }

    pub fn cache(&self) -> &'a Cache {
        &self.workspace.cache
    }

    /// Shows why a problem could not be run, and gives the exit status for that.
    pub fn report_failure(&self, name: &str, failure: SetupFailure) -> Result<Status> {
        self.console.end_progress();
        if failure.error.is_cancelled() {
            return Err(failure.error);
        }
        self.console
            .write(Stream::Stderr, &report::setup_failure(self.console.err, name, &failure));
        Ok(failure.verdict.status())
    }
}
