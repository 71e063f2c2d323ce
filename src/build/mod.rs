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

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use command::Placeholders;
pub use command::{check_installed, ready_command};
use compile::Compilation;
pub use compile::neighbours;
pub use family::{Crate, crate_graph, include_folders, precompile_if_asked, preprocess};
pub use profile::Profile;

use crate::problem::Source;
use crate::problem::settings::{Language, Toolchain};
use crate::run::{Program, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::limits::{Bytes, Limits};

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
    let program = Program {
        env: [target.profile.environment(target.is_local), target.source.variables.clone()]
            .concat(),
        folder: target.source.working_folder.clone(),
        ..Program::new(argv, limits)
    };
    Ok(Build::Ready(Built { program, warnings, is_fresh }))
}

/// Begins in the background whatever will make later builds of this kind quicker. The source need
/// not exist, and a failure only means that they will not be.
pub fn warm_up(runner: &mut Runner, cache: &Cache, target: &Target) {
    let language = &target.source.language;
    if !language.precompile.is_empty()
        && !language.compile.is_empty()
        && let Ok((job, values)) = Compilation::for_asking(cache, target)
    {
        let _ = family::compiler_for(target.source).warm_up(&job, runner, values);
    }
}

/// A language's `run` command for a source that needs no build.
pub fn run_command(source: &Path, language: &Language, limits: Limits) -> Result<Vec<OsString>> {
    if language.run.is_empty() {
        return Err(Error::new(format!(
            "the `run` command of {} names no interpreter",
            language.name
        )));
    }
    Placeholders::new(source, language, "", limits).command(
        &language.run,
        language,
        &source.with_file_name(""),
    )
}

/// What the newest stored build of a source read.
pub fn recorded_inputs(cache: &Cache, source: &Path) -> Vec<PathBuf> {
    store::Store::of(cache, source)
        .newest_record()
        .map(inputs::Record::into_paths)
        .unwrap_or_default()
}
