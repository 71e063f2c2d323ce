//! Flags that several commands have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ColorChoice, ValueEnum};

use crate::build::Profile;
use crate::load::Overrides;
use crate::problem::Role;
use crate::problem::settings::{Bound, PartialSettings};
use crate::run::performance_cores;

#[derive(Args)]
pub struct Common {
    /// The project [default: the nearest folder with problems/ and testdata/]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// When to use colour; auto follows the terminal and NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    pub color: ColorChoice,
}

impl Common {
    /// Efficiency cores are left out, since the same work takes more CPU time on them.
    pub fn workers(&self) -> NonZeroUsize {
        let cores = || performance_cores().or_else(|| std::thread::available_parallelism().ok());
        self.jobs.or_else(cores).unwrap_or(NonZeroUsize::MIN)
    }
}

#[derive(Args)]
pub struct SharedFlags {
    #[command(flatten)]
    pub common: Common,
    /// Accept numbers within this absolute or relative error
    #[arg(short = 'e', value_name = "NUMBER", allow_negative_numbers = true)]
    #[arg(value_parser = Bound::relative)]
    tolerance: Option<Bound>,
    /// Also write the settings that are typed here into the problem's settings file
    #[arg(long)]
    pub save: bool,
    #[command(flatten)]
    pub settings: PartialSettings,
}

impl SharedFlags {
    pub fn overrides(&self) -> Overrides {
        let mut settings = self.settings.clone();
        settings.abs_tolerance = settings.abs_tolerance.or(self.tolerance);
        settings.rel_tolerance = settings.rel_tolerance.or(self.tolerance);
        Overrides { root: self.common.root.clone(), settings, ..Overrides::default() }
    }
}

#[derive(Args)]
pub struct TestsFlag {
    /// Take the cases from this folder or zip
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
}

impl TestsFlag {
    pub fn add_overrides(&self, overrides: &mut Overrides) {
        overrides.tests.clone_from(&self.tests);
    }
}

#[derive(Args)]
pub struct SolutionFlags {
    /// Use this source file instead of the problem's main
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    solution: Option<PathBuf>,
    /// Use this ready command line instead of the problem's main
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// Build with overflow checks or sanitizers, and relax the limits to suit
    #[arg(short, long)]
    debug: bool,
}

impl SolutionFlags {
    pub fn add_overrides(&self, overrides: &mut Overrides) {
        overrides.command.clone_from(&self.command);
        overrides.set(Role::Main, &self.solution);
    }

    pub fn profile(&self) -> Profile {
        if self.debug { Profile::Debug } else { Profile::Judge }
    }
}

#[derive(Args)]
pub struct ProgramFlags {
    #[command(flatten)]
    pub solution: SolutionFlags,
    #[command(flatten)]
    referee: RefereeFlags,
}

impl ProgramFlags {
    pub fn add_overrides(&self, overrides: &mut Overrides) {
        self.solution.add_overrides(overrides);
        self.referee.add_overrides(overrides);
    }
}

#[derive(Args)]
pub struct RefereeFlags {
    /// Let this program decide whether an output is right
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Let this program talk to the solution
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
}

impl RefereeFlags {
    pub fn add_overrides(&self, overrides: &mut Overrides) {
        overrides.set(Role::Checker, &self.checker);
        overrides.set(Role::Interactor, &self.interactor);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Human,
    Json,
    Junit,
}
