//! The moments at which the judge gets ready for builds that are still to come.

use std::path::Path;

use crate::build::{self, Profile, Target};
use crate::context::{Common, start_pool};
use crate::problem::load::{Overrides, Project, Workspace};
use crate::problem::settings::{Language, Settings, Toolchain};
use crate::problem::{Role, Source};
use crate::run::Cancel;
use crate::support::error::Result;

/// For a new problem in `language`, with each profile and with or without `--local`.
pub fn for_new_problems(
    project: &Project,
    toolchain: &Toolchain,
    language: &Language,
    kinds: &[(Profile, bool)],
    common: &Common,
) {
    let begin = || -> Result<()> {
        let workspace = Workspace::at(Some(project.clone()), Overrides::default())?;
        let path =
            project.problems().join(Path::new("new/main").with_extension(&language.extensions[0]));
        let settings = Settings::merge(&[]);
        let source = &Source::new(&path, Role::Main, &settings, toolchain)?;
        let mut pool = start_pool(&workspace, common, Cancel::default());
        for &(profile, is_local) in kinds {
            let target =
                Target { source, toolchain, profile, is_local, limits: settings.solution_limits };
            build::warm_up(pool.runner()?, &workspace.cache, &target);
        }
        Ok(())
    };
    if !language.precompile.is_empty() {
        // Without this the first builds are only slower.
        let _ = begin();
    }
}
