//! `judge`: a local judge for competitive programming. docs/architecture.md has the map.

mod build;
mod cli;
mod context;
mod judge;
mod problem;
mod report;
mod run;
mod support;
mod tools;

use std::io::{self, Write};
use std::process::ExitCode;

use cli::Invocation;
use report::{Console, Stream, Theme};
use support::verdict::Status;

fn main() -> ExitCode {
    run::serve_if_launcher();
    build::precompile_if_asked();
    let Invocation { command, color, rerun } = cli::parse();
    let result = Console::scope(color, |console| cli::dispatch(command, console, &rerun));
    run::signals::resume_interrupt();
    let status = result.unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "{}", Theme::new(Stream::Stderr, color).error(error));
        Status::Broken
    });
    ExitCode::from(status as u8)
}
