//! A source file that is a problem of its own, as in a folder of A.cpp and B.cpp.

mod cases;
mod listing;
mod names;
mod warnings;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::mem::take;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;

pub use cases::CaseSupply;
use cases::{ChosenCases, FolderKind, SearchFolder};
use listing::{SourceFolder, solutions_in, visible_children};
use names::{SolutionNames, helper_role, stem};

use super::Workspace;
use super::cargo::{CargoPackage, CargoPackages};
use super::complete::Found;
use super::foreign::{ForeignFiles, ForeignProblem};
use crate::problem::settings::{Languages, Layer, Settings};
use crate::problem::{Cases, Problem, Role};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::RealPath;
use crate::support::text::{shell_word, shown};

#[derive(Clone, PartialEq)]
pub struct LoneSource {
    /// An absolute path.
    pub path: PathBuf,
    /// The file's stem or, if it was found as a folder's solution, the folder's name.
    pub name: String,
    /// Its name as a binary of a Cargo package.
    pub binary_name: Option<String>,
    /// It was found as the solution of a subfolder.
    pub is_task: bool,
}

impl LoneSource {
    pub fn at(path: PathBuf) -> Self {
        Self { name: stem(&path), path, binary_name: None, is_task: false }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// Loads lone sources, and reads each of their folders only once.
pub struct LoneLoader<'a> {
    workspace: &'a Workspace,
    defaults: &'a [Layer],
    cargo: CargoPackages,
    foreign_files: ForeignFiles,
    folders: RefCell<HashMap<(PathBuf, FolderKind), Rc<SourceFolder>>>,
}

/// The settings files of a source and of its folders, which win over the defaults.
struct SourceSettings {
    layers: Vec<Layer>,
    /// The root of its Cargo package or project, unless its own folder has a judge.toml.
    root: Option<PathBuf>,
}

/// What is known of a source before its settings are read.
struct SourceSurvey {
    cargo_package: Option<Rc<CargoPackage>>,
    /// Its own folder, and then the root of its Cargo package.
    folders: Vec<SearchFolder>,
    foreign: ForeignProblem,
    chosen: ChosenCases,
}

impl<'a> LoneLoader<'a> {
    pub fn new(workspace: &'a Workspace, defaults: &'a [Layer]) -> Self {
        Self {
            workspace,
            defaults,
            cargo: CargoPackages::default(),
            foreign_files: ForeignFiles::default(),
            folders: RefCell::default(),
        }
    }

    /// The solutions directly in a folder.
    pub fn sources_in(&self, folder: &Path) -> Vec<LoneSource> {
        solutions_in(folder, &self.languages(folder)).into_iter().map(LoneSource::at).collect()
    }

    /// The binaries and examples of the Cargo package around a folder.
    pub fn binaries_around(&self, folder: &Path) -> Result<Vec<LoneSource>> {
        let Some(cargo_package) = self.cargo.around(folder)? else { return Ok(Vec::new()) };
        let solutions =
            cargo_package.targets().filter(|target| helper_role(&target.path).is_none());
        let sources = solutions.map(|target| LoneSource {
            path: target.path.clone(),
            name: target.short_name.clone(),
            binary_name: Some(target.name.clone()),
            is_task: false,
        });
        Ok(sources.collect())
    }

    /// The solution of each subfolder: its only one, or else any `main`.
    pub fn tasks_in(&self, folder: &Path) -> Vec<LoneSource> {
        let solutions = |task: PathBuf| {
            let mut sources = self.sources_in(&task);
            let names = SolutionNames::new(sources.iter().map(|source| source.name.clone()));
            sources.retain(|source| names.is_distinct(&source.name.to_lowercase()));
            if sources.len() > 1 {
                sources.retain(|source| Role::of(&source.path) == Some(Role::Main));
            }
            let name = task.file_name().unwrap_or_default().to_string_lossy().into_owned();
            sources.into_iter().map(move |source| LoneSource {
                name: name.clone(),
                is_task: true,
                ..source
            })
        };
        visible_children(folder).filter(|path| path.is_dir()).flat_map(solutions).collect()
    }

    /// A broken file of another tool's is an error.
    pub fn case_supply(&self, source: &LoneSource) -> Result<CaseSupply> {
        Ok(self.survey(source)?.chosen.supply)
    }

