//! `judge verify`.

use std::time::Instant;

use clap::Args;

use super::load::Named;
use super::report::human::Verified;
use super::verify::Context;
use crate::context::{Common, Format, start_pool};
use crate::problem::load::Workspace;
use crate::problem::settings::Flags;
use crate::report::{self, Console, Rerun, Stream};
use crate::run::Cancel;
use crate::support::error::{Error, Result};
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Verify {
    /// Packages, folders of packages, or problems with a submissions/ folder [default: all here]
    #[arg(value_name = "PATH | PROBLEM")]
    pub targets: Vec<String>,
    /// The format of the report on stdout
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

pub fn run(args: &Verify, console: &Console, rerun: &Rerun) -> Result<Status> {
    let started = Instant::now();
    let workspace = Workspace::open(args.common.overrides(&args.settings))?;
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    let mut all = Vec::new();
    for Named { name, package } in workspace.packages(&args.targets)? {
        let progress = |stage, done, total| {
            console.progress(super::report::human::progress(&name, stage, done, total))
        };
        let mut context = Context { pool: &mut pool, cache: &workspace.cache, progress: &progress };
        let outcome = package.and_then(|package| {
            report::warnings_on(console, &package.problem);
            context.verify(&package).map(|verification| (package, verification))
        });
        console.end_progress();
        if outcome.as_ref().is_err_and(Error::is_cancelled) {
            return Err(Error::cancelled());
        }
        let verified = Verified { name, outcome };
        if args.format == Format::Human {
            console.write(
                Stream::Stdout,
                &super::report::human::problem(console.out, &verified, rerun),
            );
        }
        all.push(verified);
    }
    let text = match args.format {
        Format::Human => super::report::human::summary(console.out, &all, started.elapsed()),
        Format::Json => super::report::json::verification(&all),
        Format::Junit => super::report::junit::verification(&all, rerun, started.elapsed()),
    };
    console.write(Stream::Stdout, &text);
    Ok(super::report::human::status(&all))
}
