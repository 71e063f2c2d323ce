//! Turns a source file into a program, compiling only when something it depends on has changed.

mod command;
mod compile;
mod depfile;
mod family;
mod inputs;
mod profile;
mod store;
mod toolchain;
mod warnings;

use std::fs;

use command::Placeholders;
pub use command::ready_command;
use compile::Compilation;
pub use family::precompile_if_asked;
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

pub struct Built {
    pub program: Program,
    /// The compiler's, a line each.
    pub warnings: Vec<String>,
    /// The compiler has run just now.
    pub is_fresh: bool,
}

/// One program to build.
pub struct Target<'a> {
    pub source: &'a Source,
    pub toolchain: &'a Toolchain,
    pub profile: Profile,
    /// With LOCAL in the place of ONLINE_JUDGE.
    pub is_local: bool,
    pub limits: Limits,
}

impl Target<'_> {
    /// A language's words as this build has them.
    fn adapt(&self, words: &[String]) -> Vec<String> {
        let for_local = |word: &String| match word
            .trim_start_matches("-D")
            .trim_start_matches("--cfg=")
            .split('=')
            .next()
        {
            Some("ONLINE_JUDGE") if self.is_local => word.replace("ONLINE_JUDGE", "LOCAL"),
            _ => word.clone(),
        };
        words.iter().map(for_local).collect()
    }
}

pub fn build(runner: &mut Runner, cache: &Cache, target: &Target) -> Result<Build<Built>> {
    let Source { path, language, .. } = target.source;
    let limits = target.profile.relax(target.limits);
    fs::File::open(path).on_file("read", path)?;
    let mut family = family::compiler_for(target.source);
    let mut values = Placeholders::new(path, language, &family.class(path)?, limits);
    let folder = path.parent().unwrap_or(path);
    let (mut warnings, mut is_fresh) = (Vec::new(), false);
    if !language.compile.is_empty() {
        let compilation = Compilation::new(cache, target, &*family, &values)?;
        match compilation.find_or_run(runner, &mut *family, values.clone())? {
            Build::Ready(compiled) => {
                values.set_build_folder(&compiled.folder);
                (warnings, is_fresh) = (compiled.warnings(), compiled.is_fresh);
            }
            Build::Rejected(message) => return Ok(Build::Rejected(message)),
        }
    }
    let argv = values.command(&target.adapt(&language.run), language, folder)?;
    let limits = Limits { memory: Bytes(limits.memory.0 + language.memory_allowance.0), ..limits };
    let program =
        Program { env: target.profile.environment(target.is_local), ..Program::new(argv, limits) };
    Ok(Build::Ready(Built { program, warnings, is_fresh }))
}

/// Begins in the background whatever will make later builds of this kind quicker. The source need
/// not exist, and a failure only means that they will not be.
pub fn warm_up(runner: &mut Runner, cache: &Cache, target: &Target) {
    let Source { path, language, .. } = target.source;
    let (family, values) =
        (family::compiler_for(target.source), Placeholders::new(path, language, "", target.limits));
    if !language.precompile.is_empty()
        && !language.compile.is_empty()
        && let Ok(job) = Compilation::new(cache, target, &*family, &values)
    {
        let _ = family.warm_up(&job, runner, values);
    }
}
