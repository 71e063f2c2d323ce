//! What is on disk: the project, its problems, their settings and their cases.
//! Nothing is registered anywhere; every file is found by its name.

mod cache;
mod cases;
mod config;
mod languages;
mod naming;
mod problem;
mod rules;
mod scaffold;
mod selection;
mod settings;
mod workspace;

use std::path::{Path, PathBuf};

pub use cache::Cache;
pub use cases::{Case, Cases, Expected};
pub use config::read_origin;
pub use languages::Language;
pub use naming::is_case_file;
pub use problem::{Overrides, Problem, Role, Solution};
pub use rules::{Mode, Rules, Tolerance};
pub use scaffold::{check_case_name, check_name, is_reserved, toml_string};
pub use selection::Selection;
pub use settings::{Origin, Protocol, SETTINGS, Setting, Settings};
pub use workspace::Workspace;

use crate::error::{Error, FileContext, Result};
use crate::files;
use crate::text::{natural_order, shown};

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

    pub fn settings_file(&self) -> PathBuf {
        self.root.join("judge.toml")
    }

    /// The built-in settings with judge.toml applied.
    pub fn defaults(&self) -> Result<Settings> {
        let mut settings = config::built_in();
        config::apply_file(&mut settings, &self.settings_file())?;
        Ok(settings)
    }

    /// Every folder that has a solution or test data, in natural order.
    pub fn problem_names(&self) -> Result<Vec<String>> {
        let mut names = folder_names(&self.problems())?;
        names.retain(|name| !Role::Main.candidates(&self.problems().join(name)).is_empty());
        if self.testdata().exists() {
            names.extend(folder_names(&self.testdata())?);
        }
        names.sort_by(|a, b| natural_order(a, b));
        names.dedup();
        Ok(names)
    }

    fn has_settings_files(&self) -> bool {
        files::children(&self.problems())
            .iter()
            .any(|folder| Problem::settings_file(folder).exists())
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
