//! What files and folders are like on Unix.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, io};

use rustix::fs::{FlockOperation, flock};

use super::Lock;

/// Stamps use the ctime, which no program can set.
pub const STAMPS_SHOW_EVERY_WRITE: bool = true;

pub fn file_id(file: &Metadata) -> u64 {
    file.ino()
}

/// When the file last changed. Unlike the modification time, no tool can set this back.
pub fn change_time(file: &Metadata) -> Option<SystemTime> {
    let since = Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec().try_into().ok()?);
    Some(UNIX_EPOCH + since)
}

/// A path as a tool printed it, or as `as_encoded_bytes` gave it.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// Where this user's programs keep their caches.
pub fn user_caches() -> Option<PathBuf> {
    let below_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    folder_in("XDG_CACHE_HOME").or_else(|| Some(folder_in("HOME")?.join(below_home)))
}

pub fn user_settings() -> Option<PathBuf> {
    folder_in("XDG_CONFIG_HOME").or_else(|| Some(folder_in("HOME")?.join(".config")))
}

/// In bytes, on the disk that holds `path`.
pub fn free_space(path: &Path) -> Option<u64> {
    rustix::fs::statvfs(path).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// A folder among the system's temporary ones that only this user can write to.
pub fn private_temp_folder() -> Option<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let folder = Path::new("/tmp").join(format!("knight-judge-{user}"));
    let _ = fs::DirBuilder::new().mode(0o700).create(&folder);
    let found = folder.symlink_metadata().ok()?;
    (found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0).then_some(folder)
}

/// Whether the owner of a folder may list it and write in it.
pub fn is_accessible(folder: &Path) -> bool {
    folder.metadata().is_ok_and(|folder| folder.mode() & 0o700 == 0o700)
}

pub fn make_accessible(folder: &Path) {
    let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
}

pub fn touch(folder: &Path) -> io::Result<()> {
    File::open(folder)?.set_modified(SystemTime::now())
}

/// No other program can keep a file from being renamed here, so one attempt is enough.
pub fn retry_while_in_use<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    attempt()
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// Locks a file or a folder until the result is closed or the process dies. On a file system
/// without locks, a shared lock succeeds without locking.
pub fn lock(path: &Path, lock: Lock) -> io::Result<File> {
    let file = File::open(path)?;
    match lock {
        Lock::Shared => _ = flock(&file, FlockOperation::LockShared),
        Lock::ExclusiveOrFail => flock(&file, FlockOperation::NonBlockingLockExclusive)?,
    }
    Ok(file)
}

/// Creates a file if need be, and locks it. Fails with `WouldBlock` if anyone else has done so.
pub fn lock_file(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).open(path)?;
    lock(path, Lock::ExclusiveOrFail)
}

/// Whether the file, or the link to it, belongs to someone other than the user who runs the judge.
pub fn is_another_users(path: &Path) -> bool {
    let user = rustix::process::geteuid().as_raw();
    [path.symlink_metadata(), path.metadata()].iter().flatten().any(|file| file.uid() != user)
}
