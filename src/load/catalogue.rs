//! Resolves `PROBLEM[/CASE]` arguments, and picks the default when none is given.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folder::{CaseSupply, LoneLoader, LoneSource};
use super::{Project, Workspace, filter, naming, package, zip};
use crate::problem::settings::Layer;
use crate::problem::{Role, Selection};
use crate::support::error::{Error, Result};
use crate::support::files::RealPath;
use crate::support::text::{shell_word, shown, with_slashes};

/// Where a problem is.
#[derive(Clone, PartialEq)]
pub enum ProblemLocation<'a> {
    InProject(&'a Project, String),
    Lone(LoneSource),
    /// `--tests` and a solution define it. It is named after that solution.
    InFlags(String),
}

impl ProblemLocation<'_> {
    /// The command-line argument that selects this problem.
    pub fn handle(&self) -> String {
        match self {
            Self::InProject(_, name) | Self::InFlags(name) => name.clone(),
            Self::Lone(source) => shown(&source.path),
        }
    }

    /// The words that name it, in lower case.
    fn names(&self) -> Vec<String> {
        match self {
            Self::InProject(_, name) | Self::InFlags(name) => vec![name.to_lowercase()],
            Self::Lone(LoneSource { name, binary_name, .. }) => {
                binary_name.iter().chain([name]).map(|name| name.to_lowercase()).collect()
            }
        }
    }
}

pub struct Selector<'a> {
    pub location: ProblemLocation<'a>,
    /// A case's name, a folder or a pattern. `None` asks for every case.
    pub cases: Option<String>,
}

impl<'a> Selector<'a> {
    fn whole(location: ProblemLocation<'a>) -> Self {
        Self { location, cases: None }
    }

    fn new(location: ProblemLocation<'a>, cases: &str) -> Self {
        let cases = Some(cases.trim_end_matches('/')).filter(|cases| !cases.is_empty());
        Self { location, cases: cases.map(str::to_owned) }
    }
}

