//! `judge stress`: the solution against a brute force on generated inputs, and on the largest ones.
//! `judge shrink` and `judge gen` are two of its steps on their own.

mod budget;
mod coverage;
mod ending;
mod examine;
mod generate;
mod inputs;
mod plan;
mod probe;
mod reach;
mod report;
mod save;
mod search;
mod shrink;
mod shrinking;
mod trial;
mod unused;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use coverage::Coverage;
use ending::Ending;
pub use generate::Gen;
use generate::require_input_source;
use inputs::{InputSource, any_seed};
use plan::{DEFAULT_RUNS, Extent, Plan, Stage};
use probe::CheckerProbe;
use reach::Reach;
use search::{Findings, Outcome, Reply, Search, Tried};
pub use shrink::Shrink;
use shrink::build_programs;
use unused::unused_brute;

use super::{Command, Context, ProgramFlags, SharedFlags};
use crate::judge::{Programs, SetupFailure};
use crate::load::Overrides;
use crate::problem::{Problem, Role};
use crate::report::warnings;
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder};
use crate::support::verdict::Status;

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
        let programs =
            Programs::new(problem, context.cache()).with_profile(self.programs.solution.profile());
        build_programs(context, &programs, &[Role::Generator, Role::Brute])?;
        let inputs = InputSource::new(context.pool.runner()?, &programs)?;
        Ok(search(context, &inputs, self.plan(&inputs))?)
    }

    fn plan(&self, inputs: &InputSource) -> Plan {
        let (extent, runs) = match self.size {
            _ if self.max => (Extent::Largest, inputs.patterns().len()),
            Some(size) => (Extent::UpTo(size.get()), DEFAULT_RUNS),
            None => (Extent::Whole, DEFAULT_RUNS),
        };
        let runs = self.runs.map_or(runs, NonZeroUsize::get);
        Plan { seed: self.seed.unwrap_or_else(any_seed), runs, extent }
    }
}

fn search(context: &mut Context, inputs: &InputSource, plan: Plan) -> Result<Status> {
    let (console, cache, programs) = (context.console, context.cache(), inputs.programs);
    let (started, scratch) = (Instant::now(), ScratchFolder::new_in(&cache.scratch())?);
    let solution = programs.solution(context.pool.runner()?)?;
    let heading = programs.empty_result(context.pool.runner()?)?;
    if plan.extent == Extent::Largest {
        files::remove(&cache.large_inputs(&programs.problem.name));
    }
    let unused = unused_brute(programs.problem);
    if let Some(error) = &unused {
        console.eprintln(console.err.warning(error.message()));
    }
    let mut observe = |tried: &mut Tried, so_far: &Coverage| {
        console.progress(report::progress(plan, inputs, tried));
        if let (Stage::Small, Reply::Failed(_), None) =
            (tried.stage, &tried.reply, &so_far.brute_limit)
        {
            let input = inputs.describe(tried.spec);
            let note = format!(
                "the brute force is too slow on {input}, so it answers only smaller inputs"
            );
            console.eprintln(console.err.warning(&note));
        }
        if plan.extent == Extent::Largest {
            console.println(report::line(console.out, inputs, tried));
            if let Outcome::Failed(example) = &mut tried.outcome {
                save::keep_whole(programs, solution, example, &inputs.file_name(tried.spec))?;
            }
        }
        Ok(())
    };
    let (reach, mut findings) = (&Reach::default(), Findings::default());
    let search =
        Search { inputs, plan, reach, scratch: scratch.path(), probe: CheckerProbe::default() };
    console.progress("stress: starting".to_owned());
    let searched = search.run(&mut context.pool, &mut findings, &mut observe);
    console.end_progress();
    let ending = Ending { inputs, plan, reach, heading, elapsed: started.elapsed() };
    match (searched, unused) {
        (Ok(()), Some(error)) if findings.failures.is_empty() => Err(error),
        (Ok(()), _) => ending.conclude(context, findings),
        (Err(error), _) => {
            if error.is_cancelled() {
                ending.show_so_far(context, &findings);
            }
            Err(error)
        }
    }
}
