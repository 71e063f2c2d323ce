//! Which files a source uses. `--watch` follows them, and `-o` refuses to overwrite them.

use std::env;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::inputs::Record;
use super::store::Store;
use crate::problem::settings::Family;
use crate::problem::{Role, Source};
use crate::support::cache::Cache;
use crate::support::files::{RealPath, TextFile};
use crate::support::text::matches_any;

/// The files in which a change may matter to a source.
pub fn files_used(cache: &Cache, source: &Source) -> Vec<PathBuf> {
    let mut paths = build_inputs(cache, &source.path);
    // Python imports its modules as it runs, so no build has listed them.
    if source.language.family == Family::Python {
        paths.extend(importable(&source.path));
    }
    paths
}

/// Whether the last build of a source read `file`, or the source names it as if to import it. The
/// second is for a source that has never been built, or needs no build.
pub fn uses_file(cache: &Cache, source: &Source, file: &Path) -> bool {
    let is_file = |path: &PathBuf| path.real().is_ok_and(|path| path == file);
    build_inputs(cache, &source.path).iter().any(is_file) || seems_to_import(source, file)
}

/// What the last build read or looked for.
fn build_inputs(cache: &Cache, source: &Path) -> Vec<PathBuf> {
    let logged = cache.build_log().inputs.get(source).cloned();
    let stored = || Store::of(cache, source).newest_record().map(Record::into_paths);
    logged.or_else(stored).unwrap_or_default()
}

fn seems_to_import(source: &Source, file: &Path) -> bool {
    let text = TextFile::clean(&source.path).read_to_string().unwrap_or_default();
    // Java needs no import for a class of the same package.
    let may_import = |line: &&str| {
        source.language.family == Family::Java
            || matches_any("*import* *include* *mod* *path* *require*", line)
    };
    let code = text.lines().filter_map(|line| line.split("//").next()?.split(" # ").next());
    let mut words = code
        .filter(may_import)
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)));
    could_be_part_of(&source.path, file)
        && words.any(|word| file.file_stem() == Some(word.as_ref()))
}

/// Whether `file` is a header, or in the source's own language.
fn could_be_part_of(source: &Path, file: &Path) -> bool {
    file.extension() == source.extension()
        || file.extension().is_some_and(|end| end == "h" || end == "hpp")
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

/// The files near the source that it may use, for when there is no exact list. The problem's other
/// programs are left out.
pub(super) fn neighbours(source: &Path) -> Vec<PathBuf> {
    let is_related = |path: &PathBuf| could_be_part_of(source, path) && Role::of(path).is_none();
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
