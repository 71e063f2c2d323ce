//! The code with which a helper program starts.

use clap::ValueEnum;

use crate::problem::settings::{Family, Protocol};
use crate::problem::{Problem, Role};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::shown;

#[derive(Clone, Copy, ValueEnum)]
pub enum Skeleton {
    Checker,
    Interactor,
    Brute,
    Gen,
    Validator,
}

/// The skeletons of one role, in C++, Rust and Python.
macro_rules! skeletons {
    ($stem:literal) => {
        [
            include_str!(concat!("templates/", $stem, ".cpp")),
            include_str!(concat!("templates/", $stem, ".rs")),
            include_str!(concat!("templates/", $stem, ".py")),
        ]
    };
}

impl Skeleton {
    /// Writes it in the language of this name, or else the solution's. A language that has
    /// no skeletons gets the Python one. Returns the line to print.
    pub fn add_to(self, problem: &Problem, language: Option<&str>) -> Result<String> {
        let (role, [cpp, rust, python]) = match self {
            Self::Checker => (Role::Checker, skeletons!("checker")),
            Self::Interactor => (Role::Interactor, skeletons!("interactor")),
            Self::Brute => (Role::Brute, skeletons!("brute")),
            Self::Gen => (Role::Generator, skeletons!("gen")),
            Self::Validator => (Role::Validator, skeletons!("validator")),
        };
        if let Some(existing) = problem.source(role)? {
            return Ok(format!("kept {}", shown(&existing.path)));
        }
        if matches!(self, Self::Checker | Self::Interactor)
            && problem.settings.protocol != Protocol::Testlib
        {
            return Err(Error::new(format!(
                "the skeleton of a {} follows testlib's protocol",
                role.noun()
            ))
            .help("remove `protocol` from the settings, or write it yourself"));
        }
        let language = match language {
            Some(name) => problem.settings.languages.named(name)?,
            None => &problem.required(Role::Main)?.language,
        };
        let (extension, code) = match language.family {
            Family::C => ("cpp", cpp),
            Family::Rust => ("rs", rust),
            _ => ("py", python),
        };
        let name = format!("{}{}.{extension}", problem.helper_prefix, role.file_stem());
        let path = problem.folder.join(name);
        files::create(&path, code.as_bytes())?;
        Ok(format!("created {}", shown(&path)))
    }
}
