//! `judge`: a local judge for competitive programming. docs/architecture.md has the map.

mod build;
mod bundle;
mod cache;
mod check;
mod cli;
mod commands;
mod companion;
mod error;
mod files;
mod judge;
mod limits;
mod load;
mod problem;
mod process;
mod report;
mod settings;
mod shape;
mod stress;
mod text;
mod verdict;
mod verify;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use cli::Invocation;
use report::{Console, Stream, Theme};
use verdict::Status;

fn main() -> ExitCode {
    process::serve_if_launcher();
    build::precompile_if_asked();
    let Invocation { command, color, rerun } = cli::parse();
    let result = Console::scope(color, |console| commands::run(command, console, &rerun));
    process::signals::resume_interrupt();
    let status = result.unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "{}", Theme::new(Stream::Stderr, color).error(error));
        Status::Broken
    });
    ExitCode::from(status as u8)
}
