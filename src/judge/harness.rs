//! A problem's programs, built and ready to run.

use std::path::PathBuf;

use super::Obstacle;
use crate::build::{self, Build, Builder, Profile, Target};
use crate::error::{Error, Result};
use crate::process::{Program, Run, Runner};
use crate::project::{Problem, Protocol, Role, Rules, Solution};
use crate::text::{printable, shown};
use crate::verdict::Verdict;

/// A solution, and whatever decides on its output.
pub struct Harness {
    pub solution: Program,
    /// `None` for a ready command.
    pub source: Option<PathBuf>,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
    pub rules: Rules,
    pub protocol: Protocol,
    /// Building with [`Profile::Debug`] would add checks that this build lacks.
    pub has_unused_checks: bool,
}

impl Harness {
    pub fn build(
        runner: &mut Runner,
        builder: &Builder,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, Obstacle> {
        let settings = &problem.settings;
        let interactor = Helper::build(runner, builder, problem, Role::Interactor)?;
        if settings.interactive && interactor.is_none() {
            return Err(problem.missing(Role::Interactor).into());
        }
        let checker = Helper::build(runner, builder, problem, Role::Checker)?;

        let limits = settings.solution_limits();
        let (solution, source) = match problem.solution()? {
            Solution::Command(line) => (build::ready_command(&line, profile, limits)?, None),
            Solution::Source(source) => match builder
                .build(runner, &Target { source: &source, settings, profile, limits })?
            {
                Build::Ready(program) => (program, Some(source)),
                Build::Rejected(message) => {
                    let error =
                        Error::new(format!("{} does not compile\n{message}", shown(&source)));
                    return Err(Obstacle { verdict: Verdict::CompileError, error });
                }
            },
        };
        let language =
            source.as_deref().and_then(|source| settings.languages.for_source(source).ok());
        Ok(Self {
            has_unused_checks: profile == Profile::Judge
                && language.is_some_and(|language| !language.debug_flags.is_empty()),
            solution,
            source,
            checker,
            interactor,
            rules: settings.rules,
            protocol: settings.protocol,
        })
    }

    pub fn needs_expected(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none()
    }
}

/// One of a problem's programs other than the solution. Its failures are never the solution's.
pub struct Helper {
    pub role: Role,
    pub source: PathBuf,
    pub program: Program,
}

impl Helper {
    /// `None` if the problem has no such program.
    pub fn build(
        runner: &mut Runner,
        builder: &Builder,
        problem: &Problem,
        role: Role,
    ) -> Result<Option<Self>> {
        let Some(source) = problem.source(role)? else {
            return Ok(None);
        };
        let settings = &problem.settings;
        let target = Target {
            source: &source,
            settings,
            profile: Profile::Judge,
            limits: settings.helper_limits(),
        };
        match builder.build(runner, &target)? {
            Build::Ready(program) => Ok(Some(Self { role, source, program })),
            Build::Rejected(message) => Err(Error::new(format!(
                "the {} {} does not compile\n{message}",
                role.noun(),
                shown(&source)
            ))),
        }
    }

    /// "the checker problems/a/checker.cpp"
    pub fn title(&self) -> String {
        format!("the {} {}", self.role.noun(), shown(&self.source))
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
