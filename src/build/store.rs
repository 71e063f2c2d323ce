//! The builds of one source file.
//!
//! A build is a folder named for its recipe, with the record of its inputs inside. It appears by
//! rename and never changes afterwards, so several judges can share a store, and a failed build can
//! never leave an old binary in a new one's place.

use std::path::{Path, PathBuf};

use super::inputs::Record;
use crate::support::cache::Cache;
use crate::support::error::{FileContext, Result};
use crate::support::files::{self, fingerprint};

pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    pub fn of(cache: &Cache, source: &Path) -> Self {
        Self { folder: cache.builds().join(format!("{:016x}", fingerprint(source))) }
    }

    /// An undamaged build of this recipe whose inputs are all as they were.
    pub fn find(&self, recipe: u64) -> Option<(PathBuf, Record)> {
        let prefix = format!("{recipe:016x}-");
        let mut builds = files::newest_first(&self.folder).into_iter().filter(|build| {
            build
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
        });
        builds.find_map(|build| {
            let record = Record::read(&build).filter(Record::is_current)?;
            files::is_intact(&build).then_some((build, record))
        })
    }

    pub fn newest_record(&self) -> Option<Record> {
        files::newest_first(&self.folder).iter().find_map(|build| Record::read(build))
    }

    /// Moves a finished build into the store. Without a record it is never found again.
    pub fn publish(&self, build: &Path, recipe: u64, record: Option<&Record>) -> Result<PathBuf> {
        files::seal(build)?;
        record.inspect(|record| record.write(build));
        let entry = self.folder.join(format!("{recipe:016x}-{}", files::unique_name()));
        files::create_folder(&self.folder)?;
        files::os::rename(build, &entry).on_file("create", &entry).map(|()| entry)
    }
}
