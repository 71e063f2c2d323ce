//! The standards and the runtime options with which contests build and run each language.

use std::path::Path;

use crate::problem::settings::{Language, Languages, Site};
use crate::run::find_executable;
use crate::support::error::{Error, Result};
use crate::support::text::matches_any;

/// GCC 11 and Clang 13 know C++23 by this name, and only later versions of Clang as `gnu++23`.
const CPP_23: &str = "gnu++2b";

/// The language of a name in the settings, or of a code in Kattis's table of languages.
pub fn named(languages: &Languages, code: &str) -> Result<Language> {
    let linked_with = |name, libraries: &[&str]| {
        let mut language = languages.named(name)?.clone();
        language.flags.extend(libraries.iter().map(|library| format!("-l{library}")));
        Ok(language)
    };
    match (code, languages.named(code)) {
        (_, Ok(language)) => Ok(language.clone()),
        ("python2", _) => languages.named("python").map(python_2),
        ("pypy3", _) => languages.named("python").map(preferring_pypy),
        ("python3", _) => languages.named("python").cloned(),
        ("python3numpy", _) => languages.named("python").map(without_pypy),
        ("javaalgs4", _) => languages.named("java").cloned(),
        ("cgmp", _) => linked_with("c", &["gmp"]),
        ("cppgmp", _) => linked_with("cpp", &["gmpxx", "gmp"]),
        (_, Err(_)) => Err(not_set_up(&format!("`{code}`"))),
    }
}

pub fn not_set_up(what: &str) -> Error {
    Error::missing_tool(format!("no language is set up for {what}"))
        .help("add a [languages.NAME] table to judge.toml")
}

/// A package's own program has Kattis's standard, whichever the user prefers.
pub fn as_on_kattis(language: &mut Language) {
    if let Ok(of_site) = Site::named(Site::KATTIS).languages.named(&language.name) {
        language.standard.clone_from(&of_site.standard);
    }
}

/// Applies what a source's type says, such as `cpp.gcc14-64-msys2-g++23` or `rust.2021`.
pub fn as_on_polygon(language: &mut Language, source_type: &str) {
    let is_number = |text: &&str| text.parse::<u16>().is_ok();
    let year = source_type.rsplit_once("++").and_then(|(_, rest)| rest.get(..2)).filter(is_number);
    let standard = match (language.name.as_str(), source_type.split_once('.'), year) {
        ("cpp", _, Some("23")) => Some(CPP_23.to_owned()),
        ("cpp", _, Some(year)) => Some(format!("gnu++{year}")),
        ("cpp", Some((_, "g++")), _) => Some("gnu++11".to_owned()),
        ("cpp", Some((_, "ms2017")), _) => Some("gnu++17".to_owned()),
        ("rust", Some((_, edition)), _) if is_number(&edition) => Some(edition.to_owned()),
        ("rust", _, _) if !source_type.is_empty() => Some("2021".to_owned()),
        _ => None,
    };
    if let Some(standard) = standard {
        language.standard = standard;
    }
    limit_jvm_stack(language);
}

/// Polygon runs the JVM as Codeforces does.
pub fn limit_jvm_stack(language: &mut Language) {
    if let Ok(of_site) = Site::named(Site::CODEFORCES).languages.named(&language.name)
        && matches_any("java kotlin", &language.name)
    {
        language.stack = language.stack.or(of_site.stack);
    }
}

/// Makes the JVM start at `class`, and not at the one that it would be given or would find.
pub fn start_at_class(language: &mut Language, class: &str) {
    if let Some(word) = language.run.iter_mut().find(|word| *word == "{class}") {
        *word = class.to_owned();
    } else if let Some(at) = language.run.iter().position(|word| word == "-jar") {
        language.run[at] = "-cp".to_owned();
        language.run.push(class.to_owned());
    }
}

/// Switches to PyPy if it is installed, unless the user has chosen an interpreter.
fn preferring_pypy(python: &Language) -> Language {
    let mut language = python.clone();
    language.interpreter = (python.run[0] == "python3").then(|| "pypy3".to_owned());
    language
}

fn without_pypy(python: &Language) -> Language {
    let mut language = python.clone();
    language.interpreter = None;
    language
}

fn python_2(python: &Language) -> Language {
    let is_installed = |tool: &&str| find_executable(Path::new(tool)).is_some();
    let interpreter = ["pypy2", "pypy"].into_iter().find(is_installed).unwrap_or("python2");
    let mut language = python.clone().with_interpreter(interpreter);
    if let Some(checker) = language.compile.first_mut() {
        interpreter.clone_into(checker);
    }
    // Python 2 has no isolated mode.
    language.compile.retain(|word| word != "-I");
    language.install = Some("install Python 2".to_owned());
    language
}
