//! A source file that is a problem of its own, as in a folder of A.cpp and B.cpp.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::{discover, discover_among, without_strays};
use super::{Workspace, naming, programs};
use crate::problem::settings::{Languages, Layer, Settings};
use crate::problem::{Cases, Problem, Role, Source};
use crate::run::is_executable;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::{matches_any, shell_word, shown};

pub fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn load(path: &Path, defaults: &[Layer], workspace: &Workspace) -> Result<Problem> {
    let folder = path.parent().unwrap_or(path);
    let beside = Layer::read(&folder.join("judge.toml"))?;
    let project_root = workspace.project.as_ref().map(|project| project.root.as_path());
    let root = project_root.filter(|_| !folder.join("judge.toml").exists());
    let layers: Vec<&Layer> = defaults.iter().chain([&beside]).collect();
    let neighbours = Neighbours::of(path, defaults);
    let mut problem = workspace.start_problem(&name(path), &layers, root, || neighbours.cases())?;
    let main = Source::new(path, Role::Main, &problem.settings);
    if problem.command.is_none() {
        problem.sources.entry(Role::Main).or_insert(main);
    }
    programs::add(&mut problem, neighbours.helpers());
    for (role, file) in
        neighbours.unprefixed_helpers().filter(|(role, _)| !problem.sources.contains_key(role))
    {
        let (file, own) = (shown(&file), format!("{}_{}", name(path), role.file_stem()));
        problem.warnings.push(format!(
            "ignored {file}, which could be any solution's; if it is this one's, name it {own}"
        ));
    }
    if let Some(tests) = neighbours.shadowed_test_folder(&problem.cases) {
        let (tests, own) = (shown(&tests), name(path));
        problem
            .warnings
            .push(format!("ignored the cases in {tests}, since there are some named for {own}"));
    }
    if workspace.project.is_some() && problem.cases.found.is_empty() {
        let file = shell_word(&shown(path));
        problem
            .warnings
            .push(format!("to judge it on a problem's cases, write PROBLEM --solution {file}"));
    }
    let (handle, helper_prefix) = (shown(path), format!("{}_", name(path)));
    Ok(without_strays(Problem { handle, folder: folder.to_owned(), helper_prefix, ..problem }))
}

/// The source files in a folder, apart from those named as helpers.
pub fn solutions_in(folder: &Path, defaults: &[Layer]) -> Vec<PathBuf> {
    // A mistake in judge.toml is reported when a problem is loaded.
    let beside = Layer::read(&folder.join("judge.toml")).unwrap_or_default();
    let layers: Vec<&Layer> = defaults.iter().chain([&beside]).collect();
    let settings = Settings::merge(&layers);
    let languages = settings.as_ref().map_or(Languages::built_in(), |settings| &settings.languages);
    let is_known = |path: &Path| languages.for_source(path).is_ok();
    let mut paths = files::children(folder);
    paths.retain(|path| {
        is_known(path)
            && path.is_file()
            && !naming::is_hidden_or_backup(&name(path))
            && helper_role(path).is_none()
    });
    paths
}

/// Whether the solution at `path` has cases that no other solution in its folder shares.
pub fn has_cases(path: &Path, defaults: &[Layer]) -> bool {
    let neighbours = Neighbours::of(path, defaults);
    let cases =
        if neighbours.is_only_solution() { neighbours.cases() } else { neighbours.own_cases() };
    !cases.found.is_empty()
}

/// Splits a name such as `A_brute.py` into the solution's lower-case name and the role.
fn helper_role(path: &Path) -> Option<(String, Role)> {
    let stem = name(path);
    let (owner, word) = stem.rsplit_once(['_', '-', '.']).unwrap_or(("", &stem));
    let role = Role::of(&path.with_file_name(format!("{word}.{}", path.extension()?.to_str()?)))?;
    (role != Role::Main).then(|| (owner.to_lowercase(), role))
}

/// A source file and what lies beside it. Names are compared in lower case.
struct Neighbours<'a> {
    source: &'a Path,
    folder: &'a Path,
    own_name: String,
    other_names: Vec<String>,
}