/// The problems of the project or, where there is none, the solutions in the working folder.
pub struct Catalogue<'a> {
    workspace: &'a Workspace,
    defaults: &'a [Layer],
    lone: LoneLoader<'a>,
    /// The project's problems, or the sources directly in the working folder.
    nearest: Vec<ProblemLocation<'a>>,
    /// Those and the ones further off, which are looked for only when needed.
    all: OnceCell<Result<Vec<ProblemLocation<'a>>>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(workspace: &'a Workspace, defaults: &'a [Layer]) -> Result<Self> {
        let lone = LoneLoader::new(workspace, defaults);
        let nearest = match &workspace.project {
            Some(project) => {
                let names = project.problem_names()?.into_iter();
                names.map(|name| ProblemLocation::InProject(project, name)).collect()
            }
            None if workspace.overrides.define_a_problem() => Vec::new(),
            None => lone.sources_in(&here()).into_iter().map(ProblemLocation::Lone).collect(),
        };
        Ok(Self { workspace, defaults, lone, nearest, all: OnceCell::new() })
    }

    pub fn locations(&self) -> Result<&[ProblemLocation<'a>]> {
        if self.workspace.project.is_some() || self.workspace.overrides.define_a_problem() {
            return Ok(&self.nearest);
        }
        self.all.get_or_init(|| self.locations_in(&here())).as_deref().map_err(Clone::clone)
    }

    /// A folder's sources, the binaries of its Cargo package, and its subfolders that hold one
    /// solution each. Of two that have one name or one file, the earlier kind is kept.
    fn locations_in(&self, folder: &Path) -> Result<Vec<ProblemLocation<'a>>> {
        let mut all = self.lone.sources_in(folder);
        let binaries = match self.lone.binaries_around(folder) {
            // A broken Cargo.toml above a folder of other sources need not concern them.
            Err(_) if !all.is_empty() => Vec::new(),
            binaries => binaries?,
        };
        for more in [binaries, self.lone.tasks_in(folder)] {
            let names: HashSet<String> =
                all.iter().map(|source| source.name.to_lowercase()).collect();
            let paths: HashSet<PathBuf> = all.iter().map(|source| source.path.clone()).collect();
            let is_new = |source: &LoneSource| {
                !names.contains(&source.name.to_lowercase()) && !paths.contains(&source.path)
            };
            all.extend(more.into_iter().filter(is_new));
        }
        Ok(all.into_iter().map(ProblemLocation::Lone).collect())
    }

    pub fn load(&self, location: &ProblemLocation, filters: &[Option<&str>]) -> Result<Selection> {
        match location {
            ProblemLocation::InProject(project, name) => {
                filter::select(name, project.load(name, self.defaults, self.workspace), filters)
            }
            ProblemLocation::Lone(source) => {
                filter::select(&source.name, self.lone.load(source), filters)
            }
            ProblemLocation::InFlags(name) => {
                filter::select(name, self.lone.load_from_flags(name), filters)
            }
        }
    }

    /// Selects every problem, except lone sources with no cases of their own, which are probably
    /// not begun.
    pub fn everything(&self) -> Result<Vec<Selector<'a>>> {
        let (mut targets, mut sharing) = (Vec::new(), Vec::new());
        for location in self.locations()?.iter().cloned() {
            let ProblemLocation::Lone(source) = &location else {
                targets.push(Selector::whole(location));
                continue;
            };
            match self.lone.case_supply(source) {
                Ok(CaseSupply::None) => {}
                Ok(CaseSupply::OnlyShared) if !source.is_task => sharing.push(location),
                _ => targets.push(Selector::whole(location)),
            }
        }
        if !targets.is_empty() {
            Ok(targets)
        } else if sharing.is_empty() {
            Err(self.no_problems_error())
        } else {
            Err(Error::new("the cases here could be those of several solutions")
                .help(choices_help(&sharing)))
        }
    }

    /// The problem whose folder holds `solution` or else the working directory, or the only one.
    pub fn current(&self, solution: Option<&Path>) -> Result<Selector<'a>> {
        let mut places = solution.into_iter().chain([Path::new(".")]);
        if let Some(target) = places.find_map(|place| self.in_project_at(place)) {
            return Ok(Selector::whole(target.location));
        }
        if self.workspace.overrides.define_a_problem() {
            return Ok(self.in_flags(None));
        }
        let locations = if self.nearest.len() == 1 { &self.nearest } else { self.locations()? };
        match locations {
            [] => Err(self.no_problems_error()),
            [only] => Ok(Selector::whole(only.clone())),
            _ => Err(Error::new("the judge needs to know which problem is meant")
                .help(choices_help(locations))),
        }
    }

    /// Parses `PROBLEM[/CASE]`, or a shell-completed path into problems/ or testdata/.
    pub fn parse(&self, text: &str) -> Result<Selector<'a>> {
        let text = &with_slashes(text);
        let name = text.split('/').next().unwrap_or(text);
        let path = Path::new(text);
        let at_path = self.in_project_at(path);
        if self.workspace.overrides.define_a_problem() {
            return Ok(self.named(text).or(at_path).unwrap_or_else(|| self.in_flags(Some(text))));
        }
        let is_other_file = path.is_file() && Role::of(path) != Some(Role::Main);
        if is_other_file && at_path.as_ref().is_some_and(|target| target.cases.is_none()) {
            return Err(Error::new(format!("{} is a file, not a problem", shown(path)))
                .help(format!("to judge it, write --solution {}", shell_word(text))));
        }
        if let Some(target) = self.named(text).or(at_path) {
            return Ok(target);
        }
        if zip::is_archive(path) && path.is_file() {
            let word = shell_word(text);
            let mut help = format!("write --package {word} for a package");
            if zip::is_zip(path) {
                help += &format!(", or --tests {word} for cases");
            }
            return Err(Error::new(format!("{text} is an archive, not a problem")).help(help));
        }
        if let Some(target) = self.source_or_prefix(text)? {
            return Ok(target);
        }
        if let Some(error) = package::advice_on_path(path) {
            return Err(error);
        }
        let locations = self.locations()?;
        if self.workspace.project.is_none() && locations.is_empty() {
            return Err(self.no_problems_error());
        }
        let known: Vec<String> = locations.iter().map(ProblemLocation::handle).collect();
        let error = Error::new(format!("there is no problem `{name}`"));
        Err(error.suggest(name, known.iter().map(String::as_str)))
    }

    /// The problem that flags define. An argument can then only name its cases.
    fn in_flags(&self, argument: Option<&str>) -> Selector<'a> {
        let stem = self.workspace.overrides.solution().and_then(Path::file_stem);
        let name = stem.map_or("command".into(), |stem| stem.to_string_lossy());
        Selector {
            cases: argument.and_then(|argument| filter::in_argument(&name, argument)),
            location: ProblemLocation::InFlags(name.into_owned()),
        }
    }

    fn named(&self, text: &str) -> Option<Selector<'a>> {
        let (name, cases) = text.split_once('/').unwrap_or((text, ""));
        let is_named = |location: &&ProblemLocation| match location {
            ProblemLocation::InProject(_, known) => known == name,
            _ => false,
        };
        Some(Selector::new(self.nearest.iter().find(is_named)?.clone(), cases))
    }

    /// Takes `text` for the path of a source, the start of a problem's name, or a folder and then
    /// such a name. What is left after a slash names cases.
    fn source_or_prefix(&self, text: &str) -> Result<Option<Selector<'a>>> {
        let (name, cases) = text.split_once('/').unwrap_or((text, ""));
        let ends = text.match_indices('/').map(|(at, _)| at).chain([text.len()]);
        let splits: Vec<(&str, &str)> = ends.map(|end| text.split_at(end)).collect();
        if let Some((file, rest)) = splits.iter().find(|(file, _)| Path::new(file).is_file())
            && (file.contains('.') || matches!(find_by_name(self.locations()?, name), Ok(None)))
        {
            let source = LoneSource::at(std::path::absolute(file)?);
            return Ok(Some(Selector::new(
                ProblemLocation::Lone(source),
                rest.trim_start_matches('/'),
            )));
        }
        let locations = self.locations()?;
        let is_whole_name =
            locations.iter().any(|location| location.names().contains(&name.to_lowercase()));
        if !is_whole_name {
            // A source that is here comes before a subfolder or a binary that starts alike.
            if let Some(location) = find_by_name(&self.nearest, name)? {
                return Ok(Some(Selector::new(location, cases)));
            }
            if self.workspace.project.is_none()
                && let Some(target) = self.below_folders(&splits)?
            {
                return Ok(Some(target));
            }
        }
        Ok(find_by_name(locations, name)?.map(|location| Selector::new(location, cases)))
    }

    /// For `round/a`: the first folder on the way that has a problem of the next name.
    fn below_folders(&self, splits: &[(&str, &str)]) -> Result<Option<Selector<'a>>> {
        for (folder, rest) in splits.iter().filter(|(folder, _)| Path::new(folder).is_dir()) {
            let rest = rest.trim_start_matches('/');
            let (name, cases) = rest.split_once('/').unwrap_or((rest, ""));
            let mut locations = self.locations_in(&Path::new(folder).real()?)?;
            locations.retain(|location| location.names().contains(&name.to_lowercase()));
            if let Some(location) = find_by_name(&locations, name)? {
                return Ok(Some(Selector::new(location, cases)));
            }
        }
        Ok(None)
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
        if let Some(error) = package::advice_on_path(place) {
            return error;
        }
        if let Some(project) = &self.workspace.project {
            return Error::new(format!("there are no problems in {}", shown(&project.problems())))
                .help("start one with `judge new PROBLEM`");
        }
        if let Some(first) = self.locations().unwrap_or_default().first() {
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

/// The problem whose name starts with `start`, in any letter case. A whole name wins.
fn find_by_name<'a>(
    locations: &[ProblemLocation<'a>],
    start: &str,
) -> Result<Option<ProblemLocation<'a>>> {
    let lower = start.to_lowercase();
    let matching = |fits: &dyn Fn(&String) -> bool| -> Vec<ProblemLocation> {
        locations.iter().filter(|location| location.names().iter().any(fits)).cloned().collect()
    };
    let mut found = matching(&|name| *name == lower);
    if found.is_empty() && !start.is_empty() {
        found = matching(&|name| name.starts_with(&lower));
    }
    if found.len() > 1 {
        return Err(
            Error::new(format!("several problems start with `{start}`")).help(choices_help(&found))
        );
    }
    Ok(found.pop())
}

fn choices_help(locations: &[ProblemLocation]) -> String {
    const LISTED: usize = 30;
    let handles: Vec<String> = locations.iter().take(LISTED).map(ProblemLocation::handle).collect();
    let more = if locations.len() > LISTED { ", ..." } else { "" };
    format!("name one: {}{more}", handles.join(", "))
}

fn here() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}
