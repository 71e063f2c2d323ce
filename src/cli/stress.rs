//! The commands that make and shrink inputs.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::{Common, ProgramFlags};
use crate::settings::Flags;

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
