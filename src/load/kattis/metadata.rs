//! problem.yaml: the kind of a Kattis problem, and its limits.

use std::path::Path;
use std::time::Duration;

use super::unknown_keys;
use crate::load::package::submissions::FormatVersion;
use crate::load::package::unsupported;
use crate::problem::settings::{CompareMode, PartialSettings, Protocol};
use crate::problem::{CheckerPoints, Goal, Rules, Timing};
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::limits::{Bytes, Time};
use crate::support::text::{matches_any, shown};
use crate::support::yaml::Yaml;

/// The time limit while the real one is being derived.
const PROVISIONAL_TIME_LIMIT: Duration = Duration::from_secs(60);

const LIMITS: &str = "time_limit time_multiplier time_multipliers time_safety_margin time_resolution \
                      memory output code compilation_time compilation_memory validation_time \
                      validation_memory validation_output validation_passes";

pub struct Metadata {
    pub yaml: Yaml,
    pub version: FormatVersion,
    /// The words of `type` and `validation` together.
    kinds: Vec<String>,
}

impl Metadata {
    pub fn read(folder: &Path) -> Result<Self> {
        const KINDS: &str = "pass-fail scoring interactive multi-pass default custom score";
        let yaml = Yaml::read(&folder.join("problem.yaml"))?;
        let mut version = FormatVersion::Legacy;
        if let Some(node) = yaml.get("problem_format_version") {
            let name = node.text()?;
            if matches_any("2023-07* 2025-09* draft", name) {
                version = FormatVersion::Current;
            } else if !name.starts_with("legacy") {
                return Err(unsupported(&node.place(), &format!("the format version `{name}`")));
            }
        }
        let mut kinds = Vec::new();
        for node in ["type", "validation"].iter().filter_map(|key| yaml.get(key)) {
            kinds.extend(node.words()?);
            if let Some(kind) = kinds.iter().find(|kind| !matches_any(KINDS, kind)) {
                return Err(unsupported(&node.place(), &format!("a problem of the type `{kind}`")));
            }
        }
        Ok(Self { yaml, version, kinds })
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|known| known == kind)
    }

    /// The value of the first of `keys` that is present under `limits`.
    fn limit(&self, keys: &[&str]) -> Result<Option<f64>> {
        keys.iter()
            .find_map(|key| self.yaml.value(&format!("limits.{key}"), Yaml::amount).transpose())
            .transpose()
    }

    fn mebibytes(&self, key: &str, default: f64) -> Result<Bytes> {
        Ok(Bytes((self.limit(&[key])?.unwrap_or(default) * 1048576.0) as u64))
    }

    pub fn settings(&self, time_limit: Option<Time>) -> Result<PartialSettings> {
        let seconds = |key| -> Result<_> {
            Ok(Some(Time(Duration::from_secs_f64(self.limit(&[key])?.unwrap_or(60.0)))))
        };
        Ok(PartialSettings {
            time_limit: time_limit.or(Some(Time(PROVISIONAL_TIME_LIMIT))),
            memory_limit: Some(self.mebibytes("memory", 2048.0)?),
            output_limit: Some(self.mebibytes("output", 8.0)?),
            helper_time_limit: seconds("validation_time")?,
            compile_time_limit: seconds("compilation_time")?,
            compare: Some(CompareMode::Tokens),
            ignore_case: Some(true),
            interactive: Some(self.is("interactive")),
            protocol: Some(Protocol::Kattis),
            ..PartialSettings::default()
        })
    }

    pub fn rules(&self, has_time_limit: bool) -> Result<Rules> {
        let passes = if self.is("multi-pass") {
            self.limit(&["validation_passes"])?.unwrap_or(2.0)
        } else {
            1.0
        };
        let may_write = self.yaml.value("allow_file_writing", Yaml::text)?;
        let may_write =
            may_write.is_some_and(|word| matches_any("true yes on", &word.to_lowercase()));
        Ok(Rules {
            passes: passes as usize,
            points: if self.is("scoring") {
                CheckerPoints::Absolute
            } else {
                CheckerPoints::Ignored
            },
            timing: self.timing(has_time_limit)?,
            always_cleans_files: true,
            counts_stderr: self.version == FormatVersion::Current,
            valid_statuses: &[42],
            helper_memory: self.mebibytes("validation_memory", 2048.0)?,
            helper_output: self.mebibytes("validation_output", 8.0)?,
            forbids_writing: self.version == FormatVersion::Current && !may_write,
        })
    }

    pub fn declared_time_limit(&self, folder: &Path) -> Result<Option<Time>> {
        if let Some(seconds) = self.limit(&["time_limit"])? {
            return Ok(Some(Time(Duration::from_secs_f64(seconds))));
        }
        for (file, key) in [(".timelimit", ""), ("domjudge-problem.ini", "timelimit")] {
            let path = folder.join(file);
            if !path.exists() {
                continue;
            }
            let text = TextFile::clean(&path).read_to_string()?;
            let mut lines =
                text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
            let found = lines.find_map(|(line, number)| Some((line.strip_prefix(key)?, number)));
            if let Some((value, line)) = found {
                let value = value.trim_matches([' ', '\t', '=', '"', '\'']);
                let error = |why| {
                    Error::new(format!("{}, line {line}: `{value}` is no time limit", shown(&path)))
                        .help(format!("{why}"))
                };
                return value.parse().map(Some).map_err(error);
            }
        }
        Ok(None)
    }

    fn timing(&self, is_declared: bool) -> Result<Timing> {
        let (default_factor, default_margin) =
            if self.version == FormatVersion::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let factor = self.limit(&["time_multipliers.ac_to_time_limit", "time_multiplier"])?;
        let margin = self.limit(&["time_multipliers.time_limit_to_tle", "time_safety_margin"])?;
        Ok(Timing {
            is_declared,
            factor: factor.unwrap_or(default_factor),
            margin: margin.unwrap_or(default_margin).max(1.0),
            resolution: Duration::from_secs_f64(self.limit(&["time_resolution"])?.unwrap_or(1.0)),
        })
    }

    /// A warning for each key under `limits` that is not known.
    pub fn unknown_limits(&self) -> impl Iterator<Item = String> {
        let limits = self.yaml.get("limits").into_iter();
        limits.flat_map(|limits| unknown_keys(limits, LIMITS)).map(|(_, warning)| warning)
    }

    pub fn goal(&self) -> Result<Option<Goal>> {
        let objective =
            ["grading.objective", "scoring.objective"].iter().find_map(|key| self.yaml.get(key));
        let goal = objective.map_or(Ok(Goal::HighScore), |node| match node.text()? {
            "max" => Ok(Goal::HighScore),
            "min" => Ok(Goal::LowScore),
            _ => Err(node.expected("`max` or `min`")),
        })?;
        Ok(self.is("scoring").then_some(goal))
    }
}
