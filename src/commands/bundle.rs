//! `judge bundle`: one file to submit.

use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;

use super::checked_bundle::{BundleFlags, Bundler, Finished};
use super::submit::clipboard;
use super::{Command, Context, SharedFlags, protect};
use crate::load::Overrides;
use crate::support::error::Result;
use crate::support::text::shown;
use crate::support::verdict::Status;

#[derive(Args)]
pub struct BundleCommand {
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Copy to the clipboard instead of printing
    #[arg(long)]
    pub copy: bool,
    #[command(flatten)]
    pub flags: BundleFlags,
}

impl Command for BundleCommand {
    fn shared(&self) -> &SharedFlags {
        &self.flags.shared
    }

    fn targets(&self) -> &[String] {
        self.flags.problem.as_slice()
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.flags.add_overrides(overrides);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        let Context { console, workspace, .. } = *context;
        let bundler = Bundler::new(&self.flags, context)?;
        let Finished { bundle, mut summary } = match bundler.finish(context)? {
            ControlFlow::Continue(finished) => finished,
            ControlFlow::Break(status) => return Ok(status),
        };
        if let Some(output) = &self.output {
            protect::check_output(output, workspace, &bundler.problem, bundle.sources)?;
            protect::write_output(output, bundle.code.as_slice(), workspace)?;
            summary += &format!(", written to {}", shown(output));
        }
        if self.copy {
            summary += &format!(", copied with {}", clipboard::copy(&bundle.code)?);
        } else if self.output.is_none() {
            console.write_bytes(&bundle.code)?;
        }
        console.eprintln(summary);
        if bundler.destination.site.is_some() {
            console.eprintln(format!("it is {}", bundler.destination));
        }
        Ok(Status::Passed)
    }
}
