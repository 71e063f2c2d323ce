//! What `-h` prints. It leaves the rare flags to `--help`.

use clap::{Arg, Command};

/// The whole of `judge -h`, which fits a terminal of 24 lines.
const OVERVIEW: &str = "\
Examples:
  judge                      judge every case of every problem here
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

const RARE_FLAGS: [&str; 15] = [
    "color",
    "output-limit",
    "abs-tolerance",
    "rel-tolerance",
    "input-file",
    "output-file",
    "protocol",
    "checker-args",
    "interactor-args",
    "gen-args",
    "provided",
    "submit-command",
    "helper-time-limit",
    "compile-time-limit",
    "ignore-case",
];

pub fn shorten(cli: Command) -> Command {
    let hide_if_rare = |flag: Arg| {
        let is_rare = flag.get_long().is_some_and(|long| RARE_FLAGS.contains(&long));
        flag.hide_short_help(is_rare)
    };
    cli.override_help(OVERVIEW).mut_subcommands(|command| command.mut_args(hide_if_rare))
}
