//! Which files a source uses. `--watch` follows them, and `-o` refuses to overwrite them.

use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::inputs::Record;
use super::store::Store;
use crate::problem::settings::Family;
use crate::problem::{Role, Source};
use crate::support::cache::Cache;

pub struct FilesUsed {
    /// What the last build read or looked for.
    pub known: Vec<PathBuf>,
    /// The modules that a Python program could import. It does that as it runs, so no build has
    /// listed them.
    pub importable: Vec<PathBuf>,
}

pub fn files_used(cache: &Cache, source: &Source) -> FilesUsed {
    let logged = cache.build_log().inputs.get(&source.path).cloned();
    let stored = || Store::of(cache, &source.path).newest_record().map(Record::into_paths);
    let is_python = source.language.family == Family::Python;
    FilesUsed {
        known: logged.or_else(stored).unwrap_or_default(),
        importable: if is_python { importable(&source.path) } else { Vec::new() },
    }
}

fn importable(source: &Path) -> Vec<PathBuf> {
    let search_path = env::var_os("PYTHONPATH").unwrap_or_default();
    let folders = env::split_paths(&search_path).filter(|folder| folder.is_absolute());
    let starts = folders.map(|folder| folder.join("__init__.py")).chain([source.to_owned()]);
    starts.flat_map(|file| neighbours(&file)).collect()
}

pub(super) fn folders_near(source: &Path) -> [PathBuf; 2] {
    let folder = source.parent().unwrap_or(source);
    [folder.to_owned(), folder.with_file_name("common")]
}

/// For want of a full list, the files near the source in which a change may matter. The problem's
/// other programs are left out.
pub(super) fn neighbours(source: &Path) -> Vec<PathBuf> {
    let is_related = |path: &PathBuf| {
        let is_header = path.extension().is_some_and(|end| end == "h" || end == "hpp");
        (is_header || path.extension() == source.extension()) && Role::of(path).is_none()
    };
    let below =
        folders_near(source).map(|folder| WalkDir::new(folder).max_depth(3).into_iter().take(2000));
    below
        .into_iter()
        .flatten()
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(is_related)
        .collect()
}
