//! Turns a source file into a program, compiling only when something it depends on has changed.

mod command;
mod compile;
mod crates;
mod inputs;
mod java;
mod profile;
mod store;
mod toolchain;

use std::path::{Path, PathBuf};

use command::Placeholders;
pub use command::ready_command;
use compile::Compilation;
pub use profile::Profile;
use store::Store;

use crate::error::{FileContext, Result};
use crate::limits::{Bytes, Limits};
use crate::process::{Program, Runner};
use crate::project::{Cache, Settings, Workspace};

pub enum Build {
    Ready(Program),
    /// It does not compile, and this is what the compiler said.
    Rejected(String),
}

/// One source file to build.
pub struct Target<'a> {
    /// An absolute path.
    pub source: &'a Path,
    pub settings: &'a Settings,
    pub profile: Profile,
    pub limits: Limits,
}

pub struct Builder {
    pub cache: Cache,
    project_root: Option<PathBuf>,
}

impl Builder {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            cache: workspace.cache.clone(),
            project_root: workspace.project.as_ref().map(|project| project.root.clone()),
        }
    }

    /// The files that the last build of `source` read, or may have tried to.
    pub fn known_inputs(&self, source: &Path) -> Vec<PathBuf> {
        Store::of(&self.cache, source).known_inputs()
    }

    pub fn build(&self, runner: &mut Runner, target: &Target) -> Result<Build> {
        let Target { source, settings, profile, .. } = *target;
        let text = std::fs::read(source).on_file("read", source)?;
        let language = settings.languages.for_source(source)?;
        let limits = profile.relax(target.limits);
        let class = java::Class::find(source, &String::from_utf8_lossy(&text));
        let mut values = Placeholders::new(source, language, &class.qualified_name, limits);

        if !language.compile.is_empty() {
            // Compiling from the root makes the compiler's messages and panics show short paths.
            let root = self.project_root.as_deref().filter(|root| source.starts_with(root));
            let base = root.or(source.parent()).unwrap_or(source);
            let compilation = Compilation {
                cache: &self.cache,
                target,
                language,
                class: &class,
                values: &values,
                base,
            };
            match compilation.find_or_run(runner)? {
                Ok(folder) => values.set_build_folder(&folder),
                Err(message) => return Ok(Build::Rejected(message)),
            }
        }
        Ok(Build::Ready(Program {
            argv: values.command(&language.run, language, source.parent().unwrap_or(source))?,
            env: profile.environment(),
            folder: None,
            limits: Limits {
                memory: Bytes(limits.memory.0 + language.memory_allowance.0),
                ..limits
            },
        }))
    }
}
