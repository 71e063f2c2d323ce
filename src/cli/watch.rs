//! Notices when a file that a run depends on is saved.
//!
//! It polls, and has the loaders find the files anew each time. That works on every file system,
//! network mounts and WSL included, and is not fooled by editors that save by rename.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::build;
use crate::problem::load::{Selection, Workspace};
use crate::problem::{Expected, Problem, Role};
use crate::run::{Cancel, signals};
use crate::support::error::Result;
use crate::support::files::Stamp;
use crate::support::text::split_words;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Loads the problems that are watched, afresh from the disk.
type Select<'a> = &'a (dyn Fn() -> Result<Vec<Selection>> + Sync);

pub struct Watcher<'a> {
    workspace: &'a Workspace,
    select: Select<'a>,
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
    pub fn start(workspace: &'a Workspace, select: Select<'a>) -> Self {
        Self { workspace, select, seen: Snapshot::take(workspace, select) }
    }

    /// Cancels `run` at the first change, and returns when the changes stop or on an interrupt.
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
        thread::sleep(POLL_INTERVAL);
        let started = Instant::now();
        let before = std::mem::replace(&mut self.seen, Snapshot::take(self.workspace, self.select));
        // In a huge project, rest long enough to leave the cores to the solutions.
        thread::sleep(started.elapsed() * 4);
        let Snapshot { errors, named, included } = &self.seen;
        let was_saved = |(path, stamp): (&PathBuf, &Option<Stamp>)| match before.included.get(path)
        {
            Some(old) => old != stamp,
            // A newly listed input counts only if it was saved after the run started.
            None => stamp.is_some_and(|stamp| stamp.changed_since(run_started)),
        };
        before.errors != *errors || before.named != *named || included.iter().any(was_saved)
    }
}

impl Snapshot {
    fn take(workspace: &Workspace, select: Select) -> Self {
        let mut snapshot = Self::default();
        let problems = match select() {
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
                    let used = build::files_used(&workspace.cache, source);
                    self.included.extend(used.into_iter().map(stamped));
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

/// The files that a command line names. Those after `>` are outputs, and are left out.
fn program_files(line: &str) -> Vec<PathBuf> {
    let before_redirection = line.split('>').next().and_then(split_words).unwrap_or_default();
    before_redirection.into_iter().map(PathBuf::from).filter(|path| path.is_file()).collect()
}
