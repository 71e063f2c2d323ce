//! Projects: finding one, listing its problems and loading them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::without_strays;
use super::{Overrides, naming};
use crate::error::{Error, FileContext, Result};
use crate::files;
use crate::problem::{Problem, Role, Source};
use crate::settings::{Language, Layer, Toolchain};
use crate::text::{matches_any, natural_order, shown};

/// A folder with `problems/` and `testdata/`.
#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
}

impl Project {
    /// The project at `root`, or else the nearest one at or above the working directory.
    pub fn find(root: Option<&Path>) -> Result<Option<Self>> {
        let Some(root) = root else {
            let here = working_directory()?;
            let above = || here.ancestors().map(|root| Self { root: root.to_owned() });
            // Git does not keep an empty testdata/, so a fresh clone may lack it.
            let complete =
                above().find(|project| project.problems().is_dir() && project.testdata().is_dir());
            return Ok(complete.or_else(|| above().find(Self::has_settings_files)));
        };
        let project = Self { root: root.canonicalize().on_file("open", root)? };
        if !project.problems().is_dir() {
            return Err(Error::new(format!("{} has no problems/ folder", shown(root)))
                .help("point --root at a project, or start one there with `judge new PROBLEM`"));
        }
        Ok(Some(project))
    }

    /// The project that [`Self::find`] would give, or else a place to start one.
    pub fn find_or_plan(root: Option<&Path>) -> Result<Self> {
        match root {
            Some(root) => Ok(Self { root: std::path::absolute(root).on_file("open", root)? }),
            None => Self::find(None)?.map_or_else(|| Ok(Self { root: working_directory()? }), Ok),
        }
    }

    pub fn problems(&self) -> PathBuf {
        self.root.join("problems")
    }

    pub fn testdata(&self) -> PathBuf {
        self.root.join("testdata")
    }

    pub fn settings_file(problem_folder: &Path) -> PathBuf {
        problem_folder.join("problem.toml")
    }

    /// What judge.toml says. A mistake in it is the project's, and not each problem's.
    pub(super) fn defaults(&self) -> Result<Layer> {
        let layer = Layer::read(&self.root.join("judge.toml"))?;
        Toolchain::merge(&[&layer], None).map(|_| layer)
    }

    /// The language of this name, or else the one that new problems have by default.
    pub fn language(&self, name: Option<&str>) -> Result<Language> {
        let toolchain = Toolchain::merge(&[&self.defaults()?], None)?;
        toolchain.languages.named(name.unwrap_or(&toolchain.lang)).cloned()
    }

    pub(super) fn load(
        &self,
        name: &str,
        defaults: &Layer,
        overrides: &Overrides,
    ) -> Result<Problem> {
        let folder = self.problems().join(name);
        let layers = [defaults, &Layer::read(&Self::settings_file(&folder))?];
        let testdata = self.testdata().join(name);
        let mut problem = overrides.start_problem(name, &layers, Some(&self.root), &testdata)?;
        for (role, mut candidates) in files_by_role(&folder) {
            let is_replaced = role == Role::Main && problem.command.is_some();
            if is_replaced || problem.sources.contains_key(&role) {
                continue;
            }
            let languages = &problem.toolchain.languages;
            let is_stray =
                |path: &mut PathBuf| languages.for_source(path).is_err() && !may_be_program(path);
            let strays: Vec<PathBuf> = candidates.extract_if(.., is_stray).collect();
            if candidates.is_empty() {
                let warn = |path: &PathBuf| {
                    format!("ignored {}, which is in no known language", shown(path))
                };
                problem.warnings.extend(strays.iter().map(warn));
            } else {
                problem.sources.insert(role, choose(&problem, role, &candidates));
            }
        }
        Ok(without_strays(Problem { folder, ..problem }))
    }

    /// Every folder that has a solution or test data, in natural order.
    pub fn problem_names(&self) -> Result<Vec<String>> {
        let mut names = folder_names(&self.problems())?;
        names.retain(|name| files_by_role(&self.problems().join(name)).contains_key(&Role::Main));
        if self.testdata().exists() {
            names.extend(folder_names(&self.testdata())?);
        }
        names.sort_by(|a, b| natural_order(a, b));
        names.dedup();
        Ok(names)
    }

    fn has_settings_files(&self) -> bool {
        files::children(&self.problems()).iter().any(|folder| Self::settings_file(folder).exists())
    }
}

pub(super) fn files_by_role(folder: &Path) -> BTreeMap<Role, Vec<PathBuf>> {
    let mut by_role: BTreeMap<Role, Vec<PathBuf>> = BTreeMap::new();
    for path in files::children(folder) {
        if let Some(role) = Role::of(&path) {
            by_role.entry(role).or_default().push(path);
        }
    }
    by_role
}

/// Whether a file that no configured language covers is still likely to be source code.
fn may_be_program(path: &Path) -> bool {
    const OTHER_LANGUAGES: &str = "adb awk bash c++ C cbl clj cob cr cs cu dart dpr el erl ex exs f f90 f95 fs \
        fsx go groovy hs jl js kt kts lean lisp lua m mjs ml mojo nim odin pas php pl pp py2 py3 pyx \
        r R rb rkt scala scm sh sml swift tcl ts v vb zig zsh CPP PY JAVA RS";
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    matches_any(OTHER_LANGUAGES, &extension) || files::is_script(path)
}

/// The one of several files, all named for `role`, that is in a known language.
fn choose(problem: &Problem, role: Role, candidates: &[PathBuf]) -> Result<Source> {
    let source = |path: &PathBuf| Source::new(path, role, &problem.settings, &problem.toolchain);
    let mut usable = candidates.iter().flat_map(source);
    match (usable.next(), usable.next()) {
        (Some(only), None) => Ok(only),
        (Some(first), Some(second)) => {
            let (first, second, noun) = (shown(&first.path), shown(&second.path), role.noun());
            Err(Error::new(format!("both {first} and {second} claim to be the {noun}"))
                .help("rename or delete one of them"))
        }
        // Ignoring a checker in an unknown language would give verdicts without it.
        (None, _) => source(&candidates[0]),
    }
}

fn folder_names(parent: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in parent.read_dir().on_file("read", parent)? {
        let entry = entry.on_file("read", parent)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() && !naming::is_clutter(&name) {
            names.push(name);
        }
    }
    Ok(names)
}

fn working_directory() -> Result<PathBuf> {
    std::env::current_dir().on_file("open", Path::new("the working directory"))
}
