//! Creates problems and cases. Nothing that exists is ever replaced.

use std::fmt::Write;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Language, Problem, Project, Role, naming};
use crate::error::{Error, Result};
use crate::files::{self, TextFile};
use crate::text::shown;

impl Project {
    /// Writes a solution from the language's template and a problem.toml, and returns the former.
    pub fn create_problem(
        &self,
        name: &str,
        language: &Language,
        settings: &str,
    ) -> Result<PathBuf> {
        let folder = self.problems().join(name);
        if let Some(existing) = Role::Main.candidates(&folder).first() {
            return Err(Error::new(format!("{} already exists", shown(existing)))
                .help("choose another name for the new problem"));
        }
        let (file_name, code) = template(language)?;
        let solution = folder.join(file_name);
        files::create(&solution, code.as_bytes())?;
        let settings_file = Problem::settings_file(&folder);
        if !settings_file.exists() {
            files::create(&settings_file, settings.as_bytes())?;
        }
        files::create_folder(&self.testdata().join(name))?;
        Ok(solution)
    }

    /// Writes `NAME.in` and `NAME.out` below `testdata`, and returns the former.
    pub fn create_case(
        testdata: &Path,
        name: &str,
        input: impl Read,
        expected: Option<impl Read>,
    ) -> Result<PathBuf> {
        let [input_path, expected_path] =
            ["in", "out"].map(|kind| testdata.join(format!("{name}.{kind}")));
        files::create(&input_path, input)?;
        if let Some(expected) = expected {
            files::create(&expected_path, expected)
                .inspect_err(|_| drop(std::fs::remove_file(&input_path)))?;
        }
        Ok(input_path)
    }
}

fn template(language: &Language) -> Result<(String, String)> {
    let extension = language.extensions.first().map_or("", String::as_str);
    let code = match (&language.template, extension) {
        (Some(path), _) => &TextFile::clean(path).read_to_string()?,
        (None, "rs") => include_str!("templates/main.rs"),
        (None, "cpp" | "cc" | "cxx") => include_str!("templates/main.cpp"),
        (None, "c") => include_str!("templates/main.c"),
        (None, "py") => include_str!("templates/main.py"),
        (None, "java") => include_str!("templates/Main.java"),
        (None, _) => {
            return Err(Error::new(format!("the language `{}` has no template", language.name))
                .help("add `template = \"FILE\"` to its table in judge.toml"));
        }
    };
    let stem = if extension == "java" { "Main" } else { "main" };
    Ok((format!("{stem}.{extension}"), code.to_owned()))
}

/// Checks one level of the name of a new problem or case.
pub fn check_name(name: &str) -> Result<()> {
    let is_awkward = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    if name.trim().is_empty()
        || name.starts_with('-')
        || naming::is_clutter(name)
        || name.contains(is_awkward)
    {
        return Err(Error::new(format!("{name:?} cannot be used as a name"))
            .help("use letters, digits, `-` and `_`, and start with a letter or a digit"));
    }
    Ok(())
}

/// Checks the name of a new case, which may lie in folders.
pub fn check_case_name(name: &str) -> Result<&str> {
    name.split('/').try_for_each(check_name)?;
    if naming::classify(&format!("{name}.in")).is_none_or(|file| file.case != name) {
        return Err(Error::new(format!("{name:?} cannot be used as a name")).help(
            "a folder called in, out, input or output marks the kind of its files; choose another",
        ));
    }
    Ok(name)
}

/// Whether `judge NAME` would mean something other than the problem of that name.
pub fn is_reserved(name: &str) -> bool {
    "test bundle new add bless stress listen completions help common"
        .split(' ')
        .any(|word| word == name)
}

pub fn toml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            _ if c.is_control() => write!(quoted, "\\u{:04X}", u32::from(c)),
            _ => quoted.write_char(c),
        };
    }
    quoted + "\""
}
