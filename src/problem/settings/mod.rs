//! Settings. Each file, and the command line, is read into a typed [`Layer`]. A loader stacks the
//! layers of a problem and merges them once, into the problem's own facts ([`Settings`]) and the
//! way in which its programs are built ([`Toolchain`]).

mod file;
mod language;
mod layer;
mod rules;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use file::{read_origin, toml_string};
pub use language::{Family, Language, Languages};
use layer::Words;
pub use layer::{FileName, Flags, Layer};
pub use rules::{Mode, Rules, Tolerance};

use crate::run::NamedFiles;
use crate::support::error::Result;
use crate::support::limits::{Bytes, Limits};
use crate::tools::shape::Shape;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Settings {
    pub solution_limits: Limits,
    /// For checkers, interactors, generators, validators and brute forces.
    pub helper_limits: Limits,
    pub rules: Rules,
    pub files: NamedFiles,
    pub protocol: Protocol,
    pub checker_args: Vec<String>,
    pub interactor_args: Vec<String>,
    pub gen_args: Vec<String>,
    pub shape: Option<Arc<Shape>>,
    /// The libraries that the online judge has.
    pub provided: Vec<String>,
    pub submit_command: Vec<String>,
    /// Empty if it is not known.
    pub url: String,
    /// The problem cannot be judged without an interactor.
    pub interactive: bool,
    /// How many times a solution may be run on one case, if its checker asks for more.
    pub passes: usize,
    pub points: PointsGiven,
    /// The output limit is on stdout and stderr together.
    pub counts_stderr: bool,
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub languages: Languages,
    /// The language of new problems.
    lang: String,
    pub dependencies: BTreeMap<String, Dependency>,
    pub compiler_limits: Limits,
    /// Solutions are built for debugging with prints, rather than as an online judge would.
    pub is_local: bool,
    /// Where compilers run for the sources below it, which keeps the paths in messages short.
    pub root: Option<PathBuf>,
}

/// How a checker or an interactor is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Testlib,
    Kattis,
}

/// Whether a checker's points count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointsGiven {
    /// Partial points are then no pass.
    Never,
    Outright,
    /// Of what the case is worth.
    AsPercent,
}

/// A crate for Rust programs.
#[derive(Clone, Debug, Hash)]
pub struct Dependency {
    /// An inline TOML value that means the same in any Cargo.toml.
    pub specification: String,
    /// It is a local path, so it can change while its specification stays the same.
    pub is_local: bool,
}

/// Where an imported problem came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub title: String,
    pub url: String,
}

/// The value from the last layer that has one.
fn topmost<T>(layers: &[&Layer], value: impl Fn(&Layer) -> Option<T>) -> Option<T> {
    layers.iter().rev().find_map(|layer| value(layer))
}

impl Settings {
    pub fn merge(layers: &[&Layer]) -> Self {
        let memory = topmost(layers, |layer| layer.flags.memory_limit).unwrap_or(Bytes::mib(256));
        let output = topmost(layers, |layer| layer.flags.output_limit).unwrap_or(Bytes::mib(64));
        let time =
            topmost(layers, |layer| layer.flags.time_limit).map_or(2 * SECOND, |time| time.0);
        let helper_time = topmost(layers, |layer| layer.flags.helper_time_limit);
        let words = |key: fn(&Flags) -> &Option<Words>| {
            topmost(layers, |layer| Some(key(&layer.flags).clone()?.0))
        };
        let provided = words(|flags| &flags.provided).unwrap_or_default();
        Self {
            solution_limits: Limits { time, memory, stack: memory, output },
            helper_limits: Limits {
                time: helper_time.map_or(10 * SECOND, |time| time.0),
                memory: memory.max(Bytes::mib(1024)),
                stack: memory.max(Bytes::mib(256)),
                output: output.max(Bytes::mib(256)),
            },
            rules: layers
                .iter()
                .fold(Rules::default(), |rules, layer| rules.with_flags(&layer.flags)),
            files: NamedFiles {
                input: topmost(layers, |layer| layer.flags.input_file.clone())
                    .and_then(|name| name.0),
                output: topmost(layers, |layer| layer.flags.output_file.clone())
                    .and_then(|name| name.0),
                are_optional: false,
            },
            protocol: topmost(layers, |layer| layer.flags.protocol).unwrap_or(Protocol::Testlib),
            checker_args: words(|flags| &flags.checker_args).unwrap_or_default(),
            interactor_args: words(|flags| &flags.interactor_args).unwrap_or_default(),
            gen_args: words(|flags| &flags.gen_args)
                .unwrap_or_else(|| vec!["{seed}".into(), "{size}".into()]),
            shape: topmost(layers, |layer| layer.flags.shape.clone()).and_then(|shape| shape.0),
            provided: provided
                .iter()
                .flat_map(|names| names.split(','))
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect(),
            submit_command: words(|flags| &flags.submit_command).unwrap_or_default(),
            url: topmost(layers, |layer| layer.url.clone()).unwrap_or_default(),
            interactive: topmost(layers, |layer| layer.interactive).unwrap_or(false),
            passes: 1,
            points: PointsGiven::Never,
            counts_stderr: false,
        }
    }
}

impl Toolchain {
    /// The language of this name, or else the one that new problems have by default.
    pub fn language(&self, name: Option<&str>) -> Result<&Language> {
        self.languages.named(name.unwrap_or(&self.lang))
    }

    pub fn merge(layers: &[&Layer], root: Option<PathBuf>) -> Result<Self> {
        let compile_time = topmost(layers, |layer| layer.flags.compile_time_limit);
        Ok(Self {
            languages: Languages::merge(layers.iter().flat_map(|layer| &layer.languages))?,
            lang: topmost(layers, |layer| layer.lang.clone()).unwrap_or_else(|| "rust".to_owned()),
            dependencies: layers.iter().flat_map(|layer| layer.dependencies.clone()).collect(),
            compiler_limits: Limits {
                time: compile_time.map_or(60 * SECOND, |time| time.0),
                memory: Bytes::mib(4096),
                stack: Bytes::mib(64),
                output: Bytes::mib(64),
            },
            is_local: topmost(layers, |layer| layer.flags.local).unwrap_or(false),
            root,
        })
    }
}
