//! A problem with everything resolved: its programs, cases and settings. Loaders produce one, and
//! nothing above them knows where it came from.

mod case;
mod contest;
pub mod load;
mod role;
pub mod settings;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use case::{Arguments, Case, CaseName, Cases, Expected, Ownership};
pub use contest::{CheckerPoints, ContestRules, NamedValidator};
pub use role::Role;
use settings::{CompareMode, Layer};

use crate::problem::settings::{Dependency, Language, Protocol, Settings};
use crate::run::ProvidedFile;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::Form;
use crate::support::text::{shell_word, shown};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    /// The command-line argument that selects this problem.
    pub handle: String,
    pub settings: Settings,
    /// `None` unless the problem comes from a contest package.
    pub contest: Option<ContestRules>,
    /// A package's input validators. Any other problem has its one validator among `sources`.
    pub validators: Vec<NamedValidator>,
    /// Checks inputs against the problem's shape, if it has one.
    pub input_format: Option<Arc<dyn InputFormat>>,
    /// The compilers' working folder for sources below it, to keep paths in messages short.
    pub root: Option<PathBuf>,
    /// An error, such as two files for one role, matters only to a command that needs the role.
    pub sources: BTreeMap<Role, Result<Source>>,
    /// A ready command line that stands in for the solution.
    pub command: Option<String>,
    pub cases: Cases,
    /// Where a missing program should be created.
    pub folder: PathBuf,
    /// The file-name prefix of a helper program, such as `A_` in `A_brute.py`.
    pub helper_prefix: String,
    /// The settings files that were read or would have been, the most specific last.
    pub settings_files: Vec<PathBuf>,
    /// Warnings about files that the loader ignored.
    pub warnings: Vec<String>,
}

pub trait InputFormat: Debug + Send + Sync {
    /// An error that says where the input breaks the format, if it does.
    fn check(&self, input: &[u8]) -> Result<()>;
}

/// A program that has yet to be built.
#[derive(Clone, Debug)]
pub struct Source {
    /// An absolute path.
    pub path: PathBuf,
    pub language: Language,
    /// The calling convention, for a checker or an interactor.
    pub protocol: Protocol,
    /// Extra arguments, passed after those that the role requires.
    pub args: Vec<String>,
    pub crates: BTreeMap<String, Dependency>,
    /// `None` unless it is a binary or an example of a Cargo package.
    pub cargo: Option<CargoFiles>,
    /// Environment variables for both the compiler and the program.
    pub variables: Vec<(OsString, OsString)>,
    /// The files that a package puts in the working folder of each run.
    pub provided: Vec<ProvidedFile>,
}

#[derive(Clone, Debug)]
pub struct CargoFiles {
    pub manifest: PathBuf,
    /// Gives the versions of the crates, if it exists.
    pub lock: PathBuf,
}

impl Source {
    /// Infers the language from the file's extension.
    pub fn new(path: &Path, role: Role, settings: &Settings) -> Result<Self> {
        let language = settings.languages.for_source(path)?.clone();
        let path = std::path::absolute(path).on_file("read", path)?;
        Ok(Self::in_language(&path, language, role, settings))
    }

    /// `path` must be absolute.
    pub fn in_language(path: &Path, language: Language, role: Role, settings: &Settings) -> Self {
        Self {
            path: path.to_owned(),
            language,
            protocol: settings.protocol,
            crates: settings.dependencies.clone(),
            cargo: None,
            variables: Vec::new(),
            provided: Vec::new(),
            args: match role {
                Role::Checker => settings.checker_args.0.clone(),
                Role::Interactor => settings.interactor_args.0.clone(),
                Role::Generator => settings.gen_args.0.clone(),
                _ => Vec::new(),
            },
        }
    }
}

impl Problem {
    /// A problem with no programs or cases yet, to which a loader adds what it finds.
    pub fn new(name: &str, layers: &[&Layer], root: Option<&Path>) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            handle: name.to_owned(),
            settings: Settings::merge(layers)?,
            contest: None,
            validators: Vec::new(),
            input_format: None,
            root: root.map(Path::to_owned),
            sources: BTreeMap::new(),
            command: None,
            cases: Cases::default(),
            folder: PathBuf::new(),
            helper_prefix: String::new(),
            settings_files: layers.iter().filter_map(|layer| layer.file.clone()).collect(),
            warnings: Vec::new(),
        })
    }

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
            let mut help =
                format!("create {file} (any language will do), which {}", role.description());
            if role != Role::Main && self.cases.is_default_folder {
                let (handle, role) = (shell_word(&self.handle), role.file_stem());
                help += &format!("; `judge new {handle} --with {role}` starts one");
            }
            Error::new(format!("{} has no {}", self.name, role.noun())).help(help)
        })
    }

    pub fn all_validators(&self) -> Result<Vec<NamedValidator>> {
        let own = self.source(Role::Validator)?.cloned();
        let own = own.map(|source| NamedValidator { name: String::new(), source });
        Ok(self.validators.iter().cloned().chain(own).collect())
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty() || self.sources.contains_key(&Role::Validator)
    }

    pub fn require_cases(&self) -> Result<()> {
        let Cases { folder, prefix, is_default_folder, found, .. } = &self.cases;
        if !found.is_empty() {
            return Ok(());
        }
        let add = format!(", or run `judge add {}`", shell_word(&self.handle));
        let add = if *is_default_folder { &add } else { "" };
        Err(Error::new(format!("there are no cases in {}", shown(folder)))
            .help(format!("put {prefix}NAME.in and {prefix}NAME.out there{add}")))
    }

    /// How inputs and expected files are read. An exact comparison takes them byte for byte, but
    /// not on Windows, where outputs lose their CRs, and not in a package.
    pub fn form(&self) -> Form {
        let is_exact = self.settings.compare == CompareMode::Exact;
        if is_exact && self.contest.is_none() && !cfg!(windows) { Form::Raw } else { Form::Clean }
    }

    /// Whether outputs are compared with expected files, rather than judged by a program.
    pub fn needs_expected(&self) -> bool {
        !self.is_interactive() && !self.sources.contains_key(&Role::Checker)
    }

    pub fn is_interactive(&self) -> bool {
        self.settings.interactive || self.sources.contains_key(&Role::Interactor)
    }
}
