//! Turns a source file into a program, compiling only when something it depends on has changed.

mod command;
mod crates;
mod inputs;
mod java;
mod store;
mod toolchain;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use command::Placeholders;
pub use command::ready_command;
use store::Store;

use crate::error::{FileContext, Result};
use crate::files::{self, Scratch, Stamp};
use crate::limits::{Bytes, Limits};
use crate::process::{End, HeadAndTail, Program, Runner};
use crate::project::{Cache, Language, Settings, Workspace};
use crate::text::{printable, shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// As an online judge builds.
    Judge,
    /// With run-time checks, and room for them in the limits.
    Debug,
}

impl Profile {
    pub fn relax(self, limits: Limits) -> Limits {
        match self {
            Self::Judge => limits,
            Self::Debug => Limits {
                time: limits.time * 10,
                memory: Bytes(limits.memory.0 * 4 + Bytes::mib(512).0),
                stack: Bytes(limits.stack.0 * 4),
                ..limits
            },
        }
    }

    fn environment(self) -> Vec<(OsString, OsString)> {
        let variables: &[_] = match self {
            Self::Judge => &[("ONLINE_JUDGE", "1"), ("RUST_BACKTRACE", "0")],
            Self::Debug => &[
                ("ONLINE_JUDGE", "1"),
                ("RUST_BACKTRACE", "1"),
                // Contest programs leak on purpose. A failed library check aborts, and only the
                // sanitizer's stack trace tells from which line.
                ("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"),
                ("UBSAN_OPTIONS", "print_stacktrace=1"),
            ],
        };
        variables.iter().map(|&(name, value)| (name.into(), value.into())).collect()
    }
}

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

#[derive(Clone)]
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
            match self.compile_if_needed(runner, target, language, &class, &values)? {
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

    /// The folder that holds the build, or the compiler's complaint.
    fn compile_if_needed(
        &self,
        runner: &mut Runner,
        target: &Target,
        language: &Language,
        class: &java::Class,
        values: &Placeholders,
    ) -> Result<Result<PathBuf, String>> {
        let Target { source, settings, profile, .. } = *target;
        // Compiling from the root makes the compiler's messages and panics show short paths.
        let root = self.project_root.as_deref().filter(|root| source.starts_with(root));
        let base = root.or(source.parent()).unwrap_or(source);
        let debug_flags = if profile == Profile::Debug { &language.debug_flags[..] } else { &[] };
        let words =
            [&language.compile[..], &language.flags, debug_flags, &language.deps_flags].concat();
        let plain = values.command(&words, language, base)?;
        let compiler = toolchain::identity(Path::new(&plain[0]), base);
        let crates = match language.name.as_str() {
            "rust" => crates::link(runner, &self.cache, settings, compiler, base)?,
            _ => crates::Linkage::default(),
        };

        let store = Store::of(&self.cache, source);
        let recipe = files::fingerprint((&plain, base, compiler, &crates));
        if let Some(folder) = store.find(recipe) {
            return Ok(Ok(folder));
        }

        let started = SystemTime::now();
        let staging = Scratch::new_in(&self.cache.scratch())?;
        let output = staging.path().join("build");
        files::create_folder(&output)?;
        let renamed = class.stage_if_misnamed(source, staging.path())?;
        let mut values = values.clone();
        values.set_build_folder(&output);
        values.set_source(renamed.as_deref().unwrap_or(source), base);
        let mut argv = values.command(&words, language, base)?;
        argv.extend(crates.flags.iter().map(OsString::from));
        let program = Program {
            argv,
            // A compiler that is killed then leaves nothing in /tmp.
            env: vec![("TMPDIR".into(), staging.path().into())],
            folder: Some(base.to_owned()),
            limits: settings.compiler_limits(),
        };
        let mut stdout = HeadAndTail::default();
        let run = runner.run(&program, None, &mut stdout)?;

        let listed = inputs::listed_by_compiler(&values.deps_file(), base, source);
        if !run.succeeded() {
            let is_header =
                |path: &Path| path.extension().is_some_and(|end| end == "h" || end == "hpp");
            let mut guessed =
                inputs::guessed(source, |path| language.covers(path) || is_header(path));
            // The cure may be a new file, which shows as a change of its folder.
            guessed.extend(
                source
                    .parent()
                    .into_iter()
                    .flat_map(|folder| [folder.to_owned(), folder.with_file_name("common")]),
            );
            store
                .remember(&[store.known_inputs(), listed.unwrap_or_default(), guessed].concat())?;
            let mut message = printable(&[stdout.into_bytes(), run.stderr.clone()].concat());
            if let Some(renamed) = renamed {
                message = message.replace(&*renamed.to_string_lossy(), &shown(source));
            }
            if message.is_empty() || !matches!(run.end, End::Exited(_)) {
                message = format!("the compiler {run}\n{message}").trim_end().to_owned();
            }
            return Ok(Err(message));
        }
        let read = listed.unwrap_or_else(|| inputs::guessed(source, |path| language.covers(path)));
        let key = store::key(recipe, &read);
        // A file saved during the build may or may not be in it, so that build serves only once.
        let settled = read
            .iter()
            .all(|path| Stamp::of(path).is_some_and(|stamp| !stamp.changed_since(started)));
        store.remember(&read)?;
        store.publish(&output, key.filter(|_| settled)).map(Ok)
    }
}
