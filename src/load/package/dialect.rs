//! The standards and the runtime options with which contests build and run each language.

use std::path::Path;

use crate::problem::settings::{Language, Languages};
use crate::run::find_executable;
use crate::support::error::{Error, Result};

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
        ("python3" | "python3numpy", _) => languages.named("python").cloned(),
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

/// Applies the options of problemtools, Kattis's own judge of packages.
pub fn as_on_kattis(language: &mut Language, code: &str, is_users_own: bool) {
    let standard = match language.name.as_str() {
        "cpp" => Some(CPP_23),
        "c" => Languages::built_in().named("c").ok().map(|c| c.standard.as_str()),
        "rust" => Some("2021"),
        _ => None,
    };
    if let Some(standard) = standard.filter(|_| !(is_users_own && language.has_user_standard)) {
        language.standard = standard.to_owned();
    }
    if code == "python3" && language.name == "python" {
        *language = preferring_pypy(language);
    }
    // Node keeps its small default stack there.
    language.run.retain(|word| !word.starts_with("--stack-size={"));
    limit_jvm_stack(language);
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

/// Kattis and Codeforces both give the JVM a stack of 64 MiB, whatever the memory limit is.
pub fn limit_jvm_stack(language: &mut Language) {
    for word in language.run.iter_mut().filter(|word| *word == "-Xss{stack}m") {
        *word = "-Xss64m".to_owned();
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
    if python.run[0] != "python3" {
        return python.clone();
    }
    with_interpreter(python, first_installed(&["pypy3"]).unwrap_or("python3"))
}

fn python_2(python: &Language) -> Language {
    let interpreter = first_installed(&["pypy2", "pypy"]).unwrap_or("python2");
    let mut language = with_interpreter(python, interpreter);
    // Python 2 has no isolated mode.
    language.compile.retain(|word| word != "-I");
    language.install = Some("install Python 2".to_owned());
    language
}

fn first_installed<'a>(tools: &[&'a str]) -> Option<&'a str> {
    tools.iter().copied().find(|tool| find_executable(Path::new(tool)).is_some())
}

fn with_interpreter(python: &Language, interpreter: &str) -> Language {
    let mut language = python.clone();
    for word in [language.compile.first_mut(), language.run.first_mut()].into_iter().flatten() {
        *word = interpreter.to_owned();
    }
    language
}
