//! A problem's programs, built and ready to run.

use std::io;
use std::path::{Path, PathBuf};

use super::Obstacle;
use crate::build::{self, Build, Profile, Target};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::problem::{Problem, Role, Source};
use crate::process::{End, Program, Run, Runner};
use crate::text::{printable, shown};
use crate::verdict::Verdict;

/// A program whose runs get a verdict.
pub struct Solution {
    pub program: Program,
    /// `None` for a ready command.
    pub source: Option<PathBuf>,
    /// Building with [`Profile::Debug`] would add checks that this build lacks.
    pub has_unused_checks: bool,
}

impl Solution {
    pub fn build(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, Obstacle> {
        let (toolchain, limits) = (&problem.toolchain, problem.settings.solution_limits);
        if let Some(line) = &problem.command {
            let program = build::ready_command(line, profile, limits)?;
            return Ok(Self { program, source: None, has_unused_checks: false });
        }
        let source = problem.required(Role::Main)?;
        let has_unused_checks =
            profile == Profile::Judge && !source.language.debug_flags.is_empty();
        match build::build(runner, cache, &Target { source, toolchain, profile, limits })? {
            Build::Ready(program) => {
                Ok(Self { program, source: Some(source.path.clone()), has_unused_checks })
            }
            Build::Rejected(message) => Err(Obstacle {
                verdict: Verdict::CompileError,
                error: Error::new(format!("{} does not compile\n{message}", shown(&source.path))),
            }),
        }
    }
}

/// Any other program of a problem. Its failures are never the solution's.
pub struct Helper {
    pub role: Role,
    pub source: Source,
    pub program: Program,
}

pub enum Validity {
    Valid,
    Invalid(Error),
}

impl Helper {
    /// `None` if the problem has no such program.
    pub fn build(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        role: Role,
    ) -> Result<Option<Self>> {
        let Some(source) = problem.source(role)? else {
            return Ok(None);
        };
        let (toolchain, limits) = (&problem.toolchain, problem.settings.helper_limits);
        let target = Target { source, toolchain, profile: Profile::Judge, limits };
        match build::build(runner, cache, &target)? {
            Build::Ready(program) => Ok(Some(Self { role, source: source.clone(), program })),
            Build::Rejected(message) => {
                let (noun, path) = (role.noun(), shown(&source.path));
                Err(Error::new(format!("the {noun} {path} does not compile\n{message}")))
            }
        }
    }

    /// Runs a validator.
    pub fn validate(&self, runner: &mut Runner, input: &Path) -> Result<Validity> {
        let run = runner.run(&self.program, Some(input), &mut io::sink())?;
        Ok(match run.end {
            End::Exited(0 | 42) => Validity::Valid,
            _ => Validity::Invalid(self.failure(&run)),
        })
    }

    /// "the checker problems/a/checker.cpp"
    pub fn title(&self) -> String {
        format!("the {} {}", self.role.noun(), shown(&self.source.path))
    }

    /// Says how it ended, and then what it wrote to stderr.
    pub fn failure(&self, run: &Run) -> Error {
        self.failure_saying(run, &printable(&run.stderr))
    }

    pub fn failure_saying(&self, run: &Run, message: &str) -> Error {
        const LINES: usize = 8;
        let lines: Vec<&str> = message.lines().collect();
        let last_lines = lines[lines.len().saturating_sub(LINES)..].join("\n");
        Error::new(format!("{} {run}\n{last_lines}", self.title()).trim_end())
    }
}
