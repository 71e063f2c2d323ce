//! What is to be run.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Run, Script, WorkingFile};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::limits::Limits;
use crate::support::text::shown;

/// A command line, and the limits it runs under.
#[derive(Clone, Debug)]
pub struct Program {
    /// The path of the executable, then its arguments.
    pub argv: Vec<OsString>,
    /// Added to the judge's own environment.
    pub env: Vec<(OsString, OsString)>,
    /// The working directory. By default a scratch folder, so that stray files are cleaned up.
    pub folder: Option<PathBuf>,
    /// What the scratch folder holds at the start of each run. A later file replaces an earlier one.
    pub working_files: Vec<WorkingFile>,
    pub limits: Limits,
    pub files: NamedFiles,
    /// Sent at the limit on CPU time, shortly before the program is killed. Windows ignores it.
    pub stack_signal: Option<StackSignal>,
    /// The folder in the cache that holds its build.
    pub build: Option<PathBuf>,
    /// Its source, if that is what is run.
    pub script: Option<Arc<Script>>,
}

/// A signal on which a runtime prints its stack and exits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StackSignal {
    Abort,
    Quit,
}

/// Files in the scratch folder that take the place of stdin and stdout.
#[derive(Clone, Debug, Default)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
    /// The program may use stdin and stdout all the same.
    pub are_optional: bool,
}

impl NamedFiles {
    pub fn are_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    pub(super) fn has(&self, name: &Path) -> bool {
        [&self.input, &self.output].into_iter().flatten().any(|own| name == Path::new(own))
    }
}

impl Program {
    pub fn new(argv: Vec<OsString>, limits: Limits) -> Self {
        Self {
            argv,
            env: Vec::new(),
            folder: None,
            working_files: Vec::new(),
            limits,
            files: NamedFiles::default(),
            stack_signal: None,
            build: None,
            script: None,
        }
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    /// The program as it was when it was built, even if its script has been saved since.
    pub(super) fn as_built(&self) -> Result<Cow<'_, Self>> {
        let Some(script) = self.script.as_ref().filter(|script| script.has_changed()) else {
            return Ok(Cow::Borrowed(self));
        };
        let original = script.original()?;
        let argv = self
            .argv
            .iter()
            .map(|word| if *word == script.path { original.into() } else { word.clone() });
        Ok(Cow::Owned(Self { argv: argv.collect(), ..self.clone() }))
    }

    /// An error if the run that has just ended may not have been of the program that was built.
    pub(super) fn check_unchanged(&self, run: &Run) -> Result<()> {
        if let Some(script) = &self.script {
            script.check_modules()?;
            if script.has_changed() && self.argv.iter().any(|word| *word == script.path) {
                return Err(Error::script_saved(&script.path));
            }
        }
        match &self.build {
            Some(build) if !run.succeeded() && !files::is_intact(build) => Err(Error::new(
                format!("the build in {} was changed or removed during the run", shown(build)),
            )
            .help("judge it again, which builds it again")),
            _ => Ok(()),
        }
    }

    pub fn with_args(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.argv.extend(args.into_iter().map(Into::into));
        program
    }
}
