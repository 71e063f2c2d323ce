//! Kattis packages, legacy and current. Drafts mix the two, so each fact is taken from whichever
//! file or key has it.

mod data;
mod inherited;
mod scoring;

use std::path::{Path, PathBuf};
use std::time::Duration;

use data::Data;

use super::assemble::Assembler;
use super::constants::Constants;
use super::programs::{Declared, ProgramLoader, programs_in};
use super::restrictions::Restrictions;
use super::submissions::{self, FormatVersion};
use super::{PackageFolder, Validators, contents, file_name, unsupported};
use crate::problem::settings::{CompareMode, PartialSettings, Protocol};
use crate::problem::{CheckerPoints, ContestRules, NamedValidator, Role};
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::limits::{Bytes, Time};
use crate::support::text::{matches_any, shown};
use crate::support::yaml::Yaml;
use crate::tools::package::{Goal, Package, Timing};

/// The time limit while the real one is being derived.
const PROVISIONAL_TIME_LIMIT: Duration = Duration::from_secs(60);

const LIMITS: &str = "time_limit time_multiplier time_multipliers time_safety_margin time_resolution \
                      memory output code compilation_time compilation_memory validation_time \
                      validation_memory validation_output validation_passes";

/// What problem.yaml says.
struct Metadata {
    yaml: Yaml,
    version: FormatVersion,
    /// The words of `type` and `validation` together.
    kinds: Vec<String>,
}

impl Metadata {
    fn read(folder: &Path) -> Result<Self> {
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

    fn is(&self, kind: &str) -> bool {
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

    fn settings(&self, time_limit: Option<Time>) -> Result<PartialSettings> {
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
            protocol: Some(Protocol::Kattis),
            ..PartialSettings::default()
        })
    }

    fn contest_rules(&self) -> Result<ContestRules> {
        let passes = if self.is("multi-pass") {
            self.limit(&["validation_passes"])?.unwrap_or(2.0)
        } else {
            1.0
        };
        let may_write = self.yaml.value("allow_file_writing", Yaml::text)?;
        let may_write =
            may_write.is_some_and(|word| matches_any("true yes on", &word.to_lowercase()));
        Ok(ContestRules {
            passes: passes as usize,
            points: if self.is("scoring") {
                CheckerPoints::Absolute
            } else {
                CheckerPoints::Ignored
            },
            counts_stderr: self.version == FormatVersion::Current,
            valid_statuses: &[42],
            helper_memory: self.mebibytes("validation_memory", 2048.0)?,
            helper_output: self.mebibytes("validation_output", 8.0)?,
            forbids_writing: self.version == FormatVersion::Current && !may_write,
        })
    }

