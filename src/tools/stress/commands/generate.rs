//! `judge gen`, and the draft that is offered where nothing could generate.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::context::{Common, start_pool};
use crate::problem::load::Workspace;
use crate::problem::settings::Flags;
use crate::problem::{Case, Problem, Role};
use crate::report::{self, Console, Rerun};
use crate::run::Cancel;
use crate::support::error::{Error, Result};
use crate::support::files::{Stamp, TextFile};
use crate::support::text::shell_word;
use crate::support::verdict::Status;
use crate::tools::shape::{self, Aim};
use crate::tools::stress::{Recipe, Supply, any_seed};

#[derive(Args)]
pub struct Gen {
    /// A problem with a shape or a generator [default: the problem at hand]
    pub problem: Option<String>,
    /// Use this generator instead of the problem's own
    #[arg(long = "gen", value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// The same seed gives the same input [default: random]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Counts stay within this, where the shape lets them
    #[arg(long, value_name = "N", default_value = "10", conflicts_with = "max")]
    pub size: NonZeroUsize,
    /// One of the largest inputs; the seed chooses its pattern
    #[arg(long)]
    pub max: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

pub fn run(args: &Gen, console: &Console) -> Result<Status> {
    let overrides = args.common.overrides(&args.settings).with(Role::Generator, &args.generator);
    let workspace = Workspace::open(overrides)?;
    let problem = workspace.problem(args.problem.as_deref())?;
    require_supply(&problem, |line| console.remark(line))?;
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    let runner = pool.runner()?;
    let supply = Supply::build(runner, &workspace.cache, &problem)?;
    // The first pattern is the random one.
    let seed = args
        .seed
        .unwrap_or_else(|| any_seed() * if args.max { supply.patterns().len() as u64 } else { 1 });
    let size = args.size.get();
    let recipe =
        if args.max { supply.largest(seed) } else { Recipe { seed, aim: Aim::Small(size) } };
    console.write_bytes(&supply.offer(runner, recipe, size, |_| true)?.required()?.text)?;
    if args.seed.is_none() {
        console
            .remark(report::aside(console.err, &format!("--seed {seed} gives this input again")));
    }
    Ok(Status::Passed)
}

/// An error if there is neither a shape nor a generator. `say` is first given a draft, if one fits.
pub(super) fn require_supply(problem: &Problem, say: impl Fn(String)) -> Result<()> {
    let Err(missing) = problem.required(Role::Generator) else { return Ok(()) };
    if problem.sources.contains_key(&Role::Generator) {
        return Err(missing);
    } else if problem.settings.shape.is_some() {
        return Ok(());
    }
    let advice = match draft(problem) {
        Some(draft) => {
            say(format!(
                "The samples suggest this shape. Put the statement's bounds into it, and run:\n\n  \
                 {} --shape {}\n",
                Rerun::as_typed(),
                shell_word(&draft)
            ));
            "correct the draft above"
        }
        None => "describe the input, as in --shape 'n:1..2e5; a[n]:1..1e9'",
    };
    let error = Error::new(format!("{} and no shape", missing.message()));
    Err(error.help(format!("{advice}; or {}", missing.advice().unwrap_or_default())))
}

/// From the samples or, if no case is named as one, from the first small cases.
fn draft(problem: &Problem) -> Option<String> {
    const MOST_CASES: usize = 10;
    const LARGEST: u64 = 1 << 20;
    let cases = &problem.cases.found;
    let has_samples = cases.iter().any(Case::is_sample);
    let is_small = |case: &Case| Stamp::of(&case.input).is_some_and(|file| file.size < LARGEST);
    let suits =
        |case: &&Case| case.is_sample() == has_samples && case.defect.is_none() && is_small(case);
    let samples = cases.iter().filter(suits).take(MOST_CASES);
    shape::draft(
        &samples.flat_map(|case| TextFile::clean(&case.input).read_all()).collect::<Vec<_>>(),
    )
}
