//! What one settings file, or the command line, says. One table defines each key for the files,
//! the flags and the help.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::language::LanguageTable;
use super::{Dependency, Mode, Protocol};
use crate::limits::{Bytes, Time};

/// `None` leaves a value to the layers below.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// The file that it was read from, which need not exist.
    pub file: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub output_limit: Option<Bytes>,
    pub compare: Option<Mode>,
    pub ignore_case: Option<bool>,
    /// The inner `None` switches a lower layer's tolerance off.
    pub abs_tolerance: Option<Option<f64>>,
    pub rel_tolerance: Option<Option<f64>>,
    pub protocol: Option<Protocol>,
    pub helper_time_limit: Option<Duration>,
    pub compile_time_limit: Option<Duration>,
    pub interactive: Option<bool>,
    pub lang: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    pub languages: Vec<LanguageTable>,
    pub dependencies: BTreeMap<String, Dependency>,
}

/// A key of the settings files that is also a flag.
#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    /// What the flag takes; a switch takes nothing.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
    /// Stores the value, or says what was expected instead.
    pub parse: fn(&mut Layer, &str) -> Result<(), &'static str>,
}

pub static KEYS: &[Key] = &[
    Key {
        name: "time-limit",
        value_name: Some("TIME"),
        help: "CPU time of the solution and its children [default: 2s]",
        parse: |layer, text| text.parse().map(|Time(limit)| layer.time_limit = Some(limit)),
    },
    Key {
        name: "memory-limit",
        value_name: Some("SIZE"),
        help: "Peak resident memory, and the stack size [default: 256MiB]",
        parse: |layer, text| text.parse().map(|limit| layer.memory_limit = Some(limit)),
    },
    Key {
        name: "output-limit",
        value_name: Some("SIZE"),
        help: "Size of the solution's stdout [default: 64MiB]",
        parse: |layer, text| text.parse().map(|limit| layer.output_limit = Some(limit)),
    },
    Key {
        name: "compare",
        value_name: Some("MODE"),
        help: "lines, tokens or exact [default: lines]",
        parse: |layer, text| mode(text).map(|mode| layer.compare = Some(mode)),
    },
    Key {
        name: "ignore-case",
        value_name: None,
        help: "Ignore ASCII letter case",
        parse: |layer, text| switch(text).map(|on| layer.ignore_case = Some(on)),
    },
    Key {
        name: "abs-tolerance",
        value_name: Some("NUMBER"),
        help: "Accept numbers within this absolute error",
        parse: |layer, text| bound(text).map(|bound| layer.abs_tolerance = Some(bound)),
    },
    Key {
        name: "rel-tolerance",
        value_name: Some("NUMBER"),
        help: "Accept numbers within this relative error",
        parse: |layer, text| bound(text).map(|bound| layer.rel_tolerance = Some(bound)),
    },
    Key {
        name: "protocol",
        value_name: Some("NAME"),
        help: "How a checker or interactor is called: testlib or kattis [default: testlib]",
        parse: |layer, text| protocol(text).map(|protocol| layer.protocol = Some(protocol)),
    },
    Key {
        name: "helper-time-limit",
        value_name: Some("TIME"),
        help: "CPU time of a checker, interactor, generator, validator or brute force [default: 10s]",
        parse: |layer, text| text.parse().map(|Time(limit)| layer.helper_time_limit = Some(limit)),
    },
    Key {
        name: "compile-time-limit",
        value_name: Some("TIME"),
        help: "CPU time of a compiler [default: 60s]",
        parse: |layer, text| text.parse().map(|Time(limit)| layer.compile_time_limit = Some(limit)),
    },
];

fn mode(text: &str) -> Result<Mode, &'static str> {
    match text {
        "lines" => Ok(Mode::Lines),
        "tokens" => Ok(Mode::Tokens),
        "exact" => Ok(Mode::Exact),
        _ => Err("\"lines\", \"tokens\" or \"exact\""),
    }
}

fn protocol(text: &str) -> Result<Protocol, &'static str> {
    match text {
        "testlib" => Ok(Protocol::Testlib),
        "kattis" => Ok(Protocol::Kattis),
        _ => Err("\"testlib\" or \"kattis\""),
    }
}

pub(super) fn switch(text: &str) -> Result<bool, &'static str> {
    text.parse().map_err(|_| "true or false")
}

fn bound(text: &str) -> Result<Option<f64>, &'static str> {
    match text.parse::<f64>() {
        Ok(bound) if bound.is_finite() && bound >= 0.0 => Ok(Some(bound)),
        _ if text == "none" => Ok(None),
        _ => Err("a number that is not negative, such as 1e-6, or \"none\""),
    }
}
