//! Advice for a source with no cases, on where they may be. It never decides a verdict.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::listing::SourceFolder;
use super::names::starts_of;
use super::reach::is_scratch;
use super::tree;
use crate::load::naming::{self, FileKind};
use crate::load::settings_files::is_top;
use crate::problem::Problem;
use crate::support::files;
use crate::support::text::{shell_word, shown};

/// How many folders up the search goes, which is enough to leave `src/main/java`.
const LEVELS: usize = 4;
/// How many files and folders it looks at on each level.
const ENTRIES: usize = 2000;

/// `has_sources` says of a folder whether it has sources of its own.
pub fn advice(
    problem: &Problem,
    source: &Path,
    beside: &SourceFolder,
    has_sources: impl Fn(&Path) -> bool,
) -> Option<String> {
    let settings = problem.settings_files.last()?;
    let stem = files::stem_of(source).to_lowercase();
    let is_shorter = |start: &str| beside.members.iter().find(|it| it.stem.to_lowercase() == start);
    if let Some(other) = starts_of(&stem).skip(1).find_map(is_shorter) {
        let [other, source] = [&other.path, source].map(|path| shell_word(&shown(path)));
        return Some(format!(
            "if it solves the same problem, write `judge {other} --solution {source}`"
        ));
    }
    let folder = folder_of_cases(&beside.path, &stem, has_sources)?;
    let path = toml_edit::Value::from(files::path_from(settings.parent()?, &folder));
    let what = if folder == beside.path {
        "an input.txt beside a source is scratch; to judge it".to_owned()
    } else {
        format!("{} looks like cases; to use them", shown(&folder))
    };
    Some(format!("{what}, put `tests = {path}` in {}", shown(settings)))
}

/// The nearest folder of inputs that is no other source's, or one that is named for this source.
fn folder_of_cases(
    start: &Path,
    stem: &str,
    has_sources: impl Fn(&Path) -> bool,
) -> Option<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    let levels = start.ancestors().take(LEVELS).take_while(|it| !tree::is_too_wide(it));
    for level in levels {
        let is_open = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            let is_anothers =
                || !start.starts_with(path) && (has_sources(path) || tree::is_left_out(path));
            let is_hidden = naming::is_hidden_or_backup(&files::name_of(path));
            entry.depth() == 0 || !(is_hidden || (entry.file_type().is_dir() && is_anothers()))
        };
        let walk = WalkDir::new(level).sort_by_file_name().into_iter().filter_entry(is_open);
        let inputs = walk.flatten().take(ENTRIES).filter(|entry| {
            let path = entry.path();
            let file = naming::below(level, path).and_then(|relative| naming::classify(&relative));
            let is_out_of_reach = path.parent() != Some(start) || is_scratch(path);
            entry.file_type().is_file()
                && is_out_of_reach
                && file.is_some_and(|it| it.kind == FileKind::Input)
        });
        found.extend(inputs.filter_map(|input| Some(holder_of(input.path())?.to_owned())));
        if is_top(level) {
            break;
        }
    }
    let is_named = |folder: &&PathBuf| files::name_of(folder).to_lowercase() == stem;
    found.iter().find(is_named).or(found.first()).cloned()
}

/// The folder that holds both the input and its answer.
fn holder_of(input: &Path) -> Option<&Path> {
    input.ancestors().skip(1).find(|folder| naming::marker(&files::name_of(folder)).is_none())
}