impl<'a> Neighbours<'a> {
    fn of(source: &'a Path, defaults: &[Layer]) -> Self {
        let (folder, own_name) = (source.parent().unwrap_or(source), name(source).to_lowercase());
        let names =
            solutions_in(folder, defaults).into_iter().map(|path| name(&path).to_lowercase());
        Self {
            source,
            folder,
            other_names: names.filter(|name| *name != own_name).collect(),
            own_name,
        }
    }

    /// The solution that `file` belongs to: the longest solution name that is a prefix of the
    /// file's name and is not followed by a letter.
    fn owner(&self, file: &Path) -> Option<&str> {
        let file = file.file_name()?.to_string_lossy().to_lowercase();
        let starts = |name: &&String| {
            file.strip_prefix(*name).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        };
        let names = self.other_names.iter().chain([&self.own_name]);
        names.filter(starts).max_by_key(|name| name.len()).map(String::as_str)
    }

    /// The cases beside the source that are named for `owner`, ignoring binaries such as `a.out`.
    fn cases_beside(&self, owner: Option<&str>) -> Cases {
        let is_binary = |path: &Path| is_executable(path) && files::is_binary(path);
        discover_among(self.folder, |path| self.owner(path) == owner && !is_binary(path))
    }

    fn own_cases(&self) -> Cases {
        let mut beside = self.cases_beside(Some(&self.own_name));
        beside.prefix = format!("{}-", name(self.source));
        let is_own_folder = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|name| name.to_string_lossy().to_lowercase() == self.own_name)
                && path.is_dir()
        };
        let Some(folder) = files::children(self.folder).into_iter().find(is_own_folder) else {
            return beside;
        };
        let mut cases = discover(&folder);
        cases.found.extend(beside.found);
        cases.found.sort_by(|a, b| a.name.cmp(&b.name));
        cases
    }

    fn cases(&self) -> Cases {
        let own = self.own_cases();
        if !own.found.is_empty() {
            return own;
        }
        let shared = self.test_folders().map(|folder| discover(&folder));
        let mut shared = shared.chain(std::iter::once_with(|| self.cases_beside(None)));
        shared.find(|cases| !cases.found.is_empty()).unwrap_or(own)
    }

    fn test_folders(&self) -> impl Iterator<Item = PathBuf> {
        ["test", "tests"]
            .into_iter()
            .map(|name| self.folder.join(name))
            .filter(|path| path.is_dir())
    }

    /// The test/ or tests/ folder that is ignored because the solution has cases of its own.
    fn shadowed_test_folder(&self, in_use: &Cases) -> Option<PathBuf> {
        let tests = self.test_folders().find(|folder| !discover(folder).found.is_empty())?;
        let own = self.own_cases();
        (!own.found.is_empty() && own.folder == in_use.folder && own.folder != tests)
            .then_some(tests)
    }

    /// Whether the source is the folder's only solution, not counting templates, bundles and its
    /// own variants.
    fn is_only_solution(&self) -> bool {
        const NOT_SOLUTIONS: &str = "template* submit* submission* bundle*";
        self.other_names.iter().all(|name| {
            let rest = name.strip_prefix(&self.own_name);
            matches_any(NOT_SOLUTIONS, name)
                || rest.is_some_and(|rest| rest.starts_with(['_', '-', '.']))
        })
    }

    /// Checkers, interactors and validators with no solution's prefix. Ignoring one can change a
    /// verdict, so the caller warns.
    fn unprefixed_helpers(&self) -> impl Iterator<Item = (Role, PathBuf)> {
        files::children(self.folder).into_iter().filter_map(|path| {
            Role::of(&path)
                .filter(|role| matches!(role, Role::Checker | Role::Interactor | Role::Validator))
                .zip(Some(path))
        })
    }

    /// The source's helpers: `A_brute.py`, or a plain `brute.py` if there is no other solution.
    fn helpers(&self) -> BTreeMap<Role, Vec<PathBuf>> {
        let mut by_role: BTreeMap<Role, Vec<PathBuf>> = BTreeMap::new();
        for path in files::children(self.folder).into_iter().filter(|path| path != self.source) {
            if let Some((owner, role)) = helper_role(&path)
                && (owner == self.own_name || (owner.is_empty() && self.is_only_solution()))
            {
                by_role.entry(role).or_default().push(path);
            }
        }
        by_role
    }
}
