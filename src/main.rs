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
mod stress;
mod text;
mod verdict;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use report::{Console, Stream, Theme};
use verdict::Status;

fn main() -> ExitCode {
    process::serve_if_launcher();
    let command = cli::parse();
    let theme = command.common().map_or_else(
        || Theme::new(Stream::Stderr, clap::ColorChoice::Auto),
        |common| common.theme(Stream::Stderr),
    );
    let result = Console::scope(|console| commands::run(command, console));
    process::signals::resume_interrupt();
    let status = result.unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "{}", theme.error(error));
        Status::Broken
    });
    ExitCode::from(status as u8)
}
