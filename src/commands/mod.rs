//! The commands, a file or a folder for each, and what several of them share.

mod add;
mod bless;
mod bundle;
mod checked_bundle;
mod context;
mod flags;
mod help;
mod listen;
mod new;
mod package;
mod parse;
mod protect;
mod run;
mod save;
mod scaffold;
mod scored;
mod stdin;
mod stress;
mod submit;
mod test;
mod verify;
mod watch;

use clap::{Parser, Subcommand};

use context::{Command, Context};
use flags::{
    Common, ProgramFlags, RefereeFlags, ReportFormat, SharedFlags, SolutionFlags, TestsFlag,
};
pub use parse::{Invocation, parse};
use stdin::{ask, confirm, read_stdin};
use test::Test;

use crate::load::Workspace;
use crate::report::{Console, Stream};
use crate::support::error::Result;
use crate::support::verdict::Status;

/// A local judge for competitive programming. With no command, it runs `test`.
#[derive(Parser)]
#[command(
    name = "judge",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true
)]
#[command(after_help = "Examples:
  judge                          judge every case of every problem
  judge knight-walk/sample-1     judge one case
  judge A.cpp                    judge a lone file on the cases beside it
  judge contests                 judge every problem in a folder and below it
  judge new two-sum --lang cpp   start a problem

Exit status: 0 if every case passed, 1 if a solution failed, 2 if something could not be judged.")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Action>,
    #[command(flatten)]
    test: Test,
}

#[derive(Subcommand)]
pub enum Action {
    /// Build solutions and judge them on their cases
    #[command(after_help = "Examples:
  judge test knight-walk --watch
  judge test --solution a.cpp --tests downloads/ --time-limit 500ms
  judge test --solution a.cpp --package hello.zip")]
    Test(Test),
    /// Run a solution once, on what you type or on a case, and compare nothing
    #[command(after_help = "Examples:
  judge run A.cpp --local
  judge run knight-walk/sample-1 -o answer.txt")]
    Run(run::RunCommand),
    /// Print one file to submit, after judging that very file
    #[command(after_help = "Example:\n  judge bundle knight-walk -o submit.rs")]
    Bundle(bundle::BundleCommand),
    /// Bundle and judge a solution, and then send it
    #[command(after_help = "Example:\n  judge submit a --browser")]
    Submit(submit::Submit),
    /// Start a problem from a template, and a project if there is none
    #[command(after_help = "Examples:
  judge new two-sum --lang cpp
  judge new B --flat
  judge new B.cpp --with brute,gen")]
    New(new::New),
    /// Add a case, with its expected output typed or from the brute force
    #[command(after_help = "Example:\n  echo 8 8 1 1 8 8 | judge add knight-walk far-corner")]
    Add(add::Add),
    /// Write the expected files that are missing
    #[command(after_help = "Example:\n  judge bless knight-walk/sample-1 --overwrite")]
    Bless(bless::Bless),
    /// Find an input on which the solution fails, shrink it and save it as a case
    #[command(after_help = "Examples:
  judge stress A.cpp --brute slow.py --shape 'n:2..2e5; tree(n) w:1..1e9'
  judge stress knight-walk --runs 5000 --seed 7
  judge stress A.cpp --max")]
    Stress(stress::Stress),
    /// Shrink a case that fails into a new, smaller one
    #[command(after_help = "Example:\n  judge shrink knight-walk/large-3")]
    Shrink(stress::Shrink),
    /// Print one generated input
    #[command(after_help = "Example:\n  judge gen A.cpp --shape 'n:1..2e5; a[n]:1..1e9' --size 5")]
    Gen(stress::Gen),
    /// Judge every submission of a package or a problem against what is expected of it
    #[command(after_help = "Examples:
  judge verify knight-walk
  judge verify contest/problems --format junit")]
    Verify(verify::Verify),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --lang cpp")]
    Listen(listen::Listen),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(judge completions bash)")]
    Completions { shell: clap_complete::Shell },
}

pub fn dispatch(invocation: Invocation, console: &Console) -> Result<Status> {
    let Invocation { command: action, ref rerun, typed, .. } = invocation;
    let run = |command: &dyn Command| {
        let mut overrides = command.shared().overrides();
        command.add_overrides(&mut overrides);
        let workspace = Workspace::open(overrides)?;
        if command.shared().save {
            typed.save(&workspace, command.targets(), console)?;
        }
        command.run(&mut Context::new(
            console,
            rerun,
            &workspace,
            command.shared().common.workers(),
        ))
    };
    match action {
        Action::Test(command) => run(&command),
        Action::Run(command) => run(&command),
        Action::Bundle(command) => run(&command),
        Action::Submit(command) => run(&command),
        Action::Add(command) => run(&command),
        Action::Bless(command) => run(&command),
        Action::Stress(command) => run(&command),
        Action::Shrink(command) => run(&command),
        Action::Gen(command) => run(&command),
        Action::Verify(command) => run(&command),
        // These two need no problem, and may be what starts the project.
        Action::New(args) => new::run(&args, console),
        Action::Listen(args) => listen::run(&args, console),
        Action::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut help::command_line(), "judge", &mut script);
            console.write(Stream::Stdout, &String::from_utf8_lossy(&script));
            Ok(Status::Passed)
        }
    }
}
