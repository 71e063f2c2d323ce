//! What one settings file, or the command line, says.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use clap::{Args, Command};

use super::language::LanguageTable;
use super::{Dependency, Mode, Protocol};
use crate::support::error::Error;
use crate::support::limits::{Bytes, ShouldBe, Time};
use crate::support::text::split_words;
use crate::tools::shape::Shape;

/// `None` leaves a value to the layers below.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// The file that it was read from, which need not exist.
    pub file: Option<PathBuf>,
    pub flags: Flags,
    pub interactive: Option<bool>,
    pub lang: Option<String>,
    pub url: Option<String>,
    pub languages: Vec<LanguageTable>,
    pub dependencies: BTreeMap<String, Dependency>,
}

// The keys of a settings file that are also flags. Their doc comments are the help.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Settings, which win over problem.toml")]
pub struct Flags {
    /// CPU time of the solution and its children [default: 2s]
    #[arg(long, value_name = "TIME")]
    pub time_limit: Option<Time>,
    /// Peak resident memory, and the stack size [default: 256MiB]
    #[arg(long, value_name = "SIZE")]
    pub memory_limit: Option<Bytes>,
    /// Size of the solution's stdout [default: 64MiB]
    #[arg(long, value_name = "SIZE")]
    pub output_limit: Option<Bytes>,
    /// lines, tokens or exact [default: lines]
    #[arg(long, value_name = "MODE", value_parser = mode)]
    pub compare: Option<Mode>,
    /// Ignore ASCII letter case
    #[arg(long, value_name = "BOOL", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub ignore_case: Option<bool>,
    /// Accept numbers within this absolute error
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    pub abs_tolerance: Option<Bound>,
    /// Accept numbers within this relative error
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    pub rel_tolerance: Option<Bound>,
    /// Build with LOCAL defined, and without ONLINE_JUDGE
    #[arg(long, value_name = "BOOL", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub local: Option<bool>,
    /// The solution reads this file in its working folder, in place of stdin
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<FileName>,
    /// The solution writes this file in its working folder, in place of stdout
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<FileName>,
    /// How a checker or interactor is called: testlib or kattis [default: testlib]
    #[arg(long, value_name = "NAME", value_parser = protocol)]
    pub protocol: Option<Protocol>,
    /// Words to add to the checker's own arguments
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    pub checker_args: Option<Words>,
    /// Words to add to the interactor's own arguments
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    pub interactor_args: Option<Words>,
    /// The generator's arguments [default: "{seed} {size}"]
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| template(text, &GEN_NAMES))]
    pub gen_args: Option<Words>,
    /// The input's format, such as 'n:1..2e5; a[n]:1..1e9'. An empty one switches it off
    #[arg(long, value_name = "SHAPE")]
    #[arg(value_parser = |text: &str| shape(text).map_err(|error| error.to_string()))]
    pub shape: Option<ShapeOrNone>,
    /// Libraries that the online judge has, and that a bundle therefore leaves out
    #[arg(long, value_name = "NAMES")]
    pub provided: Option<Words>,
    /// What `submit` runs, such as "oj submit {url} {file}"
    #[arg(long, value_name = "WORDS", value_parser = |text: &str| template(text, &SUBMIT_NAMES))]
    pub submit_command: Option<Words>,
    /// CPU time of a checker, interactor, generator, validator or brute force [default: 10s]
    #[arg(long, value_name = "TIME")]
    pub helper_time_limit: Option<Time>,
    /// CPU time of a compiler [default: 60s]
    #[arg(long, value_name = "TIME")]
    pub compile_time_limit: Option<Time>,
}

impl Flags {
    pub(super) fn keys() -> Vec<String> {
        let command = Self::augment_args(Command::new(""));
        command.get_arguments().filter_map(|flag| flag.get_long().map(str::to_owned)).collect()
    }
}

/// A tolerance, or `none` to switch a lower layer's off.
#[derive(Clone, Copy, Debug)]
pub struct Bound(pub Option<f64>);

impl FromStr for Bound {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        match text.parse::<f64>() {
            Ok(bound) if bound.is_finite() && bound >= 0.0 => Ok(Self(Some(bound))),
            _ if text == "none" => Ok(Self(None)),
            _ => Err(ShouldBe("a number that is not negative, such as 1e-6, or \"none\"")),
        }
    }
}

/// The name of a file in the working folder. An empty one switches a lower layer's off.
#[derive(Clone, Debug)]
pub struct FileName(pub Option<String>);

impl FromStr for FileName {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        if matches!(text, "." | "..")
            || text.contains(|c: char| c.is_control() || "/\\".contains(c))
        {
            return Err(ShouldBe("the name of a file with no folder, such as \"input.txt\""));
        }
        Ok(Self(Some(text.to_owned()).filter(|name| !name.is_empty())))
    }
}

/// Arguments, split as a shell would.
#[derive(Clone, Debug)]
pub struct Words(pub Vec<String>);

impl FromStr for Words {
    type Err = ShouldBe;

    fn from_str(text: &str) -> Result<Self, ShouldBe> {
        split_words(text).map(Self).ok_or(ShouldBe("words with balanced quotes"))
    }
}

pub(super) const GEN_NAMES: [&str; 2] = ["seed", "size"];
pub(super) const SUBMIT_NAMES: [&str; 3] = ["url", "file", "problem"];

fn template(text: &str, known: &[&str]) -> Result<Words, String> {
    let words = text.parse::<Words>().map_err(|error| error.to_string())?;
    match unknown_placeholder(&words.0, known) {
        Some(_) => Err(format!("its only placeholders are {{{}}}", known.join("} and {"))),
        None => Ok(words),
    }
}

/// A name in braces that is not among the `known`.
pub(super) fn unknown_placeholder<'a>(words: &'a [String], known: &[&str]) -> Option<&'a str> {
    let braced = words.iter().flat_map(|word| word.split('{').skip(1));
    let is_name =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut inside = braced.filter_map(|rest| Some(rest.split_once('}')?.0));
    inside.find(|text| is_name(text) && !known.contains(text))
}

pub(super) fn mode(text: &str) -> Result<Mode, ShouldBe> {
    match text {
        "lines" => Ok(Mode::Lines),
        "tokens" => Ok(Mode::Tokens),
        "exact" => Ok(Mode::Exact),
        _ => Err(ShouldBe("\"lines\", \"tokens\" or \"exact\"")),
    }
}

pub(super) fn protocol(text: &str) -> Result<Protocol, ShouldBe> {
    match text {
        "testlib" => Ok(Protocol::Testlib),
        "kattis" => Ok(Protocol::Kattis),
        _ => Err(ShouldBe("\"testlib\" or \"kattis\"")),
    }
}

/// `None` switches a lower layer's off.
#[derive(Clone, Debug)]
pub struct ShapeOrNone(pub Option<Arc<Shape>>);

pub(super) fn shape(text: &str) -> Result<ShapeOrNone, Error> {
    let shape = (!text.trim().is_empty()).then(|| text.parse().map(Arc::new));
    shape.transpose().map(ShapeOrNone)
}

pub(super) fn switch(text: &str) -> Result<bool, ShouldBe> {
    text.parse().map_err(|_| ShouldBe("true or false"))
}
