//! A problem with everything resolved: its programs, cases and settings. Loaders produce one, and
//! nothing above them knows where it came from.

mod case;
pub mod load;
mod role;
pub mod settings;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use case::{Arguments, Case, CaseName, Cases, Expected};
pub use role::Role;

use crate::problem::settings::{Dependency, Language, Protocol, Settings, Toolchain};
use crate::support::error::{Error, FileContext, Result};
use crate::support::text::{shell_word, shown};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    /// What to type to name it.
    pub handle: String,
    pub settings: Settings,
    pub toolchain: Toolchain,
    /// An error, such as two files for one role, matters only to a command that needs the role.
    pub sources: BTreeMap<Role, Result<Source>>,
    /// A ready command line that stands in for the solution.
    pub command: Option<String>,
    pub cases: Cases,
    /// Where a missing program should be created.
    pub folder: PathBuf,
    /// What comes before the role in the name of such a program.
    pub helper_prefix: String,
    /// The settings files that were read or would have been, the most specific last.
    pub settings_files: Vec<PathBuf>,
    /// What the loader passed over, in case that was not meant.
    pub warnings: Vec<String>,
}

/// A program that has yet to be built.
#[derive(Clone, Debug)]
pub struct Source {
    /// An absolute path.
    pub path: PathBuf,
    pub language: Language,
    /// How it is called, if it is a checker or an interactor.
    pub protocol: Protocol,
    /// What follows the arguments that its role gives it.
    pub args: Vec<String>,
    pub crates: BTreeMap<String, Dependency>,
    /// Set for its compiler and for itself.
    pub variables: Vec<(OsString, OsString)>,
    /// Where it has to run, if it needs its other files there.
    pub working_folder: Option<PathBuf>,
}

impl Source {
    pub fn new(
        path: &Path,
        role: Role,
        settings: &Settings,
        toolchain: &Toolchain,
    ) -> Result<Self> {
        let language = toolchain.languages.for_source(path)?.clone();
        let path = std::path::absolute(path).on_file("read", path)?;
        Ok(Self::of(path, language, role, settings, toolchain))
    }

    /// `path` is an absolute one.
    pub fn in_language(path: &Path, language: Language, role: Role, problem: &Problem) -> Self {
        Self::of(path.to_owned(), language, role, &problem.settings, &problem.toolchain)
    }

    fn of(
        path: PathBuf,
        language: Language,
        role: Role,
        settings: &Settings,
        toolchain: &Toolchain,
    ) -> Self {
        Self {
            path,
            language,
            protocol: settings.protocol,
            crates: toolchain.dependencies.clone(),
            variables: Vec::new(),
            working_folder: None,
            args: match role {
                Role::Checker => settings.checker_args.clone(),
                Role::Interactor => settings.interactor_args.clone(),
                Role::Generator => settings.gen_args.clone(),
                _ => Vec::new(),
            },
        }
    }
}

impl Problem {
    pub fn source(&self, role: Role) -> Result<Option<&Source>> {
        self.sources.get(&role).map(|source| source.as_ref().map_err(Clone::clone)).transpose()
    }

    /// The file that plays `role`. The error says which to create, in the solution's language.
    pub fn required(&self, role: Role) -> Result<&Source> {
        self.source(role)?.ok_or_else(|| {
            let main = self.source(Role::Main).ok().flatten();
            let extension = main.and_then(|main| main.path.extension()).unwrap_or("rs".as_ref());
            let name =
                format!("{}{}.{}", self.helper_prefix, role.file_stem(), extension.display());
            let file = shown(&self.folder.join(name));
            Error::new(format!("{} has no {}", self.name, role.noun()))
                .help(format!("create {file} (any language will do), which {}", role.duty()))
        })
    }

    pub fn require_cases(&self) -> Result<()> {
        let Cases { folder, prefix, is_its_own, found, .. } = &self.cases;
        if !found.is_empty() {
            return Ok(());
        }
        let add = format!(", or run `judge add {}`", shell_word(&self.handle));
        let add = if *is_its_own { &add } else { "" };
        Err(Error::new(format!("there are no cases in {}", shown(folder)))
            .help(format!("put {prefix}NAME.in and {prefix}NAME.out there{add}")))
    }

    /// Whether outputs are compared with expected files, rather than judged by a program.
    pub fn needs_expected(&self) -> bool {
        !self.is_interactive() && !self.sources.contains_key(&Role::Checker)
    }

    pub fn is_interactive(&self) -> bool {
        self.settings.interactive || self.sources.contains_key(&Role::Interactor)
    }
}
