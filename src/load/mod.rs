//! Loaders, which turn what is on disk into whole [`Problem`]s. Nothing is registered anywhere;
//! every file is found by its name.
//!
//! `catalogue` resolves a command's arguments, and `gather` loads all that they reach.
//! `project` and `folder` read the judge's own two layouts, and hand what they find to `complete`,
//! which applies the command line. `cargo`, `compete` and `cph` read what other tools say of a
//! source in a folder, and `tools` what a heuristic contest ships. `kattis` and `polygon` read contest packages, and share `package`.

mod cargo;
mod cases;
mod catalogue;
mod choices;
mod compete;
mod complete;
mod cph;
mod filter;
mod folder;
mod foreign;
mod gather;
mod kattis;
mod loader;
mod location;
pub mod naming;
mod package;
mod polygon;
mod programs;
mod project;
mod settings_files;
mod tools;
mod zip;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use cases::{awaiting_answers, discover};
use catalogue::{Selector, Target, without_asides};
use folder::Tree;
use loader::Loader;
use location::Location;
pub use package::NamedPackage;
pub use project::{Project, files_by_role};
pub use settings_files::SettingsFiles;

use crate::problem::settings::{PartialSettings, TestsPath};
use crate::problem::{Problem, Role, Selected, Selection};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};

/// Where the judge was started, and what the command line changes.
pub struct Workspace {
    pub project: Option<Project>,
    pub cache: Cache,
    pub overrides: Overrides,
}

/// The flags that replace parts of a problem, or define a whole problem.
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

    fn solution(&self) -> Option<&Path> {
        self.files.get(&Role::Main).map(PathBuf::as_path)
    }

    fn has_solution(&self) -> bool {
        self.command.is_some() || self.solution().is_some()
    }

    fn define_a_problem(&self) -> bool {
        self.has_solution() && self.tests.is_some()
    }
}

impl Workspace {
    pub fn open(overrides: Overrides) -> Result<Self> {
        let project = Project::find(overrides.root.as_deref())?;
        let is_folder = |tests: &&Path| {
            !zip::is_zip(tests) && !tests.to_string_lossy().contains(TestsPath::PROBLEM)
        };
        if let Some(tests) = overrides.tests.as_deref().filter(is_folder) {
            tests.read_dir().on_file("read the folder", tests)?;
        }
        let cache = Cache::open(project.as_ref().map(|project| project.root.as_path()))?;
        Ok(Self { project, cache, overrides })
    }

    /// The problem that `text` names, or else the current problem.
    pub fn problem(&self, text: Option<&str>) -> Result<Problem> {
        let Selection { problem, is_filtered, .. } = self.select_one(text)?;
        let problem = problem?;
        if is_filtered {
            return Err(Error::new(format!("`{}` names a case", text.unwrap_or_default()))
                .help(format!("this command takes a whole problem: {}", problem.handle)));
        }
        Ok(problem)
    }

    /// The problem and the cases that `text` names, or else the current problem.
    pub fn select_one(&self, text: Option<&str>) -> Result<Selection> {
        let loader = Loader::new(self)?;
        let Selector { location, cases } = match text {
            Some(text) => loader.one_of(loader.parse(text)?)?,
            None => loader.current(None)?,
        };
        let name = loader.names(&[&location], None).concat();
        filter::select(&name, loader.load(&location, &name), &[cases.as_deref()])
    }

    /// The problems and cases that `PROBLEM[/CASE]` arguments name, read afresh from the disk.
    pub fn select(&self, texts: &[String]) -> Result<Selected> {
        let loader = Loader::new(self)?;
        // One solution is meant for one problem, and not for a whole folder of them.
        let parse = |text: &String| match loader.parse(text)? {
            target if self.overrides.has_solution() => loader.one_of(target).map(Target::Problem),
            target => Ok(target),
        };
        loader.gather(match texts {
            [] => loader.everything()?,
            _ => texts.iter().map(parse).collect::<Result<_>>()?,
        })
    }

    /// Every problem that can be loaded in the project, or else here and in `also`.
    pub fn all_problems(&self, also: &Path) -> Vec<Problem> {
        let Ok(loader) = Loader::new(self) else { return Vec::new() };
        let mut locations = loader.project_problems().unwrap_or_default();
        if self.project.is_none() {
            locations
                .extend(Tree::walk(&loader.here).iter().flat_map(|it| loader.locations_below(it)));
            let near = [&loader.here, also].map(|folder| loader.sources_at(folder)).concat();
            locations.extend(near.into_iter().map(Location::Lone));
        }
        without_asides(locations).iter().flat_map(|location| loader.load(location, "")).collect()
    }
}
