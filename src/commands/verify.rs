//! `judge verify`.

use std::time::Instant;

use super::start_pool;
use crate::cli::{Format, Verify};
use crate::error::{Error, Result};
use crate::load::{Named, Workspace};
use crate::process::Cancel;
use crate::report::verify::Verified;
use crate::report::{self, Console, Rerun, Stream};
use crate::verdict::Status;
use crate::verify::Context;

pub fn run(args: &Verify, console: &Console, rerun: &Rerun) -> Result<Status> {
    let started = Instant::now();
    let workspace = Workspace::open(args.common.overrides(&args.settings))?;
    let mut pool = start_pool(&workspace, &args.common, Cancel::default());
    let mut all = Vec::new();
    for Named { name, package } in workspace.packages(&args.targets)? {
        let progress = |stage, done, total| {
            console.progress(report::verify::progress(&name, stage, done, total))
        };
        let mut context = Context { pool: &mut pool, cache: &workspace.cache, progress: &progress };
        let outcome = package.and_then(|package| {
            report::warnings_on(console, &package.problem);
            context.verify(&package).map(|verification| (package, verification))
        });
        console.end_progress();
        if let Err(Error::Cancelled) = outcome {
            return Err(Error::Cancelled);
        }
        let verified = Verified { name, outcome };
        if args.format == Format::Human {
            console.write(Stream::Stdout, &report::verify::problem(console.out, &verified, rerun));
        }
        all.push(verified);
    }
    let text = match args.format {
        Format::Human => report::verify::summary(console.out, &all, started.elapsed()),
        Format::Json => report::json::verification(&all),
        Format::Junit => report::junit::verification(&all, rerun, started.elapsed()),
    };
    console.write(Stream::Stdout, &text);
    Ok(report::verify::status(&all))
}
