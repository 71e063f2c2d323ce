//! What a build depends on, and whether all of that is still as it was.
//!
//! A path is an input if the compiler read it, and also if the compiler would have read it had it
//! existed. So a record holds the content of files that were there, and the names of those that
//! were not. Stamps make the usual check cheap: a file or a folder with its old stamp is not
//! opened.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::run::inherited_variables;
use crate::support::files::{self, Stamp, fingerprint, os};

/// Collected while and after the compiler runs.
#[derive(Default)]
pub struct Inputs {
    pub paths: BTreeSet<PathBuf>,
    /// Folders in which any new name matters.
    listed_folders: BTreeSet<PathBuf>,
    pub variables: BTreeSet<String>,
    /// The compiler may have read other files too, so the build must not be reused.
    pub is_incomplete: bool,
    /// Files that the compiler itself may bring up to date, as Cargo does its lock file.
    pub updated: BTreeSet<PathBuf>,
    /// The inputs of the precompiled header or of the libraries that the build used.
    pub inherited: Record,
}

impl Inputs {
    /// Adds a file that the compiler listed. If it is missing, the list was misparsed.
    pub fn add_reported(&mut self, path: PathBuf) {
        self.is_incomplete |= !path.exists();
        self.paths.insert(path);
    }

    /// A file, or a folder with everything below it.
    pub fn add_tree(&mut self, path: &Path) {
        const MAX_ENTRIES: usize = 5000;
        self.paths.insert(path.to_owned());
        let mut entries = WalkDir::new(path).follow_links(true).into_iter().flatten();
        for entry in entries.by_ref().take(MAX_ENTRIES) {
            let is_folder = entry.file_type().is_dir();
            let set = if is_folder { &mut self.listed_folders } else { &mut self.paths };
            set.insert(entry.into_path());
        }
        self.is_incomplete |= entries.next().is_some();
    }

    /// The state of the inputs now. `None` if they are incomplete, or one was saved after the
    /// build `started`, and so may or may not be in it.
    pub fn record(&self, started: SystemTime) -> Option<Record> {
        // On a file system with coarse times, two saves in a row can have the same stamp.
        let is_old = |stamp: &Stamp| !stamp.changed_since(started - Duration::from_secs(2));
        let mut record = self.inherited.clone();
        let mut absent: BTreeMap<&Path, BTreeSet<&OsStr>> = BTreeMap::new();
        let files = self.paths.union(&self.updated).filter(|path| {
            let is_file = path.is_file();
            if !is_file && let Some((folder, name)) = first_missing_component(path) {
                absent.entry(folder).or_default().insert(name);
            }
            is_file
        });
        for path in files.chain(&self.listed_folders) {
            let stamp = Stamp::of(path)?;
            let is_settled = !stamp.changed_since(started) || self.updated.contains(path);
            let content = content_hash(path, stamp).filter(|_| is_settled)?;
            let stamp = Some(stamp).filter(|stamp| is_old(stamp) && os::STAMPS_SHOW_EVERY_WRITE);
            record.present.push(Present { path: path.clone(), stamp, content });
        }
        for (folder, names) in absent {
            // The target of a dangling link can appear without the folder changing.
            let has_link = names.iter().any(|name| folder.join(name).is_symlink());
            let stamp = Stamp::of(folder).filter(|stamp| is_old(stamp) && !has_link);
            let names = names.into_iter().map(PathBuf::from).collect();
            record.absent.push(Absent { folder: folder.to_owned(), stamp, names });
        }
        record.variables.extend(self.variables.iter().map(|name| (name.clone(), value_hash(name))));
        (!self.is_incomplete).then_some(record)
    }
}

/// The last folder on the way to `path` that exists, and the name that it lacks.
fn first_missing_component(path: &Path) -> Option<(&Path, &OsStr)> {
    let mut steps = path.ancestors().zip(path.ancestors().skip(1));
    let (missing, folder) = steps.find(|(_, folder)| folder.is_dir())?;
    Some((folder, missing.file_name()?)).filter(|_| !missing.exists())
}

fn content_hash(path: &Path, stamp: Stamp) -> Option<u64> {
    /// A larger file is a compiler or a library, so its stamp stands in for its content.
    const MAX_HASHED_SIZE: u64 = 4 << 20;
    Some(match path.is_dir() {
        true => fingerprint(files::children(path)),
        false if stamp.size > MAX_HASHED_SIZE => fingerprint(stamp),
        false => fingerprint(fs::read(path).ok()?),
    })
}

fn value_hash(variable: &str) -> u64 {
    fingerprint(inherited_variables().get(OsStr::new(variable)))
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    present: Vec<Present>,
    absent: Vec<Absent>,
    variables: Vec<(String, u64)>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Present {
    path: PathBuf,
    /// `None` if the stamp could miss a change, so that the content must be hashed.
    stamp: Option<Stamp>,
    content: u64,
}

#[derive(Clone, Serialize, Deserialize)]
struct Absent {
    folder: PathBuf,
    stamp: Option<Stamp>,
    names: Vec<PathBuf>,
}

impl Record {
    const FILE: &str = "inputs.json";

    /// The record in a build's folder, whether or not it is still current.
    pub fn read(build: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(build.join(Self::FILE)).ok()?).ok()
    }

    /// Errors are ignored, since a missing record only costs a rebuild.
    pub fn write(&self, build: &Path) {
        if let Ok(json) = serde_json::to_vec(self) {
            let _ = files::replace(&build.join(Self::FILE), json.as_slice());
        }
    }

    pub fn append(&mut self, other: Self) {
        self.present.extend(other.present);
        self.absent.extend(other.absent);
        self.variables.extend(other.variables);
    }

    pub fn is_current(&self) -> bool {
        let is_same = |Present { path, stamp, content }: &Present| {
            let now = Stamp::of(path);
            now.is_some_and(|now| Some(now) == *stamp || content_hash(path, now) == Some(*content))
        };
        let is_absent = |Absent { folder, stamp, names }: &Absent| {
            stamp.is_some_and(|stamp| Stamp::of(folder) == Some(stamp))
                || !names.iter().any(|name| folder.join(name).exists())
        };
        self.variables.iter().all(|(name, value)| value_hash(name) == *value)
            && self.present.iter().all(is_same)
            && self.absent.iter().all(is_absent)
    }

    pub fn files(&self) -> HashSet<&Path> {
        self.present.iter().map(|file| file.path.as_path()).collect()
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        let absent = self
            .absent
            .iter()
            .flat_map(|Absent { folder, names, .. }| names.iter().map(|name| folder.join(name)));
        absent.chain(self.present.into_iter().map(|file| file.path)).collect()
    }
}
