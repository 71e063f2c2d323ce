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
pub use write::{create, create_folder, create_parent, publish, recreate, relocate, replace};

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
    first_bytes(path).starts_with(b"#!")
}

/// Whether it starts with bytes that text would not have.
pub fn is_binary(path: &Path) -> bool {
    first_bytes(path).windows(2).any(|pair| pair == [0, 0])
}

fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    // Opening a pipe could block for ever.
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        let _ = file.take(16).read_to_end(&mut start);
    }
    start
}
