//! A checker, an interactor, a generator, a validator or a brute force, built and ready to run.

use super::crash;
use crate::build::{self, Build, BuildTarget, Built, Profile};
use crate::problem::settings::{Family, Protocol};
use crate::problem::{Problem, Role, Source};
use crate::run::{NamedFiles, Program, Run, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::text::{printable, shown};

/// A built program other than the solution. Its failure is an error, and never a verdict.
#[derive(Clone)]
pub struct Helper {
    pub role: Role,
    pub source: Source,
    pub program: Program,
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
        Self::build_source(runner, cache, problem, source, role).map(Some)
    }

    pub fn build_source(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        source: &Source,
        role: Role,
    ) -> Result<Self> {
        Self::build_as(runner, cache, problem, source, role, Profile::Judge)
    }

    pub(super) fn build_as(
        runner: &mut Runner,
        cache: &Cache,
        problem: &Problem,
        source: &Source,
        role: Role,
        profile: Profile,
    ) -> Result<Self> {
        let mut source = source.clone();
        // On Windows, testlib's validators, which are C++, want CRLF unless they are told otherwise.
        if cfg!(windows) && role == Role::Validator && source.language.family == Family::C {
            source.language.flags.push("-DFOR_LINUX".to_owned());
        }
        match build::build(
            runner,
            cache,
            &BuildTarget { profile, ..BuildTarget::helper(problem, &source) },
        )? {
            Build::Ready(Built { mut program, .. }) => {
                // A brute force may use the problem's named files, or stdin and stdout.
                if role == Role::Brute {
                    program.files =
                        NamedFiles { are_optional: true, ..problem.settings.named_files() };
                }
                Ok(Self { role, source, program })
            }
            Build::Rejected(message) => {
                let (noun, path) = (role.noun(), shown(&source.path));
                let error = Error::new(format!("the {noun} {path} does not compile\n{message}"));
                Err(build::with_advice(error, &source, &message))
            }
        }
    }

    pub(super) fn is_atcoders(&self) -> bool {
        self.source.protocol == Protocol::AtCoder
    }

    /// "the checker problems/a/checker.cpp"
    pub fn title(&self) -> String {
        format!("the {} {}", self.role.noun(), shown(&self.source.path))
    }

    /// An error that says how the helper ended, followed by the end of its stderr.
    pub fn failure(&self, run: &Run) -> Error {
        self.failure_saying(run, &printable(&run.stderr.kept))
    }

    /// Like [`Self::failure`], with `message` in place of the stderr.
    pub(super) fn failure_saying(&self, run: &Run, message: &str) -> Error {
        const LINES: usize = 8;
        let lines: Vec<&str> = message.lines().collect();
        let last_lines = lines[lines.len().saturating_sub(LINES)..].join("\n");
        let cause = crash::cause(message).filter(|cause| !last_lines.contains(cause));
        let cause = cause.map_or_else(String::new, |cause| format!(": {cause}"));
        Error::new(format!("{} {run}{cause}\n{last_lines}", self.title()).trim_end())
    }
}
