//! `judge gen`, and the draft shape suggested for a problem with no shape or generator.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::inputs::{InputSource, InputSpec, any_seed};
use crate::commands::{Command, Context, SharedFlags};
use crate::judge::Programs;
use crate::load::Overrides;
use crate::problem::{Case, Problem, Role};
use crate::report::{self, Rerun};
use crate::shape::{self, Aim};
use crate::support::error::{Error, Result};
use crate::support::files::{Stamp, TextFile};
use crate::support::text::shell_word;
use crate::support::verdict::Status;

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
    pub shared: SharedFlags,
}

impl Command for Gen {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn targets(&self) -> &[String] {
        self.problem.as_slice()
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        overrides.set(Role::Generator, &self.generator);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let console = context.console;
        let problem = context.workspace.problem(self.problem.as_deref())?;
        require_input_source(&problem, |line| console.eprintln(line))?;
        let programs = Programs::new(&problem, context.cache());
        let runner = context.pool.runner()?;
        let inputs = InputSource::new(runner, &programs)?;
        // A multiple of the number of patterns chooses the first, which is the random one.
        let step = if self.max { inputs.patterns().len() as u64 } else { 1 };
        let (seed, size) = (self.seed.unwrap_or_else(|| any_seed() * step), self.size.get());
        let spec =
            if self.max { inputs.largest(seed) } else { InputSpec { seed, aim: Aim::Small(size) } };
        console.write_bytes(&inputs.generate_valid(runner, spec, size)?.required()?.text)?;
        if self.seed.is_none() {
            let note = format!("--seed {seed} gives this input again");
            console.eprintln(report::dimmed(console.err, &note));
        }
        Ok(Status::Passed)
    }
}

/// Fails if there is no shape or generator, after passing any suggested shape to `say`.
pub(super) fn require_input_source(problem: &Problem, say: impl Fn(String)) -> Result<()> {
    if problem.source(Role::Generator)?.is_some() || problem.shape.is_some() {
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
    let error = Error::new(format!("{} has no generator and no shape", problem.name));
    Err(error.help(format!("{advice}; or {}", problem.how_to_add(Role::Generator))))
}

/// Infers a draft shape from the samples or, if there are none, from the first small cases.
fn draft(problem: &Problem) -> Option<String> {
    const MAX_CASES: usize = 10;
    const MAX_INPUT_BYTES: u64 = 1 << 20;
    let cases = &problem.cases.found;
    let has_samples = cases.iter().any(Case::is_sample);
    let is_small =
        |case: &Case| Stamp::of(&case.input).is_some_and(|file| file.size < MAX_INPUT_BYTES);
    let is_usable =
        |case: &&Case| case.is_sample() == has_samples && case.defect.is_none() && is_small(case);
    let samples = cases.iter().filter(is_usable).take(MAX_CASES);
    shape::draft(
        &samples.flat_map(|case| TextFile::clean(&case.input).read_all()).collect::<Vec<_>>(),
    )
}
