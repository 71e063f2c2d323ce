//! Hooks through which tools take part in loading, so that loaders need not depend on tools.

use std::path::Path;

use super::{Layout, Overrides};
use crate::problem::Problem;
use crate::support::error::{Error, Result};

/// What the command line gives the workspace of the tools.
#[derive(Clone, Copy)]
pub struct Extensions {
    pub hooks: &'static [&'static dyn Extension],
    pub layouts: &'static [&'static dyn Layout],
}

/// A tool's hooks into loading. The command line registers them with the workspace.
pub trait Extension: Sync {
    /// Adds to a problem whose settings and cases are known.
    fn complete(&self, problem: &mut Problem, overrides: &Overrides) -> Result<()>;

    /// The error for a path that names no problem, if the tool knows what it names instead.
    fn explain(&self, _path: &Path) -> Option<Error> {
        None
    }
}
