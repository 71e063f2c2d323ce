//! Finds the cases below a folder and pairs each input with its expected file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::naming::{self, CaseFile, FileKind};
use crate::problem::{Case, CaseName, Cases, Expected, NotJudged, Reason};
use crate::support::error::Error;
use crate::support::files;
use crate::support::text::shown;

/// The files that are named for one case.
#[derive(Default)]
struct CaseFiles {
    /// In a usual scheme.
    usual: Vec<(FileKind, PathBuf)>,
    /// In a scheme that needs a partner.
    rare: Vec<(FileKind, PathBuf)>,
    defect: Option<Error>,
}

/// Finds the cases below `folder`, at any depth.
pub fn discover(folder: &Path) -> Cases {
    discover_among(folder, |_| true)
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

/// The cases among the files and folders below `folder` that are `wanted`.
pub fn discover_among(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Cases {
    let mut cases = Cases { folder: folder.to_owned(), ..Cases::default() };
    if folder.symlink_metadata().is_err() {
        return cases;
    }
    let (by_case, mut unused) = sort_files(folder, wanted);
    for (name, mut files) in by_case {
        if files.rare_ones_complete_it() {
            files.rare.iter().for_each(|(_, path)| _ = unused.remove(path));
            files.usual.append(&mut files.rare);
        }
        add_case(&mut cases, CaseName::new(name), files, &mut unused);
    }
    let misnamed = unused.into_iter().filter(|path| naming::resembles_input(&below(folder, path)));
    cases.left_out.extend(misnamed.map(|path| Reason::NoPartner.of(path)));
    cases.sort_by_name();
    cases.orphans.sort();
    cases.left_out.sort();
    cases
}

/// The inputs in a rarer scheme that lack only an answer. Alone, such a file is no case, but
/// `A_input1.txt` is plainly meant as one if `A_input0.txt` is.
pub fn awaiting_answers(cases: &Cases) -> Vec<Case> {
    let series =
        |path: &Path| path.with_file_name(files::name_of(path).replace(char::is_numeric, ""));
    let known: HashMap<PathBuf, &Case> =
        cases.found.iter().map(|it| (series(&it.input), it)).collect();
    let as_case = |NotJudged { path, .. }: &NotJudged| {
        let (ownership, file) = (known.get(&series(path))?.ownership, files::name_of(path));
        let expected = path.with_file_name(naming::expected_for(&file));
        let name = CaseName::new(naming::classify(&file)?.case);
        (!expected.exists()).then(|| Case {
            ownership,
            ..Case::new(name, path.clone(), Expected::Missing(expected))
        })
    };
    cases.left_out.iter().filter(|it| it.reason == Reason::NoPartner).filter_map(as_case).collect()
}

/// Leaves out stray files such as the `1` that a mistyped `2>1` leaves: a bare number with no
/// answer, named unlike the other cases.
pub(super) fn leave_out_strays(cases: &mut Cases) {
    let number = |case: &Case| {
        let name = case.input.file_name()?.to_str()?;
        name.bytes().all(|byte| byte.is_ascii_digit()).then(|| name.to_owned())
    };
    let is_answered = |case: &&Case| matches!(case.expected, Expected::At(_));
    let widths: HashSet<Option<usize>> =
        cases.found.iter().filter(is_answered).map(|case| Some(number(case)?.len())).collect();
    if widths.is_empty() {
        return;
    }
    let is_stray = |case: &mut Case| {
        let fits = |number: &String| {
            (number.len() > 1 && number.starts_with('0')) || widths.contains(&Some(number.len()))
        };
        !is_answered(&&*case) && number(case).is_some_and(|number| !fits(&number))
    };
    let strays = cases.found.extract_if(.., is_stray);
    cases.left_out.extend(strays.map(|stray| Reason::Stray.of(stray.input)));
}

impl CaseFiles {
    /// Whether the files in rarer schemes are a whole case, or the answer to an input that has none.
    /// They never compete with a file in a usual scheme.
    fn rare_ones_complete_it(&self) -> bool {
        let is_input = |(kind, _): &(_, _)| matches!(kind, FileKind::Input | FileKind::Number);
        let has_answer = |files: &[_]| !files.iter().all(is_input);
        let has_one_input = match self.rare.iter().any(is_input) {
            true => self.usual.is_empty(),
            false => self.usual.iter().any(|(kind, _)| *kind == FileKind::Input),
        };
        has_one_input && has_answer(&self.rare) && !has_answer(&self.usual)
    }
}

/// Adds the case, or the orphans, that these files make. `unused` are the files that no case has yet.
fn add_case(
    cases: &mut Cases,
    name: CaseName,
    mut files: CaseFiles,
    unused: &mut HashSet<PathBuf>,
) {
    let Cases { folder, found, orphans, .. } = cases;
    files.usual.sort_by(|a, b| a.1.cmp(&b.1));
    let of_first_kind = |kinds: [FileKind; 2]| {
        let of =
            |kind| files.usual.iter().filter(move |file| file.0 == kind).map(|it| it.1.clone());
        kinds.map(|kind| Vec::from_iter(of(kind))).into_iter().find(|paths| !paths.is_empty())
    };
    let expected = of_first_kind([FileKind::Answer, FileKind::Output]).unwrap_or_default();
    // Polygon's inputs have no extension, so only an answer shows that such a file is one.
    let mut bare = || {
        let path = folder.join(name.as_str());
        (!expected.is_empty() && path.extension().is_none()).then(|| unused.take(&path))?
    };
    let Some(inputs) =
        of_first_kind([FileKind::Input, FileKind::Number]).or_else(|| Some(vec![bare()?]))
    else {
        orphans.extend(expected.into_iter().map(|path| (name.clone(), path)));
        return;
    };
    let conflict = [&inputs, &expected].into_iter().find(|paths| paths.len() > 1).map(|paths| {
        let (first, second) = (shown(&paths[0]), shown(&paths[1]));
        Error::new(format!("{first} and {second} both claim the case {name}"))
            .help("rename or delete one of them")
    });
    let expected = match expected.into_iter().next() {
        Some(path) => Expected::At(path),
        None => Expected::Missing(folder.join(naming::expected_for(&below(folder, &inputs[0])))),
    };
    let case = Case::new(name, inputs[0].clone(), expected);
    found.push(Case { defect: files.defect.or(conflict).map(Box::new), ..case });
}

/// The files by the case that they are named for, and all those that are in no usual scheme.
fn sort_files(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> (HashMap<String, CaseFiles>, HashSet<PathBuf>) {
    let (mut by_case, mut unused) = (HashMap::<String, CaseFiles>::new(), HashSet::new());
    let mut add = |file: CaseFile, path: &Path, defect: Option<Error>| {
        let files = by_case.entry(file.case).or_default();
        let list = if file.needs_partner { &mut files.rare } else { &mut files.usual };
        list.push((file.kind, path.to_owned()));
        files.defect = files.defect.take().or(defect);
    };
    let is_visible = |entry: &walkdir::DirEntry| {
        files::clear_if_abandoned(entry.path());
        entry.depth() == 0
            || (!naming::is_hidden_or_backup(&entry.file_name().to_string_lossy())
                && wanted(entry.path()))
    };
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let (path, file) = (entry.path(), naming::classify(&below(folder, entry.path())));
                let is_usual = file.as_ref().is_some_and(|file| !file.needs_partner);
                if entry.file_type().is_file() {
                    unused.extend((!is_usual).then(|| path.to_owned()));
                    file.into_iter().for_each(|file| add(file, path, None));
                } else if let Some(file) = file.filter(|_| is_usual) {
                    // Opening a pipe or a device could block for ever.
                    let defect = Error::new(format!("{} is not a regular file", shown(path)));
                    add(file, path, Some(defect.help("replace it with a file")));
                }
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                if let Some(file) = unreadable_as_case(&below(folder, path))
                    .filter(|_| path == folder || wanted(path))
                {
                    add(file, path, Some(walk_error(&error, path)));
                }
            }
        }
    }
    (by_case, unused)
}

/// An unreadable path may hide cases, so it is reported as a broken case.
fn unreadable_as_case(relative: &str) -> Option<CaseFile> {
    if relative.split('/').any(naming::is_hidden_or_backup) {
        return None;
    }
    let case = if relative.is_empty() { "unreadable" } else { relative }.to_owned();
    let as_case_file =
        naming::classify(relative).filter(|file| !file.needs_partner && !file.case.is_empty());
    as_case_file.or(Some(CaseFile { case, kind: FileKind::Input, needs_partner: false }))
}

pub(super) fn walk_error(error: &walkdir::Error, path: &Path) -> Error {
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
