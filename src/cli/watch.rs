//! Notices when a file that a run depends on is saved.
//!
//! It polls, and has the loaders find the files anew each time. That works on every file system,
//! network mounts and WSL included, and is not fooled by editors that save by rename.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use crate::build;
use crate::problem::load::Workspace;
use crate::problem::settings::Family;
use crate::problem::{Expected, Problem, Role};
use crate::run::{Cancel, signals};
use crate::support::files::Stamp;
use crate::support::text::split_words;

const PAUSE: Duration = Duration::from_millis(100);

pub struct Watcher<'a> {
    workspace: &'a Workspace,
    targets: &'a [String],
    seen: Snapshot,
}

#[derive(Default)]
struct Snapshot {
    /// What kept a problem or a program from being found.
    errors: Vec<String>,
    /// Files that a loader found.
    named: BTreeMap<PathBuf, Option<Stamp>>,
    /// Files that a build has read.
    included: BTreeMap<PathBuf, Option<Stamp>>,
}

impl<'a> Watcher<'a> {
    pub fn start(workspace: &'a Workspace, targets: &'a [String]) -> Self {
        Self { workspace, targets, seen: Snapshot::take(workspace, targets) }
    }

    /// Returns once a save is complete, having set `run` at its first sign, or when interrupted.
    pub fn wait_for_save(&mut self, run: &Cancel, run_started: SystemTime) {
        while !run.is_set() {
            if self.changed_during_pause(run_started) {
                run.set();
            }
        }
        // One save can be several writes and renames.
        while !signals::interrupted() && self.changed_during_pause(SystemTime::now()) {}
    }

    fn changed_during_pause(&mut self, run_started: SystemTime) -> bool {
        thread::sleep(PAUSE);
        let started = Instant::now();
        let before =
            std::mem::replace(&mut self.seen, Snapshot::take(self.workspace, self.targets));
        // In a huge project, rest long enough to leave the cores to the solutions.
        thread::sleep(started.elapsed() * 4);
        let Snapshot { errors, named, included } = &self.seen;
        let was_saved = |(path, stamp): (&PathBuf, &Option<Stamp>)| match before.included.get(path)
        {
            Some(old) => old != stamp,
            // Learning of a module is no change, but it may have been saved since it was compiled.
            None => stamp.is_some_and(|stamp| stamp.changed_since(run_started)),
        };
        before.errors != *errors || before.named != *named || included.iter().any(was_saved)
    }
}

impl Snapshot {
    fn take(workspace: &Workspace, targets: &[String]) -> Self {
        let mut snapshot = Self::default();
        let problems = match workspace.select(targets) {
            Ok(selections) => selections.into_iter().map(|selection| selection.problem).collect(),
            Err(error) => vec![Err(error)],
        };
        for problem in problems {
            match problem {
                Ok(problem) => snapshot.add(workspace, problem),
                Err(error) => snapshot.errors.push(error.to_string()),
            }
        }
        snapshot
    }

    fn add(&mut self, workspace: &Workspace, problem: Problem) {
        let stamped = |path: PathBuf| (path.clone(), Stamp::of(&path));
        let mut named = problem.settings_files.clone();
        named.extend(workspace.overrides.tests.clone().filter(|archive| archive.is_file()));
        named.extend(problem.command.iter().flat_map(|line| program_files(line)));
        for role in [Role::Main, Role::Checker, Role::Interactor] {
            match problem.source(role) {
                Ok(None) => {}
                Ok(Some(source)) => {
                    named.push(source.path.clone());
                    let inputs = workspace.cache.notes().inputs.get(&source.path).cloned();
                    self.included.extend(inputs.into_iter().flatten().map(stamped));
                    if source.language.family == Family::Python {
                        self.included.extend(importable(&source.path).map(stamped));
                    }
                }
                Err(error) => self.errors.push(error.to_string()),
            }
        }
        for case in problem.cases.found {
            let (Expected::At(expected) | Expected::Missing(expected)) = case.expected;
            named.extend([case.input, expected]);
            self.errors.extend(case.defect.map(|defect| defect.to_string()));
        }
        named.extend(problem.cases.orphans.into_iter().map(|(_, path)| path));
        self.named.extend(named.into_iter().map(stamped));
    }
}

/// Python reads its modules as it runs, so no build has listed them.
fn importable(source: &Path) -> impl Iterator<Item = PathBuf> {
    let search_path = env::var_os("PYTHONPATH").unwrap_or_default();
    let folders = env::split_paths(&search_path).filter(|folder| folder.is_absolute());
    let far: Vec<PathBuf> = folders.map(|folder| folder.join("__init__.py")).collect();
    far.into_iter().chain([source.to_owned()]).flat_map(|file| build::neighbours(&file))
}

/// The words of a command that may be files it runs. One after a redirection may be written to.
fn program_files(line: &str) -> Vec<PathBuf> {
    let before_redirection = line.split('>').next().and_then(split_words).unwrap_or_default();
    before_redirection.into_iter().map(PathBuf::from).filter(|path| path.is_file()).collect()
}
