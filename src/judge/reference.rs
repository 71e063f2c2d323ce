//! Where the expected output of a new input comes from, and whether that input is valid.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::attempt::Finding;
use super::grader::CaseFiles;
use super::{Grader, Helper, Obstacle, Solution, Validity, crash};
use crate::build::Profile;
use crate::problem::{Problem, Role};
use crate::run::{Program, Run, RunFile, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, TextFile};
use crate::support::text::{printable, shown};
use crate::support::verdict::Verdict;

/// An expected output, in the runner's scratch folder.
pub struct Answer {
    pub path: PathBuf,
    /// The program that gave it.
    author: String,
    /// Why the solution had to answer instead of a brute force.
    caveat: Option<String>,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    FromBruteForce,
    /// From the solution, as there is no brute force.
    SolutionsOwn,
    /// From the solution, as the brute force crashed or ran out of time or memory.
    BruteForceFailed,
}

/// Where it came from.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {}", self.author)?;
        match &self.caveat {
            Some(caveat) => write!(
                f,
                "\n  note: this is only the solution's own answer, so check it yourself: {caveat}"
            ),
            None => Ok(()),
        }
    }
}

impl Answer {
    /// Runs `program`, and returns the run and the file that holds its output.
    pub fn run(runner: &mut Runner, program: &Program, input: &Path) -> Result<(Run, PathBuf)> {
        let path = runner.folder.path(RunFile::NewAnswer);
        Ok((runner.run(program, Some(input), &mut files::recreate(&path)?)?, path))
    }
}

/// A problem's validator and brute force, with its solution to fall back on.
pub struct Reference<'a> {
    cache: &'a Cache,
    problem: &'a Problem,
    validator: Option<Helper>,
    /// Each is built when it is first needed.
    brute: OnceLock<Result<Option<Helper>>>,
    grader: OnceLock<Result<Grader>>,
    solution: OnceLock<Result<Solution, Obstacle>>,
}

impl<'a> Reference<'a> {
    pub fn new(runner: &mut Runner, cache: &'a Cache, problem: &'a Problem) -> Result<Self> {
        let validator = Helper::build(runner, cache, problem, Role::Validator)?;
        Ok(Self {
            cache,
            problem,
            validator,
            brute: OnceLock::new(),
            grader: OnceLock::new(),
            solution: OnceLock::new(),
        })
    }

    /// Checks an input with the validator or else the shape, and returns it as programs see it.
    pub fn admit(&self, runner: &mut Runner, input: &Path) -> Result<PathBuf> {
        let input = TextFile::new(input, self.problem.settings.rules.form());
        let clean = input.on_disk(runner.folder.path(RunFile::CleanNewInput))?;
        let flaw = match (&self.validator, &self.problem.settings.shape) {
            (Some(validator), _) => match validator.validate(runner, &clean)? {
                Validity::Valid => None,
                Validity::Invalid(why) => Some(why),
            },
            (None, Some(shape)) => shape.read(&input.read_all()?).err(),
            (None, None) => None,
        };
        flaw.map_or(Ok(clean), |why| Err(why.during("the input is not valid:")))
    }

    /// Whether `answer` would pass on a case that has this expected file.
    pub fn accepts(
        &self,
        runner: &mut Runner,
        input: &Path,
        expected: &Path,
        answer: &Answer,
    ) -> Result<bool> {
        let grader = self.grader.get_or_init(|| Grader::build(runner, self.cache, self.problem));
        let grader = grader.as_ref().map_err(Clone::clone)?;
        TextFile::raw(&answer.path).copy_to(&runner.folder.path(RunFile::Output))?;
        let [input, expected] =
            [input, expected].map(|path| TextFile::new(path, grader.rules.form()));
        match grader.check(runner, &CaseFiles { input, expected: Some(expected), pass: 1 })? {
            Finding::HelperBroke(error) => Err(error),
            finding => Ok(finding.is_right()),
        }
    }

    pub fn answer(&self, runner: &mut Runner, input: &Path) -> Result<Answer, Obstacle> {
        let brute =
            self.brute.get_or_init(|| Helper::build(runner, self.cache, self.problem, Role::Brute));
        let Some(brute) = brute.as_ref().map_err(Clone::clone)? else {
            let caveat = "there is no brute force".to_owned();
            return self.solutions_answer(runner, input, Standing::SolutionsOwn, caveat);
        };
        let (run, path) = Answer::run(runner, &brute.program, input)?;
        if run.succeeded() {
            let standing = Standing::FromBruteForce;
            return Ok(Answer { path, author: brute.title(), caveat: None, standing });
        }
        let stderr = printable(&run.stderr.kept);
        let cause = crash::cause(&stderr).or(stderr.lines().last().map(str::to_owned));
        let cause = cause.map_or_else(String::new, |cause| format!(": {cause}"));
        let caveat = format!("{} {run}{cause}", brute.title());
        self.solutions_answer(runner, input, Standing::BruteForceFailed, caveat)
    }

    fn solutions_answer(
        &self,
        runner: &mut Runner,
        input: &Path,
        standing: Standing,
        caveat: String,
    ) -> Result<Answer, Obstacle> {
        let solution = self
            .solution
            .get_or_init(|| Solution::build(runner, self.cache, self.problem, Profile::Judge));
        let solution = solution.as_ref().map_err(Clone::clone)?;
        let author =
            format!("the solution {}", solution.source.as_deref().map(shown).unwrap_or_default());
        let (run, path) = Answer::run(runner, &solution.program, input)?;
        if run.succeeded() && !run.printed_instead {
            return Ok(Answer { path, author, caveat: Some(caveat), standing });
        }
        let ending = solution.describe(&run);
        let stderr = printable(&run.stderr.kept);
        let message = format!("nothing can answer: {caveat}, and {author} {ending}\n{stderr}");
        Err(Obstacle { verdict: Verdict::RuntimeError, error: Error::new(message.trim_end()) })
    }
}
