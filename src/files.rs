//! File system helpers: atomic writes, scratch folders and version stamps.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::error::{Error, FileContext, Result};
use crate::text::shown;

/// Writes a file that must not exist yet.
pub fn create(path: &Path, content: impl Read) -> Result<()> {
    let staged = stage(path, content)?;
    // Unlike a rename, a link refuses to replace its target. Some file systems have none.
    let linked = fs::hard_link(&staged, path);
    let published = match linked {
        Ok(()) => Ok(()),
        Err(_) if path.symlink_metadata().is_ok() => {
            Err(Error::new(format!("{} already exists", shown(path)))
                .help("move or delete it first, or choose another name"))
        }
        Err(_) => fs::rename(&staged, path).on_file("write", path),
    };
    let _ = fs::remove_file(&staged);
    published
}

/// Writes a file, replacing what was there.
pub fn replace(path: &Path, content: impl Read) -> Result<()> {
    // Write through a symlink rather than over it.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let staged = stage(&path, content)?;
    fs::rename(&staged, &path)
        .on_file("write", &path)
        .inspect_err(|_| drop(fs::remove_file(&staged)))
}

/// Writes `content` to a hidden neighbour of `path`.
fn stage(path: &Path, mut content: impl Read) -> Result<PathBuf> {
    let staged = path.with_file_name(format!(".judge-{}", unique_name()));
    create_parent(path)?;
    File::create_new(&staged)
        .and_then(|mut file| io::copy(&mut content, &mut file))
        .on_file("write", path)
        .inspect_err(|_| drop(fs::remove_file(&staged)))?;
    Ok(staged)
}

pub fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), create_folder)
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).on_file("create", path)
}

/// Opens an empty scratch file. Truncating the old one instead would make ext4 flush it to disk.
pub fn recreate(path: &Path) -> Result<File> {
    let _ = fs::remove_file(path);
    File::create(path).on_file("write", path)
}

/// The paths in a folder, sorted; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A name that no other call, in this judge or another, returns.
pub fn unique_name() -> String {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let call = CALLS.fetch_add(1, Ordering::Relaxed);
    format!("{}-{:x}-{call}", std::process::id(), now.subsec_nanos())
}

/// A folder that is removed, with its contents, when dropped.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new_in(parent: &Path) -> Result<Self> {
        let path = parent.join(unique_name());
        create_folder(&path)?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// What the file system says about a file's version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    inode: u64,
    size: u64,
    /// The inode's change time: unlike the modification time, no tool can set it back.
    changed: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        let changed =
            Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
        Some(Self { inode: file.ino(), size: file.len(), changed: UNIX_EPOCH + changed })
    }

    pub fn changed_since(&self, time: SystemTime) -> bool {
        self.changed >= time
    }
}
