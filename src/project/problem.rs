//! One problem: its settings, and the programs that play a role in it.

use std::path::{Path, PathBuf};

use super::{Project, Setting, Settings, config};
use crate::error::{Error, FileContext, Result};
use crate::files;
use crate::text::shown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Main,
    Brute,
    Generator,
    Validator,
    Checker,
    Interactor,
}

impl Role {
    pub fn file_stem(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Brute => "brute",
            Self::Generator => "gen",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Main => "solution",
            Self::Brute => "brute force",
            Self::Generator => "generator",
            _ => self.file_stem(),
        }
    }

    fn duty(self) -> &'static str {
        match self {
            Self::Main => "reads an input on stdin and prints the answer",
            Self::Brute => "answers like the solution, slowly and plainly right",
            Self::Generator => {
                "prints one random input when run as `gen SEED SIZE`, SIZE from 1 to 100"
            }
            Self::Validator => "reads an input and exits with 0 if it is valid",
            Self::Checker => "decides whether an output is right",
            Self::Interactor => "reads a case's input file and talks to the solution",
        }
    }

    /// The role that a file is named for, in any letter case to suit Java.
    pub fn of(path: &Path) -> Option<Self> {
        const NOT_SOURCE: &str =
            "o obj d exe out in ans class pyc jar txt md bak orig tmp swp h hpp dSYM";
        let (stem, extension) = (path.file_stem()?, path.extension()?.to_str()?);
        if extension.ends_with('~') || NOT_SOURCE.split(' ').any(|other| other == extension) {
            return None;
        }
        [Self::Main, Self::Brute, Self::Generator, Self::Validator, Self::Checker, Self::Interactor]
            .into_iter()
            .find(|role| stem.eq_ignore_ascii_case(role.file_stem()))
    }

    pub fn candidates(self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = files::children(folder);
        paths.retain(|path| Self::of(path) == Some(self));
        paths
    }
}

#[derive(Clone, Debug)]
pub enum Solution {
    Source(PathBuf),
    /// A ready command line.
    Command(String),
}

/// What the command line puts in place of a problem's own files and settings.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub solution: Option<Solution>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub tests: Option<PathBuf>,
    pub settings: Vec<(&'static Setting, String)>,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    /// `None` for a problem made of flags alone.
    pub folder: Option<PathBuf>,
    pub testdata: PathBuf,
    pub settings: Settings,
    pub overrides: Overrides,
}

impl Problem {
    pub(super) fn in_project(
        project: &Project,
        name: &str,
        defaults: &Settings,
        overrides: &Overrides,
    ) -> Result<Self> {
        let folder = project.problems().join(name);
        let mut settings = defaults.clone();
        config::apply_file(&mut settings, &Self::settings_file(&folder))?;
        let testdata = overrides.tests.clone().unwrap_or_else(|| project.testdata().join(name));
        let problem = Self::from_flags(name, testdata, settings, overrides)?;
        Ok(Self { folder: Some(folder), ..problem })
    }

    pub(super) fn from_flags(
        name: &str,
        testdata: PathBuf,
        mut settings: Settings,
        overrides: &Overrides,
    ) -> Result<Self> {
        for (setting, value) in &overrides.settings {
            (setting.apply)(&mut settings, value).map_err(|what| {
                Error::new(format!("--{} cannot be {value:?}", setting.key))
                    .help(format!("it should be {what}"))
            })?;
        }
        Ok(Self {
            name: name.to_owned(),
            folder: None,
            testdata,
            settings,
            overrides: overrides.clone(),
        })
    }

    pub fn settings_file(folder: &Path) -> PathBuf {
        folder.join("problem.toml")
    }

    pub fn solution(&self) -> Result<Solution> {
        match &self.overrides.solution {
            Some(command @ Solution::Command(_)) => Ok(command.clone()),
            _ => self.required_source(Role::Main).map(Solution::Source),
        }
    }

    /// The absolute path of the file that plays `role`, if one does.
    pub fn source(&self, role: Role) -> Result<Option<PathBuf>> {
        let given = match (role, &self.overrides.solution) {
            (Role::Main, Some(Solution::Source(path))) => Some(path),
            (Role::Checker, _) => self.overrides.checker.as_ref(),
            (Role::Interactor, _) => self.overrides.interactor.as_ref(),
            _ => None,
        };
        if let Some(path) = given {
            return std::path::absolute(path).on_file("read", path).map(Some);
        }
        let candidates =
            self.folder.as_deref().map(|folder| role.candidates(folder)).unwrap_or_default();
        let languages = &self.settings.languages;
        let usable: Vec<&PathBuf> =
            candidates.iter().filter(|path| languages.for_source(path).is_ok()).collect();
        match (usable.as_slice(), candidates.first()) {
            ([only], _) => Ok(Some((*only).clone())),
            ([first, second, ..], _) => {
                let (first, second) = (shown(first), shown(second));
                Err(Error::new(format!(
                    "both {first} and {second} claim to be the {}",
                    role.noun()
                ))
                .help("rename or delete one of them"))
            }
            // Ignoring a checker in an unknown language would give verdicts without it.
            ([], Some(unknown)) => languages.for_source(unknown).map(|_| None),
            ([], None) => Ok(None),
        }
    }

    pub fn is_interactive(&self) -> Result<bool> {
        Ok(self.settings.interactive || self.source(Role::Interactor)?.is_some())
    }

    pub fn required_source(&self, role: Role) -> Result<PathBuf> {
        self.source(role)?.ok_or_else(|| self.missing(role))
    }

    /// Says which file to create, in the language of the solution.
    pub fn missing(&self, role: Role) -> Error {
        let main = self.source(Role::Main).ok().flatten();
        let extension = main.as_deref().and_then(Path::extension).unwrap_or("rs".as_ref());
        let file = self
            .folder
            .clone()
            .unwrap_or_default()
            .join(role.file_stem())
            .with_extension(extension);
        Error::new(format!("{} has no {}", self.name, role.noun())).help(format!(
            "create {} (any language will do), which {}",
            shown(&file),
            role.duty()
        ))
    }
}
