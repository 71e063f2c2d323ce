//! `judge`: a local judge for competitive programming. docs/architecture.md has the map.

mod build;
mod bundle;
mod commands;
mod judge;
mod load;
mod problem;
mod report;
mod run;
mod shape;
mod support;

use std::io::{self, Write};
use std::process::ExitCode;

use report::{Console, Stream, Theme};
use support::verdict::Status;

fn main() -> ExitCode {
    run::serve_if_launcher();
    run::serve_if_stand_in();
    build::precompile_if_asked();
    let invocation = commands::parse();
    let color = invocation.color;
    let result = Console::scope(color, |console| commands::dispatch(invocation, console));
    run::signals::resume_interrupt();
    let status = result.unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "{}", Theme::new(Stream::Stderr, color).error(error));
        Status::Broken
    });
    ExitCode::from(status as u8)
}
