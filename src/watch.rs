//! Notices when a file that a run depends on is saved.
//!
//! It polls, and looks files up by name each time. That works on every file system, network
//! mounts and WSL included, and is not fooled by editors that save by rename.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use crate::build::Builder;
use crate::files::{self, Stamp};
use crate::process::{Cancel, signals};
use crate::project::{Overrides, Problem, Project, Role, Solution, is_case_file};

const PAUSE: Duration = Duration::from_millis(100);

/// What to watch. It is made of paths rather than settings, which may be broken for a while.
pub struct Scope {
    pub project: Option<Project>,
    /// `None` for every problem, including those still to come.
    pub problems: Option<Vec<String>>,
    pub overrides: Overrides,
    pub builder: Builder,
}

pub struct Watcher {
    scope: Scope,
    seen: Snapshot,
}

struct Snapshot {
    taken: SystemTime,
    /// Files that are found by their names.
    named: BTreeMap<PathBuf, Option<Stamp>>,
    /// Files that a build has read.
    included: BTreeMap<PathBuf, Option<Stamp>>,
}

impl Watcher {
    pub fn start(scope: Scope) -> Self {
        Self { seen: scope.snapshot(), scope }
    }

    /// Returns once a save is complete, having set `run` at its first sign, or when interrupted.
    pub fn wait_for_save(&mut self, run: &Cancel) {
        let run_started = self.seen.taken;
        while !run.is_set() {
            if self.look(run_started) {
                run.set();
            }
        }
        // One save can be several writes and renames.
        while !signals::interrupted() && self.look(self.seen.taken) {}
    }

    /// Whether anything changed during a pause.
    fn look(&mut self, run_started: SystemTime) -> bool {
        thread::sleep(PAUSE);
        let started = Instant::now();
        let now = self.scope.snapshot();
        let before = std::mem::replace(&mut self.seen, now);
        // In a huge project, rest long enough to leave the cores to the solutions.
        thread::sleep(started.elapsed() * 4);
        let was_saved = |(path, stamp): (&PathBuf, &Option<Stamp>)| match before.included.get(path)
        {
            Some(old) => old != stamp,
            // Learning of a module is no change, but it may have been saved since it was compiled.
            None => stamp.is_some_and(|stamp| stamp.changed_since(run_started)),
        };
        before.named != self.seen.named || self.seen.included.iter().any(was_saved)
    }
}

impl Scope {
    fn snapshot(&self) -> Snapshot {
        let taken = SystemTime::now();
        let Overrides { solution, checker, interactor, tests, .. } = &self.overrides;
        let mut sources: Vec<PathBuf> =
            [checker, interactor].into_iter().flatten().cloned().collect();
        let mut named: Vec<PathBuf> = tests.iter().flat_map(|folder| case_files(folder)).collect();
        match solution {
            Some(Solution::Source(path)) => sources.push(path.clone()),
            Some(Solution::Command(line)) => named.extend(program_files(line)),
            None => {}
        }
        if let Some(project) = &self.project {
            named.push(project.settings_file());
            for name in
                self.problems.clone().unwrap_or_else(|| project.problem_names().unwrap_or_default())
            {
                let folder = project.problems().join(&name);
                let is_used = |path: &PathBuf| match Role::of(path) {
                    Some(Role::Main) => solution.is_none(),
                    role => matches!(role, Some(Role::Checker | Role::Interactor)),
                };
                sources.extend(files::children(&folder).into_iter().filter(is_used));
                named.push(Problem::settings_file(&folder));
                if tests.is_none() {
                    named.extend(case_files(&project.testdata().join(name)));
                }
            }
        }
        let absolute = sources.iter().filter_map(|source| std::path::absolute(source).ok());
        let included = absolute.flat_map(|source| self.builder.known_inputs(&source)).collect();
        Snapshot { taken, included: stamped(included), named: stamped([named, sources].concat()) }
    }
}

fn stamped(paths: Vec<PathBuf>) -> BTreeMap<PathBuf, Option<Stamp>> {
    paths.into_iter().map(|path| (path.clone(), Stamp::of(&path))).collect()
}

fn case_files(folder: &Path) -> Vec<PathBuf> {
    let files = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let paths = files.map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.strip_prefix(folder).is_ok_and(is_case_file)).collect()
}

/// The words of a command that may be files it runs. One after a redirection may be written to.
fn program_files(line: &str) -> Vec<PathBuf> {
    let before_redirection = line.split('>').next().and_then(shlex::split).unwrap_or_default();
    before_redirection.into_iter().map(PathBuf::from).filter(|path| path.is_file()).collect()
}
