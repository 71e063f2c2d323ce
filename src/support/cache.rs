//! The judge's own folder: builds, failed outputs and scratch files. Deleting it is always safe.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::limits::Bytes;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, Lock, ScratchFolder, os};

pub struct Cache {
    root: PathBuf,
    /// Where compilers write: `root`, unless its path has a character that they would misread.
    build_root: PathBuf,
    /// Every judge holds this lock shared. Removing old builds needs it exclusively.
    in_use_lock: Mutex<Option<File>>,
    build_log: Mutex<BuildLog>,
    /// The size of the outputs that this run has kept.
    bytes_saved: AtomicU64,
}

/// What the builds of this process have found out.
#[derive(Default)]
pub struct BuildLog {
    /// For each source, the paths at which a change matters to it.
    pub inputs: HashMap<PathBuf, Vec<PathBuf>>,
    /// The folders to which a build or an unpacked archive has been added.
    pub folders_to_prune: BTreeSet<PathBuf>,
}

impl Cache {
    /// `target/judge` in a project that can be written to, and otherwise the user's cache folder.
    pub fn open(project: Option<&Path>) -> Result<Self> {
        let in_project = project.map(|root| root.join("target/judge"));
        let root = first_usable(in_project.into_iter().chain(Self::of_user()))?;
        let build_root = if suits_compilers(&root) {
            root.clone()
        } else {
            let last_resort = std::iter::once_with(os::private_temp_folder).flatten();
            let others = Self::of_user().into_iter().chain(last_resort);
            first_usable(others.filter(|folder| suits_compilers(folder))).unwrap_or(root.clone())
        };
        let in_use_lock =
            Mutex::new(Some(os::lock(&build_root, Lock::Shared).on_file("open", &build_root)?));
        Ok(Self {
            root,
            build_root,
            in_use_lock,
            build_log: Mutex::default(),
            bytes_saved: AtomicU64::new(0),
        })
    }

    /// The folder that all projects share.
    pub fn of_user() -> Option<PathBuf> {
        Some(os::user_caches()?.join("knight-judge"))
    }

    pub fn build_log(&self) -> MutexGuard<'_, BuildLog> {
        self.build_log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts `size` against the quota for saved outputs, and returns whether there was room left.
    /// A thousand cases that each print without end must not fill the disk.
    pub fn reserve_room_for_output(&self, size: u64) -> bool {
        const OUTPUT_QUOTA: Bytes = Bytes::mib(1024);
        self.bytes_saved.fetch_add(size, Ordering::Relaxed) < OUTPUT_QUOTA.0
    }

    /// Resets the output quota, and removes old builds unless another judge may be running them. No
    /// program of this judge may be running.
    pub fn end_run(&self) {
        const BUILDS_KEPT: usize = 8;
        self.bytes_saved.store(0, Ordering::Relaxed);
        let folders_to_prune = &mut self.build_log().folders_to_prune;
        if folders_to_prune.is_empty() {
            return;
        }
        let mut in_use_lock = self.in_use_lock.lock().unwrap_or_else(PoisonError::into_inner);
        *in_use_lock = None;
        let locked = os::lock(&self.build_root, Lock::ExclusiveOrFail);
        if !locked.as_ref().is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock) {
            for folder in std::mem::take(folders_to_prune) {
                files::newest_first(&folder)
                    .iter()
                    .skip(BUILDS_KEPT)
                    .for_each(|old| files::remove(old));
            }
        }
        drop(locked);
        *in_use_lock = os::lock(&self.build_root, Lock::Shared).ok();
    }

    pub fn scratch(&self) -> PathBuf {
        self.root.join("scratch")
    }

    /// A scratch folder from which a build can be moved into [`Self::builds`].
    pub fn staging(&self) -> Result<ScratchFolder> {
        ScratchFolder::new_in(&self.build_root.join("scratch"))
    }

    pub fn builds(&self) -> PathBuf {
        self.build_root.join("builds")
    }

    pub fn crates(&self) -> PathBuf {
        self.build_root.join("crates")
    }

    /// The cases that other tools hold as text, written out as files.
    pub fn extracted(&self) -> PathBuf {
        self.root.join("extracted")
    }

    pub fn archives(&self) -> PathBuf {
        self.root.join("archives")
    }

    /// Copies of packages' programs, with what the packages add to them.
    pub fn assembled(&self) -> PathBuf {
        self.build_root.join("assembled")
    }

    /// A folder with files of the judge's own, each given by its path and its text. It is in the
    /// user's cache if it can be, where a header that is precompiled from it serves all projects.
    pub fn shared_files(&self, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<PathBuf> {
        let files = Vec::from_iter(files.iter().map(|(path, text)| (path.as_ref(), text.as_ref())));
        let write_below = |parent: PathBuf| {
            let folder = parent.join(format!("include-{:016x}", files::fingerprint(&files)));
            for (path, text) in &files {
                files::write_if_different(&folder.join(path), text.as_bytes())?;
            }
            Ok(folder)
        };
        let shared = Self::of_user().filter(|it| suits_compilers(it)).map(write_below);
        shared.filter(Result::is_ok).unwrap_or_else(|| write_below(self.assembled()))
    }

    /// The test files that packages lack.
    pub fn generated(&self) -> PathBuf {
        self.root.join("generated")
    }

    /// The file that caches a package's derived time limit. `state` is the package's fingerprint.
    pub fn time_limit(&self, state: u64) -> PathBuf {
        self.root.join("time-limits").join(format!("{state:016x}"))
    }

    /// Where the bundle of a solution is checked.
    pub fn bundle(&self, solution: &Path) -> PathBuf {
        self.build_root.join("bundles").join(format!("{:08x}", files::fingerprint(solution) as u32))
    }

    /// For the copies of bundles that uploaders are given.
    pub fn submissions(&self) -> PathBuf {
        self.build_root.join("submissions")
    }

    pub fn failed_outputs(&self, problem: &str) -> PathBuf {
        self.root.join("failed").join(problem)
    }

    /// For the largest inputs on which a solution failed.
    pub fn large_inputs(&self, problem: &str) -> PathBuf {
        self.root.join("large").join(problem)
    }

    /// For the outputs of passing cases under `--show`.
    pub fn shown_outputs(&self, problem: &str) -> PathBuf {
        self.root.join("shown").join(problem)
    }

    /// For every output of a scored problem. `place` tells it from others of its name.
    pub fn scored_outputs(&self, problem: &str, place: &Path) -> PathBuf {
        let name = files::name_of(Path::new(problem));
        self.root.join("outputs").join(format!("{name}-{:06x}", files::fingerprint(place) >> 40))
    }

    /// Where to note what `-o` last wrote to this file.
    pub fn output_stamp(&self, output: &Path) -> PathBuf {
        self.root.join("written").join(format!("{:016x}", files::fingerprint(output)))
    }

    /// Where an input is kept that did not become a case.
    pub fn unused_input(&self, name: &str) -> PathBuf {
        self.root.join("unused").join(format!("{name}.in"))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        self.end_run();
    }
}

/// Tools split their options at commas and equals signs, and their search paths at colons.
/// MinGW's tools also lose any character that is not in the code page.
fn suits_compilers(folder: &Path) -> bool {
    let is_unsafe =
        |c: char| c.is_control() || ",:;=\"\\".contains(c) || (cfg!(windows) && !c.is_ascii());
    let is_plain = |part: &str| !part.contains(is_unsafe);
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
