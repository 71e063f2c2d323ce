//! Finds the cases below a folder and pairs each input with its expected file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::naming::{self, CaseFile, FileKind};
use super::paired;
use crate::problem::{Case, CaseName, Cases, Expected};
use crate::support::error::Error;
use crate::support::files;
use crate::support::text::shown;

/// The files that claim one case's name.
#[derive(Default)]
struct Claims {
    files: Vec<(FileKind, PathBuf)>,
    defect: Option<Error>,
}

/// Finds the cases below `folder`, at any depth.
pub fn discover(folder: &Path) -> Cases {
    gather(folder, usize::MAX, |_| true)
}

/// The cases of a folder that the user names. If no scheme gives any, files such as `0000.txt` are
/// inputs, as they are in heuristic contests.
pub fn discover_given(folder: &Path) -> Cases {
    let mut cases = discover(folder);
    if !cases.found.is_empty() {
        return cases;
    }
    let mut answers: HashMap<CaseName, PathBuf> = cases.orphans.drain(..).collect();
    for input in files::children(folder) {
        let relative = below(folder, &input);
        let is_number =
            |stem: &&str| !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(name) = relative.strip_suffix(".txt").filter(is_number).map(CaseName::new) {
            let missing = || Expected::Missing(name.file_in(folder, "out"));
            let expected = answers.remove(&name).map_or_else(missing, Expected::At);
            cases.found.push(Case::new(name, input, expected));
        }
    }
    cases.orphans.extend(answers);
    cases.orphans.sort();
    cases.sort_by_name();
    cases
}

/// The cases among those files directly in `folder` that are `wanted`.
pub fn discover_among(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Cases {
    gather(folder, 1, wanted)
}

fn gather(folder: &Path, depth: usize, wanted: impl Fn(&Path) -> bool) -> Cases {
    let mut cases = Cases { folder: folder.to_owned(), ..Cases::default() };
    if folder.symlink_metadata().is_ok() {
        let walk = WalkDir::new(folder).follow_links(true).max_depth(depth);
        for (name, claims) in collect_claims(folder, walk, wanted, &mut cases.misnamed) {
            resolve_claims(&mut cases, CaseName::new(name), claims);
        }
    }
    cases.sort_by_name();
    cases.orphans.sort();
    cases.misnamed.sort();
    cases
}

/// Removes stray files such as the `1` that a mistyped `2>1` leaves: a bare number with no answer,
/// named unlike the other cases. Returns a warning for each.
pub(super) fn remove_strays(cases: &mut Cases) -> Vec<String> {
    let number = |case: &Case| {
        let name = case.input.file_name()?.to_str()?;
        name.bytes().all(|byte| byte.is_ascii_digit()).then(|| name.to_owned())
    };
    let is_answered = |case: &&Case| matches!(case.expected, Expected::At(_));
    let widths: HashSet<Option<usize>> =
        cases.found.iter().filter(is_answered).map(|case| Some(number(case)?.len())).collect();
    if widths.is_empty() {
        return Vec::new();
    }
    let is_stray = |case: &mut Case| {
        let fits = |number: &String| {
            (number.len() > 1 && number.starts_with('0')) || widths.contains(&Some(number.len()))
        };
        !is_answered(&&*case) && number(case).is_some_and(|number| !fits(&number))
    };
    let strays = cases.found.extract_if(.., is_stray).map(|stray| shown(&stray.input));
    strays
        .map(|path| format!("ignored {path}; if it is an input, rename it to {path}.in"))
        .collect()
}

fn resolve_claims(cases: &mut Cases, name: CaseName, mut claims: Claims) {
    let Cases { folder, found, orphans, .. } = cases;
    claims.files.sort_by(|a, b| a.1.cmp(&b.1));
    let of = |kind| claims.files.iter().filter(move |file| file.0 == kind).map(|file| &file.1);
    let mut expected: Vec<&PathBuf> = of(FileKind::Answer).collect();
    let mut inputs: Vec<&PathBuf> = of(FileKind::Input).collect();
    if inputs.is_empty() {
        inputs.extend(of(FileKind::Number));
    }
    if inputs.is_empty() && !expected.is_empty() {
        inputs.extend(of(FileKind::Bare));
    }
    if expected.is_empty() {
        expected.extend(of(FileKind::Output));
    }
    let Some(&input) = inputs.first() else {
        orphans.extend(expected.into_iter().map(|path| (name.clone(), path.clone())));
        return;
    };
    let duplicates = [inputs, expected.clone()].into_iter().find(|files| files.len() > 1);
    let conflict = duplicates.map(|files| {
        let (first, second) = (shown(files[0]), shown(files[1]));
        Error::new(format!("{first} and {second} both claim the case {name}"))
            .help("rename or delete one of them")
    });
    let expected = match expected.first() {
        Some(&path) => Expected::At(path.clone()),
        None => Expected::Missing(folder.join(naming::expected_for(&below(folder, input)))),
    };
    let case = Case::new(name, input.clone(), expected);
    found.push(Case { defect: claims.defect.or(conflict).map(Box::new), ..case });
}

fn collect_claims(
    folder: &Path,
    walk: WalkDir,
    wanted: impl Fn(&Path) -> bool,
    misnamed: &mut Vec<PathBuf>,
) -> HashMap<String, Claims> {
    let mut by_name: HashMap<String, Claims> = HashMap::new();
    let mut claim = |file: CaseFile, path: PathBuf, defect: Option<Error>| {
        let claims = by_name.entry(file.case).or_default();
        claims.files.push((file.kind, path));
        claims.defect = claims.defect.take().or(defect);
    };
    let mut unclaimed = Vec::new();
    let is_visible = |entry: &walkdir::DirEntry| {
        files::clear_if_abandoned(entry.path());
        entry.depth() == 0
            || (!naming::is_hidden_or_backup(&entry.file_name().to_string_lossy())
                && wanted(entry.path()))
    };
    for entry in walk.into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let relative = below(folder, entry.path());
                let file = naming::classify(&relative);
                if file.as_ref().is_none_or(|file| file.kind == FileKind::Bare)
                    && entry.file_type().is_file()
                {
                    unclaimed.push(entry.path().to_owned());
                }
                if let Some(file) = file {
                    // Opening a pipe or a device could block for ever.
                    let special = !entry.file_type().is_file() && file.kind != FileKind::Bare;
                    let defect = special.then(|| {
                        Error::new(format!("{} is not a regular file", shown(entry.path())))
                            .help("replace it with a file")
                    });
                    claim(file, entry.into_path(), defect);
                }
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                if let Some(file) = unreadable_as_case(&below(folder, path))
                    .filter(|_| path == folder || wanted(path))
                {
                    claim(file, path.to_owned(), Some(walk_error(&error, path)));
                }
            }
        }
    }
    claim_pairs(folder, &mut by_name, &mut unclaimed);
    misnamed
        .extend(unclaimed.into_iter().filter(|path| naming::resembles_input(&below(folder, path))));
    by_name
}

