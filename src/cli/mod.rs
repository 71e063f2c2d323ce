//! The command line.

mod shared;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{
    ArgMatches, Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum,
};
pub use shared::{Common, ProgramFlags};

use crate::report::Rerun;
use crate::settings::Flags;
use crate::text::shell_word;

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
  judge test --solution a.cpp --tests downloads/ --time-limit 500ms")]
    Test(Test),
    /// Print one file to submit, after judging that very file
    #[command(after_help = "Example:\n  judge bundle knight-walk -o submit.rs")]
    Bundle(Bundle),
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
    #[command(after_help = "Example:\n  judge stress knight-walk --runs 5000 --seed 7")]
    Stress(Stress),
    /// Receive problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --lang cpp")]
    Listen(Listen),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(judge completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Test {
    /// What to judge [default: everything]. CASE may be a folder, or a pattern with *
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    #[command(flatten)]
    pub programs: ProgramFlags,
    /// Take the cases from this folder; with --solution or --command, no project is needed
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Stop at the first case that does not pass
    #[arg(long)]
    pub fail_fast: bool,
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Json,
    Junit,
}

#[derive(Args)]
pub struct Bundle {
    /// The problem whose solution to bundle
    pub problem: String,
    /// Write to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Copy to the clipboard instead of printing
    #[arg(long)]
    pub copy: bool,
    /// Do not compile and judge the bundle first
    #[arg(long)]
    pub no_verify: bool,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

#[derive(Args)]
pub struct New {
    /// The name of its folders
    pub problem: String,
    /// rust, cpp, c, python, java, or one from judge.toml [default: `lang` in judge.toml, else rust]
    #[arg(long)]
    pub lang: Option<String>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Add {
    /// The problem to add it to
    pub problem: String,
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
    /// The cases to theme at [default: all]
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
pub struct Stress {
    /// A problem with a generator and a brute force
    pub problem: String,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "1000")]
    pub runs: NonZeroUsize,
    /// The seed of the first input [default: random]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub programs: ProgramFlags,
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

pub struct Invocation {
    pub command: Command,
    pub color: ColorChoice,
    pub rerun: Rerun,
}

/// Parses the command line, or exits with help or a usage error.
pub fn parse() -> Invocation {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Flags may come before the command, where clap would take the command for a problem.
    if let Some(at) = position_of_command(&words) {
        words[1..=at].rotate_right(1);
    }
    let all = Cli::command().get_matches_from(words);
    let cli = Cli::from_arg_matches(&all).unwrap_or_else(|error| error.exit());
    let matches = all.subcommand().map_or(&all, |(_, matches)| matches);
    Invocation {
        command: cli.command.unwrap_or(Command::Test(cli.test)),
        color: matches.try_get_one("color").ok().flatten().copied().unwrap_or_default(),
        rerun: flags_for_rerun(matches),
    }
}

/// The flags that were typed, as far as `judge test` has them and they can change a verdict.
fn flags_for_rerun(matches: &ArgMatches) -> Rerun {
    const IRRELEVANT: [&str; 5] = ["jobs", "color", "fail-fast", "watch", "format"];
    let as_typed = |flag: &clap::Arg| {
        let (id, long) = (flag.get_id().as_str(), flag.get_long()?);
        let value = shell_word(&matches.try_get_raw(id).ok()??.next_back()?.to_string_lossy());
        let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
        (is_typed && !IRRELEVANT.contains(&long)).then(|| match flag.get_action().takes_values() {
            true if flag.is_require_equals_set() => format!("--{long}={value}"),
            true => format!("--{long} {value}"),
            false => format!("--{long}"),
        })
    };
    Rerun(Test::augment_args(clap::Command::new("")).get_arguments().filter_map(as_typed).collect())
}

fn position_of_command(words: &[OsString]) -> Option<usize> {
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    let names_command = |word: &OsString| word.to_str().is_some_and(Command::has_subcommand);
    if !is_flag(words.get(1)?) || !words.iter().skip(1).any(names_command) {
        return None;
    }
    let cli = Cli::command();
    let takes_value = |word: &str| {
        let spelled = |arg: &&clap::Arg| {
            arg.get_long().is_some_and(|long| word == format!("--{long}"))
                || arg.get_short().is_some_and(|short| word == format!("-{short}"))
        };
        cli.get_arguments()
            .find(spelled)
            .is_some_and(|arg| arg.get_action().takes_values() && !arg.is_require_equals_set())
    };
    let mut at = 1;
    while words.get(at).is_some_and(|word| is_flag(word) && word != "--") {
        at += 1 + usize::from(takes_value(&words[at].to_string_lossy()));
    }
    names_command(words.get(at)?).then_some(at)
}
