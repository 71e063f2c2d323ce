//! The judge's own folder: builds, failed outputs and scratch files. Deleting it is always safe.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::files::{self, Scratch};
use crate::problem::CaseName;

#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
}

impl Cache {
    /// `target/judge` in a project that can be written to, and otherwise the user's cache folder.
    pub fn open(project: Option<&Path>) -> Result<Self> {
        let in_project = project.map(|root| root.join("target/judge"));
        let of_user = files::os::user_caches().map(|caches| caches.join("knight-judge"));
        let mut failure = None;
        for root in in_project.into_iter().chain(of_user) {
            let cache = Self { root };
            match cache.prepare() {
                Ok(()) => return Ok(cache),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        let failure = failure.unwrap_or_else(|| Error::new("there is no folder to keep builds in"));
        Err(failure.help("set XDG_CACHE_HOME to a folder that you can write to"))
    }

    fn prepare(&self) -> Result<()> {
        const ABANDONED: Duration = Duration::from_secs(24 * 60 * 60);
        if !self.root.exists() {
            files::replace(&self.root.join(".gitignore"), &b"*\n"[..])?;
        }
        drop(Scratch::new_in(&self.scratch())?);
        // A judge that was killed could not remove its own scratch folders.
        for folder in files::children(&self.scratch()) {
            let age = folder.metadata().and_then(|folder| folder.modified()).map(|at| at.elapsed());
            if matches!(age, Ok(Ok(age)) if age > ABANDONED) {
                let _ = fs::remove_dir_all(folder);
            }
        }
        Ok(())
    }

    pub fn scratch(&self) -> PathBuf {
        self.root.join("scratch")
    }

    pub fn builds(&self) -> PathBuf {
        self.root.join("builds")
    }

    pub fn crates(&self) -> PathBuf {
        self.root.join("crates")
    }

    pub fn bundle(&self, problem: &str) -> PathBuf {
        self.root.join("bundles").join(problem)
    }

    pub fn failed_outputs(&self, problem: &str) -> PathBuf {
        self.root.join("failed").join(problem)
    }

    pub fn failed_output(&self, problem: &str, case: &CaseName) -> PathBuf {
        case.file_in(&self.failed_outputs(problem), "out")
    }

    /// Where an input is kept that did not become a case.
    pub fn unused_input(&self, problem: &str) -> PathBuf {
        self.root.join("unused").join(format!("{problem}.in"))
    }
}
