//! How a tool takes part in loading, although no loader knows of any tool.

use std::path::Path;

use super::Overrides;
use crate::problem::Problem;
use crate::support::error::{Error, Result};

/// The command line gives the workspace one of these for each tool that has something to add.
pub trait Extension: Sync {
    /// Adds to a problem whose settings and cases are known.
    fn complete(&self, problem: &mut Problem, overrides: &Overrides) -> Result<()>;

    /// The error for a path that names no problem, if the tool knows what it names instead.
    fn explain(&self, _path: &Path) -> Option<Error> {
        None
    }
}
