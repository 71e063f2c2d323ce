//! Temporary files and folders. Each is locked while in use, so whatever is not locked was left by
//! a judge that was killed, and can go.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use walkdir::WalkDir;

use super::{Lock, os};
use crate::support::error::{FileContext, Result};

const PREFIX: &str = ".judge-";

/// A name that no other call, in this judge or another, returns.
pub fn unique_name() -> String {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let call = CALLS.fetch_add(1, Ordering::Relaxed);
    format!("{}-{:x}-{call}", std::process::id(), now.subsec_nanos())
}

/// A hidden file or folder that is removed when dropped, unless it has been renamed.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    /// The file open for writing, if it is one, and its lock.
    handles: Option<(Option<File>, File)>,
}

impl Scratch {
    pub fn new_in(parent: &Path) -> Result<Self> {
        let create = |path: &Path| fs::create_dir_all(path).map(|()| None);
        Self::claim(parent, create).on_file("write in", parent)
    }

    pub fn file_in(parent: &Path) -> io::Result<Self> {
        Self::claim(parent, |path| File::create_new(path).map(Some))
    }

    fn claim(
        parent: &Path,
        create: impl Fn(&Path) -> io::Result<Option<File>>,
    ) -> io::Result<Self> {
        // Another judge may take it for abandoned in the instant before it is locked.
        let mut last_failure = io::ErrorKind::NotFound.into();
        for _ in 0..3 {
            let path = parent.join(format!("{PREFIX}{}", unique_name()));
            match create(&path).and_then(|file| Ok((file, os::lock(&path, Lock::Shared)?))) {
                Ok(handles) if path.exists() => return Ok(Self { path, handles: Some(handles) }),
                Ok(_) => {}
                Err(failure) => last_failure = failure,
            }
        }
        Err(last_failure)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Write for Scratch {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.handles {
            Some((Some(file), _)) => file.write(bytes),
            _ => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Windows may keep the name of an open file until it is closed.
        self.handles = None;
        remove(&self.path);
    }
}

/// Removes `path` if it is a scratch file or folder that no judge is using.
pub fn clear_if_abandoned(path: &Path) {
    let name = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
    let is_number = |part: &str| u32::from_str_radix(part, 16).is_ok();
    if name.is_some_and(|name| name.split('-').map(is_number).eq([true; 3])) {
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
        unlock_folders(path);
        let _ = attempt();
    }
}

fn unlock_folders(folder: &Path) {
    os::make_accessible(folder);
    let inside = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten();
    inside
        .filter(|entry| entry.file_type().is_dir())
        .for_each(|entry| unlock_folders(entry.path()));
}
