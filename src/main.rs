//! `judge`: a local judge for competitive programming. docs/architecture.md has the map.

#[cfg(not(unix))]
compile_error!("the judge needs Linux or macOS; on Windows, use WSL");

mod build;
mod bundle;
mod check;
mod cli;
mod commands;
mod companion;
mod error;
mod files;
mod judge;
mod limits;
mod process;
mod project;
mod report;
mod stress;
mod text;
mod verdict;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use report::{Color, Console, Look, Stream};
use verdict::Status;

fn main() -> ExitCode {
    process::launcher::serve_if_asked();
    let command = cli::parse();
    let look = command.common().map_or_else(
        || Look::new(Stream::Stderr, Color::Auto),
        |common| common.look(Stream::Stderr),
    );
    let result = Console::scope(|console| commands::run(command, console));
    process::signals::resume_interrupt();
    let status = result.unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "{}", look.error(error));
        Status::Broken
    });
    ExitCode::from(status as u8)
}
