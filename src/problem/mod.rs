//! The model: a problem with its programs, cases, settings and rules. Nothing here knows which
//! files or which format it came from.

mod case;
mod crates;
mod grader;
mod group;
mod not_judged;
mod package;
mod role;
mod rules;
mod selection;
pub mod settings;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use case::{Arguments, Case, CaseName, Cases, Expected, FullPoints, Ownership};
pub use crates::{CargoTarget, Crates};
pub use group::{
    CaseScoring, Goal, Grading, Group, Member, ScoreRule, Scoring, StandardGrading, VerdictRule,
};
pub use not_judged::{NotJudged, Reason};
pub use package::{
    CaseScope, Expectation, Generation, MissingFiles, Package, Requirement, SelfTest, Submission,
};
pub use role::Role;
pub use rules::{CheckerPoints, Rules, Timing};
pub use selection::{Selected, Selection};
use settings::{CompareMode, Language, Objective, Protocol, Settings};

use crate::run::WorkingFile;
use crate::shape::Shape;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::Form;
use crate::support::text::{shell_word, shown, split_words};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    /// The command-line argument that selects this problem.
    pub handle: String,
    pub settings: Settings,
    pub rules: Rules,
    pub scoring: Scoring,
    /// The format of its inputs.
    pub shape: Option<Arc<Shape>>,
    /// The compilers' working folder for sources below it, to keep paths in messages short.
    pub root: Option<PathBuf>,
    /// An error, such as two files for one role, matters only to a command that needs the role.
    pub sources: BTreeMap<Role, Result<Source>>,
    /// The input validators besides the one among `sources`, as a package may have several.
    pub validators: Vec<NamedValidator>,
    /// A ready command line that replaces the solution.
    pub command: Option<String>,
    pub cases: Cases,
    /// Where a missing program should be created.
    pub folder: PathBuf,
    /// The file-name prefix of a helper program, such as `A_` in `A_brute.py`.
    pub helper_prefix: String,
    /// The settings files that were read. The last is the problem's own, which need not exist.
    pub settings_files: Vec<PathBuf>,
    /// The file that keeps the scores of its runs, which need not exist. A package has none.
    pub history: Option<PathBuf>,
    /// Warnings about files that the loader ignored.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct NamedValidator {
    /// The key under which a case lists this validator's arguments.
    pub name: String,
    pub source: Source,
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
    pub crates: Crates,
    /// Environment variables for both the compiler and the program.
    pub variables: Vec<(OsString, OsString)>,
    /// The files that a package puts in the working folder of each run.
    pub working_files: Vec<WorkingFile>,
    /// A source that has `main`, and is built with this one.
    pub grader: Option<PathBuf>,
    /// The source of which this is the bundle. rustup and pyenv choose a version by its folder.
    pub original: Option<PathBuf>,
}

impl Source {
    /// Infers the language from the file's extension.
    pub fn new(path: &Path, role: Role, settings: &Settings) -> Result<Self> {
        let languages =
            if role == Role::Main { &settings.solution_languages } else { &settings.languages };
        let language = languages.for_source(path)?.clone();
        let path = std::path::absolute(path).on_file("read", path)?;
        Self::in_language(&path, language, role, settings).with_grader(role, settings)
    }

    /// `path` must be absolute.
    pub fn in_language(path: &Path, language: Language, role: Role, settings: &Settings) -> Self {
        Self {
            path: path.to_owned(),
            language: language.with_preferred_interpreter(),
            protocol: settings.protocol,
            crates: Crates::declared(settings.dependencies.clone()),
            variables: Vec::new(),
            working_files: Vec::new(),
            grader: None,
            original: None,
            args: match role {
                Role::Checker => settings.checker_args.0.clone(),
                Role::Interactor => settings.interactor_args.0.clone(),
                Role::Generator => settings.gen_args.0.clone(),
                _ => Vec::new(),
            },
        }
    }

    /// The path whose folder decides which version of a tool is used.
    pub fn home(&self) -> &Path {
        self.original.as_ref().unwrap_or(&self.path)
    }
}

