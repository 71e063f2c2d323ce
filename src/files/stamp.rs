//! Telling whether something has changed.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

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

/// Stable from run to run of one build of the judge, and no longer.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
