//! The parts that programs play in a problem.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Main,
    Brute,
    Generator,
    Validator,
    Checker,
    Interactor,
    /// A package's custom grader. Projects have no such program.
    Scorer,
}

impl Role {
    pub fn file_stem(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Brute => "brute",
            Self::Generator => "gen",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Scorer => "grader",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Main => "solution",
            Self::Brute => "brute force",
            Self::Generator => "generator",
            _ => self.file_stem(),
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Main => "reads an input on stdin and prints the answer",
            Self::Brute => "answers like the solution, slowly and plainly right",
            Self::Generator => {
                "prints one random input when run as `gen SEED SIZE`, SIZE from 1 to 100"
            }
            Self::Validator => "reads an input and exits with 0 if it is valid",
            Self::Checker => "decides whether an output is right",
            Self::Interactor => "reads a case's input file and talks to the solution",
            Self::Scorer => "gives a group its verdict and its score",
        }
    }

    /// The role that a file is named for, in any letter case to suit Java.
    pub fn of(path: &Path) -> Option<Self> {
        const NOT_SOURCE: &str =
            "o obj d exe out in ans class pyc jar txt md log err bak orig tmp swp h hpp dSYM";
        let (stem, extension) = (path.file_stem()?, path.extension()?.to_str()?);
        if extension.ends_with('~') || NOT_SOURCE.split(' ').any(|other| other == extension) {
            return None;
        }
        [Self::Main, Self::Brute, Self::Generator, Self::Validator, Self::Checker, Self::Interactor]
            .into_iter()
            .find(|role| stem.eq_ignore_ascii_case(role.file_stem()))
    }
}
