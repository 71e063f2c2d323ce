//! Loaders, which turn what is on disk into whole [`Problem`]s. Nothing is registered anywhere;
//! every file is found by its name.
//!
//! `project` and `folder` read the judge's own two layouts, and hand what they find to `complete`,
//! which applies the command line. `cargo`, `compete` and `cph` read what other tools say of a
//! source in a folder. `kattis` and `polygon` read contest packages, and share `package`.

mod cargo;
mod cases;
mod catalogue;
mod compete;
mod complete;
mod cph;
mod filter;
mod folder;
mod foreign;
mod kattis;
pub mod naming;
mod package;
mod polygon;
mod programs;
mod project;
mod zip;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use cases::discover;
use catalogue::{Catalogue, Selector};
pub use package::NamedPackage;
pub use project::{Project, files_by_role};

use crate::problem::settings::{Layer, PartialSettings, Settings};
use crate::problem::{CaseName, Problem, Role, Selection};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;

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
        if let Some(tests) = overrides.tests.as_deref().filter(|tests| !zip::is_zip(tests)) {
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
        let defaults = defaults(self.project.as_ref())?;
        let catalogue = Catalogue::new(self, &defaults)?;
        let Selector { location, cases } =
            text.map_or_else(|| catalogue.current(None), |text| catalogue.parse(text))?;
        catalogue.load(&location, &[cases.as_deref()])
    }

    /// The problems and cases that `PROBLEM[/CASE]` arguments name, read afresh from the disk.
    pub fn select(&self, texts: &[String]) -> Result<Vec<Selection>> {
        let defaults = defaults(self.project.as_ref())?;
        let catalogue = Catalogue::new(self, &defaults)?;
        let replaces_files = self.overrides.has_solution() || self.overrides.tests.is_some();
        let mut targets = match texts {
            [] if replaces_files => vec![catalogue.current(self.overrides.solution())?],
            [] => catalogue.everything()?,
            [here] if here == "." && self.project.is_none() && !replaces_files => {
                catalogue.everything()?
            }
            _ => texts.iter().map(|text| catalogue.parse(text)).collect::<Result<_>>()?,
        };
        targets.sort_by_cached_key(|target| CaseName::new(target.location.handle()));
        let load = |same: &[Selector]| {
            let filters: Vec<Option<&str>> =
                same.iter().map(|target| target.cases.as_deref()).collect();
            catalogue.load(&same[0].location, &filters)
        };
        targets.chunk_by(|a, b| a.location == b.location).map(load).collect()
    }

    /// Every problem here that can be loaded.
    pub fn all_problems(&self) -> Vec<Problem> {
        let defaults = defaults(self.project.as_ref()).unwrap_or_default();
        let Ok(catalogue) = Catalogue::new(self, &defaults) else { return Vec::new() };
        let locations = catalogue.locations().unwrap_or_default();
        locations.iter().flat_map(|location| catalogue.load(location, &[])?.problem).collect()
    }
}

/// Reads the user's and the project's judge.toml. Both are validated here, so that a mistake is
/// reported once rather than for every problem.
pub fn defaults(project: Option<&Project>) -> Result<Vec<Layer>> {
    let of_user = files::os::user_settings().map(|folder| folder.join("knight-judge"));
    let folders =
        of_user.as_deref().into_iter().chain(project.map(|project| project.root.as_path()));
    let layers = folders.map(|folder: &Path| Layer::read(&folder.join("judge.toml")));
    let layers = layers.collect::<Result<Vec<Layer>>>()?;
    Settings::merge(&layers.iter().collect::<Vec<_>>()).map(|_| layers)
}
