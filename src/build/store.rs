//! The builds of one source file, each under a hash of everything that went into it.
//!
//! A build appears by rename and never changes afterwards, so several judges can share a store,
//! and a failed build can never leave an old binary in a new one's place.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cache::Cache;
use crate::error::{FileContext, Result};
use crate::files::{self, fingerprint};

pub struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn of(cache: &Cache, source: &Path) -> Self {
        Self { folder: cache.builds().join(format!("{:016x}", fingerprint(source))) }
    }

    pub fn find(&self, recipe: u64) -> Option<PathBuf> {
        let inputs = Some(self.known_inputs()).filter(|inputs| !inputs.is_empty())?;
        Some(self.entry(key(recipe, &inputs)?)).filter(|entry| entry.is_dir())
    }

    pub fn known_inputs(&self) -> Vec<PathBuf> {
        let list = fs::read(self.folder.join("inputs")).unwrap_or_default();
        let paths = list.split(|&byte| byte == 0).filter(|path| !path.is_empty());
        paths.map(files::os::path_from_bytes).collect()
    }

    pub fn remember(&self, inputs: &[PathBuf]) -> Result<()> {
        let list: Vec<&[u8]> =
            distinct(inputs).iter().map(|path| path.as_os_str().as_encoded_bytes()).collect();
        files::replace(&self.folder.join("inputs"), list.join(&0).as_slice())
    }

    /// Moves a finished build into the store. Without a key it is never found again.
    pub fn publish(&self, build: &Path, key: Option<u64>) -> Result<PathBuf> {
        self.prune();
        let entry = self.entry(key.unwrap_or_else(|| fingerprint(files::unique_name())));
        match fs::rename(build, &entry) {
            // Another judge got there first, with the same build.
            Err(_) if entry.is_dir() => Ok(entry),
            moved => moved.on_file("create", &entry).map(|()| entry),
        }
    }

    fn entry(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}"))
    }

    fn prune(&self) {
        const KEPT: usize = 8;
        let mut entries = files::children(&self.folder);
        entries.retain(|entry| entry.is_dir());
        entries
            .sort_by_cached_key(|entry| entry.metadata().and_then(|entry| entry.modified()).ok());
        for old in entries.iter().rev().skip(KEPT) {
            let _ = fs::remove_dir_all(old);
        }
    }
}

/// Covers the recipe and the name and content of each input. `None` if one cannot be read.
pub fn key(recipe: u64, inputs: &[PathBuf]) -> Option<u64> {
    let contents =
        distinct(inputs).into_iter().map(|path| Some((path, fingerprint(fs::read(path).ok()?))));
    Some(fingerprint((recipe, contents.collect::<Option<Vec<_>>>()?)))
}

fn distinct(paths: &[PathBuf]) -> Vec<&PathBuf> {
    let mut paths: Vec<&PathBuf> = paths.iter().collect();
    paths.sort();
    paths.dedup();
    paths
}
