//! Loaders, which turn what is on disk into resolved [`Problem`]s. Nothing is registered anywhere;
//! every file is found by its name.
//!
//! A new kind of problem starts here. It gets a module with a `load` function, as `project`, `lone`
//! and `overrides` have, and [`Workspace::select`] decides when to call it. Whatever belongs to a
//! tool comes in through an [`Extension`].

pub mod archive;
pub mod cargo;
mod cases;
mod catalogue;
mod extension;
mod layout;
mod lone;
pub mod naming;
mod overrides;
mod paired;
mod programs;
mod project;
mod selection;

use std::path::{Path, PathBuf};

pub use cases::discover;
use catalogue::{Catalogue, Selector};
pub use extension::{Extension, Extensions};
pub use layout::{ForeignProblem, Layout, LayoutFile};
pub use overrides::Overrides;
pub use project::{Project, files_by_role};
pub use selection::Selection;

use super::settings::{Layer, Settings};
use super::{CaseName, Problem, Role};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;

/// Where the judge was started, and what the command line changes.
pub struct Workspace {
    pub project: Option<Project>,
    pub cache: Cache,
    pub overrides: Overrides,
    extensions: Extensions,
}

impl Workspace {
    pub fn open(overrides: Overrides, extensions: Extensions) -> Result<Self> {
        let project = Project::find(overrides.root.as_deref())?;
        if let Some(tests) = overrides.tests.as_deref().filter(|tests| !archive::is_zip(tests)) {
            tests.read_dir().on_file("read the folder", tests)?;
        }
        let cache = Cache::open(project.as_ref().map(|project| project.root.as_path()))?;
        Ok(Self { project, cache, overrides, extensions })
    }

    /// The problem that `text` names, or else the current problem.
    pub fn problem(&self, text: Option<&str>) -> Result<Problem> {
        match self.problem_with_cases(text)? {
            (problem, None) => Ok(problem),
            (problem, Some(_)) => {
                Err(Error::new(format!("`{}` names a case", text.unwrap_or_default()))
                    .help(format!("this command takes a whole problem: {}", problem.handle)))
            }
        }
    }

    /// Loads a problem with only the cases that match the filter after the slash, if there is one.
    /// Also returns that filter.
    pub fn problem_with_cases(&self, text: Option<&str>) -> Result<(Problem, Option<String>)> {
        let defaults = defaults(self.project.as_ref())?;
        let catalogue = Catalogue::new(self, &defaults)?;
        let selector = text.map_or_else(|| catalogue.current(None), |text| catalogue.parse(text));
        let Selector { location, cases } = match selector {
            Err(_) if self.overrides.define_a_problem() => {
                let texts = Vec::from_iter(text.map(str::to_owned));
                let selection = overrides::load(self, &defaults, &texts)?;
                return Ok((
                    selection.problem?,
                    text.filter(|text| *text != selection.name).map(str::to_owned),
                ));
            }
            selector => selector?,
        };
        Ok((catalogue.load(&location, &[cases.as_deref()])?.problem?, cases))
    }

    /// The problems and cases that `PROBLEM[/CASE]` arguments name, read afresh from the disk.
    pub fn select(&self, texts: &[String]) -> Result<Vec<Selection>> {
        let defaults = defaults(self.project.as_ref())?;
        let catalogue = Catalogue::new(self, &defaults)?;
        let replaces_files = self.overrides.has_solution() || self.overrides.tests.is_some();
        let solution = self.overrides.files.get(&Role::Main).map(PathBuf::as_path);
        let targets: Result<Vec<Selector>> = match texts {
            [] if replaces_files => catalogue.current(solution).map(|target| vec![target]),
            [] => catalogue.everything(),
            [here] if here == "." && self.project.is_none() && !replaces_files => {
                catalogue.everything()
            }
            _ => texts.iter().map(|text| catalogue.parse(text)).collect(),
        };
        let mut targets = match targets {
            Err(_) if self.overrides.define_a_problem() => {
                return Ok(vec![overrides::load(self, &defaults, texts)?]);
            }
            targets => targets?,
        };
        targets.sort_by_cached_key(|target| CaseName::new(target.location.handle()));
        let load = |same: &[Selector]| {
            let filters: Vec<Option<&str>> =
                same.iter().map(|target| target.cases.as_deref()).collect();
            catalogue.load(&same[0].location, &filters)
        };
        targets.chunk_by(|a, b| a.location == b.location).map(load).collect()
    }

    /// Every problem here that can be loaded, with all its cases.
    pub fn all_problems(&self) -> Vec<Problem> {
        let defaults = defaults(self.project.as_ref()).unwrap_or_default();
        let Ok(catalogue) = Catalogue::new(self, &defaults) else { return Vec::new() };
        let locations = catalogue.locations().unwrap_or_default();
        locations.iter().flat_map(|location| catalogue.load(location, &[])?.problem).collect()
    }

    /// Asks the extensions for a more helpful error about a path that is not a problem.
    fn explain(&self, path: &Path) -> Option<Error> {
        self.extensions.hooks.iter().find_map(|extension| extension.explain(path))
    }

    /// The folder of cases that `--tests` gives, unpacked if it is a zip.
    fn given_cases(&self) -> Result<Option<PathBuf>> {
        match &self.overrides.tests {
            Some(tests) if archive::is_zip(tests) => archive::unpack(tests, &self.cache).map(Some),
            tests => Ok(tests.clone()),
        }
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
