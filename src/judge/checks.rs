//! Running a program once more with run-time checks, to learn whether its answer rests on an
//! overflow or on an index out of range.

use std::io;
use std::path::Path;

use super::crash::{self, SourceLine};
use super::{Helper, Programs, Solution, verdict_of_run};
use crate::build::Profile;
use crate::problem::{Role, Source};
use crate::run::{Run, Runner};
use crate::support::error::{Error, Result};
use crate::support::text::{printable, shown};
use crate::support::verdict::Verdict;

/// A check that has failed.
pub struct FailedCheck {
    pub cause: String,
    pub line: Option<SourceLine>,
}

pub enum Checked {
    /// With what the program printed.
    Clean(Vec<u8>),
    Failed(FailedCheck),
    /// Its language has no checks, or with them it does not build or does not finish.
    Unknown,
}

impl Programs<'_> {
    pub fn check_brute(&self, runner: &mut Runner, input: &Path) -> Result<Checked> {
        let Some(source) = self.problem.source(Role::Brute)?.filter(|it| has_checks(it)) else {
            return Ok(Checked::Unknown);
        };
        match Helper::build_as(
            runner,
            self.cache,
            self.problem,
            source,
            Role::Brute,
            Profile::Debug,
        ) {
            Ok(brute) => {
                let mut output = Vec::new();
                let run = runner.run(&brute.program, Some(input), &mut output)?;
                Ok(Checked::of(&run, source, output))
            }
            Err(_) => runner.check_cancelled().map(|()| Checked::Unknown),
        }
    }

    pub fn check_solution(&self, runner: &mut Runner, input: &Path) -> Result<Checked> {
        let is_checkable = self.problem.command.is_none() && !self.problem.is_interactive();
        let Some(source) =
            self.problem.source(Role::Main)?.filter(|it| is_checkable && has_checks(it))
        else {
            return Ok(Checked::Unknown);
        };
        match Solution::of(runner, self.cache, self.problem, source, Profile::Debug) {
            Ok(solution) => Ok(Checked::of(
                &runner.run(&solution.program, Some(input), &mut io::sink())?,
                source,
                Vec::new(),
            )),
            Err(_) => runner.check_cancelled().map(|()| Checked::Unknown),
        }
    }
}

fn has_checks(source: &Source) -> bool {
    !source.language.debug_flags.is_empty()
}

impl Checked {
    fn of(run: &Run, source: &Source, output: Vec<u8>) -> Self {
        let stderr = printable(&run.stderr.kept);
        match verdict_of_run(run) {
            Verdict::Accepted => Self::Clean(output),
            Verdict::RuntimeError => Self::Failed(FailedCheck {
                cause: crash::cause(&stderr).unwrap_or_else(|| format!("it {run}")),
                line: crash::source_line(&stderr, &source.path),
            }),
            _ => Self::Unknown,
        }
    }
}

impl FailedCheck {
    /// The error for a brute force whose answer this makes worthless.
    pub fn of_brute(&self) -> Error {
        let Self { cause, line } = self;
        let message = match line {
            Some(SourceLine { path, number, code }) => {
                format!("the brute force is wrong at {}:{number}: {cause}\n  │ {code}", shown(path))
            }
            None => format!("the brute force fails a run-time check: {cause}"),
        };
        Error::new(message).help(
            "fix it; if it is meant for small inputs only, add --size or lower the shape's bounds",
        )
    }
}
