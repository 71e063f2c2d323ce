//! Reading files as people save them, and writing them safely.

#[cfg_attr(unix, path = "unix.rs")]
pub mod os;
mod reader;
mod scratch;
mod stamp;
mod write;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

pub use reader::{Form, TextFile, TextReader};
pub use scratch::{Scratch, clear_if_abandoned, remove, remove_unless_locked, unique_name};
pub use stamp::{Stamp, fingerprint};
pub use write::{create, create_folder, create_parent, recreate, relocate, replace};

/// The paths in a folder, sorted; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut paths = children(folder);
    paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
    paths
}

pub fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
}
