//! The command line.

mod parse;
mod shared;
mod stress;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
pub use parse::{Invocation, parse};
pub use shared::{Common, ProgramFlags, SolutionFlags};
pub use stress::{Gen, Shrink, Stress};

use crate::judge::Detail;
use crate::settings::Flags;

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
  judge new two-sum --lang cpp   start a problem

Exit status: 0 if every case passed, 1 if a solution failed, 2 if something could not be judged.")]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    test: Test,
}

#[derive(Subcommand)]
pub enum Command {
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
    Run(Run),
    /// Print one file to submit, after judging that very file
    #[command(after_help = "Example:\n  judge bundle knight-walk -o submit.rs")]
    Bundle(Bundle),
    /// Bundle and judge a solution, and then hand it to `submit-command`
    #[command(after_help = "Example:\n  judge submit a --submit-command 'oj submit {url} {file}'")]
    Submit(Bundling),
    /// Start a problem from a template, and a project if there is none
    #[command(after_help = "Example:\n  judge new two-sum --lang cpp")]
    New(New),
    /// Add a case, with its expected output from the brute force or else the solution
    #[command(after_help = "Example:\n  echo 8 8 1 1 8 8 | judge add knight-walk far-corner")]
    Add(Add),
    /// Write the expected files that are missing
    #[command(after_help = "Example:\n  judge bless knight-walk/sample-1 --overwrite")]
    Bless(Bless),
    /// Find an input on which the solution fails, shrink it and save it as a case
    #[command(after_help = "Examples:
  judge stress A.cpp --brute slow.py --shape 'n:2..2e5; tree(n) w:1..1e9'
  judge stress knight-walk --runs 5000 --seed 7
  judge stress A.cpp --max")]
    Stress(Stress),
    /// Shrink a case that fails into a new, smaller one
    #[command(after_help = "Example:\n  judge shrink knight-walk/large-3")]
    Shrink(Shrink),
    /// Print one generated input
    #[command(after_help = "Example:\n  judge gen A.cpp --shape 'n:1..2e5; a[n]:1..1e9' --size 5")]
    Gen(Gen),
    /// Judge every submission of a package or a problem against what is expected of it
    #[command(after_help = "Examples:
  judge verify knight-walk
  judge verify contest/problems --format junit")]
    Verify(Verify),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --lang cpp")]
    Listen(Listen),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(judge completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Test {
    /// What to judge [default: everything]. PROBLEM may be the start of a name, or a source file.
    /// CASE may be a folder, or a pattern with *
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    #[command(flatten)]
    pub programs: ProgramFlags,
    /// Take the cases from this folder or zip; with --solution or --command, no project is needed
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Judge against this Kattis or Polygon package, a folder or a zip, as its contest would
    #[arg(long, value_name = "PATH", conflicts_with = "tests")]
    pub package: Option<PathBuf>,
    /// Stop at the first case that does not pass
    #[arg(long)]
    pub fail_fast: bool,
    /// Show each case's input, output, stderr and dialogue, even if it passes
    #[arg(long)]
    pub show: bool,
    /// Judge again on each save, the last failures first
    #[arg(long)]
    pub watch: bool,
    /// The format of the report on stdout
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

impl Test {
    pub fn detail(&self) -> Detail {
        if self.show { Detail::Everything } else { Detail::Failures }
    }
}

#[derive(Args)]
pub struct Verify {
    /// Packages, folders of packages, or problems with a submissions/ folder [default: all here]
    #[arg(value_name = "PATH | PROBLEM")]
    pub targets: Vec<String>,
    /// The format of the report on stdout
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
    Junit,
}

#[derive(Args)]
pub struct Run {
    /// What to run, and the case to take the input from [default: the problem at hand, and stdin]
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub target: Option<String>,
    /// Take the input from this file
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write the output to this file, if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub solution: SolutionFlags,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

#[derive(Args)]
pub struct Bundling {
    /// The problem whose solution to bundle [default: the problem at hand]
    pub problem: Option<String>,
    /// Drop comments and blank lines, as is done anyway for a bundle over 64 KB
    #[arg(long)]
    pub minify: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

#[derive(Args)]
pub struct Bundle {
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Copy to the clipboard instead of printing
    #[arg(long)]
    pub copy: bool,
    /// Do not judge the bundle first
    #[arg(long)]
    pub no_verify: bool,
    #[command(flatten)]
    pub bundling: Bundling,
}

#[derive(Args)]
pub struct New {
    /// The name of its folders
    pub problem: String,
    /// rust, cpp, c, python, java, kotlin, go, javascript, or one from judge.toml [default: `lang`
    /// in judge.toml, else rust]
    #[arg(long)]
    pub lang: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Add {
    /// The problem to add it to [default: the problem at hand]
    pub problem: Option<String>,
    /// The name of the case [default: case-1, case-2, ...]
    pub case: Option<String>,
    /// Read the input from this file instead of stdin
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Take the expected output from this file
    #[arg(long, value_name = "FILE")]
    pub expected: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

#[derive(Args)]
pub struct Bless {
    /// The cases to look at [default: all]
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    /// Also replace existing expected files, showing what changes
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

#[derive(Args)]
pub struct Listen {
    /// A port that the extension posts to; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    pub port: u16,
    /// The language of the new solutions [default: `lang` in judge.toml, else rust]
    #[arg(long)]
    pub lang: Option<String>,
    #[command(flatten)]
    pub common: Common,
}
