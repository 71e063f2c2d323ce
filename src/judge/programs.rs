//! A problem's programs, each built when it is first needed, and the things that they do together.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::heuristic;
use super::{Attempt, CaseResult, Detail, Helper, ProblemResult, Referee, SetupFailure, Solution};
use crate::build::Profile;
use crate::problem::{Arguments, Case, NamedValidator, Problem, Role};
use crate::run::{End, Pool, RunFile, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::verdict::Verdict;

pub struct Programs<'a> {
    pub problem: &'a Problem,
    pub cache: &'a Cache,
    pub profile: Profile,
    detail: Detail,
    solution: OnceLock<Result<Solution, SetupFailure>>,
    referee: OnceLock<Result<Referee>>,
    validators: OnceLock<Result<Vec<Validator>>>,
    /// The brute force, the generator and a package's scorer.
    helpers: BTreeMap<Role, OnceLock<Result<Helper>>>,
}

struct Validator {
    name: String,
    helper: Helper,
}

pub enum Validity {
    Valid,
    Invalid(Error),
}

impl<'a> Programs<'a> {
    pub fn new(problem: &'a Problem, cache: &'a Cache) -> Self {
        Self {
            problem,
            cache,
            profile: Profile::Judge,
            detail: Detail::Failures,
            solution: OnceLock::new(),
            referee: OnceLock::new(),
            validators: OnceLock::new(),
            helpers: problem.sources.keys().map(|&role| (role, OnceLock::new())).collect(),
        }
    }

    pub fn with_profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Builds the programs of these roles in parallel. A helper's failure outranks a CE.
    pub fn build_all(&self, pool: &mut Pool, roles: &[Role]) -> Result<(), SetupFailure> {
        let built = pool.map(roles, |runner, &role| self.build(runner, role))?;
        let failures = built.into_iter().filter_map(Result::err);
        failures.max_by_key(|failure| failure.verdict.status()).map_or(Ok(()), Err)
    }

    /// Builds the program of one role. Only a missing solution is a failure.
    pub fn build(&self, runner: &mut Runner, role: Role) -> Result<(), SetupFailure> {
        match role {
            Role::Main => _ = self.solution(runner)?,
            Role::Checker | Role::Interactor => _ = self.referee(runner)?,
            Role::Validator => _ = self.validators(runner)?,
            Role::Brute | Role::Generator | Role::Scorer => _ = self.helper(runner, role)?,
        }
        Ok(())
    }

    pub fn solution(&self, runner: &mut Runner) -> Result<&Solution, SetupFailure> {
        let build = || Solution::build(runner, self.cache, self.problem, self.profile);
        self.solution.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    pub fn referee(&self, runner: &mut Runner) -> Result<&Referee> {
        let build = || Referee::build(runner, self.cache, self.problem, self.detail);
        self.referee.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    /// `None` if the problem has no such program.
    pub fn helper(&self, runner: &mut Runner, role: Role) -> Result<Option<&Helper>> {
        let Some(source) = self.problem.source(role)? else { return Ok(None) };
        let build = || Helper::build_source(runner, self.cache, self.problem, source, role);
        self.helpers[&role].get_or_init(build).as_ref().map(Some).map_err(Clone::clone)
    }

    fn validators(&self, runner: &mut Runner) -> Result<&[Validator]> {
        let build_one = |NamedValidator { name, source }| {
            let helper =
                Helper::build_source(runner, self.cache, self.problem, &source, Role::Validator)?;
            Ok(Validator { name, helper })
        };
        let build = || self.problem.all_validators()?.into_iter().map(build_one).collect();
        self.validators.get_or_init(build).as_deref().map_err(Clone::clone)
    }

    /// Asks every validator or, if there is none, the shape. `input` is as programs read it.
    pub fn validate(
        &self,
        runner: &mut Runner,
        input: &Path,
        arguments: &Arguments,
    ) -> Result<Validity> {
        let validators = self.validators(runner)?;
        if validators.is_empty()
            && let Some(shape) = &self.problem.shape
            && let Err(why) = shape.read(&TextFile::raw(input).read_all()?)
        {
            return Ok(Validity::Invalid(why));
        }
        let valid_statuses = self.problem.rules.valid_statuses;
        for Validator { name, helper } in validators {
            let mut program = helper.program.with_args(arguments.for_validator(name));
            program.working_files.extend(arguments.files.clone());
            let run = runner.run(&program, Some(input), &mut io::sink())?;
            if !matches!(run.end, End::Exited(status) if valid_statuses.contains(&status)) {
                return Ok(Validity::Invalid(helper.failure(&run)));
            }
        }
        Ok(Validity::Valid)
    }

    /// A file with `input` as programs read it: the input itself, or a clean copy.
    pub fn clean_input(&self, runner: &Runner, input: &Path) -> Result<PathBuf> {
        TextFile::new(input, self.problem.form())
            .on_disk(runner.folder.path(RunFile::CleanNewInput))
    }

    /// The clean form of a new input, or an error if it is not valid.
    pub fn require_valid(&self, runner: &mut Runner, input: &Path) -> Result<PathBuf> {
        let clean = self.clean_input(runner, input)?;
        match self.validate(runner, &clean, &Arguments::default())? {
            Validity::Valid => Ok(clean),
            Validity::Invalid(why) => Err(why.during("the input is not valid:")),
        }
    }

    /// The problem's result before any case has run.
    pub fn empty_result(&self, runner: &mut Runner) -> Result<ProblemResult, SetupFailure> {
        Ok(ProblemResult::new(self.problem, self.solution(runner)?))
    }

    /// Judges a solution on one case, and keeps its output if that is to be shown.
    pub fn run_case(&self, runner: &mut Runner, solution: &Solution, case: &Case) -> CaseResult {
        let mut run = || {
            let referee =
                self.referee(runner)?.for_case(&case.arguments, &solution.program.working_files);
            let solution = solution.for_case(&case.arguments);
            let attempt =
                referee.attempt(runner, &solution, &case.input, referee.expected_file(case)?)?;
            if let Some(folder) = heuristic::outputs_folder(self.problem, self.cache) {
                attempt.keep_output(&case.name.file_in(&folder, "txt"))?;
            }
            let path = self.output_path(&attempt, case);
            attempt.into_result(&case.name, |size| {
                self.cache.reserve_room_for_output(size).then_some(path)
            })
        };
        run().unwrap_or_else(|error| CaseResult::unjudged(&case.name, &error)).counted_as(case)
    }

    fn output_path(&self, attempt: &Attempt, case: &Case) -> PathBuf {
        let mut folder = match attempt.verdict() {
            Verdict::Accepted | Verdict::Ran => self.cache.shown_outputs(&self.problem.name),
            _ => self.cache.failed_outputs(&self.problem.name),
        };
        folder.extend(&attempt.solution.submission_name);
        case.name.file_in(&folder, "out")
    }
}