/// Takes from `unclaimed` the files that are named as other tools do, where they complete a case.
/// They never compete with a file in one of the usual schemes.
fn claim_pairs(folder: &Path, by_name: &mut HashMap<String, Claims>, unclaimed: &mut Vec<PathBuf>) {
    let mut candidates_by_case: HashMap<String, Vec<(FileKind, PathBuf)>> = HashMap::new();
    for path in unclaimed.iter() {
        if let Some(CaseFile { case, kind }) = paired::classify(&below(folder, path)) {
            candidates_by_case.entry(case).or_default().push((kind, path.clone()));
        }
    }
    let has = |files: &[(FileKind, PathBuf)], kinds: [FileKind; 2]| {
        files.iter().any(|file| kinds.contains(&file.0))
    };
    let (inputs, answers) =
        ([FileKind::Input, FileKind::Number], [FileKind::Output, FileKind::Answer]);
    let mut taken = HashSet::new();
    for (case, candidates) in candidates_by_case {
        let files = &mut by_name.entry(case).or_default().files;
        let is_pair = has(&candidates, inputs) && has(&candidates, answers) && !has(files, inputs);
        // `in1.txt` is in a usual scheme, and `ans1.txt` is not.
        let is_partner = !has(&candidates, inputs)
            && files.iter().any(|(kind, path)| {
                *kind == FileKind::Input && paired::classify(&below(folder, path)).is_some()
            });
        if (is_pair || is_partner) && !has(files, answers) {
            taken.extend(candidates.iter().map(|(_, path)| path.clone()));
            files.extend(candidates);
        }
    }
    unclaimed.retain(|path| !taken.contains(path));
}

/// An unreadable path may hide cases, so it is reported as a broken case.
fn unreadable_as_case(relative: &str) -> Option<CaseFile> {
    if relative.split('/').any(naming::is_hidden_or_backup) {
        return None;
    }
    let case = if relative.is_empty() { "unreadable" } else { relative }.to_owned();
    let as_case_file = naming::classify(relative)
        .filter(|file| file.kind != FileKind::Bare && !file.case.is_empty());
    as_case_file.or(Some(CaseFile { case, kind: FileKind::Input }))
}

fn walk_error(error: &walkdir::Error, path: &Path) -> Error {
    match (error.loop_ancestor(), error.io_error()) {
        (None, Some(cause)) => Error::file("read", path, cause),
        (ancestor, _) => {
            let target = shown(ancestor.unwrap_or(path));
            Error::new(format!("{} is a symlink loop back to {target}", shown(path)))
                .help("remove the link")
        }
    }
}

fn below(folder: &Path, path: &Path) -> String {
    naming::below(folder, path).unwrap_or_default()
}
