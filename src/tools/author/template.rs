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
    // A line break in a title would end the comment that it stands in.
    let one_line = |text: &str| {
        let parts = text.split(char::is_control).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join(" ")
    };
    let values = [("{{problem}}", problem), ("{{title}}", title), ("{{url}}", &origin.url)]
        .map(|(name, text)| (name, one_line(text)));
    Ok((format!("{stem}.{extension}"), fill_in(code, &values)))
}
