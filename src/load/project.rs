//! Projects: finding one, listing its problems and loading them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::complete::Found;
use super::{Workspace, discover, naming};
use crate::problem::settings::Layer;
use crate::problem::{Problem, Role};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, RealPath};
use crate::support::text::{natural_order, shown};

/// A folder with `problems/` and `testdata/`.
#[derive(Clone, Debug, PartialEq)]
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
        let project = Self { root: root.real().on_file("open", root)? };
        if !project.problems().is_dir() {
            return Err(Error::new(format!("{} has no problems/ folder", shown(root)))
                .help("point --root at a project, or start one there with `judge new PROBLEM`"));
        }
        Ok(Some(project))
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

    pub(super) fn load(
        &self,
        name: &str,
        defaults: &[Layer],
        workspace: &Workspace,
    ) -> Result<Problem> {
        let folder = self.problems().join(name);
        let own = Layer::read(&Self::settings_file(&folder))?;
        workspace.complete(Found {
            name,
            handle: name.to_owned(),
            candidates: files_by_role(&folder),
            folder,
            helper_prefix: String::new(),
            root: Some(self.root.clone()),
            layers: defaults.iter().chain([&own]).collect(),
            foreign_files: Vec::new(),
            solution: None,
            cargo: None,
            cases: discover(&self.testdata().join(name)),
            warnings: Vec::new(),
        })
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

fn working_directory() -> Result<PathBuf> {
    std::env::current_dir().on_file("open", Path::new("the working directory"))
}
