//! `judge stress`: the solution against a brute force on generated inputs, and on the largest ones.
//! `judge shrink` and `judge gen` are two of its steps on their own.

mod budget;
mod climb;
mod coverage;
mod generate;
mod inputs;
mod largest;
mod probe;
mod report;
mod save;
mod search;
mod shrink;
mod shrinking;
mod trial;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use coverage::check_saved_cases;
pub use generate::Gen;
use generate::require_input_source;
use inputs::{DEFAULT_SIZE, InputSource, any_seed};
use largest::Largest;
use save::shrink_and_save;
use search::{DEFAULT_RUNS, SearchEvent, SearchPlan, SearchResult};
pub use shrink::Shrink;
use shrink::build_programs;
use shrinking::FoundIn;
use trial::Trial;

use super::{Command, Context, ProgramFlags, SharedFlags};
use crate::judge::{Programs, SetupFailure};
use crate::load::Overrides;
use crate::problem::{Problem, Role};
use crate::report::{Stream, warnings};
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder};
use crate::support::verdict::{Status, Verdict};

#[derive(Args)]
pub struct Stress {
    /// A problem with a shape or a generator [default: the problem at hand]
    pub problem: Option<String>,
    /// Use this brute force instead of the problem's own
    #[arg(long, value_name = "FILE")]
    pub brute: Option<PathBuf>,
    /// Use this generator instead of the problem's own
    #[arg(long = "gen", value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// How many small inputs to try before the large ones [default: 1000]
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZeroUsize>,
    /// The seed of the first input [default: random]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Let SIZE climb to N, and try no larger inputs [default: 100]
    #[arg(long, value_name = "N", conflicts_with = "max")]
    pub size: Option<NonZeroUsize>,
    /// Run only the largest inputs, even if the brute force cannot answer them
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

    fn targets(&self) -> &[String] {
        self.problem.as_slice()
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.programs.add_overrides(overrides);
        overrides.set(Role::Brute, &self.brute);
        overrides.set(Role::Generator, &self.generator);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let problem = &context.workspace.problem(self.problem.as_deref())?;
        problem.cases.check_writable()?;
        warnings(context.console, &problem.warnings);
        self.stress(context, problem)
            .or_else(|failure| context.report_failure(&problem.name, failure))
    }
}

impl Stress {
    fn stress(&self, context: &mut Context, problem: &Problem) -> Result<Status, SetupFailure> {
        require_input_source(problem, |line| context.console.println(line))?;
        // With --max a brute force is a bonus, so one that does not build is no error.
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
        let runs = self.runs.map_or(DEFAULT_RUNS, NonZeroUsize::get);
        let size = self.size.map_or(DEFAULT_SIZE, NonZeroUsize::get);
        let climbs = self.size.is_none();
        Ok(search(context, &inputs, SearchPlan { runs, seed, size, climbs })?)
    }
}

fn search(context: &mut Context, inputs: &InputSource, plan: SearchPlan) -> Result<Status> {
    let (console, cache) = (context.console, context.cache());
    let (started, scratch) = (Instant::now(), ScratchFolder::new_in(&cache.scratch())?);
    let observe = |event| match event {
        SearchEvent::Progress(done) => {
            console.progress(format!("stress: {done} of {} runs passed", plan.runs));
        }
        SearchEvent::TooSlow(spec) => {
            let input = inputs.describe(spec);
            let note =
                format!("the brute force is too slow on {input}, so the inputs stay below that");
            console.eprintln(console.err.warning(&note));
        }
    };
    let pool = &mut context.pool;
    let mut result = search::search(pool, inputs, plan, scratch.path(), observe)?;
    if plan.climbs
        && let SearchResult::Passed(coverage) = result
    {
        let observe = |spec| console.progress(format!("stress: passed {}", inputs.describe(spec)));
        result = climb::climb(pool, inputs, plan, coverage, scratch.path(), &observe)?;
    }
    console.end_progress();
    match result {
        SearchResult::Passed(coverage) => {
            let summary = report::passed(console.out, plan, inputs, &coverage, started.elapsed());
            console.write(Stream::Stdout, &summary);
            warn_of_saved_cases(context, inputs.programs).map(|()| Status::Passed)
        }
        SearchResult::Failed(found) => {
            console.println(report::failed(console.out, plan, inputs, &found));
            shrink_and_save(context, inputs.programs, found.example, found.found_in)
        }
    }
}

fn warn_of_saved_cases(context: &mut Context, programs: &Programs) -> Result<()> {
    let Context { console, rerun, .. } = *context;
    let cases = check_saved_cases(&mut context.pool, programs)?;
    console
        .write(Stream::Stdout, &report::saved_cases(console.out, programs.problem, &cases, rerun));
    Ok(())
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
    let scratch = ScratchFolder::new_in(&cache.scratch())?;
    let largest = Largest::new(inputs, &folder, scratch.path());
    let work = |runner: &mut Runner, run: usize| {
        largest.run(runner, inputs.largest(seed.wrapping_add(run as u64)))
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
    let verdicts: Vec<Verdict> =
        runs.iter().flat_map(|run| &run.trial).map(Trial::verdict).collect();
    let Some(status) = verdicts.iter().map(|verdict| verdict.status()).max() else {
        return runs.swap_remove(0).trial.map(|_| Status::Broken);
    };
    // An input that is over a limit is most useful as it is, but any other failure is shrunk.
    let is_bug = |verdict| matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    let shrinks = status == Status::Failed && verdicts.into_iter().any(is_bug);
    let heading = inputs.programs.empty_result(context.pool.runner()?)?;
    let heading = (!shrinks).then_some(&heading);
    console
        .write(Stream::Stdout, &report::largest(console.out, inputs, heading, &runs, seed, rerun));
    let bug = runs.into_iter().find_map(|run| match run.trial {
        Ok(Trial::Failed(example)) if shrinks && is_bug(example.result.verdict) => Some(example),
        _ => None,
    });
    match bug {
        Some(example) => shrink_and_save(context, inputs.programs, *example, FoundIn::LargeInput),
        None if status == Status::Passed => {
            warn_of_saved_cases(context, inputs.programs).map(|()| status)
        }
        None => Ok(status),
    }
}
