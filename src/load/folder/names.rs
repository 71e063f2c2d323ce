//! What a file's name says of it. Letter case is ignored.

use std::path::Path;

use crate::load::naming::SEPARATORS;
use crate::problem::Role;
use crate::support::files;
use crate::support::text::matches_any;

/// The folders that hold cases, whatever else is in them.
pub fn is_test_folder(name: &str) -> bool {
    matches_any("test tests testcases samples sample data", &name.to_lowercase())
}

/// Whether a source is its folder's solution, however many others are there.
pub fn is_named_solution(source: &Path) -> bool {
    matches_any("main sol solution", &files::stem_of(source).to_lowercase())
        || is_named_as_folder(source)
}

pub fn is_named_as_folder(source: &Path) -> bool {
    let folder = source.parent().map(files::name_of).unwrap_or_default();
    files::stem_of(source).to_lowercase() == folder.to_lowercase()
}

pub fn is_template_or_bundle(stem: &str) -> bool {
    matches_any("template* submit* submission* bundle*", &stem.to_lowercase())
}

/// Whether cases have this name whether or not a source does, as `test1` and `sample` do.
pub fn is_usual_case_name(stem: &str) -> bool {
    const USUAL: &str = "test tests testcase testcases sample samples example examples case cases \
                         stress data secret in input";
    matches_any(USUAL, stem.to_lowercase().trim_end_matches(|c: char| !c.is_alphabetic()))
}

/// Splits a name such as `A_brute.py` into the source's lower-case name and the role.
pub fn helper_role(path: &Path) -> Option<(String, Role)> {
    let stem = files::stem_of(path);
    let (owner, word) = stem.rsplit_once(SEPARATORS).unwrap_or(("", &stem));
    let role = Role::of(&path.with_file_name(format!("{word}.{}", path.extension()?.to_str()?)))?;
    (role != Role::Main).then(|| (owner.to_lowercase(), role))
}

/// The lower-case name of the source in `A.problem.toml`, which is empty in `problem.toml`.
pub fn settings_owner(path: &Path) -> Option<String> {
    let name = files::name_of(path).to_lowercase();
    // Notepad adds `.txt`, which reading the file then points out.
    match name.trim_end_matches(".txt").strip_suffix("problem.toml")? {
        "" => Some(String::new()),
        prefix => prefix.strip_suffix(SEPARATORS).map(str::to_owned),
    }
}

/// The letter of a contest's problem that a name starts with, and any number after it: the `c2` of
/// `C2_Climb`. Small letters late in the alphabet are words, as in `p10`, `t1` and `x`.
pub fn contest_index(name: &str) -> Option<String> {
    let rest = name.strip_prefix(|c: char| matches!(c, 'A'..='Z' | 'a'..='m'))?;
    let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let index = &name[..name.len() - after_number.len()];
    (!rest.starts_with(char::is_alphabetic)).then(|| index.to_lowercase())
}

/// The same for a source, whose letter may follow the contest's number, as in `1900B`.
pub fn index_of_source(stem: &str) -> Option<String> {
    let after_number = stem.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_number = stem.len() - after_number.len() >= 3;
    contest_index(if has_number { after_number } else { stem })
}

/// The starts of `name` that could be a source's, the longest first. They split no word or number.
pub fn starts_of(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.char_indices().skip(1).filter(|&(at, next)| {
        let splits_number = next.is_numeric() && name[..at].ends_with(char::is_numeric);
        !next.is_alphabetic() && !splits_number
    });
    let ends: Vec<usize> = ends.map(|(at, _)| at).chain([name.len()]).collect();
    ends.into_iter().rev().map(|end| &name[..end])
}
