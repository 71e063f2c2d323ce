//! Resolves `PROBLEM[/CASE]` arguments, and picks the default when none is given.

use std::path::{Path, PathBuf};

use super::choices::{by_name, by_start, choices_help, several};
use super::folder::{LoneSource, Tree};
use super::location::Location;
use super::{Loader, Project, filter, naming, package, zip};
use crate::problem::Role;
use crate::support::error::{Error, Result};
use crate::support::files::{self, RealPath};
use crate::support::text::{shell_word, shown, with_slashes};

pub struct Selector {
    pub location: Location,
    /// A case's name, a folder or a pattern. `None` asks for every case.
    pub cases: Option<String>,
}

/// What one argument names.
pub enum Target {
    Problem(Selector),
    Folder(PathBuf),
    /// A source, and the folder of problems beside it that has its name.
    Both(Selector, PathBuf),
}

impl Selector {
    pub fn whole(location: Location) -> Self {
        Self { location, cases: None }
    }

    fn new(location: Location, cases: &str) -> Self {
        let cases = Some(cases.trim_matches('/')).filter(|cases| !cases.is_empty());
        Self { location, cases: cases.map(str::to_owned) }
    }
}

impl Loader<'_> {
    /// What a command means that is given no argument, and can take many problems.
    pub(super) fn everything(&self) -> Result<Vec<Target>> {
        let overrides = &self.workspace.overrides;
        let has_solution = || self.sources_at(&self.here).iter().any(LoneSource::is_solution);
        let takes_one =
            overrides.tests.is_some() && (self.workspace.project.is_some() || has_solution());
        if takes_one || overrides.has_solution() {
            return Ok(vec![Target::Problem(self.current(overrides.solution())?)]);
        }
        if self.workspace.project.is_none() {
            return Ok(vec![Target::Folder(self.here.clone())]);
        }
        let problems = self.project_problems()?.into_iter().map(Selector::whole);
        let targets: Vec<Target> = problems.map(Target::Problem).collect();
        if targets.is_empty() { Err(self.no_problems_error(&self.here)) } else { Ok(targets) }
    }

    /// The problem whose folder holds `solution` or else the working directory, or the only one.
    pub(super) fn current(&self, solution: Option<&Path>) -> Result<Selector> {
        let mut places = solution.into_iter().chain([Path::new(".")]);
        if let Some(target) = places.find_map(|place| self.in_project_at(place)) {
            return Ok(Selector::whole(target.location));
        }
        if self.workspace.overrides.define_a_problem() {
            return Ok(self.in_flags(None));
        }
        match self.workspace.project {
            Some(_) => self.only_one(self.project_problems()?, &self.here),
            None => self.only_problem_in(&self.here),
        }
    }

    /// For a command that takes one problem.
    pub(super) fn one_of(&self, target: Target) -> Result<Selector> {
        match target {
            Target::Problem(selector) | Target::Both(selector, _) => Ok(selector),
            Target::Folder(folder) => self.only_problem_in(&folder),
        }
    }

    /// A folder's solution, or else the only problem below it.
    pub(super) fn only_problem_in(&self, folder: &Path) -> Result<Selector> {
        let mut sources = self.sources_in(folder);
        if sources.iter().all(LoneSource::is_aside) {
            sources = self.sources_at(folder);
        }
        if sources.iter().any(LoneSource::is_solution) {
            sources.retain(LoneSource::is_solution);
        }
        let mut locations = without_asides(sources.into_iter().map(Location::Lone).collect());
        if locations.is_empty() {
            locations = without_asides(self.locations_below(&Tree::walk(folder)?));
        }
        self.only_one(locations, folder)
    }

    fn only_one(&self, mut locations: Vec<Location>, folder: &Path) -> Result<Selector> {
        if locations.len() > 1 {
            return Err(Error::new("the judge needs to know which problem is meant")
                .help(choices_help(&locations)));
        }
        locations.pop().map(Selector::whole).ok_or_else(|| self.no_problems_error(folder))
    }

    pub(super) fn locations_below(&self, tree: &Tree) -> Vec<Location> {
        let sources = self.sources_below(tree).into_iter().map(Location::Lone);
        tree.projects.iter().flat_map(problems_of_other).chain(sources).collect()
    }

    /// Parses `PROBLEM[/CASE]`, a folder, or a shell-completed path into problems/ or testdata/.
    pub(super) fn parse(&self, text: &str) -> Result<Target> {
        let text = &with_slashes(text);
        let (name, cases) = text.split_once('/').unwrap_or((text, ""));
        let path = Path::new(text);
        let at_path = self.in_project_at(path);
        if self.workspace.overrides.define_a_problem() {
            let known = self.named(text).or(at_path);
            return Ok(Target::Problem(known.unwrap_or_else(|| self.in_flags(Some(text)))));
        }
        let is_other_file = path.is_file() && Role::of(path) != Some(Role::Main);
        if is_other_file && at_path.as_ref().is_some_and(|target| target.cases.is_none()) {
            return Err(Error::new(format!("{} is a file, not a problem", shown(path)))
                .help(format!("to judge it, write --solution {}", shell_word(text))));
        }
        if let Some(selector) = self.named(text).or(at_path) {
            return Ok(Target::Problem(selector));
        }
        if zip::is_archive(path) && path.is_file() {
            let word = shell_word(text);
            let mut help = format!("write --package {word} for a package");
            if zip::is_zip(path) {
                help += &format!(", or --tests {word} for cases");
            }
            return Err(Error::new(format!("{text} is an archive, not a problem")).help(help));
        }
        // A compiled `A` beside `A.cpp` must not hide it, so a file with no extension comes last.
        let file = splits(text).find(|(start, _)| Path::new(start).is_file());
        let as_source = |(file, cases): (&str, &str)| {
            Ok(Target::Problem(Selector::new(
                Location::Lone(self.named_source(Path::new(file))?),
                cases,
            )))
        };
        if let Some(file) = file.filter(|(file, _)| Path::new(file).extension().is_some()) {
            return as_source(file);
        }
        let found = match self.workspace.project {
            Some(_) => by_start(&self.project_problems()?, name)?
                .map(|location| Target::Problem(Selector::new(location, cases))),
            None => self
                .by_path(text)?
                .map_or_else(|| self.by_start_of_name(name, cases), |it| Ok(Some(it)))?,
        };
        found.map(Ok).or(file.map(as_source)).unwrap_or_else(|| Err(self.unknown(text, name)))
    }

    /// Takes `text` for a folder, or for a folder and then a problem in it, or else for a folder and
    /// then cases of its solution.
    fn by_path(&self, text: &str) -> Result<Option<Target>> {
        let mut ways = vec![(self.here.clone(), text)];
        for (start, rest) in splits(text).filter(|(start, _)| Path::new(start).is_dir()) {
            ways.push((files::normal(Path::new(start))?, rest.trim_matches('/')));
        }
        let whole =
            ways.iter().rfind(|(folder, rest)| rest.is_empty() && self.holds_problems(folder));
        let whole = whole.map(|(folder, _)| folder.clone());
        for (folder, rest) in ways.iter().rev().filter(|(_, rest)| !rest.is_empty()) {
            let (name, cases) = rest.split_once('/').unwrap_or((rest, ""));
            if let Some(location) = by_name(&self.locations_at(folder), name)? {
                let selector = Selector::new(location, cases);
                return Ok(Some(match whole {
                    Some(folder) if selector.cases.is_none() => Target::Both(selector, folder),
                    Some(folder) => Target::Folder(folder),
                    None => Target::Problem(selector),
                }));
            }
        }
        if let Some(folder) = whole {
            return Ok(Some(Target::Folder(folder)));
        }
        let has_solution =
            |folder: &Path| self.sources_in(folder).iter().any(LoneSource::is_solution);
        let Some((folder, cases)) = ways[1..].iter().rfind(|(folder, _)| has_solution(folder))
        else {
            return Ok(None);
        };
        Ok(Some(Target::Problem(Selector::new(self.only_problem_in(folder)?.location, cases))))
    }

    /// Takes `name` for the start of the name of a source here, or else of a folder of problems.
    fn by_start_of_name(&self, name: &str, cases: &str) -> Result<Option<Target>> {
        let folders =
            self.subfolders_with_problems(|it| it.to_lowercase().starts_with(&name.to_lowercase()));
        let whole_name = folders.iter().find(|it| it.to_lowercase() == name.to_lowercase());
        if whole_name.is_none()
            && let Some(location) = by_start(&self.locations_at(&self.here), name)?
        {
            return Ok(Some(Target::Problem(Selector::new(location, cases))));
        }
        match (whole_name, &folders[..]) {
            (Some(folder), _) | (None, [folder]) => self.by_path(&format!("{folder}/{cases}")),
            (None, [_, _, ..]) if !name.is_empty() => Err(several(name, &folders)),
            _ => Ok(None),
        }
    }

    fn subfolders_with_problems(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let folders =
            package::entries(&self.here).into_iter().filter(|it| is_wanted(&files::name_of(it)));
        folders
            .filter(|it| it.is_dir() && self.holds_problems(it))
            .map(|it| files::name_of(&it))
            .collect()
    }

    /// The problems that a name alone selects in a folder.
    fn locations_at(&self, folder: &Path) -> Vec<Location> {
        let sources = self.sources_at(folder).into_iter();
        let sources = sources.map(|source| Location::Lone(source.named()));
        Project::at(folder).iter().flat_map(problems_of_other).chain(sources).collect()
    }

    pub(super) fn project_problems(&self) -> Result<Vec<Location>> {
        let Some(project) = &self.workspace.project else { return Ok(Vec::new()) };
        let names = self.problem_names.get_or_init(|| project.problem_names()).clone()?;
        Ok(names.into_iter().map(|name| Location::InProject(project.clone(), name)).collect())
    }

    /// The problem that flags define. An argument can then only name its cases.
    fn in_flags(&self, argument: Option<&str>) -> Selector {
        let name = self.workspace.overrides.solution().map_or("command".to_owned(), files::stem_of);
        Selector {
            cases: argument.and_then(|argument| filter::in_argument(&name, argument)),
            location: Location::InFlags(name),
        }
    }

    /// The project's problem whose whole name starts `text`.
    fn named(&self, text: &str) -> Option<Selector> {
        let (name, cases) = text.split_once('/').unwrap_or((text, ""));
        let mut problems = self.project_problems().ok()?.into_iter();
        Some(Selector::new(problems.find(|location| location.words() == [name])?, cases))
    }

    /// The problem, and the case if any, that a path inside the project belongs to.
    fn in_project_at(&self, path: &Path) -> Option<Selector> {
        let (project, path) = (self.workspace.project.as_ref()?, path.real().ok()?);
        let text = match path.strip_prefix(project.problems()) {
            Ok(inside) => inside.iter().next()?.to_string_lossy().into_owned(),
            Err(_) => naming::below(&project.testdata(), &path)?,
        };
        self.named(&text)
    }

    fn unknown(&self, text: &str, name: &str) -> Error {
        if let Some(error) = package::advice_on_path(Path::new(text)) {
            return error;
        }
        let mut known = self.project_problems().unwrap_or_default();
        let mut folders = Vec::new();
        if self.workspace.project.is_none() {
            // A broken Cargo.toml hides the names of its binaries.
            let named = self.here.join(text);
            if let Some(Err(error)) =
                named.ancestors().find(|it| it.is_dir()).map(|it| self.cargo.around(it))
            {
                return error;
            }
            if Path::new(text).is_dir() {
                return self.no_problems_error(&self.here.join(text));
            }
            (known, folders) =
                (self.locations_at(&self.here), self.subfolders_with_problems(|_| true));
            if known.is_empty() && folders.is_empty() {
                return self.no_problems_error(&self.here);
            }
        }
        let known = Vec::from_iter(known.iter().map(Location::handle).chain(folders));
        let name = if Path::new(name).is_dir() || name.is_empty() { text } else { name };
        Error::new(format!("there is no problem `{name}`"))
            .suggest(name, known.iter().map(String::as_str))
    }

    pub(super) fn no_problems_error(&self, folder: &Path) -> Error {
        if let Some(error) =
            package::advice_on_path(self.workspace.overrides.tests.as_deref().unwrap_or(folder))
        {
            return error;
        }
        if let Some(project) = &self.workspace.project {
            return Error::new(format!("there are no problems in {}", shown(&project.problems())))
                .help("start one with `judge new PROBLEM`");
        }
        if folder != self.here {
            return Error::new(format!("there is no source in {}", shown(folder))).help(
                "name a source file, as in `judge A.cpp`; a folder of cases goes with --tests",
            );
        }
        Error::new("no project here: no folder at or above this one has problems/ and testdata/")
            .help(
                "name a source file, as in `judge A.cpp`; start a project with \
                 `judge new PROBLEM`; or name one with --root DIR",
            )
    }
}

fn problems_of_other(project: &Project) -> Vec<Location> {
    let names = project.problem_names().unwrap_or_default().into_iter();
    names.map(|name| Location::InOtherProject(project.clone(), name)).collect()
}

pub fn without_asides(mut locations: Vec<Location>) -> Vec<Location> {
    locations.retain(|location| !location.source().is_some_and(LoneSource::is_aside));
    locations
}

/// Each way to split a path at a slash or at its end, the shortest start first.
fn splits(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = text.match_indices('/').map(|(at, _)| at.max(1)).chain([text.len()]);
    ends.map(|end| text.split_at(end))
}
