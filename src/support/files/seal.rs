//! A list of the files in a finished folder of the cache, which tells whether it is still whole.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::support::error::{FileContext, Result};

const SEAL: &str = ".seal.json";

#[derive(PartialEq, Serialize, Deserialize)]
struct SealedFile {
    /// Below the folder, so that the folder can be moved.
    path: PathBuf,
    size: u64,
    modified: SystemTime,
}

impl SealedFile {
    fn of(folder: &Path, path: &Path) -> Option<Self> {
        let file = folder.join(path).metadata().ok()?;
        Some(Self { path: path.to_owned(), size: file.len(), modified: file.modified().ok()? })
    }
}

pub fn seal(folder: &Path) -> Result<()> {
    let entries =
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let below =
        entries.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned()));
    // JSON cannot hold a name that is not UTF-8.
    let files: Vec<SealedFile> = below
        .filter(|path| path.to_str().is_some())
        .filter_map(|path| SealedFile::of(folder, &path))
        .collect();
    let path = folder.join(SEAL);
    fs::write(&path, serde_json::to_vec(&files).unwrap_or_default()).on_file("write", &path)
}

/// Whether the folder was sealed, and none of the files that it had then has changed or gone.
pub fn is_intact(folder: &Path) -> bool {
    let json = fs::read(folder.join(SEAL)).unwrap_or_default();
    let is_same = |file: &SealedFile| SealedFile::of(folder, &file.path).as_ref() == Some(file);
    serde_json::from_slice::<Vec<SealedFile>>(&json).is_ok_and(|files| files.iter().all(is_same))
}
