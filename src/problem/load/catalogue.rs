//! Resolves `PROBLEM[/CASE]` arguments, and picks the default when none is given.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use super::{Project, Workspace, archive, lone, naming};
use crate::problem::Role;
use crate::problem::settings::Layer;
use crate::support::error::{Error, Result};
use crate::support::files::RealPath;
use crate::support::text::{natural_order, shell_word, shown, with_slashes};

/// Where a problem is.
#[derive(Clone, PartialEq)]
pub enum ProblemLocation<'a> {
    InProject(&'a Project, String),
    /// A source file that is a problem of its own.
    Lone(PathBuf),
}

impl ProblemLocation<'_> {
    /// The command-line argument that selects this problem.
    fn handle(&self) -> String {
        match self {
            Self::InProject(_, name) => name.clone(),
            Self::Lone(path) => shown(path),
        }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        natural_order(&self.handle(), &other.handle())
    }
}

pub struct Selector<'a> {
    pub location: ProblemLocation<'a>,
    /// A case's name, a folder or a pattern. `None` asks for every case.
    pub cases: Option<String>,
}

impl<'a> Selector<'a> {
    fn new(location: ProblemLocation<'a>, cases: &str) -> Self {
        let cases = Some(cases.trim_end_matches('/')).filter(|cases| !cases.is_empty());
        Self { location, cases: cases.map(str::to_owned) }
    }
}

