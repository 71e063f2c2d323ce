//! Running a compiler, unless the store already has what it would produce.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::command::Placeholders;
use super::crates::{self, Linkage};
use super::store::{self, Store};
use super::{Build, Profile, Target, inputs, java, toolchain};
use crate::cache::Cache;
use crate::error::Result;
use crate::files::{self, Scratch, Stamp};
use crate::problem::Source;
use crate::process::{End, HeadAndTail, Program, Runner};
use crate::settings::{Family, Language};
use crate::text::{printable, shown};

pub struct Compilation<'a> {
    pub cache: &'a Cache,
    pub target: &'a Target<'a>,
    pub class: &'a java::Class,
    pub values: &'a Placeholders,
    /// Where the compiler runs.
    pub base: &'a Path,
}

impl Compilation<'_> {
    /// Gives the folder that holds the build.
    pub fn find_or_run(&self, runner: &mut Runner) -> Result<Build<PathBuf>> {
        let Self { cache, target, base, .. } = *self;
        let Source { path: source, language, .. } = target.source;
        let command = self.command(self.values)?;
        let compiler = toolchain::identity(Path::new(&command[0]), base);
        let crates = match language.family {
            Family::Rust => crates::link(runner, cache, target.toolchain, compiler, base)?,
            _ => Linkage::default(),
        };
        let store = Store::of(cache, source);
        let recipe = files::fingerprint((&command, base, compiler, &crates));
        if let Some(folder) = store.find(recipe) {
            return Ok(Build::Ready(folder));
        }

        let started = SystemTime::now();
        let staging = Scratch::new_in(&cache.scratch())?;
        let output = staging.path().join("build");
        let mut values = self.values.clone();
        values.set_build_folder(&output);
        files::create_folder(&output)?;
        let complaint = self.run(runner, &mut values, &crates, staging.path())?;

        let listed = inputs::listed_by_compiler(&values.deps_file(), base, source);
        if let Some(complaint) = complaint {
            let suspects = inputs::after_failure(source, language);
            store
                .remember(&[store.known_inputs(), listed.unwrap_or_default(), suspects].concat())?;
            return Ok(Build::Rejected(complaint));
        }
        let read = listed.unwrap_or_else(|| inputs::guessed(source, |path| language.covers(path)));
        let key = store::key(recipe, &read);
        // A file saved during the build may or may not be in it, so that build serves only once.
        let is_settled =
            |path: &PathBuf| Stamp::of(path).is_some_and(|stamp| !stamp.changed_since(started));
        store.remember(&read)?;
        store.publish(&output, key.filter(|_| read.iter().all(is_settled))).map(Build::Ready)
    }

    fn command(&self, values: &Placeholders) -> Result<Vec<OsString>> {
        let language = &self.target.source.language;
        let Language { compile, flags, debug_flags, deps_flags, .. } = language;
        let checks = if self.target.profile == Profile::Debug { &debug_flags[..] } else { &[] };
        values.command(&[compile, flags, checks, deps_flags].concat(), language, self.base)
    }

    /// Returns the compiler's complaint, if it failed.
    fn run(
        &self,
        runner: &mut Runner,
        values: &mut Placeholders,
        crates: &Linkage,
        staging: &Path,
    ) -> Result<Option<String>> {
        let source = &self.target.source.path;
        let renamed = self.class.stage_if_misnamed(source, staging)?;
        values.set_source(renamed.as_deref().unwrap_or(source), self.base);
        let program = Program {
            argv: self.command(values)?,
            // A compiler that is killed then leaves nothing in /tmp.
            env: vec![("TMPDIR".into(), staging.into())],
            folder: Some(self.base.to_owned()),
            limits: self.target.toolchain.compiler_limits,
        };
        let mut stdout = HeadAndTail::default();
        let run = runner.run(&program.with_args(&crates.flags), None, &mut stdout)?;
        if run.succeeded() {
            return Ok(None);
        }
        let mut message = printable(&[stdout.into_bytes(), run.stderr.clone()].concat());
        if let Some(renamed) = renamed {
            message = message.replace(&*renamed.to_string_lossy(), &shown(source));
        }
        if message.is_empty() || !matches!(run.end, End::Exited(_)) {
            message = format!("the compiler {run}\n{message}").trim_end().to_owned();
        }
        Ok(Some(message))
    }
}
