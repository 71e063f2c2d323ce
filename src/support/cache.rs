//! The judge's own folder: builds, failed outputs and scratch files. Deleting it is always safe.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::problem::CaseName;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, Lock, ScratchFolder, os};

pub struct Cache {
    root: PathBuf,
    /// Where compilers write. It is `root`, unless that has a character that they would misread.
    workshop: PathBuf,
    /// Every judge holds this shared, and old builds are removed only by one that is alone.
    presence: Mutex<Option<File>>,
    notes: Mutex<Notes>,
}

/// What the builds of this judge have learnt.
#[derive(Default)]
pub struct Notes {
    /// For each source, the paths at which a change matters to it.
    pub inputs: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// The folders of builds or archives that have had one added.
    pub grown: BTreeSet<PathBuf>,
}

impl Cache {
    /// `target/judge` in a project that can be written to, and otherwise the user's cache folder.
    pub fn open(project: Option<&Path>) -> Result<Self> {
        let in_project = project.map(|root| root.join("target/judge"));
        let root = first_usable(in_project.into_iter().chain(Self::of_user()))?;
        let workshop = if suits_compilers(&root) {
            root.clone()
        } else {
            let last_resort = std::iter::once_with(os::private_temp_folder).flatten();
            let others = Self::of_user().into_iter().chain(last_resort);
            first_usable(others.filter(|folder| suits_compilers(folder))).unwrap_or(root.clone())
        };
        let presence =
            Mutex::new(Some(os::lock(&workshop, Lock::Shared).on_file("open", &workshop)?));
        Ok(Self { root, workshop, presence, notes: Mutex::default() })
    }

    /// The folder that all projects share.
    pub fn of_user() -> Option<PathBuf> {
        Some(os::user_caches()?.join("knight-judge"))
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Removes old builds, unless another judge may be running them. This one must not be.
    pub fn tidy(&self) {
        const KEPT: usize = 8;
        let grown = &mut self.notes().grown;
        if grown.is_empty() {
            return;
        }
        let mut presence = self.presence.lock().unwrap_or_else(PoisonError::into_inner);
        *presence = None;
        let locked = os::lock(&self.workshop, Lock::ExclusiveOrFail);
        if !locked.as_ref().is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock) {
            for folder in std::mem::take(grown) {
                files::newest_first(&folder).iter().skip(KEPT).for_each(|old| files::remove(old));
            }
        }
        drop(locked);
        *presence = os::lock(&self.workshop, Lock::Shared).ok();
    }

    pub fn scratch(&self) -> PathBuf {
        self.root.join("scratch")
    }

    /// A scratch folder from which a build can be moved into [`Self::builds`].
    pub fn staging(&self) -> Result<ScratchFolder> {
        ScratchFolder::new_in(&self.workshop.join("scratch"))
    }

    pub fn builds(&self) -> PathBuf {
        self.workshop.join("builds")
    }

    pub fn crates(&self) -> PathBuf {
        self.workshop.join("crates")
    }

    pub fn archives(&self) -> PathBuf {
        self.root.join("archives")
    }

    /// Copies of packages' programs, with what the packages add to them.
    pub fn assembled(&self) -> PathBuf {
        self.workshop.join("assembled")
    }

    /// The test files that packages lack.
    pub fn generated(&self) -> PathBuf {
        self.root.join("generated")
    }

    /// Where the derived time limit of a package in this state is noted.
    pub fn time_limit(&self, state: u64) -> PathBuf {
        self.root.join("time-limits").join(format!("{state:016x}"))
    }

    /// Where the bundle of a solution is checked.
    pub fn bundle(&self, solution: &Path) -> PathBuf {
        self.workshop.join("bundles").join(format!("{:08x}", files::fingerprint(solution) as u32))
    }

    pub fn failed_outputs(&self, problem: &str) -> PathBuf {
        self.root.join("failed").join(problem)
    }

    pub fn failed_output(&self, problem: &str, case: &CaseName) -> PathBuf {
        case.file_in(&self.failed_outputs(problem), "out")
    }

    /// For the largest inputs on which a solution failed.
    pub fn large_inputs(&self, problem: &str) -> PathBuf {
        self.root.join("large").join(problem)
    }

    /// For a case that passed, and was shown all the same.
    pub fn shown_output(&self, problem: &str, case: &CaseName) -> PathBuf {
        case.file_in(&self.root.join("shown").join(problem), "out")
    }

    /// Where to note what `-o` last wrote to this file.
    pub fn receipt(&self, output: &Path) -> PathBuf {
        self.root.join("written").join(format!("{:016x}", files::fingerprint(output)))
    }

    /// Where an input is kept that did not become a case.
    pub fn unused_input(&self, name: &str) -> PathBuf {
        self.root.join("unused").join(format!("{name}.in"))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.tidy();
    }
}

/// Tools split their options at commas and equals signs, and their search paths at colons.
/// MinGW's also lose whatever letters the code page lacks.
fn suits_compilers(folder: &Path) -> bool {
    let is_awkward =
        |c: char| c.is_control() || ",:;=\"\\".contains(c) || (cfg!(windows) && !c.is_ascii());
    let is_plain = |part: &str| !part.contains(is_awkward);
    folder.components().all(
        |part| !matches!(part, Component::Normal(name) if !name.to_str().is_some_and(is_plain)),
    )
}

fn first_usable(folders: impl Iterator<Item = PathBuf>) -> Result<PathBuf> {
    let mut failure = None;
    for folder in folders {
        match prepare(&folder) {
            Ok(()) => return Ok(folder),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    let failure = failure.unwrap_or_else(|| Error::new("there is no folder to keep builds in"));
    Err(failure.help("set XDG_CACHE_HOME to a folder that you can write to"))
}

fn prepare(folder: &Path) -> Result<()> {
    if !folder.exists() {
        files::replace(&folder.join(".gitignore"), &b"*\n"[..])?;
    }
    let scratch = folder.join("scratch");
    files::children(&scratch).iter().for_each(|path| files::remove_unless_locked(path));
    ScratchFolder::new_in(&scratch).map(drop)
}
