//! Temporary files and folders. Each is locked while in use, so one that is not locked was left by
//! a judge that was killed, and can be removed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use tempfile::{Builder, NamedTempFile, TempDir};
use walkdir::WalkDir;

use super::{Lock, os};
use crate::support::error::{FileContext, Result};

const PREFIX: &str = ".judge-scratch-";
const RANDOM_LETTERS: usize = 12;

/// A name that no other call, in this judge or another, returns.
pub fn unique_name() -> String {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let call = CALLS.fetch_add(1, Ordering::Relaxed);
    format!("{}-{:x}-{call}", std::process::id(), now.subsec_nanos())
}

/// A hidden folder that is removed when dropped, unless it has been renamed.
#[derive(Debug)]
pub struct ScratchFolder {
    lock: Option<File>,
    folder: TempDir,
}

impl ScratchFolder {
    pub fn new_in(parent: &Path) -> Result<Self> {
        let created = fs::create_dir_all(parent)
            .and_then(|()| create_locked(|builder| builder.tempdir_in(parent)));
        let (lock, folder) = created.on_file("write in", parent)?;
        Ok(Self { lock: Some(lock), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for ScratchFolder {
    /// `TempDir` alone would leave behind whatever a program has made read-only.
    fn drop(&mut self) {
        // Windows keeps the name of a folder for as long as it is open.
        self.lock = None;
        remove(self.path());
    }
}

/// A hidden file that is removed when dropped, unless it has been renamed.
#[derive(Debug)]
pub struct ScratchFile {
    _lock: File,
    pub file: NamedTempFile,
}

impl ScratchFile {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        Self::with_extension(parent, "tmp".as_ref())
    }

    pub fn with_extension(parent: &Path, extension: &OsStr) -> io::Result<Self> {
        let suffix = [".".as_ref(), extension].join(OsStr::new(""));
        // `tempfile_in` would make it private to this user, and it may become a test file.
        let (_lock, file) = create_locked(|builder| {
            builder.clone().suffix(&suffix).make_in(parent, |path| File::create_new(path))
        })?;
        Ok(Self { _lock, file })
    }
}

fn create_locked<T: AsRef<Path>>(
    create: impl Fn(&Builder) -> io::Result<T>,
) -> io::Result<(File, T)> {
    let attempt = || {
        let created = create(Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS))?;
        let lock = os::lock(created.as_ref(), Lock::Shared)?;
        // Another judge may have removed the entry as abandoned just before it was locked.
        created.as_ref().metadata().map(|_| (lock, created))
    };
    attempt().or_else(|_| attempt()).or_else(|_| attempt())
}

/// Removes `path` if it is a scratch file that no judge is using. This is for the user's folders,
/// where the judge makes no scratch folders, so it takes nothing but a file with the very name.
pub fn clear_if_abandoned(path: &Path) {
    let random = path.file_stem().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
    let is_random = |letters: &str| {
        letters.len() == RANDOM_LETTERS && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    if random.is_some_and(is_random) && path.symlink_metadata().is_ok_and(|file| file.is_file()) {
        remove_unless_locked(path);
    }
}

pub fn remove_unless_locked(path: &Path) {
    if let Ok(_lock) = os::lock(path, Lock::ExclusiveOrFail) {
        remove(path);
    }
}

/// Removes a file or a whole folder, even one that a program has made read-only.
pub fn remove(path: &Path) {
    let attempt = || fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    if attempt().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) {
        make_tree_accessible(path);
        let _ = attempt();
    }
}

fn make_tree_accessible(folder: &Path) {
    os::make_accessible(folder);
    let inside = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten();
    inside
        .filter(|entry| entry.file_type().is_dir())
        .for_each(|entry| make_tree_accessible(entry.path()));
}
