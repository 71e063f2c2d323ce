//! `PROBLEM[/CASE]` arguments.

use std::path::Path;

use super::{Project, naming};
use crate::error::{Error, Result};
use crate::problem::Role;
use crate::text::{shell_word, shown};

pub struct Target {
    pub problem: String,
    /// A case's name, a folder or a pattern. `None` asks for every case.
    pub cases: Option<String>,
}

impl Target {
    pub fn whole(problem: &str) -> Self {
        Self { problem: problem.to_owned(), cases: None }
    }

    /// A path into problems/ or testdata/, as a shell completes it, works too.
    pub fn parse(project: &Project, names: &[String], text: &str) -> Result<Self> {
        let path = Path::new(text);
        if path.is_file()
            && Role::of(path) != Some(Role::Main)
            && !path.canonicalize().is_ok_and(|path| path.starts_with(project.testdata()))
            && !names.iter().any(|name| name == text)
        {
            return Err(Error::new(format!("{} is a file, not a problem", shown(path)))
                .help(format!("to judge it, write --solution {}", shell_word(text))));
        }
        Self::named(names, text).or_else(|| Self::at(project, names, path)).ok_or_else(|| {
            let name = text.split('/').next().unwrap_or(text);
            let known = names.iter().map(String::as_str);
            Error::new(format!("there is no problem `{name}`")).suggest(name, known)
        })
    }

    /// What a file or a folder of the project belongs to.
    pub fn at(project: &Project, names: &[String], path: &Path) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let text = match path.strip_prefix(project.problems()) {
            Ok(inside) => inside.iter().next()?.to_string_lossy().into_owned(),
            Err(_) => naming::below(&project.testdata(), &path)?,
        };
        Self::named(names, &text)
    }

    fn named(names: &[String], text: &str) -> Option<Self> {
        let (name, cases) = text.split_once('/').unwrap_or((text, ""));
        let cases = Some(cases.trim_end_matches('/')).filter(|cases| !cases.is_empty());
        let problem = names.iter().find(|known| *known == name)?.clone();
        Some(Self { problem, cases: cases.map(str::to_owned) })
    }
}
