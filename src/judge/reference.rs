//! Where the expected output of a new input comes from, and whether that input is valid.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fmt, io};

use super::attempt::verdict_of_run;
use super::{Harness, Helper, Obstacle, crash};
use crate::build::{Builder, Profile};
use crate::error::{Error, Result};
use crate::files::{self, TextFile};
use crate::process::{End, Program, Run, Runner};
use crate::project::{Problem, Role};
use crate::text::{printable, shown};
use crate::verdict::Verdict;

pub enum Validity {
    Valid,
    Invalid(Error),
}

impl Helper {
    /// Runs a validator.
    pub fn validate(&self, runner: &mut Runner, input: &Path) -> Result<Validity> {
        let run = runner.run(&self.program, Some(input), &mut io::sink())?;
        Ok(match run.end {
            End::Exited(0 | 42) => Validity::Valid,
            _ => Validity::Invalid(self.failure(&run)),
        })
    }
}

/// An expected output, in the runner's scratch folder.
pub struct Answer {
    pub path: PathBuf,
    /// The program that gave it.
    author: String,
    /// Why the solution had to answer instead of a brute force.
    caveat: Option<String>,
    /// The brute force did not run out of time or memory: it failed.
    pub brute_crashed: bool,
}

/// Where it came from.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {}", self.author)?;
        match &self.caveat {
            Some(caveat) => write!(f, "\n  note: check it yourself, since {caveat}"),
            None => Ok(()),
        }
    }
}

impl Answer {
    /// Runs `program`, and returns the run and the file that holds its output.
    pub fn run(runner: &mut Runner, program: &Program, input: &Path) -> Result<(Run, PathBuf)> {
        let path = runner.scratch_path("answer");
        Ok((runner.run(program, Some(input), &mut files::recreate(&path)?)?, path))
    }
}

/// A problem's validator and brute force, with its solution to fall back on.
pub struct Reference<'a> {
    builder: &'a Builder,
    problem: &'a Problem,
    validator: Option<Helper>,
    /// Each is built when it is first needed.
    brute: OnceLock<Result<Option<Helper>>>,
    solution: OnceLock<Result<Harness, Obstacle>>,
}

impl<'a> Reference<'a> {
    pub fn new(runner: &mut Runner, builder: &'a Builder, problem: &'a Problem) -> Result<Self> {
        let validator = Helper::build(runner, builder, problem, Role::Validator)?;
        Ok(Self { builder, problem, validator, brute: OnceLock::new(), solution: OnceLock::new() })
    }

    /// Checks an input with the validator, if there is one, and returns it as programs should see it.
    pub fn admit(&self, runner: &mut Runner, input: &Path) -> Result<PathBuf> {
        let spare = runner.scratch_path("clean-input");
        let clean =
            TextFile::new(input, self.problem.settings.rules.form()).on_disk(&spare)?.to_owned();
        match self
            .validator
            .as_ref()
            .map(|validator| validator.validate(runner, &clean))
            .transpose()?
        {
            Some(Validity::Invalid(why)) => {
                Err(Error::new(format!("the input is not valid: {why}")))
            }
            _ => Ok(clean),
        }
    }

    pub fn answer(&self, runner: &mut Runner, input: &Path) -> Result<Answer, Obstacle> {
        let brute = self
            .brute
            .get_or_init(|| Helper::build(runner, self.builder, self.problem, Role::Brute));
        let mut brute_crashed = false;
        let caveat = match brute.as_ref().map_err(Clone::clone)? {
            None => "there is no brute force".to_owned(),
            Some(brute) => match Answer::run(runner, &brute.program, input)? {
                (run, path) if run.succeeded() => {
                    return Ok(Answer { path, author: brute.title(), caveat: None, brute_crashed });
                }
                (run, _) => {
                    brute_crashed = verdict_of_run(&run) == Some(Verdict::RuntimeError);
                    let stderr = printable(&run.stderr);
                    let cause = crash::cause(&stderr).or(stderr.lines().last().map(str::to_owned));
                    format!(
                        "{} {run}{}",
                        brute.title(),
                        cause.map_or_else(String::new, |cause| format!(": {cause}"))
                    )
                }
            },
        };
        let harness = self
            .solution
            .get_or_init(|| Harness::build(runner, self.builder, self.problem, Profile::Judge));
        let harness = harness.as_ref().map_err(Clone::clone)?;
        let author =
            format!("the solution {}", harness.source.as_deref().map(shown).unwrap_or_default());
        match Answer::run(runner, &harness.solution, input)? {
            (run, path) if run.succeeded() => {
                Ok(Answer { path, author, caveat: Some(caveat), brute_crashed })
            }
            (run, _) => {
                let message = format!(
                    "nothing can answer: {caveat}, and {author} {run}\n{}",
                    printable(&run.stderr)
                );
                Err(Obstacle {
                    verdict: Verdict::RuntimeError,
                    error: Error::new(message.trim_end()),
                })
            }
        }
    }
}
