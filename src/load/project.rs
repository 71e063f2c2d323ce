//! Projects: finding one, listing its problems and loading them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::complete::Found;
use super::tools::Tools;
use super::{Loader, discover, naming};
use crate::problem::settings::Layer;
use crate::problem::{Problem, Role};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, RealPath};
use crate::support::text::{natural_order, shown};

/// A folder with `problems/` and `testdata/`.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub root: PathBuf,
    /// `--root` names it.
    pub is_named: bool,
}

impl Project {
    /// The project at `root`, or else the nearest one at or above the working directory.
    pub fn find(root: Option<&Path>) -> Result<Option<Self>> {
        let Some(root) = root else {
            let here = working_directory()?;
            let above = || here.ancestors().filter_map(Self::at);
            return Ok(above().find(|it| it.testdata().is_dir()).or_else(|| above().next()));
        };
        let project = Self { root: root.real().on_file("open", root)?, is_named: true };
        if !project.problems().is_dir() {
            return Err(Error::new(format!("{} has no problems/ folder", shown(root)))
                .help("point --root at a project, or start one there with `judge new PROBLEM`"));
        }
        Ok(Some(project))
    }

    /// The project that is, or would be, at `root`.
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), is_named: false }
    }

    /// `None` unless `root` is that of a project.
    pub(super) fn at(root: &Path) -> Option<Self> {
        // Git does not keep an empty testdata/, so a fresh clone may lack it.
        Some(Self::new(root)).filter(|it| {
            it.problems().is_dir() && (it.testdata().is_dir() || it.has_settings_files())
        })
    }

    /// Whether `root` is that of a project, and `name` one of its two folders.
    pub(super) fn has_folder(root: &Path, name: &str) -> bool {
        matches!(name, "problems" | "testdata") && Self::at(root).is_some()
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

impl Loader<'_> {
    /// `folder_name` is the problem's name within its project.
    pub(super) fn load_from_project(
        &self,
        project: &Project,
        folder_name: &str,
        name: &str,
        handle: String,
    ) -> Result<Problem> {
        let folder = project.problems().join(folder_name);
        let own = [Project::settings_file(&folder)];
        let (settings, settings_files) =
            self.settings(&Layer::default(), &[&project.root, &folder], &own)?;
        let tools = Tools::in_folder(&folder);
        let cases = match self.tests(&settings) {
            Some(tests) => self.declared_in_project(&tests, project, folder_name)?,
            None => {
                let mut cases = discover(&project.testdata().join(folder_name));
                tools.iter().for_each(|tools| tools.supply_cases(&mut cases, &settings));
                cases
            }
        };
        self.complete(Found {
            name,
            handle,
            candidates: files_by_role(&folder),
            folder,
            helper_prefix: String::new(),
            root: Some(project.root.clone()),
            settings,
            settings_files,
            solution: None,
            uses_cargo: false,
            cases,
            tools,
        })
    }
}

pub fn files_by_role(folder: &Path) -> BTreeMap<Role, Vec<PathBuf>> {
    let mut by_role: BTreeMap<Role, Vec<PathBuf>> = BTreeMap::new();
    for path in files::children(folder) {
        if let Some(role) = Role::of(&path) {
            by_role.entry(role).or_default().push(path);
        }
    }
    by_role
}

fn folder_names(parent: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in parent.read_dir().on_file("read", parent)? {
        let entry = entry.on_file("read", parent)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() && !naming::is_hidden_or_backup(&name) {
            names.push(name);
        }
    }
    Ok(names)
}

pub(super) fn working_directory() -> Result<PathBuf> {
    std::env::current_dir().on_file("open", Path::new("the working directory"))
}
