//! `judge verify`.

use std::time::Instant;

use clap::Args;

use super::{Command, Context, ReportFormat, SharedFlags};
use crate::judge::verify::Verifier;
use crate::load::NamedPackage;
use crate::report::verify::{self, VerifiedPackage, json, junit};
use crate::report::{self, Stream};
use crate::support::error::{Error, Result};
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Verify {
    /// Packages, folders of packages, or problems with a submissions/ folder [default: all here]
    #[arg(value_name = "PATH | PROBLEM")]
    pub targets: Vec<String>,
    /// The format of the report on stdout
    #[arg(long, value_enum, ignore_case = true, default_value_t = ReportFormat::Human)]
    pub format: ReportFormat,
    #[command(flatten)]
    pub shared: SharedFlags,
}

impl Command for Verify {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn targets(&self) -> &[String] {
        &self.targets
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let Context { console, rerun, .. } = *context;
        let started = Instant::now();
        let mut all = Vec::new();
        for NamedPackage { name, package } in context.workspace.packages(&self.targets)? {
            let outcome = package.and_then(|package| {
                report::warnings_on(console, &package.problem);
                let (cache, progress) = (context.cache(), &|text| console.progress(text));
                let pool = &mut context.pool;
                let verification =
                    Verifier { package: &package, pool, cache, progress }.verify()?;
                Ok((package, verification))
            });
            console.end_progress();
            if outcome.as_ref().is_err_and(Error::is_cancelled) {
                return Err(Error::cancelled());
            }
            let verified = VerifiedPackage { name, outcome };
            if self.format == ReportFormat::Human {
                console.write(Stream::Stdout, &verify::problem(console.out, &verified, rerun));
            }
            all.push(verified);
        }
        let text = match self.format {
            ReportFormat::Human => verify::summary(console.out, &all, started.elapsed()),
            ReportFormat::Json => json::verification(&all),
            ReportFormat::Junit => junit::verification(&all, rerun, started.elapsed()),
        };
        console.write(Stream::Stdout, &text);
        Ok(verify::status(&all))
    }
}