    /// The problem whose solution and cases are given by flags. A source keeps its settings.
    pub fn load_from_flags(&self, name: &str) -> Result<Problem> {
        let own = match self.workspace.overrides.solution() {
            Some(path) => {
                let source = LoneSource::at(path::absolute(path).on_file("read", path)?);
                let cargo_package =
                    self.cargo.target_at(&source.path)?.map(|(cargo_package, _)| cargo_package);
                self.settings(&source, cargo_package.as_deref(), &self.folder_of(&source), None)?
            }
            None => {
                let root = self.workspace.project.as_ref().map(|project| project.root.clone());
                SourceSettings { layers: Vec::new(), root }
            }
        };
        self.workspace.complete(Found {
            name,
            handle: name.to_owned(),
            folder: PathBuf::new(),
            helper_prefix: String::new(),
            root: own.root,
            layers: self.defaults.iter().chain(&own.layers).collect(),
            foreign_files: Vec::new(),
            solution: None,
            candidates: BTreeMap::new(),
            cargo: Some(&self.cargo),
            cases: Cases::default(),
            warnings: Vec::new(),
        })
    }

    /// `original` names the solution that this one is a variant of.
    fn settings(
        &self,
        source: &LoneSource,
        cargo_package: Option<&CargoPackage>,
        beside: &SearchFolder,
        original: Option<&str>,
    ) -> Result<SourceSettings> {
        let (folder, cargo_root) = (source.folder(), cargo_package.map(|it| it.root.as_path()));
        let shared = cargo_root.filter(|root| *root != folder).into_iter().chain([folder]);
        let mut files: Vec<PathBuf> = shared.map(|above| above.join("judge.toml")).collect();
        for owner in original.into_iter().chain([beside.key().as_str()]) {
            files.push(settings_file(beside, owner)?);
        }
        let layers = files.iter().map(|file| Layer::read(file)).collect::<Result<_>>()?;
        let project_root = self.workspace.project.as_ref().map(|project| project.root.as_path());
        let root = cargo_root.or(project_root).filter(|_| !folder.join("judge.toml").exists());
        Ok(SourceSettings { layers, root: root.map(Path::to_owned) })
    }

    pub fn load(&self, source: &LoneSource) -> Result<Problem> {
        let SourceSurvey { cargo_package, folders, foreign, chosen } = self.survey(source)?;
        let beside = &folders[0];
        let (path, folder, key) = (&source.path, source.folder(), beside.key());
        let original = beside.original().filter(|_| chosen.follows_original);

        let own = self.settings(source, cargo_package.as_deref(), beside, original)?;
        let foreign_layer = Layer::from(foreign.settings);
        let plain = beside.is_only_solution().then_some("");
        let owners = [Some(key.as_str()), plain];
        let mut helpers = beside.folder.helpers_of(&Vec::from_iter(owners.into_iter().flatten()));
        if let Some(original) = original {
            helpers = beside.folder.helpers_of(&[original]).into_iter().chain(helpers).collect();
        }
        helpers.values_mut().for_each(|files| files.retain(|file| file != path));
        let mut problem = self.workspace.complete(Found {
            name: &source.name,
            handle: shown(path),
            folder: folder.to_owned(),
            helper_prefix: format!("{}_", beside.name),
            root: own.root,
            layers: [&foreign_layer].into_iter().chain(self.defaults).chain(&own.layers).collect(),
            foreign_files: foreign.files,
            solution: Some(path.clone()),
            candidates: helpers,
            cargo: Some(&self.cargo),
            cases: chosen.cases,
            warnings: foreign.warnings,
        })?;

        // What is worth a warning depends on which programs and cases the problem ended up with.
        if problem.cases.is_default_folder {
            problem.warnings.extend(chosen.warnings);
            problem.warnings.extend(warnings::own_outputs(&problem, path));
        }
        problem.warnings.extend(warnings::ignored_helpers(
            &problem,
            &folders,
            chosen.follows_original,
        ));
        if let Some(contest) = self.contest_folder(source).filter(|_| cargo_package.is_none()) {
            problem.warnings.extend(warnings::above_task(&problem, beside, &contest));
        }
        if self.workspace.project.is_some() && problem.cases.found.is_empty() {
            let file = shell_word(&shown(path));
            problem
                .warnings
                .push(format!("to judge it on a problem's cases, write PROBLEM --solution {file}"));
        }
        Ok(problem)
    }

