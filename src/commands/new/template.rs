//! The code with which a new solution starts.

use crate::problem::settings::{Family, Language};
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::text::fill_in;

/// Where an imported problem came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub title: String,
    pub url: String,
}

/// The name of the file, and its code.
pub fn new_solution(
    language: &Language,
    problem: &str,
    origin: &Origin,
) -> Result<(String, String)> {
    let extension = language.extensions.first().map_or("", String::as_str);
    let code = match (&language.template, extension) {
        (Some(path), _) => &TextFile::clean(path).read_to_string()?,
        (None, "rs") => include_str!("templates/main.rs"),
        (None, "cpp" | "cc" | "cxx" | "c++" | "C") => include_str!("templates/main.cpp"),
        (None, "c") => include_str!("templates/main.c"),
        (None, "py") => include_str!("templates/main.py"),
        (None, "java") => include_str!("templates/Main.java"),
        (None, "kt") => include_str!("templates/main.kt"),
        (None, "go") => include_str!("templates/main.go"),
        (None, "js") => include_str!("templates/main.js"),
        (None, _) => {
            return Err(Error::new(format!("the language `{}` has no template", language.name))
                .help("add `template = \"FILE\"` to its table in judge.toml"));
        }
    };
    let stem = if language.family == Family::Java { "Main" } else { "main" };
    let title = if origin.title.is_empty() { problem } else { &origin.title };
    let values = [("{{problem}}", problem), ("{{title}}", title), ("{{url}}", &origin.url)]
        .map(|(name, text)| (name, fit_for_comment(text)));
    Ok((format!("{stem}.{extension}"), fill_in(code, &values)))
}

/// Text that can neither end the comment that it stands in, nor carry that on to the next line.
fn fit_for_comment(text: &str) -> String {
    const REPLACED: [(&str, &str); 7] = [
        ("\\", "/"),
        ("*/", "* /"),
        ("/*", "/ *"),
        ("*)", "* )"),
        ("-}", "- }"),
        ("\"\"\"", "\""),
        ("'''", "'"),
    ];
    let lines = text.split(|c: char| c.is_control() || c == '\u{2028}' || c == '\u{2029}');
    let mut text = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    while let Some((found, replacement)) = REPLACED.iter().find(|(found, _)| text.contains(found)) {
        text = text.replace(found, replacement);
    }
    text
}
