//! Running a compiler, unless the store already has what it would produce.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::command::Placeholders;
use super::crates::{self, Linkage};
use super::store::{self, Store};
use super::{Profile, Target, inputs, java, toolchain};
use crate::error::Result;
use crate::files::{self, Scratch, Stamp};
use crate::process::{End, HeadAndTail, Program, Runner};
use crate::project::{Cache, Language};
use crate::text::{printable, shown};

pub struct Compilation<'a> {
    pub cache: &'a Cache,
    pub target: &'a Target<'a>,
    pub language: &'a Language,
    pub class: &'a java::Class,
    pub values: &'a Placeholders,
    /// Where the compiler runs.
    pub base: &'a Path,
}

impl Compilation<'_> {
    /// The folder that holds the build, or the compiler's complaint.
    pub fn find_or_run(&self, runner: &mut Runner) -> Result<Result<PathBuf, String>> {
        let Self { cache, target, language, base, .. } = *self;
        let command = self.command(self.values)?;
        let compiler = toolchain::identity(Path::new(&command[0]), base);
        let crates = match language.name.as_str() {
            "rust" => crates::link(runner, cache, target.settings, compiler, base)?,
            _ => Linkage::default(),
        };
        let store = Store::of(cache, target.source);
        let recipe = files::fingerprint((&command, base, compiler, &crates));
        if let Some(folder) = store.find(recipe) {
            return Ok(Ok(folder));
        }

        let started = SystemTime::now();
        let staging = Scratch::new_in(&cache.scratch())?;
        let output = staging.path().join("build");
        let mut values = self.values.clone();
        values.set_build_folder(&output);
        files::create_folder(&output)?;
        let complaint = self.run(runner, &mut values, &crates, staging.path())?;

        let listed = inputs::listed_by_compiler(&values.deps_file(), base, target.source);
        if let Some(complaint) = complaint {
            let suspects = inputs::after_failure(target.source, language);
            store
                .remember(&[store.known_inputs(), listed.unwrap_or_default(), suspects].concat())?;
            return Ok(Err(complaint));
        }
        let read =
            listed.unwrap_or_else(|| inputs::guessed(target.source, |path| language.covers(path)));
        let key = store::key(recipe, &read);
        // A file saved during the build may or may not be in it, so that build serves only once.
        let is_settled =
            |path: &PathBuf| Stamp::of(path).is_some_and(|stamp| !stamp.changed_since(started));
        store.remember(&read)?;
        store.publish(&output, key.filter(|_| read.iter().all(is_settled))).map(Ok)
    }

    fn command(&self, values: &Placeholders) -> Result<Vec<OsString>> {
        let Language { compile, flags, debug_flags, deps_flags, .. } = self.language;
        let checks = if self.target.profile == Profile::Debug { &debug_flags[..] } else { &[] };
        values.command(&[compile, flags, checks, deps_flags].concat(), self.language, self.base)
    }

    /// Returns the compiler's complaint, if it failed.
    fn run(
        &self,
        runner: &mut Runner,
        values: &mut Placeholders,
        crates: &Linkage,
        staging: &Path,
    ) -> Result<Option<String>> {
        let source = self.target.source;
        let renamed = self.class.stage_if_misnamed(source, staging)?;
        values.set_source(renamed.as_deref().unwrap_or(source), self.base);
        let program = Program {
            argv: self.command(values)?,
            // A compiler that is killed then leaves nothing in /tmp.
            env: vec![("TMPDIR".into(), staging.into())],
            folder: Some(self.base.to_owned()),
            limits: self.target.settings.compiler_limits(),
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
