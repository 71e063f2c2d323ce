//! `judge stress`: the search for a failure, or else the largest inputs.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::generate::require_supply;
use super::shrink::{Origin, Workshop};
use crate::context::{Common, ProgramFlags, give_up, start_pool};
use crate::judge::{Obstacle, ProblemResult};
use crate::problem::Role;
use crate::problem::load::Workspace;
use crate::problem::settings::Flags;
use crate::report::{self, Console, Rerun, Stream};
use crate::run::{Cancel, Pool, Runner};
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder};
use crate::support::verdict::Status;
use crate::tools::stress::{self, Plan, SearchEvent, Searched, any_seed};

#[derive(Args)]
pub struct Stress {
    /// A problem with a brute force, and a shape or a generator [default: the problem at hand]
    pub problem: Option<String>,
    /// Use this brute force instead of the problem's own
    #[arg(long, value_name = "FILE")]
    pub brute: Option<PathBuf>,
    /// Use this generator instead of the problem's own
    #[arg(long = "gen", value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// How many inputs to try [default: 1000, or with --max one for each pattern]
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZeroUsize>,
    /// The seed of the first input [default: random]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Let SIZE climb only to N [default: 100]
    #[arg(long, value_name = "N", conflicts_with = "max")]
    pub size: Option<NonZeroUsize>,
    /// Run the largest inputs for time, memory and crashes, with no brute force
    #[arg(long)]
    pub max: bool,
    #[command(flatten)]
    pub programs: ProgramFlags,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

pub fn run(args: &Stress, console: &Console, rerun: &Rerun) -> Result<Status> {
    let overrides = args.programs.overrides(args.common.overrides(&args.settings));
    let workspace = Workspace::open(
        overrides.with(Role::Brute, &args.brute).with(Role::Generator, &args.generator),
    )?;
    let problem = &workspace.problem(args.problem.as_deref())?;
    report::warnings(console, &problem.warnings);
    let pool = &mut start_pool(&workspace, &args.common, Cancel::default());
    let mut stress = || {
        require_supply(problem, |line| console.say(line))?;
        if !args.max && !problem.is_interactive() {
            problem.required(Role::Brute)?;
        }
        let helpers =
            if args.max { &[Role::Generator][..] } else { &[Role::Generator, Role::Brute] };
        let profile = args.programs.solution.profile();
        let workshop = Workshop::open(pool, console, rerun, &workspace, problem, profile, helpers)?;
        let seed = args.seed.unwrap_or_else(any_seed);
        if args.max {
            return Ok(run_largest(pool, &workshop, seed, args.runs)?);
        }
        let runs = args.runs.map_or(1000, NonZeroUsize::get);
        let size = args.size.map_or(Plan::USUAL_SIZE, NonZeroUsize::get);
        Result::<_, Obstacle>::Ok(search(pool, &workshop, Plan { runs, seed, size })?)
    };
    stress().or_else(|obstacle| give_up(console, problem, obstacle))
}

fn search(pool: &mut Pool, workshop: &Workshop, plan: Plan) -> Result<Status> {
    let Workshop { console, programs, cache, .. } = workshop;
    let (started, scratch) = (Instant::now(), ScratchFolder::new_in(&cache.scratch())?);
    let searched = stress::search(pool, programs, plan, scratch.path(), |event| match event {
        SearchEvent::Progress(done) => {
            console.progress(format!("stress: {done} of {} runs passed", plan.runs));
        }
        SearchEvent::TooSlow(recipe) => {
            let input = programs.supply.describe(recipe);
            let note =
                format!("the brute force is too slow on {input}, so the inputs stay below that");
            console.remark(console.err.warning(&note));
        }
    })?;
    console.end_progress();
    console.say(stress::report::search(
        console.out,
        plan,
        &programs.supply,
        &searched,
        started.elapsed(),
    ));
    match searched {
        Searched::Passed { .. } => Ok(Status::Passed),
        Searched::Failed(found) => workshop.shrink_and_save(pool, found.example, Origin::Generated),
    }
}

fn run_largest(
    pool: &mut Pool,
    workshop: &Workshop,
    seed: u64,
    runs: Option<NonZeroUsize>,
) -> Result<Status> {
    let Workshop { console, rerun, programs, cache, problem } = workshop;
    let count = runs.map_or(programs.supply.patterns().len(), NonZeroUsize::get);
    let folder = cache.large_inputs(&problem.name);
    files::remove(&folder);
    let work = |runner: &mut Runner, run: usize| {
        let recipe = programs.supply.largest(seed.wrapping_add(run as u64));
        stress::run_largest(runner, programs, recipe, &folder)
    };
    let mut results = Vec::new();
    console.progress(format!("running {count} of the largest inputs"));
    pool.run_in_order(count, work, |run, result| {
        console.progress(format!("{} of the {count} largest inputs done", run + 1));
        let flow = if result.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        results.push(result);
        flow
    })?;
    console.end_progress();
    let mut runs = results.into_iter().collect::<Result<Vec<_>>>()?;
    runs.sort_by_key(|run| std::cmp::Reverse(run.cpu()));
    let judged = runs.iter().flat_map(|run| &run.result);
    let Some(status) = judged.map(|result| result.verdict.status()).max() else {
        return runs.swap_remove(0).result.map(|_| Status::Broken);
    };
    let heading = ProblemResult::new(problem, &programs.solution);
    let screen = stress::report::largest(console.out, problem, &heading, &runs, seed, rerun);
    console.write(Stream::Stdout, &screen);
    Ok(status)
}
