//! `judge shrink`, which is also how `judge stress` ends once it has found a failure.

use std::path::PathBuf;

use clap::Args;

use crate::build::Profile;
use crate::context::{Common, ProgramFlags, give_up, start_pool};
use crate::judge::{Obstacle, ProblemResult};
use crate::problem::load::Workspace;
use crate::problem::settings::Flags;
use crate::problem::{Case, CaseName, Problem, Role};
use crate::report::{self, Console, Rerun, Stream};
use crate::run::{Cancel, Pool, RunFile};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder, TextFile};
use crate::support::text::shown;
use crate::support::verdict::{Status, Verdict};
use crate::tools::author::create_numbered_case;
use crate::tools::shape::Format;
use crate::tools::shape::failing_test::Inquiry;
use crate::tools::stress::{self, Counterexample, StressPrograms};

#[derive(Args)]
pub struct Shrink {
    /// The case that fails
    #[arg(value_name = "PROBLEM/CASE")]
    pub target: String,
    /// Use this brute force instead of the problem's own
    #[arg(long, value_name = "FILE")]
    pub brute: Option<PathBuf>,
    #[command(flatten)]
    pub programs: ProgramFlags,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

pub fn run(args: &Shrink, console: &Console, rerun: &Rerun) -> Result<Status> {
    let overrides = args.programs.overrides(args.common.overrides(&args.settings));
    let workspace = Workspace::open(overrides.with(Role::Brute, &args.brute))?;
    // New cases need a name that none of the others has.
    let (selected, _) = workspace.problem_with_cases(Some(&args.target))?;
    let problem = &workspace.problem(Some(&selected.handle))?;
    let case = selected.cases.only(&args.target)?;
    report::warnings(console, &problem.warnings);
    let pool = &mut start_pool(&workspace, &args.common, Cancel::default());
    let profile = args.programs.solution.profile();
    Workshop::open(pool, console, rerun, &workspace, problem, profile, &[Role::Brute])
        .and_then(|workshop| Ok(workshop.shrink_case(pool, case)?))
        .or_else(|obstacle| give_up(console, problem, obstacle))
}

/// A problem with its programs built, and the means to report on it.
pub(super) struct Workshop<'a> {
    pub console: &'a Console,
    pub rerun: &'a Rerun,
    pub cache: &'a Cache,
    pub problem: &'a Problem,
    pub programs: StressPrograms,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Generated,
    /// It is a case already.
    Stored,
}

impl<'a> Workshop<'a> {
    pub fn open(
        pool: &mut Pool,
        console: &'a Console,
        rerun: &'a Rerun,
        Workspace { cache, .. }: &'a Workspace,
        problem: &'a Problem,
        profile: Profile,
        helpers: &[Role],
    ) -> Result<Self, Obstacle> {
        console.progress("compiling".to_owned());
        let programs = StressPrograms::build(pool, cache, problem, profile, helpers)?;
        report::compiler_warnings(console, programs.solution.fresh_warnings());
        Ok(Self { console, rerun, cache, problem, programs })
    }

    fn shrink_case(&self, pool: &mut Pool, case: &Case) -> Result<Status> {
        let Self { console, problem, programs, .. } = self;
        let runner = pool.runner()?;
        let scratch = ScratchFolder::new_in(&self.cache.scratch())?;
        let file = TextFile::new(&case.input, problem.settings.rules.form());
        let text = file.read_all()?;
        let input = file.on_disk(runner.folder.path(RunFile::CleanNewInput))?;
        let answer = case.expected.path();
        let attempt = programs.attempt(runner, &input, answer)?;
        let example =
            Counterexample::of(attempt, text, answer, &scratch.path().join("original.out"))?;
        match (example.result.verdict, example.result.complaint()) {
            (Verdict::JudgeError, Some(error)) => return Err(error),
            (Verdict::Accepted, _) => {
                console.say(format!(
                    "{}/{} does not fail, so there is nothing to shrink",
                    problem.name, case.name
                ));
                return Ok(Status::Passed);
            }
            (verdict, _) => {
                console.say(stress::report::stored(console.out, verdict, case, &example))
            }
        }
        if example.symptom.needs_answer() && !problem.is_interactive() {
            problem.required(Role::Brute)?;
        }
        if let Some(Err(misfit)) =
            problem.settings.shape.as_ref().map(|shape| shape.read(&example.input))
        {
            return Err(misfit.during(&format!("in {},", shown(&case.input))));
        }
        self.shrink_and_save(pool, example, Origin::Stored)
    }

