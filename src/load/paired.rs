//! The names that other tools give to test files. They are too varied to trust one file alone, so
//! such a file belongs to a case only when its partner exists.
//!
//! Each name has a word for the file's kind, with a name before it, a number after it, or both:
//! `ans1.txt`, `A.in1`, `A_input0.txt`, `I.1`, `task.in.1a`, `x_input.txt`.

use super::naming::{CaseFile, FileKind};

const SEPARATORS: [char; 3] = ['.', '_', '-'];

/// `relative` is a path below the test folder, joined by `/`.
pub fn classify(relative: &str) -> Option<CaseFile> {
    let (folder, file) = relative.split_at(relative.rfind('/').map_or(0, |slash| slash + 1));
    let stem = file
        .rsplit_once('.')
        .filter(|(_, end)| end.eq_ignore_ascii_case("txt"))
        .map_or(file, |(stem, _)| stem);
    // A number may end in a letter or two, as in COCI's `1a`.
    let without_letters = stem.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let may_be_lettered = stem.len() - without_letters.len() <= 2;
    let before_number = match without_letters.trim_end_matches(|c: char| c.is_ascii_digit()) {
        before if before.len() < without_letters.len() && may_be_lettered => before,
        _ => stem,
    };
    let (marked, number) =
        (before_number.trim_end_matches(SEPARATORS), &stem[before_number.len()..]);
    let name = marked.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let kind = match marked[name.len()..].to_ascii_lowercase().as_str() {
        "in" | "input" => FileKind::Input,
        "out" | "output" => FileKind::Output,
        "ans" | "answer" => FileKind::Answer,
        "i" if name.is_empty() => FileKind::Input,
        "o" if name.is_empty() => FileKind::Output,
        _ => return None,
    };
    let case = match (name.trim_end_matches(SEPARATORS), number) {
        ("", "") => "input".to_owned(),
        ("", only) | (only, "") => only.to_owned(),
        (name, number) => format!("{name}-{number}"),
    };
    Some(CaseFile { case: format!("{folder}{case}"), kind })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backups_and_programs_are_no_test_files() {
        for name in
            ["a.in.bak", "a.in.swp", "make_input.py", "main.i", "login1.txt", "A.in1.orig", "1"]
        {
            assert_eq!(classify(name), None, "{name}");
        }
    }
}
