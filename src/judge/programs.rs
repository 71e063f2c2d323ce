//! A problem's programs, built and ready to run.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use super::{Obstacle, crash};
use crate::build::{self, Build, Built, Profile, Target};
use crate::problem::settings::Family;
use crate::problem::{Arguments, Problem, Role, Source};
use crate::run::{End, NamedFiles, Program, Run, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::text::{printable, shown};
use crate::support::verdict::Verdict;

/// A program whose runs get a verdict.
#[derive(Clone)]
pub struct Solution {
    pub program: Program,
    /// `None` for a ready command.
    pub source: Option<PathBuf>,
    /// Building with [`Profile::Debug`] would add checks that this build lacks.
    pub(super) has_unused_checks: bool,
    /// The compiler's, a line each.
    pub(super) warnings: Vec<String>,
    is_fresh: bool,
}

impl Solution {
    pub fn build(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, Obstacle> {
        let Some(line) = &problem.command else {
            return Self::of(runner, cache, problem, problem.required(Role::Main)?, profile);
        };
        let program = build::ready_command(line, profile, problem)?;
        Ok(Self::without_source(Program { files: problem.settings.files.clone(), ..program }))
    }

    pub(super) fn without_source(program: Program) -> Self {
        Self {
            program,
            source: None,
            has_unused_checks: false,
            warnings: Vec::new(),
            is_fresh: false,
        }
    }

    pub fn target<'a>(problem: &'a Problem, source: &'a Source, profile: Profile) -> Target<'a> {
        let toolchain = &problem.toolchain;
        let limits = problem.settings.solution_limits;
        Target { source, toolchain, profile, is_local: toolchain.is_local, limits }
    }

    /// Any solution to the problem.
    pub fn of(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        source: &Source,
        profile: Profile,
    ) -> Result<Self, Obstacle> {
        let Source { path, language, .. } = source;
        let has_unused_checks = profile == Profile::Judge && !language.debug_flags.is_empty();
        match build::build(runner, cache, &Self::target(problem, source, profile))? {
            Build::Ready(Built { program, warnings, is_fresh }) => Ok(Self {
                program: Program { files: problem.settings.files.clone(), ..program },
                source: Some(path.clone()),
                has_unused_checks,
                warnings,
                is_fresh,
            }),
            Build::Rejected(message) => Err(Obstacle {
                verdict: Verdict::CompileError,
                error: Error::new(format!("{} does not compile\n{message}", shown(path))),
            }),
        }
    }

    /// With the arguments that a package gives it on one case.
    pub fn for_case(&self, arguments: &Arguments) -> Cow<'_, Self> {
        if arguments.solution.is_empty() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self { program: self.program.with_args(&arguments.solution), ..self.clone() })
    }

    /// The warnings, if the build was made just now.
    pub fn fresh_warnings(&self) -> &[String] {
        if self.is_fresh { &self.warnings } else { &[] }
    }

    /// How a run of it went wrong.
    pub fn describe(&self, run: &Run) -> String {
        match &self.program.files.output {
            Some(file) if run.printed_instead && run.succeeded() => {
                format!("printed to stdout, but the answer belongs in the file {file}")
            }
            _ => run.to_string(),
        }
    }
}

/// Any other program of a problem. Its failures are never the solution's.
#[derive(Clone)]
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
        let Some(source) = problem.source(role)? else { return Ok(None) };
        Self::of(runner, cache, problem, source, role).map(Some)
    }

    pub fn of(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        source: &Source,
        role: Role,
    ) -> Result<Self> {
        let mut source = source.clone();
        // On Windows, testlib's validators want CRLF unless they are told otherwise.
        if cfg!(windows) && role == Role::Validator && source.language.family == Family::C {
            source.language.flags.push("-DFOR_LINUX".to_owned());
        }
        let target = Target {
            source: &source,
            toolchain: &problem.toolchain,
            profile: Profile::Judge,
            is_local: false,
            limits: problem.settings.helper_limits,
        };
        match build::build(runner, cache, &target)? {
            Build::Ready(Built { mut program, .. }) => {
                if role == Role::Brute {
                    program.files =
                        NamedFiles { are_optional: true, ..problem.settings.files.clone() };
                }
                Ok(Self { role, source, program })
            }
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
            // testlib accepts with 0, and Kattis with 42.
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
        self.failure_saying(run, &printable(&run.stderr.kept))
    }

    pub(super) fn failure_saying(&self, run: &Run, message: &str) -> Error {
        const LINES: usize = 8;
        let lines: Vec<&str> = message.lines().collect();
        let last_lines = lines[lines.len().saturating_sub(LINES)..].join("\n");
        let cause = crash::cause(message).filter(|cause| !last_lines.contains(cause));
        let cause = cause.map_or_else(String::new, |cause| format!(": {cause}"));
        Error::new(format!("{} {run}{cause}\n{last_lines}", self.title()).trim_end())
    }
}
