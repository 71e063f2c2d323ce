//! Turns a source file into a program, compiling only when something it depends on has changed.

mod backtrace;
mod command;
mod compilation;
mod compile;
mod depfile;
mod family;
mod inputs;
mod profile;
mod shim;
mod stack;
mod store;
mod toolchain;
mod trouble;
mod uses;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

pub use backtrace::stack_signal;
use command::Placeholders;
pub use command::{check_installed, user_command};
use compilation::Compilation;
pub use family::{
    Crate, CrateGraph, Preprocessed, cargo_metadata, crate_graph, include_folders,
    precompile_if_asked, preprocess,
};
pub use profile::Profile;
pub use shim::forget_shims;
pub use stack::SmallStack;
pub use uses::{files_to_watch, may_use_file};

use crate::problem::settings::Settings;
use crate::problem::{Problem, Source};
use crate::run::{Program, Runner, Script};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::limits::{Bytes, Limits};

pub enum Build<T> {
    Ready(T),
    /// The source does not compile. Holds the compiler's messages.
    Rejected(String),
}

impl Build<String> {
    /// Changes the compiler's messages, whether they are errors or warnings.
    fn map_text(self, change: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Ready(warnings) => Self::Ready(change(warnings)),
            Self::Rejected(errors) => Self::Rejected(change(errors)),
        }
    }
}

pub struct Built {
    pub program: Program,
    /// The compiler's warnings, one line each.
    pub warnings: Vec<String>,
    /// The program was compiled just now, not taken from the cache.
    pub is_fresh: bool,
}

impl Built {
    /// The compiler's warnings in full.
    pub fn messages(&self) -> String {
        let file = self.program.build.as_ref().map(|it| it.join(compile::Compiled::MESSAGES));
        file.and_then(|it| std::fs::read_to_string(it).ok()).unwrap_or_default()
    }
}

/// One program to build.
pub struct BuildTarget<'a> {
    pub source: &'a Source,
    pub settings: &'a Settings,
    /// As in [`Problem::root`].
    pub root: Option<&'a Path>,
    pub profile: Profile,
    /// With LOCAL in the place of the online judge's macros.
    pub is_local: bool,
    pub limits: Limits,
}

impl<'a> BuildTarget<'a> {
    pub fn solution(problem: &'a Problem, source: &'a Source, profile: Profile) -> Self {
        let (settings, root) = (&problem.settings, problem.root.as_deref());
        let mut limits = settings.solution_limits();
        limits.stack = source.language.stack.unwrap_or(limits.stack);
        Self { source, settings, root, profile, is_local: settings.local, limits }
    }

    pub fn helper(problem: &'a Problem, source: &'a Source) -> Self {
        let mut limits = problem.settings.helper_limits();
        limits.memory = limits.memory.max(problem.rules.helper_memory);
        limits.output = limits.output.max(problem.rules.helper_output);
        Self { is_local: false, limits, ..Self::solution(problem, source, Profile::Judge) }
    }

    /// What the settings add to the language's `compile`.
    fn flags(&self) -> Vec<String> {
        let language = &self.source.language;
        let checks = if self.profile == Profile::Debug { &language.debug_flags[..] } else { &[] };
        let local = if self.is_local { &language.local_flags[..] } else { &[] };
        // `-Wl,` and its like only pass options on.
        let is_warning_flag =
            |word: &String| word == "-w" || (word.starts_with("-W") && !word.contains(','));
        let has_own_warnings = language.flags.iter().any(is_warning_flag);
        let warnings = if has_own_warnings { &[] } else { &language.warning_flags[..] };
        let grader = Vec::from_iter(self.source.grader.iter().map(|it| it.display().to_string()));
        [warnings, &grader, &language.flags, local, checks].concat()
    }

    /// The language's `compile` with all of its flags.
    fn compile_words(&self) -> Vec<String> {
        let language = &self.source.language;
        [&language.compile[..], &self.flags(), &language.deps_flags].concat()
    }

    fn macros(&self) -> Vec<String> {
        if self.is_local { vec!["LOCAL".to_owned()] } else { self.source.language.macros.clone() }
    }

