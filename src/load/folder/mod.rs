//! A source file that is a problem of its own, as in a folder of A.cpp and B.cpp.
//!
//! `listing` says which programs of a folder are sources, and `reach` which files are cases. From
//! those names alone, `owners` decides whose each case is, and `pool` hands a source its share.

mod belongings;
mod declared;
mod listing;
mod names;
mod nearby;
mod owners;
mod pool;
mod reach;
mod source;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use belongings::{Seat, seats};
pub use declared::DeclaredCases;
use declared::Sharers;
pub use listing::SourceFolder;
use owners::{Claimant, Standing};
use pool::Share;
pub use pool::Supply;
pub use source::LoneSource;
pub use tree::Tree;

use super::complete::Found;
use super::foreign::ForeignProblem;
use super::settings_files::SHARED_SETTINGS;
use super::tools::Tools;
use super::{Loader, Project, compete};
use crate::problem::settings::{Layer, Settings, TestsPath};
use crate::problem::{Cases, Problem, Role};
use crate::support::error::Result;
use crate::support::files::{self, RealPaths};
use crate::support::text::{shell_word, shown};

/// All that is found for a source. Whether it is judged with its folder depends on `supply`.
pub struct Survey {
    pub supply: Supply,
    /// Its own folder, and then the root of its Cargo package.
    folders: Vec<Rc<SourceFolder>>,
    settings: Settings,
    settings_files: Vec<PathBuf>,
    foreign: ForeignProblem,
    cases: Cases,
    tools: Option<Tools>,
}

impl Loader<'_> {
    pub(super) fn survey(&self, source: &LoneSource) -> Result<Survey> {
        let folders = self.folders_of(source)?;
        let seats = seats(&folders, &source.path);
        let mut foreign = self.foreign(source, &folders[0])?;
        let of_tools = Layer::from(std::mem::take(&mut foreign.settings));
        let (settings, settings_files) = self.settings_of(source, &seats, &of_tools)?;
        let tools = folders.iter().find_map(|folder| Tools::in_folder(&folder.path));
        let Share { cases, supply, .. } = match self.tests(&settings) {
            Some(tests) => self.declared_share(&tests, source, &seats)?,
            None => {
                let mut share = share(&seats, std::mem::take(&mut foreign.cases));
                if let Some(tools) = &tools {
                    tools.supply_cases(&mut share.cases, &settings);
                    if is_judged_with_folder(source, &folders) {
                        share.supply = Supply::Own;
                    }
                }
                share
            }
        };
        Ok(Survey { supply, folders, settings, settings_files, foreign, cases, tools })
    }

    pub(super) fn load_source(
        &self,
        source: &LoneSource,
        name: &str,
        survey: Survey,
    ) -> Result<Problem> {
        let Survey { supply, folders, settings, settings_files, foreign, cases, tools } = survey;
        let (path, seats) = (&source.path, seats(&folders, &source.path));
        for &seat in &seats {
            belongings::check_plain_settings(seat, supply == Supply::Own)?;
        }
        let mut problem = self.complete(Found {
            name,
            handle: shown(path),
            folder: source.folder().to_owned(),
            helper_prefix: format!("{}_", files::stem_of(path)),
            root: self.root_of(source),
            settings,
            settings_files: [foreign.files, settings_files].concat(),
            solution: Some(path.clone()),
            candidates: belongings::helpers(&seats),
            uses_cargo: true,
            cases,
            tools,
        })?;

        if let Some(error) = foreign.checker.filter(|_| problem.needs_expected()) {
            problem.sources.insert(Role::Checker, Err(error));
        }
        belongings::doubt_own_outputs(&mut problem, path);
        let unused =
            Vec::from_iter(seats.iter().flat_map(|&it| belongings::unused_helpers(it, &problem)));
        problem.warnings.extend(unused);
        Ok(problem)
    }

    /// The problem whose solution and cases are given by flags. A source keeps its settings.
    pub(super) fn load_from_flags(&self, name: &str) -> Result<Problem> {
        let solution = self.workspace.overrides.solution().map(|path| self.named_source(path));
        let (settings, settings_files, cases, root) = match solution.transpose()? {
            Some(source) => {
                let folders = self.folders_of(&source)?;
                let seats = seats(&folders, &source.path);
                let (settings, files) = self.settings_of(&source, &seats, &Layer::default())?;
                let share =
                    self.tests(&settings).map(|it| self.declared_share(&it, &source, &seats));
                (settings, files, share.transpose()?, self.root_of(&source))
            }
            None => {
                let (settings, files) = self.settings(&Layer::default(), &[&self.here], &[])?;
                let own =
                    |tests| self.declared.own(&tests, &[name.to_owned()], &self.workspace.cache);
                let share = self.tests(&settings).map(own).transpose()?;
                (settings, files, share, self.workspace.project.as_ref().map(|it| it.root.clone()))
            }
        };
        self.complete(Found {
            name,
            handle: name.to_owned(),
            folder: PathBuf::new(),
            helper_prefix: String::new(),
            root,
            settings,
            settings_files,
            solution: None,
            candidates: Default::default(),
            uses_cargo: true,
            cases: cases.unwrap_or_default().cases,
            tools: Tools::in_folder(&self.here),
        })
    }

    /// The cases that a project's problem gets from the place that `tests` names.
    pub(super) fn declared_in_project(
        &self,
        tests: &TestsPath,
        project: &Project,
        name: &str,
    ) -> Result<Cases> {
        let cache = &self.workspace.cache;
        let claimant = |name: &str| Claimant::of_problem(name, Standing::Solution);
        let share = if tests.is_per_problem() {
            self.declared.own(tests, &[name.to_owned()], cache)?
        } else {
            let list = || Ok(project.problem_names()?.iter().map(|name| claimant(name)).collect());
            self.declared.shared(
                tests,
                &claimant(name),
                Sharers::In(project.problems()),
                list,
                cache,
            )?
        };
        Ok(share.cases)
    }

    /// Where the cases of a source that has none may be.
    pub(super) fn where_else(&self, source: &LoneSource, problem: &Problem) -> Option<String> {
        if self.workspace.project.is_some() {
            let file = shell_word(&problem.handle);
            return Some(format!(
                "to judge it on a problem's cases, write PROBLEM --solution {file}"
            ));
        }
        let beside = self.folder(source.folder());
        let is_declared = self.tests(&problem.settings).is_some();
        nearby::advice(problem, &source.path, &beside, |it| self.has_sources(it))
            .filter(|_| !is_declared)
    }

    fn settings_of(
        &self,
        source: &LoneSource,
        seats: &[Seat],
        lowest: &Layer,
    ) -> Result<(Settings, Vec<PathBuf>)> {
        self.settings(lowest, &[source.folder()], &belongings::settings_files(seats)?)
    }

    fn root_of(&self, source: &LoneSource) -> Option<PathBuf> {
        let of_package = source.package.as_ref().map(|package| &package.root);
        of_package.or(self.workspace.project.as_ref().map(|project| &project.root)).cloned()
    }

    fn foreign(&self, source: &LoneSource, beside: &SourceFolder) -> Result<ForeignProblem> {
        let (mut problem, cache) = (ForeignProblem::default(), &self.workspace.cache);
        if let Some(package) = &source.package {
            compete::read(&source.path, package, &self.suites, cache, &mut problem)?;
        }
        beside.cph.read(&source.path, cache, &mut problem)?;
        Ok(problem)
    }

    fn declared_share(
        &self,
        tests: &TestsPath,
        source: &LoneSource,
        seats: &[Seat],
    ) -> Result<Share> {
        let cache = &self.workspace.cache;
        let Some(&Seat { folder, member }) = seats.last().filter(|_| !tests.is_per_problem())
        else {
            return self.declared.own(tests, &source.names_for_folder(), cache);
        };
        let shared_file = tests.file.as_ref().filter(|file| file.ends_with(SHARED_SETTINGS));
        let scope = shared_file.and_then(|file| file.parent());
        match scope.filter(|it| folder.path.starts_with(it) && !tree::is_too_wide(it)) {
            Some(scope) => {
                let claimant = |source: &LoneSource| source.claimant_below(scope);
                let list =
                    || Ok(self.sources_below(&Tree::walk(scope)?).iter().map(claimant).collect());
                self.declared.shared(
                    tests,
                    &claimant(source),
                    Sharers::Below(scope.to_owned()),
                    list,
                    cache,
                )
            }
            None => {
                let list = || Ok(folder.members.iter().map(|it| it.claimant.clone()).collect());
                self.declared.shared(
                    tests,
                    &member.claimant,
                    Sharers::In(folder.path.clone()),
                    list,
                    cache,
                )
            }
        }
    }
}

