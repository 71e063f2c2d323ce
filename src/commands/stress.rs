//! `judge stress`: search, shrink, save.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use super::start_pool;
use crate::build::Builder;
use crate::cli::Stress;
use crate::error::Result;
use crate::judge::Obstacle;
use crate::process::{Cancel, Pool};
use crate::project::{Cases, Problem, Project, Role, Workspace};
use crate::report::{self, Console, Look, Rerun, Stream};
use crate::stress::{self, Counterexample, Plan, Programs, Searched};
use crate::verdict::Status;

pub fn run(args: &Stress, console: &Console) -> Result<Status> {
    let workspace =
        Workspace::open(args.common.root.as_deref(), args.programs.overrides(&args.settings))?;
    let problem = workspace.problem(&args.problem)?;
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    let look = args.common.look(Stream::Stdout);
    let hunt = Hunt { args, console, look, workspace, problem };
    hunt.search(&mut pool).or_else(|obstacle| {
        console.end_progress();
        pool.check_cancelled()?;
        let look = args.common.look(Stream::Stderr);
        console.write(Stream::Stderr, &report::obstacle(look, &hunt.problem.name, &obstacle));
        Ok(obstacle.verdict.status())
    })
}

struct Hunt<'a> {
    args: &'a Stress,
    console: &'a Console,
    look: Look,
    workspace: Workspace,
    problem: Problem,
}

impl Hunt<'_> {
    fn search(&self, pool: &mut Pool) -> Result<Status, Obstacle> {
        let Self { args, console, look, workspace, problem } = self;
        // A short seed is easy to retype, and fits the `int` of any generator.
        let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        let runs = args.runs.get();
        let started = Instant::now();
        console.progress("compiling".to_owned());
        let programs =
            Programs::build(pool, &Builder::new(workspace), problem, args.programs.profile())?;
        let outputs = workspace.cache.failed_outputs(&problem.name);
        let on_pass = |done| console.progress(format!("stress: {done} of {runs} runs passed"));
        let plan = Plan { runs, seed };
        let searched = stress::search(pool, &programs, plan, &outputs, on_pass)?;
        console.end_progress();
        console.say(report::stress::search(*look, plan, &searched, started.elapsed()));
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
        programs: &Programs,
        example: Counterexample,
    ) -> Result<()> {
        let Self { args, console, look, workspace, problem } = self;
        let free_name = || Cases::discover(&problem.testdata).free_name("stress");
        let output = workspace.cache.failed_output(&problem.name, &free_name());
        let mut shrunk =
            stress::shrink(pool.runner()?, programs, example, &output, |tried, best| {
                let size = best.input.len();
                console.progress(format!(
                    "shrinking: {size} bytes after {tried} candidates; Ctrl-C keeps this"
                ));
            });
        console.end_progress();

        let Counterexample { input, answer, result, .. } = &mut shrunk.example;
        result.name = free_name();
        let saved =
            Project::create_case(&problem.testdata, &result.name, &input[..], answer.as_deref())?;
        let rerun =
            Rerun::new(args.common.root.as_deref(), &problem.overrides, args.programs.profile());
        let screen = report::stress::result(*look, &problem.name, &shrunk, &saved, &rerun);
        console.write(Stream::Stdout, &screen);
        if programs.validator.is_none() {
            let risk = "this input is unvalidated, and may break the problem's constraints";
            let help = problem.missing(Role::Validator).help.unwrap_or_default();
            console.say(look.warning(&format!("{risk}; {help}")));
        }
        Ok(())
    }
}
