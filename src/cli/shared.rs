//! Flags that several commands have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Arg, ArgMatches, Args, ColorChoice, FromArgMatches};

use crate::build::Profile;
use crate::project::{Overrides, SETTINGS, Setting, Settings, Solution};
use crate::report::{Color, Look, Stream};

#[derive(Args)]
pub struct Common {
    /// The project [default: the nearest folder with problems/ and testdata/]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// When to use colour; auto follows the terminal and NO_COLOR
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

impl Common {
    pub fn workers(&self) -> NonZeroUsize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }

    pub fn look(&self, stream: Stream) -> Look {
        let color = match self.color {
            ColorChoice::Auto => Color::Auto,
            ColorChoice::Always => Color::Always,
            ColorChoice::Never => Color::Never,
        };
        Look::new(stream, color)
    }
}

#[derive(Args)]
pub struct Programs {
    /// Judge this source file instead of the problem's main
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    solution: Option<PathBuf>,
    /// Judge this ready command line instead of the problem's main
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// Let this program decide whether an output is right
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Let this program talk to the solution
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// Build with overflow checks or sanitizers, and relax the limits to suit
    #[arg(long)]
    debug: bool,
}

impl Programs {
    pub fn overrides(&self, settings: &SettingFlags) -> Overrides {
        let command = self.command.clone().map(Solution::Command);
        Overrides {
            solution: self.solution.clone().map(Solution::Source).or(command),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            ..settings.overrides()
        }
    }

    pub fn profile(&self) -> Profile {
        if self.debug { Profile::Debug } else { Profile::Judge }
    }
}

/// A flag for each of [`SETTINGS`].
pub struct SettingFlags(Vec<(&'static Setting, String)>);

impl SettingFlags {
    pub fn overrides(&self) -> Overrides {
        Overrides { settings: self.0.clone(), ..Overrides::default() }
    }
}

fn flag(setting: &'static Setting) -> Arg {
    let check = |text: &str| match (setting.apply)(&mut Settings::without_languages(), text) {
        Ok(()) => Ok(text.to_owned()),
        Err(what) => Err(format!("it should be {what}")),
    };
    let flag = Arg::new(setting.key)
        .long(setting.key)
        .help(setting.help)
        .help_heading("Settings, which win over problem.toml")
        .value_parser(check);
    match setting.value_name {
        Some(name) => flag.value_name(name).allow_negative_numbers(true),
        None => flag
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
    }
}

impl Args for SettingFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(SETTINGS.iter().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &'static Setting| {
            Some((setting, matches.get_one::<String>(setting.key)?.clone()))
        };
        Ok(Self(SETTINGS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