    fn declared_time_limit(&self, folder: &Path) -> Result<Option<Time>> {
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

    fn goal(&self) -> Result<Option<Goal>> {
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

pub fn load(package_folder: &PackageFolder) -> Result<(Package, Validators)> {
    let folder = &package_folder.folder;
    let overrides = &package_folder.workspace.overrides;
    let metadata = Metadata::read(folder)?;
    if folder.join("static_validator").exists() {
        return Err(unsupported(&shown(&folder.join("static_validator")), "a static validator"));
    }
    let time_limit = metadata.declared_time_limit(folder)?.or(overrides.settings.time_limit);
    let mut problem = package_folder.problem(metadata.settings(time_limit)?)?;
    problem.settings.interactive = metadata.is("interactive");
    problem.contest = Some(metadata.contest_rules()?);

    let (constants, restrictions) =
        (&Constants::read(&metadata.yaml)?, &Restrictions::read(&metadata.yaml)?);
    let assembler = Assembler { cache: &package_folder.workspace.cache, folder, constants };
    let role = if metadata.is("interactive") { Role::Interactor } else { Role::Checker };
    let paths = output_validator(folder, &metadata)?.map(|path| (role, path)).into_iter();
    for (role, path) in paths.chain(overrides.files.clone()) {
        let programs = ProgramLoader::for_kattis(&problem, assembler, restrictions);
        let source = programs.load(&path, role, &Declared::default());
        problem.sources.insert(role, source);
    }
    let Data { groups, self_tests, left_out } =
        data::load(&mut problem, &metadata, &assembler, &overrides.settings)?;
    if groups.subgroups().all(|group| group.name != "secret") {
        let secret = shown(&folder.join("data/secret"));
        problem.warnings.push(format!("{secret} has no cases, so only the samples are judged"));
    }
    let goal = metadata.goal()?;
    if goal == Some(Goal::HighScore) {
        scoring::set_full_points(&groups, &mut problem.cases.found);
    }
    let limits = metadata.yaml.get("limits");
    let unknown_limits = limits.into_iter().flat_map(|limits| unknown_keys(limits, LIMITS));
    problem.warnings.extend(unknown_limits.map(|(_, warning)| warning));
    let timing = metadata.timing(time_limit.is_some())?;
    let mut package = Package { goal, timing, self_tests, ..Package::new(problem, groups) };

    let programs = ProgramLoader::for_kattis(&package.problem, assembler, restrictions);
    let (submissions, mut notes) = submissions::read(&package, &programs, metadata.version)?;
    let scorer = only_program(&folder.join("graders"))?;
    let scorer =
        scorer.map(|path| programs.load(&path, Role::Scorer, &Declared::default())).transpose()?;
    let validators = input_validators(folder, &programs);
    let answer_validators = Some(folder.join("answer_validators")).filter(|path| path.exists());
    notes.extend(
        left_out
            .iter()
            .chain(&answer_validators)
            .map(|path| format!("left out {}, which the format does not define", shown(path))),
    );
    package.problem.sources.extend(scorer.map(|source| (Role::Scorer, Ok(source))));
    Ok((Package { submissions, notes, ..package }, validators))
}

fn output_validator(folder: &Path, metadata: &Metadata) -> Result<Option<PathBuf>> {
    let (current, legacy) = (folder.join("output_validator"), folder.join("output_validators"));
    let is_needed = ["custom", "interactive", "multi-pass"].iter().any(|kind| metadata.is(kind));
    // A legacy package may have a validator that it does not use.
    if !is_needed && metadata.version == FormatVersion::Legacy {
        return Ok(None);
    }
    if !contents(&current).is_empty() {
        return Ok(Some(current));
    }
    match only_program(&legacy)? {
        None if is_needed => {
            let place = if metadata.version == FormatVersion::Legacy { legacy } else { current };
            Err(Error::new(format!(
                "problem.yaml calls for an output validator, but {} has none",
                shown(&place)
            ))
            .help("the package is incomplete; get it again"))
        }
        found => Ok(found),
    }
}

fn only_program(folder: &Path) -> Result<Option<PathBuf>> {
    let mut programs = programs_in(folder);
    if programs.len() > 1 {
        return Err(unsupported(&shown(folder), "more than one program in this folder"));
    }
    Ok(programs.pop())
}

fn input_validators(folder: &Path, programs: &ProgramLoader) -> Validators {
    let paths =
        ["input_validators", "input_format_validators"].map(|name| programs_in(&folder.join(name)));
    let load = |path: PathBuf| match programs.load(&path, Role::Validator, &Declared::default()) {
        Ok(source) => Ok(NamedValidator { name: file_name(&path), source }),
        Err(_) => Err(path),
    };
    paths.concat().into_iter().map(load).collect()
}

/// Each key of a map that fits no `known` pattern, with a warning, since it may be a misspelt rule.
fn unknown_keys<'a>(map: &'a Yaml, known: &'a str) -> impl Iterator<Item = (&'a str, String)> {
    let unknown =
        map.entries().unwrap_or_default().iter().filter(|(key, _)| !matches_any(known, key));
    unknown.map(|(key, value)| {
        (key.as_str(), format!("{}: left out the unknown key `{key}`", value.place()))
    })
}
