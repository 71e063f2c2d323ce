//! Loaders, which turn what is on disk into resolved [`Problem`]s. Nothing is registered anywhere;
//! every file is found by its name.
//!
//! A new kind of problem, such as a package format, starts here. It gets a module with a `load`
//! function, as `project` and `flags` have, and [`Workspace::select`] decides when to call it.

mod cases;
mod flags;
mod naming;
mod project;
mod scaffold;
mod selection;
mod target;

use std::path::{Path, PathBuf};

pub use cases::discover;
pub use flags::Overrides;
pub use project::Project;
pub use scaffold::{check_case_name, check_name, create_case, create_numbered_case, is_reserved};
pub use selection::Selection;
use target::Target;

use crate::cache::Cache;
use crate::error::{Error, FileContext, Result};
use crate::problem::{Problem, Role};
use crate::text::shown;

/// Where the judge was started, and what the command line changes.
pub struct Workspace {
    pub project: Option<Project>,
    pub cache: Cache,
    pub overrides: Overrides,
}

impl Workspace {
    pub fn open(overrides: Overrides) -> Result<Self> {
        let project = Project::find(overrides.root.as_deref())?;
        if project.is_none() && !overrides.make_a_problem() {
            return Err(no_project());
        }
        if let Some(tests) = &overrides.tests {
            tests.read_dir().on_file("read the folder", tests)?;
        }
        let cache = Cache::open(project.as_ref().map(|project| project.root.as_path()))?;
        Ok(Self { project, cache, overrides })
    }

    /// The one problem that `text` names.
    pub fn problem(&self, text: &str) -> Result<Problem> {
        let project = self.project.as_ref().ok_or_else(no_project)?;
        let defaults = project.defaults()?;
        let Target { problem, cases } = Target::parse(project, &project.problem_names()?, text)?;
        if cases.is_some() {
            return Err(Error::new(format!("`{text}` names a case"))
                .help(format!("this command takes a whole problem: {problem}")));
        }
        project.load(&problem, &defaults, &self.overrides)
    }

    /// The problems and cases that `PROBLEM[/CASE]` arguments name, read afresh from the disk.
    pub fn select(&self, texts: &[String]) -> Result<Vec<Selection>> {
        let from_flags = || Ok(vec![flags::load(self.project.as_ref(), &self.overrides, texts)?]);
        let Some(project) = &self.project else {
            return from_flags();
        };
        let (defaults, names) = (project.defaults()?, project.problem_names()?);
        let targets: Result<Vec<Target>> = match texts {
            [] => self.implied(project, &names),
            _ => texts.iter().map(|text| Target::parse(project, &names, text)).collect(),
        };
        let targets = match targets {
            Err(_) if self.overrides.make_a_problem() => return from_flags(),
            targets => targets?,
        };
        let mut selections = Vec::new();
        for name in &names {
            let own = targets.iter().filter(|target| target.problem == *name);
            let filters: Vec<Option<&str>> = own.map(|target| target.cases.as_deref()).collect();
            if !filters.is_empty() {
                let problem = project.load(name, &defaults, &self.overrides);
                selections.push(Selection::new(name, problem, &filters)?);
            }
        }
        Ok(selections)
    }

    /// What is meant when no problem is named.
    fn implied(&self, project: &Project, names: &[String]) -> Result<Vec<Target>> {
        if !self.overrides.has_solution() && self.overrides.tests.is_none() {
            if names.is_empty() {
                let folder = shown(&project.problems());
                return Err(Error::new(format!("there are no problems in {folder}"))
                    .help("start one with `judge new PROBLEM`"));
            }
            return Ok(names.iter().map(|name| Target::whole(name)).collect());
        }
        let solution = self.overrides.files.get(&Role::Main).map(PathBuf::as_path);
        let mut places = solution.into_iter().chain([Path::new(".")]);
        match (places.find_map(|place| Target::at(project, names, place)), names) {
            (Some(target), _) => Ok(vec![Target::whole(&target.problem)]),
            (None, [only]) if !self.overrides.make_a_problem() => Ok(vec![Target::whole(only)]),
            _ => {
                let message =
                    "--solution, --command and --tests need to know which problem is meant";
                Err(Error::new(message).help(format!("name one: {}", names.join(", "))))
            }
        }
    }
}

fn no_project() -> Error {
    Error::new("no project here: no folder at or above this one has problems/ and testdata/").help(
        "start one with `judge new PROBLEM`, name one with --root DIR, or give \
         both --solution FILE and --tests DIR",
    )
}
