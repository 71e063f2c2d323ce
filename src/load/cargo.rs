//! Cargo packages, whose binaries and examples are sources that Cargo builds.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Project;
use crate::build::cargo_metadata::{self, MANIFEST, Package, Target};
use crate::problem::{CargoTarget, Crates, Source};
use crate::support::activity::Activity;
use crate::support::cache::Cache;
use crate::support::error::{FileContext, Result};
use crate::support::files::{self, RealPath, RealPaths};

pub struct CargoPackage {
    /// A real path, as are those of its binaries.
    pub root: PathBuf,
    pub workspace_root: PathBuf,
    pub name: String,
    /// `[package.metadata]`. Indexing it by a missing key gives null.
    pub metadata: serde_json::Value,
    binaries: BTreeMap<PathBuf, Binary>,
}

/// A binary or an example.
#[derive(Clone)]
pub struct Binary {
    pub path: PathBuf,
    pub name: String,
    /// The `a` of `src/bin/a.rs` or `src/bin/a/main.rs`, which cargo-compete calls `abc999-a`.
    pub short_name: String,
    /// It is the package's `src/main.rs`.
    pub is_main: bool,
    is_example: bool,
    edition: String,
}

type Found = Result<Option<Rc<CargoPackage>>>;

pub struct CargoPackages<'a> {
    cache: &'a Cache,
    /// By the folder from which each was looked for.
    known: RefCell<HashMap<PathBuf, Found>>,
    real_paths: RealPaths,
}

impl<'a> CargoPackages<'a> {
    pub fn new(cache: &'a Cache) -> Self {
        Self { cache, known: RefCell::default(), real_paths: RealPaths::default() }
    }

    /// The package of the nearest Cargo.toml at or above `folder`. One at a project's root counts
    /// only for `src/`, so that the project's problems never wait for that package's crates.
    pub fn around(&self, folder: &Path) -> Found {
        if let Some(known) = self.known.borrow().get(folder) {
            return known.clone();
        }
        let package = match folder.parent() {
            _ if is_root(folder) => self.found(ask(folder, self.cache)),
            Some(parent) if folder.ends_with("src") || Project::at(parent).is_none() => {
                self.around(parent)
            }
            _ => Ok(None),
        };
        self.known.borrow_mut().insert(folder.to_owned(), package.clone());
        package
    }

    /// Asks Cargo about the packages among these folders on every core, since a tree may have hundreds.
    pub fn read_all(&self, folders: &[PathBuf]) {
        let is_new =
            |folder: &&PathBuf| !self.known.borrow().contains_key(*folder) && is_root(folder);
        let roots = Vec::from_iter(folders.iter().filter(is_new));
        let (cache, next) = (self.cache, AtomicUsize::new(0));
        let activity = Activity::begin(String::new());
        let work = || {
            let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < roots.len());
            let answer = |at: usize| {
                activity.update(format!(
                    "asking Cargo about package {} of {}",
                    at + 1,
                    roots.len()
                ));
                (roots[at], ask(roots[at], cache))
            };
            Vec::from_iter(std::iter::from_fn(take).map(answer))
        };
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let answers = thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others = Vec::from_iter((1..cores.min(roots.len())).filter_map(spawn));
            let mut answers = work();
            answers.extend(others.into_iter().flat_map(|other| other.join()).flatten());
            answers
        });
        let found = answers.into_iter().map(|(root, answer)| (root.clone(), self.found(answer)));
        self.known.borrow_mut().extend(found);
    }

    /// `None` unless `source` is a binary or an example of a package.
    pub fn binary_at(&self, source: &Path) -> Result<Option<(Rc<CargoPackage>, Binary)>> {
        let Some(source) = is_rust(source).then(|| self.real_paths.of(source)).flatten() else {
            return Ok(None);
        };
        let package = self.around(source.parent().unwrap_or(&source))?;
        Ok(package.and_then(|package| Some((package.clone(), package.binary(&source)?.clone()))))
    }

    /// The source as a target of its Cargo package, if it is one.
    pub fn configure(&self, mut source: Source) -> Result<Source> {
        if let Some((package, binary)) = self.binary_at(&source.path)? {
            source.language.standard = binary.edition;
            source.crates = Crates::OfPackage(CargoTarget {
                manifest: package.root.join(MANIFEST),
                workspace_root: package.workspace_root.clone(),
                name: binary.name,
                is_example: binary.is_example,
            });
        }
        Ok(source)
    }

    fn found(&self, answer: Result<Option<Package>>) -> Found {
        let Some(Package { name, manifest_path, targets, metadata, workspace_root }) = answer?
        else {
            return Ok(None);
        };
        let root = manifest_path.parent().unwrap_or(&manifest_path).to_owned();
        let binary = |target: Target| {
            let path = self.real_paths.of(&target.src_path)?;
            Some((path.clone(), Binary::new(path, target, &root)))
        };
        let within = if Project::at(&root).is_some() { root.join("src") } else { PathBuf::new() };
        let counts = |target: &Target| target.is_program() && target.src_path.starts_with(&within);
        let binaries = targets.into_iter().filter(counts).filter_map(binary).collect();
        Ok(Some(Rc::new(CargoPackage { root, workspace_root, name, metadata, binaries })))
    }
}

impl CargoPackage {
    pub fn binaries(&self) -> impl Iterator<Item = &Binary> {
        self.binaries.values()
    }

    /// `source` is a real path.
    pub fn binary(&self, source: &Path) -> Option<&Binary> {
        self.binaries.get(source)
    }

    /// Whether a file is the package's build script, or a part of its library or of a binary.
    pub fn is_module(&self, file: &Path) -> bool {
        let is_other = is_rust(file) && !self.binaries.contains_key(file);
        let Some(file) = is_other.then(|| file.real().ok()).flatten() else { return false };
        (file.starts_with(self.root.join("src")) || file == self.root.join("build.rs"))
            && !self.binaries.contains_key(&file)
    }
}

impl Binary {
    fn new(path: PathBuf, target: Target, root: &Path) -> Self {
        let folder = path.parent().unwrap_or(&path);
        let short_name = match files::stem_of(&path) {
            stem if stem != "main" => stem,
            _ if folder.parent().is_some_and(|above| above.ends_with("bin")) => {
                files::name_of(folder)
            }
            _ => target.name.clone(),
        };
        let (is_main, is_example) = (path == root.join("src/main.rs"), target.is_example());
        Self { path, name: target.name, short_name, is_main, is_example, edition: target.edition }
    }
}

pub fn is_rust(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "rs")
}

pub fn is_root(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

fn ask(root: &Path, cache: &Cache) -> Result<Option<Package>> {
    cargo_metadata::package(&root.real().on_file("open", root)?.join(MANIFEST), cache)
}