    pub fn shrink_and_save(
        &self,
        pool: &mut Pool,
        example: Counterexample,
        origin: Origin,
    ) -> Result<Status> {
        let (console, scratch) = (self.console, ScratchFolder::new_in(&self.cache.scratch())?);
        let mut on_progress = |tried, best: &Counterexample| {
            let size = best.input.len();
            console.progress(format!(
                "shrinking: {size} bytes after {tried} candidates; Ctrl-C keeps this"
            ));
        };
        let format = self.format_of(&example);
        let shrunk = stress::shrink(
            pool,
            &self.programs,
            format,
            &example,
            scratch.path(),
            &mut on_progress,
        );
        console.end_progress();
        console.say(stress::report::shrinking(&shrunk, &example));

        // Only an input that is known to be valid becomes a case.
        let (case, guess) = match shrunk.smaller {
            Some(smaller) if shrunk.is_valid => (Some(smaller), None),
            guess => ((origin == Origin::Generated).then_some(example), guess),
        };
        let name = case.map(|case| self.save(pool, case)).transpose()?;
        if let Some(guess) = guess {
            self.keep_guess(&guess, &name.unwrap_or_else(|| CaseName::new("shrunk")))?;
        }
        Ok(Status::Failed)
    }

    fn format_of(&self, example: &Counterexample) -> Format<'_> {
        let supply = &self.programs.supply;
        match supply.shape.as_deref().map(|shape| (shape, shape.read(&example.input))) {
            Some((shape, Ok(_))) => return Format::Given(shape),
            Some((_, Err(misfit))) => {
                let warning = "the shape cannot shrink what the generator printed:";
                self.console.remark(format!(
                    "{} {}",
                    self.console.err.warning(warning),
                    misfit.message()
                ));
            }
            None => {}
        }
        if supply.validator.is_some() { Format::KnownToValidator } else { Format::Unknown }
    }

    fn save(&self, pool: &mut Pool, mut case: Counterexample) -> Result<CaseName> {
        let Self { console, rerun, cache, problem, programs } = self;
        // A case with no answer would be a JE in every later run.
        let (name, path, rerun) = if case.answer.is_none() && problem.needs_expected() {
            let name = CaseName::new("shrunk");
            let path = self.keep(&case, &name)?;
            let rerun = rerun.on_input(problem, &path);
            (name, path, rerun)
        } else {
            let (name, path) = create_numbered_case(
                &problem.cases,
                "stress",
                &case.input,
                case.answer.as_deref(),
            )?;
            let rerun = rerun.command(&problem.handle, &name);
            (name, path, rerun)
        };
        case.move_files(&cache.failed_output(&problem.name, &name))?;
        case.result.name = name.clone();
        if let Some(shape) = &programs.supply.shape {
            let StressPrograms { grader, solution, brute, .. } = programs;
            let inquiry = Inquiry { shape, grader, solution, brute: brute.as_ref() };
            // After Ctrl-C this fails, and the case is shown all the same.
            let _ = inquiry.name_test(
                pool.runner()?,
                &mut case.result,
                &case.input,
                case.answer.as_deref(),
            );
        }
        let heading = ProblemResult::new(problem, &programs.solution);
        console.write(
            Stream::Stdout,
            &stress::report::saved(console.out, &heading, &case, &path, rerun),
        );
        Ok(name)
    }

    fn keep_guess(&self, guess: &Counterexample, name: &CaseName) -> Result<()> {
        let console = self.console;
        console.write(
            Stream::Stdout,
            &stress::report::guess(console.out, guess, &self.keep(guess, name)?),
        );
        let missing = self.problem.required(Role::Validator).err();
        let help = missing.as_ref().and_then(|missing| missing.advice()).unwrap_or_default();
        let risk =
            "the guess is unvalidated and may break the problem's constraints, so it is no case";
        console.say(
            console.out.warning(&format!("{risk}; to save small cases, give a --shape, or {help}")),
        );
        Ok(())
    }

    /// Puts an input that is no case into the cache.
    fn keep(&self, example: &Counterexample, name: &CaseName) -> Result<PathBuf> {
        let path = self.cache.unused_input(&format!("{}-{name}", self.problem.name));
        files::replace(&path, example.input.as_slice()).map(|()| path)
    }
}