/// Whether a run over the folder takes a source for cases that are named for none.
fn is_judged_with_folder(source: &LoneSource, folders: &[Rc<SourceFolder>]) -> bool {
    !source.is_aside() && (source.is_solution() || !folders.iter().any(|it| it.has_solution()))
}

/// A source's share of the cases in each of its folders, and those that other tools keep for it.
fn share(seats: &[Seat], foreign: Vec<Cases>) -> Share {
    let has_foreign = foreign.iter().any(|cases| !cases.found.is_empty());
    let has_given_cases =
        has_foreign || seats.iter().any(|it| it.folder.pool().has_given_cases(&it.member.claimant));
    let mut all =
        Share { supply: if has_foreign { Supply::Own } else { Supply::None }, ..Share::default() };
    for (at, Seat { folder, member }) in seats.iter().enumerate() {
        let share = folder.pool().share(&member.claimant, has_given_cases);
        // The first case of a Cargo binary goes to the package's root, and not into `src/`.
        if !all.has_home {
            (all.cases.folder, all.cases.prefix) = match at {
                1 if !share.has_home => {
                    (folder.path.join("testcases"), format!("{}/", member.claimant.name))
                }
                _ => (share.cases.folder.clone(), share.cases.prefix.clone()),
            };
        }
        (all.supply, all.has_home) = (all.supply.max(share.supply), all.has_home || share.has_home);
        all.cases.append(share.cases);
    }
    foreign.into_iter().for_each(|cases| add_foreign(&mut all.cases, cases));
    all
}

/// A tool may list files that the source has already. The tool then says how they are judged.
fn add_foreign(own: &mut Cases, mut foreign: Cases) {
    let paths = RealPaths::default();
    let real = |path: &Path| paths.of(path);
    let mut known: HashMap<_, _> =
        own.found.iter_mut().filter_map(|it| Some((real(&it.input)?, it))).collect();
    foreign.found.retain(|listed| {
        let same = (!known.is_empty()).then(|| known.get_mut(&real(&listed.input)?)).flatten();
        let Some(case) = same else { return true };
        (case.defect, case.arguments) = (listed.defect.clone(), listed.arguments.clone());
        case.expected =
            listed.expected.path().map_or(case.expected.clone(), |_| listed.expected.clone());
        false
    });
    own.append(foreign);
}
