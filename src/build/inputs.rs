//! Which files a build depends on.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::files;
use crate::problem::Role;
use crate::settings::Language;

/// The source and the files that the compiler listed in Makefile syntax, if it wrote a list.
pub fn listed_by_compiler(deps_file: &Path, base: &Path, source: &Path) -> Option<Vec<PathBuf>> {
    let listed = prerequisites(&String::from_utf8_lossy(&fs::read(deps_file).ok()?));
    Some(listed.iter().map(|path| base.join(path)).chain([source.to_owned()]).collect())
}

/// What the first rule depends on.
fn prerequisites(makefile: &str) -> Vec<String> {
    let joined = makefile.replace("\\\n", " ");
    let rule = joined.lines().next().and_then(|rule| rule.split_once(": ")).unwrap_or_default();
    // No path holds a NUL, so one can stand in for an escaped space.
    let list = rule.1.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    list.split(' ').filter(|path| !path.is_empty()).map(|path| path.replace('\0', " ")).collect()
}

/// For want of a list: the source, the files beside it, and those in any folder beside or just
/// above it that it mentions. The problem's other programs are left out.
pub fn guessed(source: &Path, is_relevant: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    const MOST: usize = 2000;
    let text = String::from_utf8_lossy(&fs::read(source).unwrap_or_default()).into_owned();
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').collect();
    let is_mentioned =
        |path: &Path| path.file_stem().is_some_and(|stem| words.iter().any(|word| stem == *word));
    let folder = source.parent().unwrap_or(source);

    let beside = files::children(folder);
    let common = folder.with_file_name("common");
    let folders = beside.iter().chain([&common]).filter(|path| path.is_dir() && is_mentioned(path));
    let below = folders.flat_map(|folder| WalkDir::new(folder).into_iter().take(MOST).flatten());
    let mut found: Vec<PathBuf> = below.map(walkdir::DirEntry::into_path).collect();
    found.extend(beside.iter().filter(|path| Role::of(path).is_none()).cloned());
    found.retain(|path| path.is_file() && is_relevant(path));
    found.push(source.to_owned());
    found
}

/// Where a compile error may get mended: in any file near the source, or by a new one, which shows
/// as a change of its folder.
pub fn after_failure(source: &Path, language: &Language) -> Vec<PathBuf> {
    let is_header = |path: &Path| path.extension().is_some_and(|end| end == "h" || end == "hpp");
    let mut suspects = guessed(source, |path| language.covers(path) || is_header(path));
    let folder = source.parent().unwrap_or(source);
    suspects.extend([folder.to_owned(), folder.with_file_name("common")]);
    suspects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_may_be_escaped_and_continued() {
        let makefile = "/t/main: A.\\ Two\\ Sum.cpp \\\n ../x\\#$$.h\n\nother: no.h\n";
        assert_eq!(prerequisites(makefile), ["A. Two Sum.cpp", "../x#$.h"]);
    }
}
