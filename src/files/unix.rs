//! What files and folders are like on Unix.

use std::env;
use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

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

/// Where this user's programs keep their caches.
pub fn user_caches() -> Option<PathBuf> {
    let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let below_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
    folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(below_home)))
}
