//! The ways in which judges and people name test files.

use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Input,
    /// A file named with digits only: an input, unless the case also has an `Input` file.
    Number,
    Output,
    /// Wins over an `Output`, which Kattis keeps only for display.
    Answer,
}

#[derive(Debug, PartialEq, Eq)]
pub struct CaseFile {
    pub case: String,
    pub kind: FileKind,
    /// Its name is in one of the rarer schemes, which are too varied to trust one file alone.
    pub needs_partner: bool,
}

/// The (input, output) word pairs that can name a folder or start a file name.
const MARKERS: [(&str, &str); 3] = [("inputs", "outputs"), ("input", "output"), ("in", "out")];

const EXTENSIONS: [(&str, FileKind); 5] = [
    ("in", FileKind::Input),
    ("inp", FileKind::Input),
    ("out", FileKind::Output),
    ("ans", FileKind::Answer),
    ("a", FileKind::Answer),
];

/// What may stand between the parts of a file's name.
pub const SEPARATORS: [char; 3] = ['_', '-', '.'];

/// Hidden files, and what editors and archivers leave behind.
pub fn is_hidden_or_backup(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name.starts_with("~$")
        || name.ends_with('~')
        || name == "__MACOSX"
}

/// The path from `folder` down to `path`, joined by `/` on every system. The functions here all
/// take that form.
pub fn below(folder: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// The case that a path below the test folder belongs to, if any.
pub fn classify(relative: &str) -> Option<CaseFile> {
    let mut folders: Vec<&str> = relative.split('/').collect();
    let file = folders.pop()?;
    let (stem, is_txt) = strip_extension(file, "txt").map_or((file, false), |stem| (stem, true));
    let marked_folder = folders.iter().rposition(|folder| marker(folder).is_some());
    let folder_kind = marked_folder.and_then(|index| marker(folders[index]));

    let by_extension =
        EXTENSIONS.iter().find_map(|&(end, kind)| Some((strip_extension(stem, end)?, kind)));
    let usual = by_extension.or_else(|| match (numbered(stem), folder_kind) {
        _ if !is_txt && file.contains('.') => None,
        (Some((number, kind)), _) => Some((number, folder_kind.unwrap_or(kind))),
        (None, Some(kind)) => Some((stem, kind)),
        _ => file.bytes().all(|byte| byte.is_ascii_digit()).then_some((stem, FileKind::Number)),
    });
    let (name, kind) = match usual {
        Some((name, kind)) => {
            if let Some(index) = marked_folder {
                folders.remove(index);
            }
            (name.to_owned(), kind)
        }
        None => around_word(stem).or_else(|| after_word(stem).filter(|_| is_txt))?,
    };
    folders.push(&name);
    Some(CaseFile { case: folders.join("/"), kind, needs_partner: usual.is_none() })
}

/// The case and the kind in a stem that has a word for its kind, with a name before it, a number
/// after it, or both: `ans1`, `A.in1`, `A_input0`, `I.1`, `task.in.1a`, `x_input`.
fn around_word(stem: &str) -> Option<(String, FileKind)> {
    let (name, word, number) = split_at_word(stem);
    let kind = match word.to_ascii_lowercase().as_str() {
        "i" if name.is_empty() => FileKind::Input,
        "o" if name.is_empty() => FileKind::Output,
        word => kind_of_word(word)?,
    };
    let case = match (name.trim_end_matches(SEPARATORS), number.trim_start_matches(SEPARATORS)) {
        ("", "") => "input".to_owned(),
        ("", only) | (only, "") => only.to_owned(),
        (name, number) => format!("{name}-{number}"),
    };
    Some((case, kind))
}

/// What comes before the last word of a stem, that word, and the number after it.
fn split_at_word(stem: &str) -> (&str, &str, &str) {
    // A number may end in a letter or two, as in COCI's `1a`.
    let without_letters = stem.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let may_be_lettered = stem.len() - without_letters.len() <= 2;
    let before_number = match without_letters.trim_end_matches(|c: char| c.is_ascii_digit()) {
        before if before.len() < without_letters.len() && may_be_lettered => before,
        _ => stem,
    };
    let marked = before_number.trim_end_matches(SEPARATORS);
    let name = marked.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    (name, &marked[name.len()..], &stem[marked.len()..])
}

/// The case and the kind in a stem that starts with the word for its kind, as `in_big_1` does.
fn after_word(stem: &str) -> Option<(String, FileKind)> {
    let (word, case) = stem.split_once(SEPARATORS)?;
    Some((case.to_owned(), kind_of_word(&word.to_ascii_lowercase())?))
}

fn kind_of_word(word: &str) -> Option<FileKind> {
    match word {
        "in" | "input" => Some(FileKind::Input),
        "out" | "output" => Some(FileKind::Output),
        "ans" | "answer" => Some(FileKind::Answer),
        _ => None,
    }
}

/// Whether a file in no known scheme was probably meant as an input, like `a.in.2`, `4_in.txt`
/// or `input_a.txt`.
pub fn resembles_input(relative: &str) -> bool {
    let file = relative.rsplit('/').next().unwrap_or(relative);
    let words = file.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    let is_marker = |word: Option<&str>| word.and_then(marker) == Some(FileKind::Input);
    is_marker(words.clone().rfind(|word| !word.eq_ignore_ascii_case("txt")))
        || (strip_extension(file, "txt").is_some() && is_marker(words.into_iter().next()))
}

/// The kind of files that a folder such as `in` or `outputs` holds.
pub fn marker(word: &str) -> Option<FileKind> {
    MARKERS.iter().find_map(|(input, output)| {
        let is_input = word.eq_ignore_ascii_case(input).then_some(FileKind::Input);
        is_input.or(word.eq_ignore_ascii_case(output).then_some(FileKind::Output))
    })
}

/// Where the expected file of an input belongs, in the input's own scheme.
pub fn expected_for(relative: &str) -> PathBuf {
    let mut parts: Vec<String> = relative.split('/').map(str::to_owned).collect();
    let file = parts.pop().unwrap_or_default();
    let folder = parts.iter_mut().rev().find(|folder| marker(folder).is_some());
    let in_folder = folder.is_some();
    if let Some(folder) = folder {
        *folder = as_output(folder);
    }

    let bare = strip_extension(&file, "txt").unwrap_or(&file);
    let suffix = &file[bare.len()..];
    let (name, word, number) = split_at_word(bare);
    parts.push(match strip_extension(bare, "in").or(strip_extension(bare, "inp")) {
        Some(stem) if bare[stem.len()..].starts_with(".IN") => format!("{stem}.OUT{suffix}"),
        Some(stem) => format!("{stem}.out{suffix}"),
        None if numbered(bare).is_some() => as_output(&file),
        None if in_folder => file.clone(),
        None if around_word(bare).is_some() => {
            format!("{name}{}{number}{suffix}", as_output(word))
        }
        None if after_word(bare).is_some() => as_output(&file),
        None => format!("{file}.a"),
    });
    parts.iter().collect()
}

/// `input07` or `out_7` as its number and kind. A plain `input` and `output` are the case "input".
fn numbered(stem: &str) -> Option<(&str, FileKind)> {
    let word = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let kind = marker(word.trim_end_matches(SEPARATORS))?;
    let number = &stem[word.len()..];
    Some((if number.is_empty() { "input" } else { number }, kind))
}

fn as_output(name: &str) -> String {
    let rest =
        |input: &str| name.get(..input.len()).filter(|start| start.eq_ignore_ascii_case(input));
    let renamed = MARKERS
        .iter()
        .chain(&[("i", "O")])
        .find_map(|(input, output)| Some(format!("{output}{}", &name[rest(input)?.len()..])));
    renamed.unwrap_or_else(|| name.to_owned())
}

fn strip_extension<'a>(file: &'a str, extension: &str) -> Option<&'a str> {
    let (stem, found) = file.rsplit_once('.')?;
    found.eq_ignore_ascii_case(extension).then_some(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_and_its_expected_file_name_the_same_case() {
        for (input, expected, case) in [
            ("sample-1.in", "sample-1.out", "sample-1"),
            ("secret/g1/x.2.in", "secret/g1/x.2.out", "secret/g1/x.2"),
            ("in/x.txt", "out/x.txt", "x"),
            ("in/x", "out/x", "x"),
            ("a/in/x.in", "a/out/x.out", "a/x"),
            ("01", "01.a", "01"),
            ("input/input00.txt", "output/output00.txt", "00"),
            ("in_3.txt", "out_3.txt", "3"),
            ("input.txt", "output.txt", "input"),
            ("1.IN", "1.OUT", "1"),
            ("1.in.txt", "1.out.txt", "1"),
            ("01/ROT.INP", "01/ROT.OUT", "01/ROT"),
        ] {
            let kind = if input == "01" { FileKind::Number } else { FileKind::Input };
            assert_eq!(
                classify(input),
                Some(CaseFile { case: case.to_owned(), kind, needs_partner: false })
            );
            assert_eq!(expected_for(input), Path::new(expected));
            let partner = classify(expected).unwrap();
            assert_eq!(partner.case, case);
            assert!(matches!(partner.kind, FileKind::Output | FileKind::Answer), "{expected}");
        }
    }

    #[test]
    fn a_missing_expected_file_is_named_in_the_rarer_scheme_of_its_input() {
        for (input, expected, case) in [
            ("A_input1.txt", "A_output1.txt", "A-1"),
            ("task.in.1a", "task.out.1a", "task-1a"),
            ("I.4", "O.4", "4"),
            ("in_big_1.txt", "out_big_1.txt", "big_1"),
        ] {
            assert_eq!(expected_for(input), Path::new(expected));
            assert_eq!([input, expected].map(|file| classify(file).unwrap().case), [case; 2]);
        }
    }

    #[test]
    fn other_files_belong_to_no_case() {
        for path in [
            "README.md",
            "notes.txt",
            "x.desc",
            "x.in.bak",
            "in/gen.py",
            "x.in~",
            ".x.in",
            "#x.in#",
            "a.in.swp",
            "make_input.py",
            "main.i",
            "login1.txt",
            "A.in1.orig",
        ] {
            assert!(is_hidden_or_backup(path) || classify(path).is_none(), "{path}");
        }
    }
}
