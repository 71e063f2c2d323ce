//! Which flags each help offers. `-h` leaves the rare ones to `--help`.

use clap::{Command, CommandFactory};

use super::Cli;
use crate::support::text::matches_any;

/// The whole of `judge -h`, which fits a terminal of 24 lines.
const OVERVIEW: &str = "\
Examples:
  judge                      judge every problem here and below
  judge a -w                 judge A.cpp, or the problem `a`, on each save
  judge a/sample-1 -d        judge one case, with overflow checks or sanitizers
  judge stress a             find a small input on which it fails
  judge submit a --browser   bundle it, judge the bundle, and send it

Usage: judge [COMMAND] [PROBLEM[/CASE]]... [OPTIONS]

Commands:
  test, run, verify      judge (the default), run once, judge every submission
  new, listen            start a problem, or receive one from the browser
  add, bless             add a case, write the missing expected files
  stress, shrink, gen    find a failing input, make one smaller, print one
  bundle, submit         make one file to submit, send it

Options:
  -w, --watch            judge again on each save
  -d, --debug            build with run-time checks, and name the failing line
  -e NUMBER              accept numbers within this error
      --tests DIR        take the cases from this folder or zip
      --root DIR         use this project

`judge COMMAND -h` explains a command, and `judge --help` lists everything.
";

/// The commands that judge an output.
const JUDGING: &str = "judge test verify bless stress shrink bundle submit";

/// Flags, by their fields' names, and the only commands that they affect. A command takes every
/// setting as a flag, so that one alias serves them all, but its help offers only its own.
const REACH: [(&str, &[&str]); 9] = [
    ("jobs", &[JUDGING, "add"]),
    ("compare ignore_case *tolerance objective", &[JUDGING]),
    ("protocol checker_args interactor_args", &[JUDGING, "run"]),
    ("time_limit memory_limit output_limit input_file output_file grader", &[JUDGING, "run add"]),
    ("local", &["judge test verify bless stress shrink run add"]),
    ("shape", &[JUDGING, "add gen"]),
    ("gen_args", &["stress gen"]),
    ("provided", &["bundle submit"]),
    ("submit_command browser", &["submit"]),
];

const RARE_FLAGS: &str = "color output_limit abs_tolerance rel_tolerance input_file output_file \
                          grader protocol checker_args interactor_args helper_time_limit compile_time_limit";

/// The whole command line, as help and completions show it.
pub fn command_line() -> Command {
    without_idle_flags(Cli::command()).mut_subcommands(without_idle_flags)
}

fn without_idle_flags(command: Command) -> Command {
    let name = command.get_name().to_owned();
    command.mut_args(|flag| {
        let reach = REACH.iter().find(|(flags, _)| matches_any(flags, flag.get_id().as_str()));
        let is_idle = reach.is_some_and(|(_, commands)| !matches_any(&commands.join(" "), &name));
        flag.hide(is_idle)
    })
}

pub fn shorten(cli: Command) -> Command {
    cli.override_help(OVERVIEW).mut_subcommands(|command| {
        command.mut_args(|flag| {
            let is_rare = matches_any(RARE_FLAGS, flag.get_id().as_str());
            flag.hide_short_help(is_rare)
        })
    })
}
