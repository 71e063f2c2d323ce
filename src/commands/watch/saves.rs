//! Notices when a file that a run depends on is saved.
//!
//! It polls, and has the loaders find the files anew each time. That works on every file system,
//! network mounts and WSL included, and is not fooled by editors that save by rename.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::build;
use crate::load::Workspace;
use crate::problem::{Case, Problem, Role, Selection};
use crate::run::{Cancel, signals};
use crate::support::error::Result;
use crate::support::files::Stamp;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Loads the problems that are watched, afresh from the disk.
type Select<'a> = &'a (dyn Fn() -> Result<Vec<Selection>> + Sync);

pub struct Watcher<'a> {
    workspace: &'a Workspace,
    select: Select<'a>,
    /// By the problem's name. An error that belongs to no single problem has the empty name.
    seen: HashMap<String, Snapshot>,
    /// The problems whose files have changed.
    pub changed: BTreeSet<String>,
}

#[derive(Default)]
struct Snapshot {
    /// What kept a problem or a program from being found.
    errors: Vec<String>,
    found_by_loader: HashMap<PathBuf, Option<Stamp>>,
    read_by_build: HashMap<PathBuf, Option<Stamp>>,
}

impl<'a> Watcher<'a> {
    pub fn start(workspace: &'a Workspace, select: Select<'a>) -> Self {
        Self {
            workspace,
            select,
            seen: Snapshot::of_each(workspace, select),
            changed: BTreeSet::new(),
        }
    }

    /// Sets `cancel` at the first change, as an interrupt does too. Returns when the changes stop.
    pub fn wait_for_save(&mut self, cancel: &Cancel, since: SystemTime) {
        while !cancel.is_set() {
            if self.changed_during_pause(since) {
                cancel.set();
            }
        }
        // One save can be several writes and renames.
        while !signals::interrupted() && self.changed_during_pause(SystemTime::now()) {}
    }

    fn changed_during_pause(&mut self, since: SystemTime) -> bool {
        thread::sleep(POLL_INTERVAL);
        let started = Instant::now();
        let mut before =
            std::mem::replace(&mut self.seen, Snapshot::of_each(self.workspace, self.select));
        // In a huge project, rest long enough to leave the cores to the solutions.
        thread::sleep(started.elapsed() * 4);
        let mut changed = Vec::new();
        for (name, snapshot) in &self.seen {
            if before.remove(name).is_none_or(|old| snapshot.differs_from(&old, since)) {
                changed.push(name.clone());
            }
        }
        // What is left of `before` has gone.
        changed.extend(before.into_keys());
        let has_changed = !changed.is_empty();
        self.changed.extend(changed);
        has_changed
    }
}

impl Snapshot {
    fn of_each(workspace: &Workspace, select: Select) -> HashMap<String, Self> {
        let selections = select().unwrap_or_else(|error| vec![Selection::whole("", Err(error))]);
        let mut snapshots: HashMap<String, Self> = HashMap::new();
        for selection in selections {
            let snapshot = snapshots.entry(selection.name.clone()).or_default();
            match &selection.problem {
                Ok(problem) => snapshot.add(workspace, problem, selection.cases()),
                Err(error) => snapshot.errors.push(error.to_string()),
            }
        }
        snapshots
    }

    fn differs_from(&self, old: &Self, since: SystemTime) -> bool {
        let was_saved =
            |(path, stamp): (&PathBuf, &Option<Stamp>)| match old.read_by_build.get(path) {
                Some(old) => old != stamp,
                // A build that has just ended lists its files for the first time, which is no save.
                None => stamp.is_some_and(|stamp| stamp.changed_since(since)),
            };
        old.errors != self.errors
            || old.found_by_loader != self.found_by_loader
            || self.read_by_build.iter().any(was_saved)
    }

    fn add<'a>(
        &mut self,
        workspace: &Workspace,
        problem: &Problem,
        cases: impl Iterator<Item = &'a Case>,
    ) {
        let stamped = |path: PathBuf| (path.clone(), Stamp::of(&path));
        let mut paths = problem.settings_files.clone();
        paths.extend(problem.cases.zip.clone());
        paths.extend(problem.files_in_command());
        for role in [Role::Main, Role::Checker, Role::Interactor] {
            match problem.source(role) {
                Ok(None) => {}
                Ok(Some(source)) => {
                    paths.push(source.path.clone());
                    let used = build::files_to_watch(&workspace.cache, source);
                    self.read_by_build.extend(used.into_iter().map(stamped));
                }
                Err(error) => self.errors.push(error.to_string()),
            }
        }
        for case in cases {
            paths.extend([case.input.clone(), case.expected.place().to_owned()]);
            self.errors.extend(case.defect.iter().map(|defect| defect.to_string()));
        }
        paths.extend(problem.cases.not_judged().map(|file| file.path));
        self.found_by_loader.extend(paths.into_iter().map(stamped));
    }
}
