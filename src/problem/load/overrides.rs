//! Command-line flags that replace parts of a problem, or define a whole problem.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::discover_given;
use super::lone::LoneLoader;
use super::{Selection, Workspace};
use crate::problem::settings::{Layer, PartialSettings};
use crate::problem::{Cases, Problem, Role, Source};
use crate::support::error::Result;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub root: Option<PathBuf>,
    pub files: BTreeMap<Role, PathBuf>,
    /// A ready command line in place of the solution.
    pub command: Option<String>,
    pub tests: Option<PathBuf>,
    pub settings: PartialSettings,
}

impl Overrides {
    pub fn set(&mut self, role: Role, file: &Option<PathBuf>) {
        self.files.extend(file.clone().map(|file| (role, file)));
    }

    pub fn has_solution(&self) -> bool {
        self.command.is_some() || self.files.contains_key(&Role::Main)
    }

    pub fn define_a_problem(&self) -> bool {
        self.has_solution() && self.tests.is_some()
    }
}

impl Workspace {
    /// Creates a problem from the flags and the settings layers `below` them, for a loader to fill.
    pub fn start_problem(
        &self,
        name: &str,
        below: &[&Layer],
        root: Option<&Path>,
        own_cases: impl FnOnce() -> Cases,
    ) -> Result<Problem> {
        let Overrides { files, command, settings, .. } = &self.overrides;
        let flags = Layer::from(settings.clone());
        let mut problem = Problem::new(name, &[below, &[&flags]].concat(), root)?;
        problem.command.clone_from(command);
        for (&role, path) in files {
            problem.sources.insert(role, Source::new(path, role, &problem.settings));
        }
        problem.cases = match self.given_cases()? {
            Some(folder) => discover_given(&folder),
            None => Cases { is_default_folder: true, ..own_cases() },
        };
        for extension in self.extensions.hooks {
            extension.complete(&mut problem, &self.overrides)?;
        }
        Ok(problem)
    }
}

/// The problem of `--solution` or `--command` and `--tests`, which is named after the solution.
pub fn load(workspace: &Workspace, defaults: &[Layer], texts: &[String]) -> Result<Selection> {
    let stem = workspace.overrides.files.get(&Role::Main).and_then(|path| path.file_stem());
    let name = stem.map_or("command".into(), |stem| stem.to_string_lossy());
    let problem = LoneLoader::new(workspace, defaults).load_from_flags(&name);
    Selection::of_texts(&name, problem, texts)
}
