//! Turns `PROBLEM[/CASE]` arguments and flags into the problems and cases to work on.

use std::path::Path;

use super::{Cache, Overrides, Problem, Project, Role, Selection, Settings, Solution, config};
use crate::error::{Error, FileContext, Result};
use crate::text::{shell_word, shown};

/// Where the judge was started, and what the command line changes.
pub struct Workspace {
    pub project: Option<Project>,
    pub cache: Cache,
    defaults: Settings,
    overrides: Overrides,
}

impl Workspace {
    pub fn open(root: Option<&Path>, overrides: Overrides) -> Result<Self> {
        let project = Project::find(root)?;
        if project.is_none() && (overrides.solution.is_none() || overrides.tests.is_none()) {
            return Err(no_project());
        }
        if let Some(tests) = &overrides.tests {
            tests.read_dir().on_file("read the folder", tests)?;
        }
        Ok(Self {
            defaults: project.as_ref().map_or_else(|| Ok(config::built_in()), Project::defaults)?,
            cache: Cache::open(project.as_ref())?,
            project,
            overrides,
        })
    }

    /// The one problem that `target` names.
    pub fn problem(&self, target: &str) -> Result<Problem> {
        let project = self.project.as_ref().ok_or_else(no_project)?;
        match split_target(project, &project.problem_names()?, target)? {
            (name, None) => Problem::in_project(project, &name, &self.defaults, &self.overrides),
            (name, Some(_)) => Err(Error::new(format!("`{target}` names a case"))
                .help(format!("this command takes a whole problem: {name}"))),
        }
    }

    pub fn select(&self, targets: &[String]) -> Result<Vec<Selection>> {
        let Some(project) = &self.project else {
            return self.select_from_flags(targets);
        };
        let names = project.problem_names()?;
        let replaces_files = self.overrides.solution.is_some() || self.overrides.tests.is_some();
        let stands_alone = self.overrides.solution.is_some() && self.overrides.tests.is_some();
        let parsed: Result<Vec<_>> =
            targets.iter().map(|target| split_target(project, &names, target)).collect();
        let wanted = match parsed {
            Ok(wanted) if !wanted.is_empty() => wanted,
            Err(_) if stands_alone => return self.select_from_flags(targets),
            Err(error) => return Err(error),
            Ok(_) if !replaces_files => names.iter().map(|name| (name.clone(), None)).collect(),
            Ok(_) => match (self.problem_at_hand(project, &names), names.as_slice()) {
                (Some(name), _) => vec![(name, None)],
                _ if stands_alone => return self.select_from_flags(targets),
                (None, [only]) => vec![(only.clone(), None)],
                _ => {
                    let message =
                        "--solution, --command and --tests need to know which problem is meant";
                    return Err(Error::new(message).help(format!("name one: {}", names.join(", "))));
                }
            },
        };
        if wanted.is_empty() {
            return Err(Error::new(format!(
                "there are no problems in {}",
                shown(&project.problems())
            ))
            .help("start one with `judge new PROBLEM`"));
        }
        let mut selections = Vec::new();
        for name in &names {
            let filters = wanted.iter().filter(|(problem, _)| problem == name);
            let filters: Vec<Option<&str>> = filters.map(|(_, case)| case.as_deref()).collect();
            if !filters.is_empty() {
                let problem = Problem::in_project(project, name, &self.defaults, &self.overrides);
                selections.push(Selection::new(name, problem, &filters)?);
            }
        }
        Ok(selections)
    }

    /// A problem made of `--solution` or `--command` and `--tests`, named after the solution.
    fn select_from_flags(&self, targets: &[String]) -> Result<Vec<Selection>> {
        let name = match &self.overrides.solution {
            Some(Solution::Source(path)) => path.file_stem().unwrap_or_default().to_string_lossy(),
            _ => "command".into(),
        };
        let tests = self.overrides.tests.as_deref().ok_or_else(no_project)?;
        let problem =
            Problem::from_flags(&name, tests.to_owned(), self.defaults.clone(), &self.overrides);
        let mut filters: Vec<Option<&str>> = targets
            .iter()
            .map(|target| match target.strip_prefix(&format!("{name}/")) {
                None if *target == name => None,
                case => Some(case.unwrap_or(target)),
            })
            .collect();
        if filters.is_empty() {
            filters.push(None);
        }
        Ok(vec![Selection::new(&name, problem, &filters)?])
    }

    /// The problem whose folder holds the solution or else the working directory.
    fn problem_at_hand(&self, project: &Project, names: &[String]) -> Option<String> {
        let solution = match &self.overrides.solution {
            Some(Solution::Source(path)) => Some(path.as_path()),
            _ => None,
        };
        let places = solution.into_iter().chain([Path::new(".")]);
        let mut found = places.filter_map(|place| as_target(project, place));
        found.find_map(|target| {
            names.iter().find(|name| target.split('/').next() == Some(name)).cloned()
        })
    }
}

fn no_project() -> Error {
    Error::new("no project here: no folder at or above this one has problems/ and testdata/").help(
        "start one with `judge new PROBLEM`, name one with --root DIR, or give \
         both --solution FILE and --tests DIR",
    )
}

/// Splits `PROBLEM[/CASE]`. A path into problems/ or testdata/, as a shell completes it, works too.
fn split_target(
    project: &Project,
    names: &[String],
    target: &str,
) -> Result<(String, Option<String>)> {
    let path = Path::new(target);
    if path.is_file()
        && Role::of(path) != Some(Role::Main)
        && !path.canonicalize().is_ok_and(|path| path.starts_with(project.testdata()))
        && !names.iter().any(|name| name == target)
    {
        return Err(Error::new(format!("{} is a file, not a problem", shown(path)))
            .help(format!("to judge it, write --solution {}", shell_word(target))));
    }
    let split = |target: &str| {
        let (name, case) = target.split_once('/').unwrap_or((target, ""));
        let case = Some(case.trim_end_matches('/')).filter(|case| !case.is_empty());
        names.iter().any(|known| known == name).then(|| (name.to_owned(), case.map(str::to_owned)))
    };
    split(target).or_else(|| split(&as_target(project, Path::new(target))?)).ok_or_else(|| {
        let name = target.split('/').next().unwrap_or(target);
        Error::unknown(
            format!("there is no problem `{name}`"),
            name,
            names.iter().map(String::as_str),
        )
    })
}

fn as_target(project: &Project, path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let target = match path.strip_prefix(project.problems()) {
        Ok(inside) => inside.iter().next()?,
        Err(_) => path.strip_prefix(project.testdata()).ok()?.as_os_str(),
    };
    Some(target.to_string_lossy().into_owned())
}
