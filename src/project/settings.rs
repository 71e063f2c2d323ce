//! A problem's settings. One table defines each key for the files, the flags and the help.

use std::collections::BTreeMap;
use std::time::Duration;

use super::languages::Languages;
use super::{Mode, Rules};
use crate::limits::{Bytes, Limits, Time};

#[derive(Clone, Debug)]
pub struct Settings {
    pub time_limit: Duration,
    pub memory_limit: Bytes,
    pub output_limit: Bytes,
    pub rules: Rules,
    pub protocol: Protocol,
    pub helper_time_limit: Duration,
    pub compile_time_limit: Duration,
    /// The problem cannot be judged without an interactor.
    pub interactive: bool,
    /// The language of new problems.
    pub lang: String,
    pub languages: Languages,
    pub dependencies: Dependencies,
    pub origin: Origin,
}

/// How a checker or an interactor is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Testlib,
    Kattis,
}

/// Crates for Rust programs.
#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    /// Each crate's specification, as an inline TOML value.
    pub crates: BTreeMap<String, String>,
    /// One of them is a local path, so it can change while its specification stays the same.
    pub has_local: bool,
}

/// Where an imported problem came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub title: String,
    pub url: String,
}

impl Settings {
    pub fn without_languages() -> Self {
        Self {
            time_limit: Duration::from_secs(2),
            memory_limit: Bytes::mib(256),
            output_limit: Bytes::mib(64),
            rules: Rules::default(),
            protocol: Protocol::Testlib,
            helper_time_limit: Duration::from_secs(10),
            compile_time_limit: Duration::from_secs(60),
            interactive: false,
            lang: "rust".to_owned(),
            languages: Languages::default(),
            dependencies: Dependencies::default(),
            origin: Origin::default(),
        }
    }

    pub fn solution_limits(&self) -> Limits {
        Limits {
            time: self.time_limit,
            memory: self.memory_limit,
            stack: self.memory_limit,
            output: self.output_limit,
        }
    }

    /// For checkers, interactors, generators, validators and brute forces.
    pub fn helper_limits(&self) -> Limits {
        Limits {
            time: self.helper_time_limit,
            memory: self.memory_limit.max(Bytes::mib(1024)),
            stack: self.memory_limit.max(Bytes::mib(256)),
            output: self.output_limit.max(Bytes::mib(256)),
        }
    }

    pub fn compiler_limits(&self) -> Limits {
        Limits {
            time: self.compile_time_limit,
            memory: Bytes::mib(4096),
            stack: Bytes::mib(64),
            output: Bytes::mib(64),
        }
    }
}

/// A key of problem.toml that is also a flag.
#[derive(Debug)]
pub struct Setting {
    pub key: &'static str,
    /// What the flag takes; a switch takes nothing.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
    /// Stores the value, or says what was expected instead.
    pub apply: fn(&mut Settings, &str) -> Result<(), &'static str>,
}

pub static SETTINGS: [Setting; 10] = [
    Setting {
        key: "time-limit",
        value_name: Some("TIME"),
        help: "CPU time of the solution and its children [default: 2s]",
        apply: |settings, text| text.parse().map(|Time(limit)| settings.time_limit = limit),
    },
    Setting {
        key: "memory-limit",
        value_name: Some("SIZE"),
        help: "Peak resident memory, and the stack size [default: 256MiB]",
        apply: |settings, text| text.parse().map(|limit| settings.memory_limit = limit),
    },
    Setting {
        key: "output-limit",
        value_name: Some("SIZE"),
        help: "Size of the solution's stdout [default: 64MiB]",
        apply: |settings, text| text.parse().map(|limit| settings.output_limit = limit),
    },
    Setting {
        key: "compare",
        value_name: Some("MODE"),
        help: "lines, tokens or exact [default: lines]",
        apply: |settings, text| mode(text).map(|mode| settings.rules.mode = mode),
    },
    Setting {
        key: "ignore-case",
        value_name: None,
        help: "Ignore ASCII letter case",
        apply: |settings, text| switch(text).map(|on| settings.rules.ignore_case = on),
    },
    Setting {
        key: "abs-tolerance",
        value_name: Some("NUMBER"),
        help: "Accept numbers within this absolute error",
        apply: |settings, text| bound(text).map(|bound| settings.rules.tolerance.absolute = bound),
    },
    Setting {
        key: "rel-tolerance",
        value_name: Some("NUMBER"),
        help: "Accept numbers within this relative error",
        apply: |settings, text| bound(text).map(|bound| settings.rules.tolerance.relative = bound),
    },
    Setting {
        key: "protocol",
        value_name: Some("NAME"),
        help: "How a checker or interactor is called: testlib or kattis [default: testlib]",
        apply: |settings, text| protocol(text).map(|protocol| settings.protocol = protocol),
    },
    Setting {
        key: "helper-time-limit",
        value_name: Some("TIME"),
        help: "CPU time of a checker, interactor, generator, validator or brute force [default: 10s]",
        apply: |settings, text| text.parse().map(|Time(limit)| settings.helper_time_limit = limit),
    },
    Setting {
        key: "compile-time-limit",
        value_name: Some("TIME"),
        help: "CPU time of a compiler [default: 60s]",
        apply: |settings, text| text.parse().map(|Time(limit)| settings.compile_time_limit = limit),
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