/// The problems of the project or, where there is none, the solutions in the working folder.
pub struct Catalogue<'a> {
    workspace: &'a Workspace,
    defaults: &'a [Layer],
    pub locations: Vec<ProblemLocation<'a>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(workspace: &'a Workspace, defaults: &'a [Layer]) -> Result<Self> {
        let locations = match &workspace.project {
            Some(project) => {
                let names = project.problem_names()?.into_iter();
                names.map(|name| ProblemLocation::InProject(project, name)).collect()
            }
            None if workspace.overrides.define_a_problem() => Vec::new(),
            None => {
                let here = std::env::current_dir().unwrap_or_default();
                lone::solutions_in(&here, defaults).into_iter().map(ProblemLocation::Lone).collect()
            }
        };
        Ok(Self { workspace, defaults, locations })
    }

    /// Selects every problem, except lone source files with no cases, which are probably unstarted.
    pub fn everything(&self) -> Result<Vec<Selector<'a>>> {
        let is_started = |location: &&ProblemLocation| match location {
            ProblemLocation::InProject(..) => true,
            ProblemLocation::Lone(path) => lone::has_cases(path, self.defaults),
        };
        let started = self
            .locations
            .iter()
            .filter(is_started)
            .map(|location| Selector::new(location.clone(), ""));
        let targets: Vec<Selector> = started.collect();
        if targets.is_empty() { Err(self.no_problems_error()) } else { Ok(targets) }
    }

    /// The problem whose folder holds `solution` or else the working directory, or the only one.
    pub fn current(&self, solution: Option<&Path>) -> Result<Selector<'a>> {
        let mut places = solution.into_iter().chain([Path::new(".")]);
        match (places.find_map(|place| self.in_project_at(place)), self.locations.as_slice()) {
            (Some(target), _) => Ok(Selector::new(target.location, "")),
            (None, []) => Err(self.no_problems_error()),
            (None, [only]) if !self.workspace.overrides.define_a_problem() => {
                Ok(Selector::new(only.clone(), ""))
            }
            (None, locations) => Err(Error::new("the judge needs to know which problem is meant")
                .help(choices_help(locations))),
        }
    }

    /// Parses `PROBLEM[/CASE]`, or a shell-completed path into problems/ or testdata/.
    pub fn parse(&self, text: &str) -> Result<Selector<'a>> {
        let text = &with_slashes(text);
        let (name, cases) = text.split_once('/').unwrap_or((text, ""));
        let path = Path::new(text);
        let at_path = self.in_project_at(path);
        let is_other_file = path.is_file() && Role::of(path) != Some(Role::Main);
        if is_other_file && at_path.as_ref().is_some_and(|target| target.cases.is_none()) {
            return Err(Error::new(format!("{} is a file, not a problem", shown(path)))
                .help(format!("to judge it, write --solution {}", shell_word(text))));
        }
        if let Some(target) = self.named(text).or(at_path) {
            return Ok(target);
        }
        if archive::is_archive(path) && path.is_file() {
            let word = shell_word(text);
            let mut help = format!("write --package {word} for a package");
            if archive::is_zip(path) {
                help += &format!(", or --tests {word} for cases");
            }
            return Err(Error::new(format!("{text} is an archive, not a problem")).help(help));
        }
        // With both a solution and `--tests` given, other words are case filters, not problems.
        if !self.workspace.overrides.define_a_problem() {
            let ends = text.match_indices('/').map(|(at, _)| at).chain([text.len()]);
            let mut splits = ends.map(|end| text.split_at(end));
            if let Some((file, rest)) = splits.find(|(file, _)| Path::new(file).is_file())
                && (file.contains('.') || self.starting_with(name).is_empty())
            {
                let location = ProblemLocation::Lone(std::path::absolute(file)?);
                return Ok(Selector::new(location, rest.trim_start_matches('/')));
            }
            match self.starting_with(name).as_slice() {
                [] => {}
                [only] => return Ok(Selector::new(only.clone(), cases)),
                several => {
                    let error = Error::new(format!("several problems start with `{name}`"));
                    return Err(error.help(choices_help(several)));
                }
            }
        }
        if let Some(error) = self.workspace.explain(path) {
            return Err(error);
        }
        if self.workspace.project.is_none() && self.locations.is_empty() {
            return Err(self.no_problems_error());
        }
        let known: Vec<String> = self.locations.iter().map(ProblemLocation::handle).collect();
        let error = Error::new(format!("there is no problem `{name}`"));
        Err(error.suggest(name, known.iter().map(String::as_str)))
    }

    fn named(&self, text: &str) -> Option<Selector<'a>> {
        let (name, cases) = text.split_once('/').unwrap_or((text, ""));
        let is_named = |location: &&ProblemLocation| match location {
            ProblemLocation::InProject(_, known) => known == name,
            ProblemLocation::Lone(_) => false,
        };
        Some(Selector::new(self.locations.iter().find(is_named)?.clone(), cases))
    }

    /// The problems whose names start with `start`, ignoring case. An exact match wins.
    fn starting_with(&self, start: &str) -> Vec<ProblemLocation<'a>> {
        let start = start.to_lowercase();
        let name = |location: &ProblemLocation| match location {
            ProblemLocation::InProject(_, name) => name.to_lowercase(),
            ProblemLocation::Lone(path) => lone::name(path).to_lowercase(),
        };
        let is_whole = self.locations.iter().any(|location| name(location) == start);
        let fits = |location: &&ProblemLocation| {
            if is_whole { name(location) == start } else { name(location).starts_with(&start) }
        };
        self.locations.iter().filter(|_| !start.is_empty()).filter(fits).cloned().collect()
    }

    /// The problem, and the case if any, that a path inside the project belongs to.
    fn in_project_at(&self, path: &Path) -> Option<Selector<'a>> {
        let (project, path) = (self.workspace.project.as_ref()?, path.real().ok()?);
        let text = match path.strip_prefix(project.problems()) {
            Ok(inside) => inside.iter().next()?.to_string_lossy().into_owned(),
            Err(_) => naming::below(&project.testdata(), &path)?,
        };
        self.named(&text)
    }

    fn no_problems_error(&self) -> Error {
        let place = self.workspace.overrides.tests.as_deref().unwrap_or(Path::new("."));
        if let Some(error) = self.workspace.explain(place) {
            return error;
        }
        if let Some(project) = &self.workspace.project {
            return Error::new(format!("there are no problems in {}", shown(&project.problems())))
                .help("start one with `judge new PROBLEM`");
        }
        if let Some(first) = self.locations.first() {
            return Error::new("no project here, and no source file with cases of its own")
                .help(format!("add one with `judge add {}`", first.handle()));
        }
        Error::new("no project here: no folder at or above this one has problems/ and testdata/")
            .help(
                "name a source file, as in `judge A.cpp`; start a project with \
                 `judge new PROBLEM`; or name one with --root DIR",
            )
    }
}

fn choices_help(locations: &[ProblemLocation]) -> String {
    format!(
        "name one: {}",
        locations.iter().map(ProblemLocation::handle).collect::<Vec<_>>().join(", ")
    )
}
