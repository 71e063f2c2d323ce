//! From the words of the command line to a command.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ColorChoice, CommandFactory, FromArgMatches, Subcommand};

use super::save::TypedSettings;
use super::{Action, Cli, Test, help};
use crate::report::Rerun;
use crate::support::text::shell_word;

pub struct Invocation {
    pub command: Action,
    pub color: ColorChoice,
    pub rerun: Rerun,
    pub typed: TypedSettings,
}

/// Parses the command line, or exits with help or a usage error.
pub fn parse() -> Invocation {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Flags may come before the command, where clap would take the command for a problem.
    if let Some(at) = position_of_command(&words) {
        words[1..=at].rotate_right(1);
    }
    let is_short_help = words.iter().any(|word| word == "-h");
    let command =
        if is_short_help { help::shorten(help::command_line()) } else { help::command_line() };
    let all = command.get_matches_from(words);
    let cli = Cli::from_arg_matches(&all).unwrap_or_else(|error| error.exit());
    let matches = all.subcommand().map_or(&all, |(_, matches)| matches);
    Invocation {
        command: cli.command.unwrap_or(Action::Test(cli.test)),
        color: matches.try_get_one("color").ok().flatten().copied().unwrap_or_default(),
        rerun: flags_for_rerun(matches),
        typed: TypedSettings::of(matches),
    }
}

/// Whether `judge WORD` runs a command.
pub fn is_command(word: &str) -> bool {
    Action::has_subcommand(word) || word == "help"
}

/// The flags that were typed, as far as `judge test` has them and they can change a verdict.
fn flags_for_rerun(matches: &ArgMatches) -> Rerun {
    const IRRELEVANT: [&str; 12] = [
        "save",
        "jobs",
        "color",
        "fail-fast",
        "watch",
        "format",
        "show",
        "label",
        "against",
        "provided",
        "submit-command",
        "browser",
    ];
    let as_typed = |flag: &clap::Arg| {
        let id = flag.get_id().as_str();
        let long = flag.get_long().map(|long| format!("--{long}"));
        let name = long.or_else(|| Some(format!("-{}", flag.get_short()?)))?;
        let value = shell_word(&matches.try_get_raw(id).ok()??.next_back()?.to_string_lossy());
        let is_typed = matches.value_source(id) == Some(ValueSource::CommandLine);
        (is_typed && !IRRELEVANT.contains(&&name[2..])).then(|| {
            match flag.get_action().takes_values() {
                true if flag.is_require_equals_set() => format!("{name}={value}"),
                true => format!("{name} {value}"),
                false => name,
            }
        })
    };
    Rerun(Test::augment_args(clap::Command::new("")).get_arguments().filter_map(as_typed).collect())
}

fn position_of_command(words: &[OsString]) -> Option<usize> {
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    let names_command = |word: &OsString| word.to_str().is_some_and(Action::has_subcommand);
    if !is_flag(words.get(1)?) || !words.iter().skip(1).any(names_command) {
        return None;
    }
    let cli = Cli::command();
    let takes_value = |word: &str| {
        let has_value =
            |arg: &&clap::Arg| arg.get_action().takes_values() && !arg.is_require_equals_set();
        let mut flags = cli.get_arguments().filter(has_value);
        match word.strip_prefix("--") {
            Some(long) => flags.any(|flag| flag.get_long() == Some(long)),
            // In `-dj 1` the value is the next word, and in `-dj1` it is not.
            None => {
                let shorts = Vec::from_iter(flags.filter_map(clap::Arg::get_short));
                word.find(shorts.as_slice()) == Some(word.len() - 1)
            }
        }
    };
    let mut at = 1;
    while words.get(at).is_some_and(|word| is_flag(word) && word != "--") {
        at += 1 + usize::from(takes_value(&words[at].to_string_lossy()));
    }
    names_command(words.get(at)?).then_some(at)
}
