//! The stamps of the files that Cargo has built. Cargo builds a missing file again, but does not
//! notice a damaged one.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::error::Result;
use crate::support::files::{self, Stamp};

pub struct ArtifactStamps {
    list: PathBuf,
    stamps: HashMap<PathBuf, Option<Stamp>>,
}

impl ArtifactStamps {
    /// Removes each file in Cargo's target folder that has changed since it was recorded.
    pub fn remove_damaged(target_folder: &Path) -> Self {
        let list = target_folder.join("stamps.json");
        let mut stamps: HashMap<PathBuf, Option<Stamp>> =
            serde_json::from_slice(&fs::read(&list).unwrap_or_default()).unwrap_or_default();
        stamps.retain(|file, stamp| {
            let is_intact = Stamp::of(file) == *stamp;
            if !is_intact && file.starts_with(target_folder) {
                files::remove(file);
            }
            is_intact
        });
        Self { list, stamps }
    }

    pub fn record<'a>(&mut self, built: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
        self.stamps.extend(built.map(|file| (file.clone(), Stamp::of(file))));
        files::replace(&self.list, &serde_json::to_vec(&self.stamps).unwrap_or_default()[..])
    }
}
