//! Flags that several commands have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Args, ColorChoice, FromArgMatches};

use crate::build::Profile;
use crate::load::Overrides;
use crate::problem::Role;
use crate::report::{Stream, Theme};
use crate::settings::{KEYS, Key, Layer};
use crate::text::shell_word;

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

    pub fn theme(&self, stream: Stream) -> Theme {
        Theme::new(stream, self.color)
    }
}

#[derive(Args)]
pub struct ProgramFlags {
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

impl ProgramFlags {
    pub fn overrides(&self, common: &Common, settings: &SettingFlags) -> Overrides {
        let files = [
            (Role::Main, &self.solution),
            (Role::Checker, &self.checker),
            (Role::Interactor, &self.interactor),
        ];
        Overrides {
            files: files.iter().filter_map(|&(role, file)| Some((role, file.clone()?))).collect(),
            command: self.command.clone(),
            ..settings.overrides(common)
        }
    }

    pub fn profile(&self) -> Profile {
        if self.debug { Profile::Debug } else { Profile::Judge }
    }
}

/// A flag for each of [`KEYS`].
#[derive(Default)]
pub struct SettingFlags {
    layer: Layer,
    /// The flags as they were typed, for a command that repeats the run.
    pub typed: Vec<String>,
}

impl SettingFlags {
    pub fn overrides(&self, common: &Common) -> Overrides {
        Overrides {
            root: common.root.clone(),
            settings: self.layer.clone(),
            ..Overrides::default()
        }
    }
}

fn flag(key: &Key) -> Arg {
    let heading = "Settings, which win over problem.toml";
    let flag = Arg::new(key.name).long(key.name).help(key.help).help_heading(heading);
    match key.value_name {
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
        command.args(KEYS.iter().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        for Key { name, value_name, parse, .. } in KEYS {
            let Some(text) = matches.get_one::<String>(name) else { continue };
            parse(&mut flags.layer, text).map_err(|what| {
                let message = format!("invalid value '{text}' for '--{name}': it should be {what}");
                clap::Error::raw(ErrorKind::ValueValidation, message)
            })?;
            let joint = if value_name.is_some() { ' ' } else { '=' };
            flags.typed.push(format!("--{name}{joint}{}", shell_word(text)));
        }
        Ok(flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
