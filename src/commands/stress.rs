//! `judge stress`: search, shrink, save.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use super::start_pool;
use crate::cli::Stress;
use crate::error::{Error, Result};
use crate::files;
use crate::judge::{Obstacle, ProblemResult};
use crate::load::{Workspace, create_numbered_case};
use crate::problem::{Problem, Role};
use crate::process::{Cancel, Pool};
use crate::report::{self, Console, Rerun, Stream};
use crate::stress::{self, Counterexample, Plan, Searched, StressPrograms};
use crate::verdict::Status;

pub fn run(args: &Stress, console: &Console, rerun: &Rerun) -> Result<Status> {
    let overrides = args.programs.overrides(args.common.overrides(&args.settings));
    let workspace = Workspace::open(
        overrides.with(Role::Brute, &args.brute).with(Role::Generator, &args.generator),
    )?;
    let problem = workspace.problem(args.problem.as_deref())?;
    report::warnings(console, &problem.warnings);
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    let stress = StressRun { args, console, rerun, workspace, problem };
    stress.search(&mut pool).or_else(|obstacle| {
        console.end_progress();
        if let Error::Cancelled = obstacle.error {
            return Err(obstacle.error);
        }
        console
            .write(Stream::Stderr, &report::obstacle(console.err, &stress.problem.name, &obstacle));
        Ok(obstacle.verdict.status())
    })
}

struct StressRun<'a> {
    args: &'a Stress,
    console: &'a Console,
    rerun: &'a Rerun,
    workspace: Workspace,
    problem: Problem,
}

impl StressRun<'_> {
    fn search(&self, pool: &mut Pool) -> Result<Status, Obstacle> {
        let Self { args, console, workspace, problem, .. } = self;
        // A short seed is easy to retype, and fits the `int` of any generator.
        let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        let runs = args.runs.get();
        let started = Instant::now();
        console.progress("compiling".to_owned());
        let programs = StressPrograms::build(
            pool,
            &workspace.cache,
            problem,
            args.programs.solution.profile(),
        )?;
        report::compiler_warnings(console, programs.solution.fresh_warnings());
        let outputs = workspace.cache.failed_outputs(&problem.name);
        let on_pass = |done| console.progress(format!("stress: {done} of {runs} runs passed"));
        let plan = Plan { runs, seed };
        let searched = stress::search(pool, &programs, plan, &outputs, on_pass)?;
        console.end_progress();
        console.say(report::stress::search(console.out, plan, &searched, started.elapsed()));
        match searched {
            Searched::Passed { .. } => Ok(Status::Passed),
            Searched::Failed(found) => {
                self.shrink_and_save(pool, &programs, found.example)?;
                Ok(Status::Failed)
            }
        }
    }

    fn shrink_and_save(
        &self,
        pool: &mut Pool,
        programs: &StressPrograms,
        example: Counterexample,
    ) -> Result<()> {
        let Self { console, rerun, workspace, problem, .. } = self;
        let output = workspace.cache.failed_output(
            &problem.name,
            &problem.cases.free_names("stress").next().unwrap_or_default(),
        );
        let shrunk = stress::shrink(pool.runner()?, programs, &example, &output, |tried, best| {
            let size = best.input.len();
            console.progress(format!(
                "shrinking: {size} bytes after {tried} candidates; Ctrl-C keeps this"
            ));
        });
        console.end_progress();

        console.say(report::stress::shrinking(&shrunk, &example));

        // Only an input that is known to be valid becomes a case.
        let (mut case, guess) = match shrunk.smaller {
            Some(smaller) if programs.validator.is_some() => (smaller, None),
            guess => (example, guess),
        };
        let (name, path) =
            create_numbered_case(&problem.cases, "stress", &case.input, case.answer.as_deref())?;
        case.result.name = name;
        console.write(
            Stream::Stdout,
            &report::stress::saved(
                console.out,
                &ProblemResult::new(problem, &programs.solution),
                &case,
                &path,
                rerun,
            ),
        );
        if let (Some(guess), Err(missing)) = (guess, problem.required(Role::Validator)) {
            let kept =
                workspace.cache.unused_input(&format!("{}-{}", problem.name, case.result.name));
            files::replace(&kept, guess.input.as_slice())?;
            console.write(Stream::Stdout, &report::stress::guess(console.out, &guess, &kept));
            let risk = "the guess is unvalidated and may break the problem's constraints, so the case \
                        is the generator's own input";
            let help = missing.advice().unwrap_or_default();
            console.say(console.out.warning(&format!("{risk}; to save small cases, {help}")));
        }
        Ok(())
    }
}
