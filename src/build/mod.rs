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

use crate::cache::Cache;
use crate::error::Result;
use crate::limits::{Bytes, Limits};
use crate::problem::Source;
use crate::process::{Program, Runner};
use crate::settings::Toolchain;

pub enum Build<T> {
    Ready(T),
    /// It does not compile, and this is what the compiler said.
    Rejected(String),
}

/// One program to build.
pub struct Target<'a> {
    pub source: &'a Source,
    pub toolchain: &'a Toolchain,
    pub profile: Profile,
    pub limits: Limits,
}

/// The files that the last build of `source` read, or may have tried to.
pub fn known_inputs(cache: &Cache, source: &Path) -> Vec<PathBuf> {
    Store::of(cache, source).known_inputs()
}

pub fn build(runner: &mut Runner, cache: &Cache, target: &Target) -> Result<Build<Program>> {
    let Source { path, language, .. } = target.source;
    let limits = target.profile.relax(target.limits);
    let class = java::Class::find(target.source)?;
    let mut values = Placeholders::new(path, language, &class.qualified_name, limits);
    let folder = path.parent().unwrap_or(path);
    if !language.compile.is_empty() {
        let root = target.toolchain.root.as_deref().filter(|root| path.starts_with(root));
        let base = root.unwrap_or(folder);
        let compilation = Compilation { cache, target, class: &class, values: &values, base };
        match compilation.find_or_run(runner)? {
            Build::Ready(folder) => values.set_build_folder(&folder),
            Build::Rejected(message) => return Ok(Build::Rejected(message)),
        }
    }
    Ok(Build::Ready(Program {
        argv: values.command(&language.run, language, folder)?,
        env: target.profile.environment(),
        folder: None,
        limits: Limits { memory: Bytes(limits.memory.0 + language.memory_allowance.0), ..limits },
    }))
}
