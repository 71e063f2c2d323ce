//! Turns a source file into a program, compiling only when something it depends on has changed.

mod command;
mod compile;
mod depfile;
mod family;
mod inputs;
mod profile;
mod store;
mod toolchain;

use std::fs;

use command::Placeholders;
pub use command::ready_command;
use compile::Compilation;
pub use profile::Profile;

use crate::cache::Cache;
use crate::error::{FileContext, Result};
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

pub fn build(runner: &mut Runner, cache: &Cache, target: &Target) -> Result<Build<Program>> {
    let Source { path, language, .. } = target.source;
    let limits = target.profile.relax(target.limits);
    fs::File::open(path).on_file("read", path)?;
    let mut family = family::compiler_for(target.source);
    let mut values = Placeholders::new(path, language, &family.class(path)?, limits);
    let folder = path.parent().unwrap_or(path);
    if !language.compile.is_empty() {
        let compilation = Compilation::new(cache, target, &*family, &values)?;
        match compilation.find_or_run(runner, &mut *family, values.clone())? {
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
