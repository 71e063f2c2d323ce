//! `judge stress`: the search for a failure, or else the largest inputs.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::generate::require_input_source;
use super::shrink::build_programs;
use crate::context::{Command, Context, ProgramFlags, SharedFlags};
use crate::judge::{Programs, SetupFailure};
use crate::problem::load::Overrides;
use crate::problem::{Problem, Role};
use crate::report::{self, Stream};
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder};
use crate::support::verdict::Status;
use crate::tools::stress;
use crate::tools::stress::inputs::{DEFAULT_SIZE, InputSource, any_seed};
use crate::tools::stress::save::{FoundIn, shrink_and_save};
use crate::tools::stress::search::{SearchEvent, SearchPlan, SearchResult};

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
    pub shared: SharedFlags,
}

impl Command for Stress {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.programs.add_overrides(overrides);
        overrides.set(Role::Brute, &self.brute);
        overrides.set(Role::Generator, &self.generator);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let problem = &context.workspace.problem(self.problem.as_deref())?;
        report::warnings(context.console, &problem.warnings);
        self.stress(context, problem)
            .or_else(|failure| context.report_failure(&problem.name, failure))
    }
}

impl Stress {
    fn stress(&self, context: &mut Context, problem: &Problem) -> Result<Status, SetupFailure> {
        require_input_source(problem, |line| context.console.println(line))?;
        if !self.max && !problem.is_interactive() {
            problem.required(Role::Brute)?;
        }
        let helpers =
            if self.max { &[Role::Generator][..] } else { &[Role::Generator, Role::Brute] };
        let programs =
            Programs::new(problem, context.cache()).with_profile(self.programs.solution.profile());
        build_programs(context, &programs, helpers)?;
        let inputs = InputSource::new(context.pool.runner()?, &programs)?;
        let seed = self.seed.unwrap_or_else(any_seed);
        if self.max {
            return Ok(run_largest(context, &inputs, seed, self.runs)?);
        }
        let runs = self.runs.map_or(1000, NonZeroUsize::get);
        let size = self.size.map_or(DEFAULT_SIZE, NonZeroUsize::get);
        Ok(search(context, &inputs, SearchPlan { runs, seed, size })?)
    }
}

fn search(context: &mut Context, inputs: &InputSource, plan: SearchPlan) -> Result<Status> {
    let (console, cache) = (context.console, context.cache());
    let (started, scratch) = (Instant::now(), ScratchFolder::new_in(&cache.scratch())?);
    let result = stress::search::search(
        &mut context.pool,
        inputs,
        plan,
        scratch.path(),
        |event| match event {
            SearchEvent::Progress(done) => {
                console.progress(format!("stress: {done} of {} runs passed", plan.runs));
            }
            SearchEvent::TooSlow(spec) => {
                let input = inputs.describe(spec);
                let note = format!(
                    "the brute force is too slow on {input}, so the inputs stay below that"
                );
                console.eprintln(console.err.warning(&note));
            }
        },
    )?;
    console.end_progress();
    console.println(stress::report::search(console.out, plan, inputs, &result, started.elapsed()));
    match result {
        SearchResult::Passed { .. } => Ok(Status::Passed),
        SearchResult::Failed(found) => {
            shrink_and_save(context, inputs.programs, found.example, FoundIn::GeneratedInput)
        }
    }
}

fn run_largest(
    context: &mut Context,
    inputs: &InputSource,
    seed: u64,
    runs: Option<NonZeroUsize>,
) -> Result<Status> {
    let Context { console, rerun, .. } = *context;
    let Programs { problem, cache, .. } = inputs.programs;
    let count = runs.map_or(inputs.patterns().len(), NonZeroUsize::get);
    let folder = cache.large_inputs(&problem.name);
    files::remove(&folder);
    let work = |runner: &mut Runner, run: usize| {
        let spec = inputs.largest(seed.wrapping_add(run as u64));
        stress::largest::run_largest(runner, inputs, spec, &folder)
    };
    let mut results = Vec::new();
    console.progress(format!("running {count} of the largest inputs"));
    context.pool.run_in_order(count, work, |run, result| {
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
    let heading = inputs.programs.empty_result(context.pool.runner()?)?;
    let screen = stress::report::largest(console.out, problem, &heading, &runs, seed, rerun);
    console.write(Stream::Stdout, &screen);
    Ok(status)
}
