//! One file a command. Each is a thin layer over the same building, running and comparing.

mod add;
mod bless;
mod bundle;
mod clipboard;
mod generate;
mod listen;
mod new;
mod package;
mod protect;
mod run;
mod shrink;
mod stress;
mod submit;
mod test;
mod verify;
mod warm_up;

use clap::CommandFactory;

use crate::cli::{Cli, Command, Common};
use crate::error::{Error, Result};
use crate::judge::Obstacle;
use crate::load::Workspace;
use crate::problem::Problem;
use crate::process::{Cancel, Pool, signals};
use crate::report::{self, Console, Rerun, Stream};
use crate::verdict::Status;

pub fn run(command: Command, console: &Console, rerun: &Rerun) -> Result<Status> {
    match command {
        Command::Test(args) => test::run(&args, console, rerun),
        Command::Run(args) => run::run(&args, console),
        Command::Bundle(args) => bundle::run(&args, console, rerun),
        Command::Submit(args) => submit::run(&args, console, rerun),
        Command::New(args) => new::run(&args, console),
        Command::Add(args) => add::run(&args, console),
        Command::Bless(args) => bless::run(&args, console),
        Command::Stress(args) => stress::run(&args, console, rerun),
        Command::Shrink(args) => shrink::run(&args, console, rerun),
        Command::Gen(args) => generate::run(&args, console),
        Command::Verify(args) => verify::run(&args, console, rerun),
        Command::Listen(args) => listen::run(&args, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            console.write(Stream::Stdout, &String::from_utf8_lossy(&script));
            Ok(Status::Passed)
        }
    }
}

/// From here on there are processes and scratch files, so Ctrl-C waits for their clean-up.
fn start_pool(workspace: &Workspace, common: &Common, cancel: Cancel) -> Pool {
    signals::catch_interrupts();
    Pool::new(common.workers(), workspace.cache.scratch(), cancel)
}

/// Shows why a problem could not be run, and gives the exit status for that.
fn give_up(console: &Console, problem: &Problem, obstacle: Obstacle) -> Result<Status> {
    console.end_progress();
    if let Error::Cancelled = obstacle.error {
        return Err(obstacle.error);
    }
    console.write(Stream::Stderr, &report::obstacle(console.err, &problem.name, &obstacle));
    Ok(obstacle.verdict.status())
}
