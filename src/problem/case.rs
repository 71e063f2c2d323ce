//! A problem's cases.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::settings::CompareRules;
use super::{NotJudged, Reason};
use crate::run::WorkingFile;
use crate::support::error::{Error, Result};
use crate::support::text::{natural_order, shown};

/// A case's path below the test folder, with `/` on every system. Sorts naturally: 2 before 10.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CaseName(String);

impl CaseName {
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The file `NAME.extension` below `folder`.
    pub fn file_in(&self, folder: &Path, extension: &str) -> PathBuf {
        let file = format!("{}.{extension}", self.0);
        file.split('/').fold(folder.to_owned(), |path, part| path.join(part))
    }
}

impl fmt::Display for CaseName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Ord for CaseName {
    fn cmp(&self, other: &Self) -> Ordering {
        natural_order(&self.0, &other.0)
    }
}

impl PartialOrd for CaseName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: CaseName,
    pub input: PathBuf,
    pub expected: Expected,
    /// Why the case cannot be judged. A broken case is still listed, so that it gets noticed.
    pub defect: Option<Box<Error>>,
    /// The command line asked for this very case, and not for a folder or a pattern.
    pub is_named: bool,
    pub arguments: Arguments,
    pub ownership: Ownership,
}

/// Whose a case's files are, which decides whether a command may write to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ownership {
    Own,
    /// They could as well be another solution's.
    Shared,
    /// Another tool or a package keeps them.
    Foreign,
}

/// The extra arguments that a package passes to the programs for one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub solution: Vec<String>,
    /// For the checker or the interactor.
    pub checker: Vec<String>,
    /// Replaces the problem's comparison rules when there is no checker.
    pub rules: Option<CompareRules>,
    /// Pairs of a validator's name and its arguments. A name of `None` means every validator.
    pub validators: Vec<(Option<String>, Vec<String>)>,
    /// The case's own files, for the working folders of the solution and the validators.
    pub files: Option<WorkingFile>,
    pub full_points: FullPoints,
}

/// Which points from the checker make a case a full pass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FullPoints {
    /// The case scores nothing, as a sample does.
    #[default]
    Any,
    /// What the case is worth is not known.
    AboveZero,
    AtLeast(f64),
}

impl Arguments {
    /// A package may name a validator with its extension or without.
    pub fn for_validator(&self, name: &str) -> Vec<&String> {
        let stem = |name: &str| Path::new(name).with_extension("");
        let is_meant =
            |only: &Option<String>| only.as_ref().is_none_or(|only| stem(only) == stem(name));
        self.validators
            .iter()
            .filter(|(only, _)| is_meant(only))
            .flat_map(|(_, args)| args)
            .collect()
    }
}

impl Case {
    pub fn new(name: CaseName, input: PathBuf, expected: Expected) -> Self {
        Self {
            name,
            input,
            expected,
            defect: None,
            is_named: false,
            arguments: Arguments::default(),
            ownership: Ownership::Own,
        }
    }

    /// Whether the name suggests a sample from the statement.
    pub fn is_sample(&self) -> bool {
        let name = self.name.0.to_lowercase();
        name.contains("sample") || (name.contains("example") && !name.contains("counter"))
    }

    pub fn is_counterexample(&self) -> bool {
        self.name.0.contains("stress-")
    }
}

#[derive(Clone, Debug)]
pub enum Expected {
    At(PathBuf),
    /// The path is where the expected file should be created.
    Missing(PathBuf),
}

impl Expected {
    /// Where the file is, or would be.
    pub fn place(&self) -> &Path {
        let (Self::At(path) | Self::Missing(path)) = self;
        path
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::At(path) => Some(path),
            Self::Missing(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cases {
    pub folder: PathBuf,
    /// The prefix that a new case's name needs for the loader to find it.
    pub prefix: String,
    /// The folder is where `judge add` would put a case, rather than one that a flag named.
    pub is_default_folder: bool,
    /// In the order of their names.
    pub found: Vec<Case>,
    /// Expected files without an input.
    pub orphans: Vec<(CaseName, PathBuf)>,
    /// The other files that look like cases of this problem, and are not.
    pub left_out: Vec<NotJudged>,
    /// The zip of which `folder` is an unpacked copy.
    pub zip: Option<PathBuf>,
    /// For a problem with no cases, advice on where they may be.
    pub where_else: Option<String>,
}

impl Cases {
    /// Adds the cases of another folder. One whose name is taken gets that folder's name before it.
    pub fn append(&mut self, other: Self) {
        let mut names: HashSet<CaseName> =
            self.found.iter().map(|case| case.name.clone()).collect();
        let folder = other.folder.file_name().unwrap_or_default().display();
        for mut case in other.found {
            while !names.insert(case.name.clone()) {
                case.name = CaseName(format!("{folder}/{}", case.name));
            }
            self.found.push(case);
        }
        self.sort_by_name();
        self.orphans.extend(other.orphans);
        self.left_out.extend(other.left_out);
    }

    pub fn sort_by_name(&mut self) {
        self.found.sort_by(|a, b| a.name.cmp(&b.name));
    }

    /// Whether any file, even a stray one, already uses this name.
    pub fn is_taken(&self, name: &CaseName) -> bool {
        self.found.iter().any(|case| case.name == *name)
            || self.orphans.iter().any(|(case, _)| case == name)
    }

    /// The unused names among `WORD-1`, `WORD-2`, ...
    pub fn free_names(&self, word: &str) -> impl Iterator<Item = CaseName> {
        let names =
            (1..).map(move |number: u64| CaseName(format!("{}{word}-{number}", self.prefix)));
        names.filter(|name| !self.is_taken(name))
    }

    /// Fails if a new case would be lost.
    pub fn check_writable(&self) -> Result<()> {
        let Some(zip) = &self.zip else { return Ok(()) };
        Err(Error::new(format!("a new case cannot be saved in {}", shown(zip)))
            .help("unpack it, and give the folder to --tests or `tests`"))
    }

    pub fn not_judged(&self) -> impl Iterator<Item = NotJudged> {
        let orphans = self.orphans.iter().map(|(_, path)| Reason::NoInput.of(path.clone()));
        orphans.chain(self.left_out.iter().cloned())
    }
}
