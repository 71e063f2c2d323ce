//! `judge stress`: search, shrink, save.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use super::start_pool;
use crate::build::Builder;
use crate::cli::Stress;
use crate::error::Result;
use crate::limits::Time;
use crate::process::Cancel;
use crate::project::{Cases, Project, Role, Workspace};
use crate::report::{self, Console, Rerun, Stream};
use crate::stress::{self, Found, Plan, Programs, Searched};
use crate::text::counted;
use crate::verdict::{Status, Verdict};

pub fn run(args: &Stress, console: &Console) -> Result<Status> {
    let look = args.common.look(Stream::Stdout);
    let (root, profile) = (args.common.root.as_deref(), args.programs.profile());
    let workspace = Workspace::open(root, args.programs.overrides(&args.settings))?;
    let problem = workspace.problem(&args.problem)?;
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    // A short seed is easy to retype, and fits the `int` of any generator.
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let plan = Plan { runs: args.runs.get(), seed };

    let started = Instant::now();
    console.progress("compiling".to_owned());
    let searched = Programs::build(&mut pool, &Builder::new(&workspace), &problem, profile)
        .and_then(|programs| {
            let on_pass =
                |passed| console.progress(format!("stress: {passed} of {} runs passed", plan.runs));
            let outputs = workspace.cache.failed_outputs(&problem.name);
            Ok((stress::search(&mut pool, &programs, plan, &outputs, on_pass)?, programs))
        });
    console.end_progress();
    let repeat = format!("--seed {seed} --runs {}", plan.runs);
    let (Found { run, draw, example }, programs) = match searched {
        Ok((Searched::Failed(found), programs)) => (*found, programs),
        Ok((Searched::Passed { distinct }, _)) => {
            if distinct == 1 && plan.runs > 1 {
                console.say(look.warning(
                    "the generator printed the same input every time; does it use its SEED?",
                ));
            }
            let passed = look.in_color_of(Verdict::Accepted, "passed:");
            console.say(format!(
                "{passed} no failure in {} in {} ({repeat})",
                counted(plan.runs, "run"),
                Time(started.elapsed())
            ));
            return Ok(Status::Passed);
        }
        Err(obstacle) => {
            pool.check_cancelled()?;
            console.write(
                Stream::Stderr,
                &report::obstacle(args.common.look(Stream::Stderr), &problem.name, &obstacle),
            );
            return Ok(obstacle.verdict.status());
        }
    };
    let verdict = look.in_color_of(example.result.verdict, example.result.verdict);
    let tokens = counted(example.token_count(), "token");
    console.say(format!(
        "{verdict} on run {run}, `gen {} {}`, an input of {tokens} ({repeat})",
        draw.seed, draw.size
    ));

    let free_name = || Cases::discover(&problem.testdata).free_name("stress");
    let output = workspace.cache.failed_output(&problem.name, &free_name());
    let mut shrunk = stress::shrink(pool.runner()?, &programs, example, &output, |tried, best| {
        console.progress(format!(
            "shrinking: {} bytes after {tried} candidates; Ctrl-C keeps this",
            best.input.len()
        ));
    });
    console.end_progress();

    let example = &mut shrunk.example;
    example.result.name = free_name();
    let saved = Project::create_case(
        &problem.testdata,
        &example.result.name,
        example.input.as_slice(),
        example.answer.as_deref(),
    )?;
    let rerun = Rerun::new(root, &problem.overrides, profile);
    console.write(
        Stream::Stdout,
        &report::stress::result(look, &problem.name, &shrunk, &saved, &rerun),
    );
    if programs.validator.is_none() {
        let help = problem.missing(Role::Validator).help.unwrap_or_default();
        console.say(look.warning(&format!(
            "this input is unvalidated, and may break the problem's constraints; {help}"
        )));
    }
    Ok(Status::Failed)
}
