//! Telling whether something has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::os;

/// What the file system says about a file's version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    id: u64,
    pub size: u64,
    changed: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { id: os::file_id(&file), size: file.len(), changed: os::change_time(&file)? })
    }

    /// The stamps of all files below a folder.
    pub fn of_tree(folder: &Path) -> Vec<Self> {
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        entries
            .filter(|entry| !entry.file_type().is_dir())
            .filter_map(|entry| Self::of(entry.path()))
            .collect()
    }

    pub fn changed_since(&self, time: SystemTime) -> bool {
        self.changed >= time
    }
}

/// A hash that is stable between runs of the same judge binary, but not between versions.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