    fn survey(&self, source: &LoneSource) -> Result<SourceSurvey> {
        let in_cargo_package = self.cargo.target_at(&source.path)?;
        let cargo_package =
            in_cargo_package.as_ref().map(|(cargo_package, _)| cargo_package.clone());
        let mut folders = vec![self.folder_of(source)];
        // The folders at a project's root are the project's own.
        let is_project =
            |root: &Path| self.workspace.project.as_ref().is_some_and(|it| it.root == root);
        if let Some((cargo_package, target)) = in_cargo_package
            && !is_project(&cargo_package.root)
            && !source.folder().real().is_ok_and(|folder| folder == cargo_package.root)
        {
            let names = || {
                let solutions =
                    cargo_package.targets().filter(|target| helper_role(&target.path).is_none());
                solutions.map(|target| target.short_name.clone()).collect()
            };
            let folder = self.cached_folder(&cargo_package.root, FolderKind::CargoRoot, names);
            folders.push(SearchFolder {
                folder,
                name: target.short_name,
                kind: FolderKind::CargoRoot,
            });
        }
        let read = |stem: &str| {
            self.foreign_files.read(
                &source.path,
                stem,
                cargo_package.as_deref(),
                &self.workspace.cache,
            )
        };
        let mut foreign = read(&folders[0].key())?;
        let mut of_original = folders[0].original().map(read).transpose()?.unwrap_or_default();
        let chosen =
            cases::choose(&folders, take(&mut foreign.cases), take(&mut of_original.cases));
        if chosen.follows_original {
            foreign = of_original;
        }
        Ok(SourceSurvey { cargo_package, folders, foreign, chosen })
    }

    /// The folder above that of a task, if the judge was started there or found the task from there.
    fn contest_folder(&self, source: &LoneSource) -> Option<SearchFolder> {
        let (task, contest) = (source.folder(), source.folder().parent()?);
        let is_here = || std::env::current_dir().is_ok_and(|here| here == contest);
        let is_task = source.is_task || (Role::of(&source.path) == Some(Role::Main) && is_here());
        if !is_task || self.workspace.project.is_some() {
            return None;
        }
        let names = || {
            let tasks = visible_children(contest).filter(|path| path.is_dir());
            let tasks = tasks
                .map(|path| path.file_name().unwrap_or_default().to_string_lossy().into_owned());
            tasks.chain(self.sources_in(contest).into_iter().map(|source| source.name)).collect()
        };
        let name = task.file_name()?.to_string_lossy().into_owned();
        Some(SearchFolder {
            folder: self.cached_folder(contest, FolderKind::Contest, names),
            name,
            kind: FolderKind::Contest,
        })
    }

    fn folder_of(&self, source: &LoneSource) -> SearchFolder {
        let (path, name) = (source.folder(), stem(&source.path));
        let names = || self.sources_in(path).into_iter().map(|source| source.name).collect();
        let mut folder = self.cached_folder(path, FolderKind::Own, names);
        // A source that was named on the command line is a solution, whatever it is called.
        if !folder.names.contains(&name.to_lowercase()) {
            let names = SolutionNames::new(Vec::into_iter(names()).chain([name.clone()]));
            folder = Rc::new(SourceFolder::read(path, names, &self.languages(path)));
        }
        SearchFolder { folder, name, kind: FolderKind::Own }
    }

    fn cached_folder(
        &self,
        path: &Path,
        kind: FolderKind,
        names: impl Fn() -> Vec<String>,
    ) -> Rc<SourceFolder> {
        let read = || {
            let names = SolutionNames::new(names().into_iter());
            Rc::new(SourceFolder::read(path, names, &self.languages(path)))
        };
        self.folders.borrow_mut().entry((path.to_owned(), kind)).or_insert_with(read).clone()
    }

    /// A mistake in the folder's judge.toml is reported when a problem is loaded.
    fn languages(&self, folder: &Path) -> Languages {
        let beside = Layer::read(&folder.join("judge.toml")).unwrap_or_default();
        let layers: Vec<&Layer> = self.defaults.iter().chain([&beside]).collect();
        Settings::merge(&layers).map_or_else(|_| Languages::built_in().clone(), |all| all.languages)
    }
}

/// The file with the settings of this solution alone, which need not exist.
fn settings_file(beside: &SearchFolder, owner: &str) -> Result<PathBuf> {
    match beside.folder.settings_files.get(owner).map(Vec::as_slice) {
        Some([first, second, ..]) => {
            let (first, second) = (shown(first), shown(second));
            Err(Error::new(format!("both {first} and {second} claim to be the settings"))
                .help("merge them into one"))
        }
        // Reading it without Notepad's `.txt` gives the error that says so.
        Some([file]) if file.extension().is_some_and(|end| end == "txt") => {
            Ok(file.with_extension(""))
        }
        Some([file]) => Ok(file.clone()),
        _ => Ok(beside.folder.path.join(format!("{}.problem.toml", beside.name))),
    }
}
