//! One use of a compiler: its command line, and the folders in which it works.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::command::Placeholders;
use super::family::Compiler;
use super::{BuildTarget, stack};
use crate::run::Program;
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder};
use crate::support::limits::Bytes;
use crate::support::text::with_slashes;

pub struct Compilation<'a> {
    pub cache: &'a Cache,
    pub target: &'a BuildTarget<'a>,
    /// Where the compiler runs.
    pub base: &'a Path,
    words: Vec<String>,
    /// The compiler's command line, with the places of its results still as placeholders.
    pub command: Vec<OsString>,
    /// A fingerprint of the compiler and of the variables that affect it.
    pub compiler: u64,
    staging: ScratchFolder,
}

impl<'a> Compilation<'a> {
    pub fn new(
        cache: &'a Cache,
        target: &'a BuildTarget<'a>,
        family: &dyn Compiler,
        values: &Placeholders,
    ) -> Result<Self> {
        let path = target.source.home();
        let roots = [target.source.language.compile_folder.as_deref(), target.root];
        let root = roots.into_iter().flatten().find(|root| path.starts_with(root));
        let base = root.or(path.parent()).unwrap_or(path);
        let words = target.adapt(&family.words(target)?);
        let command = values.command(&words, &target.source.language, base)?;
        let compiler = family.identity(Path::new(&command[0]), base);
        Ok(Self { cache, target, base, words, command, compiler, staging: cache.staging()? })
    }

    /// A response file, `@FILE`, can hold any option.
    pub fn has_response_file(&self) -> bool {
        self.command.iter().any(|word| word.as_encoded_bytes().starts_with(b"@"))
    }

    /// The stack size to pass to the linker. `None` where a resource limit sets it.
    pub fn linked_stack(&self) -> Option<Bytes> {
        stack::IS_LINKED.then(|| self.target.profile.relax(self.target.limits).stack)
    }

    pub fn command_with(&self, values: &Placeholders) -> Result<Vec<OsString>> {
        values.command(&self.words, &self.target.source.language, self.base)
    }

    /// A folder for this build alone.
    pub fn staging(&self) -> &Path {
        self.staging.path()
    }

    /// `argv` with the compiler's folder, environment and limits.
    pub fn program(&self, argv: Vec<OsString>) -> Program {
        // Temporary files go to the staging folder, so that a killed compiler leaves none behind.
        let temporary = ["TMPDIR", "TMP"].map(|name| (name.into(), self.staging().into()));
        // Microsoft's linkers would otherwise share a server, which dies with the first to end.
        let server =
            cfg!(windows).then(|| ("_MSPDBSRV_ENDPOINT_".into(), files::unique_name().into()));
        Program {
            env: temporary
                .into_iter()
                .chain(server)
                .chain(self.target.source.variables.clone())
                .collect(),
            ..Program::new(argv, self.target.settings.compiler_limits()).in_folder(self.base)
        }
    }

    /// Tells `--watch` of paths at which a change matters to this source.
    pub fn log_inputs(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let source = self.target.source.path.clone();
        self.cache.build_log().inputs.entry(source).or_default().extend(paths);
    }
}

/// Shortens the absolute paths below the folder in which the compiler ran.
pub fn without_base(message: &str, base: &Path) -> String {
    match base.parent() {
        Some(_) => {
            let prefix = base.join("").to_string_lossy().into_owned();
            message.replace(&prefix, "").replace(&with_slashes(&prefix), "")
        }
        None => message.to_owned(),
    }
}

/// With forward slashes, which the compiler will then use in its messages too.
pub fn slashed(path: &Path) -> PathBuf {
    path.to_str().map_or_else(|| path.to_owned(), |text| with_slashes(text).into())
}
