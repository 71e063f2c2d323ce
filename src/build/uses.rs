//! Which files a source uses. `--watch` follows them, and `-o` refuses to overwrite them.

use std::collections::BTreeSet;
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
pub fn files_to_watch(cache: &Cache, source: &Source) -> Vec<PathBuf> {
    [build_inputs(cache, &source.path), guess_modules(source)].concat()
}

/// Whether the last build of a source read `file`, a real path, or the source names it as if to
/// import it. The second is for a source that has never been built, or needs no build.
pub fn may_use_file(cache: &Cache, source: &Source, file: &Path) -> bool {
    let is_same_file = |path: &PathBuf| path.real().is_ok_and(|path| path == file);
    build_inputs(cache, &source.path).iter().any(is_same_file) || seems_to_import(source, file)
}

/// What the last build read or looked for.
fn build_inputs(cache: &Cache, source: &Path) -> Vec<PathBuf> {
    let from_this_run = cache.build_log().inputs.get(source).cloned();
    let from_disk = || Store::of(cache, source).newest_record().map(Record::into_paths);
    from_this_run.or_else(from_disk).unwrap_or_default()
}

fn seems_to_import(source: &Source, file: &Path) -> bool {
    let text = TextFile::clean(&source.path).read_to_string().unwrap_or_default();
    // Java needs no import for a class of the same package.
    let may_import = |line: &&str| {
        source.language.family == Family::Java
            || matches_any("*import* *include* *mod* *path* *require*", line)
    };
    // The spaces around `#` spare an `#include`.
    let without_comments =
        text.lines().filter_map(|line| line.split("//").next()?.split(" # ").next());
    let mut words = without_comments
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

/// The modules that a source loads as it runs. No build lists those, so this guesses.
pub(super) fn guess_modules(source: &Source) -> Vec<PathBuf> {
    match source.language.family {
        Family::Python => guess_python_modules(source),
        Family::JavaScript => guess_javascript_modules(&source.path),
        _ => Vec::new(),
    }
}

/// The files that strings such as `"./k"` could name, in the source and then in each of those.
fn guess_javascript_modules(source: &Path) -> Vec<PathBuf> {
    let (mut modules, mut unread) = (BTreeSet::new(), vec![source.to_owned()]);
    while let Some(file) = unread.pop() {
        let text = TextFile::clean(&file).read_to_string().unwrap_or_default();
        let names =
            text.split(['"', '\'', '`']).filter(|it| it.starts_with("./") || it.starts_with("../"));
        let files = names
            .flat_map(|name| ["", ".js", ".json", "/index.js"].map(|end| format!("{name}{end}")));
        for module in files.flat_map(|name| file.with_file_name("").join(name).real()) {
            let is_code =
                module.extension().is_some_and(|it| matches_any("*js json", &it.to_string_lossy()));
            if is_code && module != source && modules.insert(module.clone()) {
                unread.push(module);
            }
        }
    }
    modules.into_iter().collect()
}

/// For each word on a line with `import` or `sys.path`, this takes `word.py` and the files under
/// `word/`, and then searches those too.
fn guess_python_modules(source: &Source) -> Vec<PathBuf> {
    let search_path = env::var_os("PYTHONPATH").unwrap_or_default();
    let mut folders = Vec::from(folders_near(&source.path));
    folders.extend(env::split_paths(&search_path).filter(|folder| folder.is_absolute()));

    let (mut modules, mut seen_words) = (BTreeSet::new(), BTreeSet::new());
    let mut unread = vec![source.path.clone()];
    while let Some(file) = unread.pop() {
        for word in words_of_imports(&file) {
            if !seen_words.insert(word.clone()) {
                continue;
            }
            let candidates = folders
                .iter()
                .flat_map(|folder| [folder.join(&word), folder.join(format!("{word}.py"))]);
            for module in candidates.flat_map(|path| related_files(&source.path, path)) {
                if module != source.path && modules.insert(module.clone()) {
                    unread.push(module);
                }
            }
        }
    }
    modules.into_iter().collect()
}

fn words_of_imports(file: &Path) -> Vec<String> {
    let text = TextFile::clean(file).read_to_string().unwrap_or_default();
    let lines = text.lines().filter(|line| line.contains("import") || line.contains("sys.path"));
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The source's folder, and the `common` folder beside that.
pub(super) fn folders_near(source: &Path) -> [PathBuf; 2] {
    let folder = source.parent().unwrap_or(source);
    [folder.to_owned(), folder.with_file_name("common")]
}

/// The files near the source that it may use, for when there is no exact list.
pub(super) fn neighbours(source: &Path) -> Vec<PathBuf> {
    folders_near(source).into_iter().flat_map(|folder| related_files(source, folder)).collect()
}

/// The files at or below `start` that could be part of the source. The problem's other programs
/// are left out.
fn related_files(source: &Path, start: PathBuf) -> impl Iterator<Item = PathBuf> {
    // A source may lie in a huge folder.
    const MAX_DEPTH: usize = 3;
    const MAX_ENTRIES: usize = 2000;
    let entries = WalkDir::new(start).max_depth(MAX_DEPTH).into_iter().take(MAX_ENTRIES).flatten();
    let is_related =
        move |path: &PathBuf| could_be_part_of(source, path) && Role::of(path).is_none();
    entries.map(walkdir::DirEntry::into_path).filter(is_related)
}
