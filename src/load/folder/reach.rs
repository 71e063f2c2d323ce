//! Which of the files in and below a folder can be cases of its sources.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::names::{helper_role, is_named_as_folder, is_template_or_bundle, is_test_folder};
use super::pool::{is_whole, outermost};
use super::tree::{self, MAX_ENTRIES};
use crate::load::Project;
use crate::load::cases::discover_among;
use crate::load::naming::{self, FileKind};
use crate::load::programs::may_be_program;
use crate::problem::settings::Languages;
use crate::problem::{Case, Cases, Role};
use crate::run::is_executable;
use crate::support::files;
use crate::support::text::matches_any;

/// The cases in reach of the sources in `folder`, which have these lower-case names.
pub fn cases(
    folder: &Path,
    subfolders: &[PathBuf],
    names: &HashSet<String>,
    languages: &Languages,
) -> Cases {
    let kind_in = |subfolder: &PathBuf| naming::marker(&files::name_of(subfolder));
    let has_inputs = subfolders.iter().any(|it| kind_in(it) == Some(FileKind::Input));
    let is_own = |name: &str| names.contains(&name.to_lowercase());
    let is_in_reach = |subfolder: &&PathBuf| match (files::name_of(subfolder), kind_in(subfolder)) {
        (name, _) if is_test_folder(&name) || is_own(&name) => true,
        _ if tree::is_too_wide(folder) || tree::is_left_out(subfolder) => false,
        (name, _) if Project::has_folder(folder, &name) => false,
        // A folder of outputs alone is where a compiler or the solution writes.
        (_, Some(_)) => has_inputs,
        _ => !holds_source(subfolder, languages),
    };
    let (reached, beyond): (HashSet<&PathBuf>, HashSet<_>) =
        subfolders.iter().partition(is_in_reach);
    let mut cases = discover_among(folder, |path| {
        let relative = naming::below(folder, path).unwrap_or_default();
        match relative.split_once('/') {
            None if reached.contains(&path.to_owned()) => true,
            None if beyond.contains(&path.to_owned()) => false,
            None => may_be_case_file(path),
            // A folder of a source's name may also be a whole contest's.
            Some((top, _)) if is_own(top) && path.is_dir() => {
                is_test_folder(&files::name_of(path)) || !holds_source(path, languages)
            }
            Some(_) => true,
        }
    });

    let is_beside = |case: &Case| case.input.parent() == Some(folder);
    cases.found.retain(|case| {
        !is_beside(case) || case.expected.path().is_some() || !is_scratch_input(case)
    });
    let with_whole: HashSet<PathBuf> = cases
        .found
        .iter()
        .filter(|case| is_whole(case))
        .map(|it| top_of(folder, &it.input))
        .collect();
    let counts = |path: &Path| {
        let top = top_of(folder, path);
        let name = files::name_of(&top);
        top == path || with_whole.contains(&top) || is_test_folder(&name) || is_own(&name)
    };
    cases.found.retain(|case| counts(&case.input));
    cases.orphans.retain(|(_, path)| counts(path));
    cases.left_out.retain(|file| counts(&file.path));
    cases
}

/// The entry of `folder` that `path` is, or lies in.
fn top_of(folder: &Path, path: &Path) -> PathBuf {
    folder.join(outermost(&naming::below(folder, path).unwrap_or_default()))
}

/// For a file beside the sources.
fn may_be_case_file(path: &Path) -> bool {
    let name = files::name_of(path);
    (naming::classify(&name).is_some() || naming::resembles_input(&name))
        && !matches_any("out output out.txt output.txt", &name.to_lowercase())
        && !is_compiled_program(path)
}

/// An `input.txt`, or the `1` that a mistyped `2>1` leaves.
fn is_scratch_input(case: &Case) -> bool {
    is_scratch(&case.input) || files::name_of(&case.input).bytes().all(|it| it.is_ascii_digit())
}

/// Whether a file beside a source is one that people redirect its input and its output to.
pub fn is_scratch(path: &Path) -> bool {
    let name = files::name_of(path).to_lowercase();
    matches_any("in input out output", name.strip_suffix(".txt").unwrap_or(&name))
}

/// A compiled `a.out` is no expected file, and a compiled `1001` is no input.
pub fn is_compiled_program(path: &Path) -> bool {
    path.extension().is_none_or(|extension| extension == "out")
        && is_executable(path)
        && files::is_binary(path)
}

/// Whether a folder has problems of its own, at any depth. One that cannot be read, or is too
/// large to search, is taken to.
pub fn holds_source(folder: &Path, languages: &Languages) -> bool {
    let shows_problem = |entry: &DirEntry| {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
        let is_source = languages.covers(path)
            && (helper_role(path).is_none() || is_named_as_folder(path))
            && !is_template_or_bundle(&name);
        is_source
            || matches_any("judge.toml Cargo.toml problem.yaml problem.xml .cph", &name)
            || (Role::of(path) == Some(Role::Main) && may_be_program(path))
    };
    if tree::is_too_wide(folder) || folder.read_dir().is_err() {
        return true;
    }
    let is_visible = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || name == ".cph" || !naming::is_hidden_or_backup(&name)
    };
    let walk = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible);
    walk.flatten()
        .enumerate()
        .skip(1)
        .any(|(count, entry)| count > MAX_ENTRIES || shows_problem(&entry))
}
