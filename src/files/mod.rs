//! Reading files as people save them, and writing them safely.

#[cfg_attr(unix, path = "unix.rs")]
pub mod os;
mod reader;
mod scratch;
mod stamp;
mod write;

use std::fs;
use std::path::{Path, PathBuf};

pub use reader::{Form, TextFile, TextReader};
pub use scratch::{Scratch, unique_name};
pub use stamp::{Stamp, fingerprint};
pub use write::{create, create_folder, create_parent, recreate, replace};

/// The paths in a folder, sorted; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