    /// A language's command with its macros. A user's own command may spell out ONLINE_JUDGE.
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
        let for_each_macro = |word: String| match word.contains("{macro}") {
            true => self.macros().iter().map(|name| word.replace("{macro}", name)).collect(),
            false => vec![word],
        };
        words.iter().map(for_local).flat_map(for_each_macro).collect()
    }
}

pub fn build(runner: &mut Runner, cache: &Cache, target: &BuildTarget) -> Result<Build<Built>> {
    let Source { path, language, .. } = target.source;
    let limits = target.profile.relax(target.limits);
    let script = Script::read(path, uses::guess_modules(target.source))?;
    let mut family = family::compiler_for(target.source);
    let class = family.class(target.source.grader.as_ref().unwrap_or(path))?;
    let mut values = Placeholders::new(target.source, &class, limits);
    let folder = path.parent().unwrap_or(path);
    let (mut warnings, mut is_fresh, mut build) = (Vec::new(), false, None);
    if !language.compile.is_empty() {
        let compilation = Compilation::new(cache, target, &*family, &values)?;
        match compilation.find_or_run(runner, &mut *family, values.clone())? {
            Build::Ready(compiled) => {
                values.set_build_folder(&compiled.folder);
                (warnings, is_fresh) = (compiled.warnings(), compiled.is_fresh);
                build = Some(compiled.folder);
            }
            Build::Rejected(message) => return Ok(Build::Rejected(message)),
        }
    }
    let argv = values.command(&target.adapt(&language.run), language, folder)?;
    let limits = Limits { memory: Bytes(limits.memory.0 + language.memory_allowance.0), ..limits };
    let mut program = Program {
        env: [
            target.profile.environment(&target.macros()),
            runtime_variables(cache, target.source)?,
        ]
        .concat(),
        working_files: target.source.working_files.clone(),
        build,
        script: argv.iter().any(|word| word == path).then(|| Arc::new(script)),
        ..Program::new(argv, limits)
    };
    if target.profile == Profile::Debug {
        backtrace::enable(runner, cache, target, &mut program);
    }
    Ok(Build::Ready(Built { program, warnings, is_fresh }))
}

/// The variables that a source is run with, whatever its profile.
pub fn runtime_variables(cache: &Cache, source: &Source) -> Result<Vec<(OsString, OsString)>> {
    let of_family = family::compiler_for(source).runtime_variables(cache, source)?;
    let is_kept = |(name, _): &&(OsString, _)| of_family.iter().all(|(other, _)| other != name);
    Ok(source.variables.iter().filter(is_kept).chain(&of_family).cloned().collect())
}

/// The name under which another judge's compiler accepts this source.
pub fn file_name(source: &Source) -> Result<OsString> {
    family::compiler_for(source).file_name(&source.path)
}

/// Adds what to do about a source's compile errors, where the compiler's own advice would mislead.
pub fn with_advice(error: Error, source: &Source, errors: &str) -> Error {
    match family::compiler_for(source).advice_on_source(source, errors) {
        Some(advice) => error.help(advice),
        None => error,
    }
}

/// Starts precompiling headers in the background, to speed up later builds. The source need not
/// exist, and failures are ignored.
pub fn warm_up(runner: &mut Runner, cache: &Cache, target: &BuildTarget) {
    let language = &target.source.language;
    if !language.precompile.is_empty()
        && !language.compile.is_empty()
        && let Ok((compilation, values)) = family::query(cache, target)
    {
        let _ = family::compiler_for(target.source).warm_up(&compilation, runner, values);
    }
}

/// The words of a source's `run` command that come before the source.
pub fn interpreter_command(source: &Source, limits: Limits) -> Result<Vec<OsString>> {
    let Source { path, language, .. } = source;
    let words = language.run.split(|word| word.contains("{source}")).next().unwrap_or_default();
    if words.is_empty() {
        let name = &language.name;
        return Err(Error::new(format!("the `run` command of {name} names no interpreter")));
    }
    Placeholders::new(source, "", limits).command(words, language, &path.with_file_name(""))
}