impl Problem {
    pub fn source(&self, role: Role) -> Result<Option<&Source>> {
        self.sources.get(&role).map(|source| source.as_ref().map_err(Clone::clone)).transpose()
    }

    /// The file that plays `role`.
    pub fn required(&self, role: Role) -> Result<&Source> {
        self.source(role)?.ok_or_else(|| {
            Error::new(format!("{} has no {}", self.name, role.noun())).help(self.how_to_add(role))
        })
    }

    /// Advice on which file to create for a missing role, in the solution's language.
    pub fn how_to_add(&self, role: Role) -> String {
        let main = self.source(Role::Main).ok().flatten();
        let extension = main.and_then(|main| main.path.extension()).unwrap_or("rs".as_ref());
        let name = format!("{}{}.{}", self.helper_prefix, role.file_stem(), extension.display());
        let file = shown(&self.folder.join(name));
        let mut advice =
            format!("create {file} (any language will do), which {}", role.description());
        if role != Role::Main && self.cases.is_default_folder {
            let (handle, role) = (shell_word(&self.handle), role.file_stem());
            advice += &format!("; `judge new {handle} --with {role}` starts one");
        }
        advice
    }

    /// The files that `command` names. Those after `>` are outputs, and are left out.
    pub fn files_in_command(&self) -> Vec<PathBuf> {
        let line = self.command.as_deref().and_then(|line| line.split('>').next());
        let words = line.and_then(split_words).unwrap_or_default();
        words.into_iter().map(PathBuf::from).filter(|path| path.is_file()).collect()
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
        let Cases { folder, prefix, is_default_folder, found, where_else, .. } = &self.cases;
        if !found.is_empty() {
            return Ok(());
        }
        let add = format!(", or run `judge add {}`", shell_word(&self.handle));
        let add = if *is_default_folder { &add } else { "" };
        let first = where_else.as_ref().map_or_else(String::new, |it| format!("{it}; otherwise "));
        Err(Error::new(format!("there are no cases in {}", shown(folder)))
            .help(format!("{first}put {prefix}NAME.in and {prefix}NAME.out there{add}")))
    }

    /// How inputs and expected files are read. An exact comparison takes them byte for byte, but
    /// not on Windows, where outputs lose their CRs.
    pub fn form(&self) -> Form {
        let is_exact = self.settings.compare == CompareMode::Exact;
        if is_exact && !self.rules.always_cleans_files && !cfg!(windows) {
            Form::Raw
        } else {
            Form::Clean
        }
    }

    /// Whether outputs are compared with expected files, rather than judged by a program.
    pub fn needs_expected(&self) -> bool {
        Self::compares_outputs(&self.settings, &self.sources)
    }

    /// [`Self::needs_expected`], for a loader that has yet to find the cases.
    pub fn compares_outputs(settings: &Settings, sources: &BTreeMap<Role, Result<Source>>) -> bool {
        let judges = [Role::Checker, Role::Interactor];
        settings.compare != CompareMode::None
            && !settings.interactive
            && settings.objective.0.is_none()
            && !judges.iter().any(|role| sources.contains_key(role))
    }

    /// Whether any output will do, so that a run within the limits is OK rather than AC.
    pub fn checks_nothing(&self) -> bool {
        self.settings.compare == CompareMode::None
            && !self.is_interactive()
            && !self.sources.contains_key(&Role::Checker)
    }

    /// Whether an expected file would mean nothing, so that none is ever written.
    pub fn has_no_answers(&self) -> bool {
        self.is_interactive() || self.checks_nothing() || self.objective().is_some()
    }

    /// `None` unless each output has a score, as in a heuristic contest.
    pub fn objective(&self) -> Option<Objective> {
        self.history.as_ref().and(self.settings.objective.0)
    }

    pub fn is_interactive(&self) -> bool {
        self.settings.interactive || self.sources.contains_key(&Role::Interactor)
    }
}
