//! The `data/` folder: its cases, its groups, and the arguments that each case's programs get.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::inherited::Inherited;
use super::{Metadata, scoring, unknown_keys};
use crate::problem::settings::{CompareMode, CompareRules, PartialSettings};
use crate::problem::{Arguments, Case, CaseName, Expected, Problem};
use crate::run::ProvidedFile;
use crate::support::error::{Error, Result};
use crate::support::text::shown;
use crate::support::yaml::Yaml;
use crate::tools::package::load::assemble::Assembler;
use crate::tools::package::load::submissions::FormatVersion;
use crate::tools::package::load::{contents, file_name, unsupported};
use crate::tools::package::{CaseScoring, Group, Member, SelfTest};

const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range max_score scoring \
                    score_aggregation require_pass args input_validator_args input_validator_flags \
                    output_validator_args output_validator_flags *visualizer* full_feedback hint \
                    description";

pub struct Data {
    pub groups: Group,
    pub self_tests: Vec<SelfTest>,
    /// The folders that hold inputs, but have no meaning in the format.
    pub left_out: Vec<PathBuf>,
}

/// What a folder of self-tests holds.
#[derive(Clone, Copy, PartialEq)]
enum SelfTestKind {
    InvalidInputs,
    InvalidOutputs,
    ValidOutputs,
}

struct Walker<'a> {
    problem: &'a mut Problem,
    metadata: &'a Metadata,
    assembler: &'a Assembler<'a>,
    /// Settings from the command line, which override the package's.
    flags: &'a PartialSettings,
    /// Groups follow the legacy rules, configured by testdata.yaml.
    is_legacy: bool,
    self_tests: Vec<SelfTest>,
    /// The keys that have been warned of, so that one in every case's file is named only once.
    unknown_keys: HashSet<String>,
}

/// Adds the cases to the problem, and returns the rest of what the folder holds.
pub fn load(
    problem: &mut Problem,
    metadata: &Metadata,
    assembler: &Assembler,
    flags: &PartialSettings,
) -> Result<Data> {
    let data = problem.folder.join("data");
    let mut below = walkdir::WalkDir::new(&data).max_depth(3).into_iter().flatten();
    let has_legacy_files = below.any(|entry| entry.file_name() == "testdata.yaml");
    let is_legacy = metadata.version == FormatVersion::Legacy || has_legacy_files;
    let (self_tests, unknown_keys) = Default::default();
    let mut walker =
        Walker { problem, metadata, assembler, flags, is_legacy, self_tests, unknown_keys };
    let groups = walker.group(&data, "", &Inherited::default())?;
    let inherited = walker.settings_of(&data, &Inherited::default())?;
    let mut left_out = Vec::new();
    for folder in contents(&data).into_iter().filter(|path| path.is_dir()) {
        // The drafts had these names in the plural.
        let kind = match file_name(&folder).trim_end_matches('s') {
            "sample" | "secret" => continue,
            "invalid_input" => SelfTestKind::InvalidInputs,
            "invalid_output" => SelfTestKind::InvalidOutputs,
            "valid_output" => SelfTestKind::ValidOutputs,
            _ => {
                if contents(&folder).iter().any(|path| is_input(path)) {
                    left_out.push(folder);
                }
                continue;
            }
        };
        walker.add_self_tests(&folder, &inherited, kind)?;
    }
    Ok(Data { groups, self_tests: walker.self_tests, left_out })
}

/// Whether this is the folder of a case's own files.
fn is_case_folder(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "files") && path.is_dir()
}

fn is_input(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "in") && !path.is_dir()
}

impl Walker<'_> {
    fn read(&mut self, path: &Path) -> Result<Yaml> {
        let file = self.assembler.read_yaml(path)?;
        let new = unknown_keys(&file, KEYS)
            .filter(|(key, _)| self.unknown_keys.insert((*key).to_owned()));
        self.problem.warnings.extend(new.map(|(_, warning)| warning));
        Ok(file)
    }

    fn settings_of(&mut self, folder: &Path, above: &Inherited) -> Result<Inherited> {
        let legacy = above.with(self.read(&folder.join("testdata.yaml"))?);
        Ok(legacy.with(self.read(&folder.join("test_group.yaml"))?))
    }

    fn add_self_tests(
        &mut self,
        folder: &Path,
        above: &Inherited,
        kind: SelfTestKind,
    ) -> Result<()> {
        let inherited = self.settings_of(folder, above)?;
        for path in contents(folder) {
            if is_input(&path) {
                let case = self.case(&path, file_name(&path), &inherited)?;
                let has_output = kind != SelfTestKind::InvalidInputs;
                if has_output {
                    let (output, should_pass) =
                        (Some(path.with_extension("out")), kind == SelfTestKind::ValidOutputs);
                    self.self_tests.push(SelfTest { case: case.clone(), output, should_pass });
                }
                self.self_tests.push(SelfTest { case, output: None, should_pass: has_output });
            } else if path.is_dir() && !path.is_symlink() && !is_case_folder(&path) {
                self.add_self_tests(&path, &inherited, kind)?;
            }
        }
        Ok(())
    }

    fn group(&mut self, folder: &Path, name: &str, above: &Inherited) -> Result<Group> {
        let inherited = self.settings_of(folder, above)?;
        let group = Group::new(name, self.members(folder, name, &inherited)?);
        if self.is_legacy {
            scoring::legacy(group, &inherited, self.metadata)
        } else if self.metadata.is("scoring") {
            scoring::current(group, &self.read(&folder.join("test_group.yaml"))?)
        } else {
            Ok(group)
        }
    }

    /// A folder's cases and subgroups in byte order, so 10 comes before 2.
    fn members(&mut self, folder: &Path, name: &str, inherited: &Inherited) -> Result<Vec<Member>> {
        const MAX_DEPTH: usize = 20;
        if name.split('/').count() > MAX_DEPTH {
            return Err(Error::new(format!("{} is in a loop of symlinks", shown(folder)))
                .help("remove the link"));
        }
        let mut paths = contents(folder);
        paths.retain(|path| {
            !name.is_empty() || path.ends_with("sample") || path.ends_with("secret")
        });
        let base_name = |path: &Path| {
            file_name(&if path.is_dir() { path.to_owned() } else { path.with_extension("") })
        };
        paths.sort_by_cached_key(|path| base_name(path));
        let mut members = Vec::new();
        for path in paths {
            let name = format!("{name}/{}", base_name(&path)).trim_start_matches('/').to_owned();
            match path.extension().and_then(|extension| extension.to_str()) {
                _ if is_case_folder(&path) => {}
                _ if path.is_dir() => {
                    let is_group = self.is_legacy
                        || !name.contains('/')
                        || path.join("test_group.yaml").exists();
                    if is_group {
                        let group = self.group(&path, &name, inherited)?;
                        members.extend((!group.members.is_empty()).then_some(Member::Group(group)));
                    } else {
                        members.extend(self.members(&path, &name, inherited)?);
                    }
                }
                // A dangling symlink may have been a whole group, so it cannot be skipped.
                None if !path.exists() => {
                    return Err(Error::file("read", &path, &std::io::ErrorKind::NotFound.into()));
                }
                Some("in") => {
                    members
                        .push(Member::Case(self.problem.cases.found.len(), CaseScoring::NOTHING));
                    let case = self.case(&path, name, inherited)?;
                    let output = path.with_extension("out");
                    if self.metadata.version == FormatVersion::Current && output.exists() {
                        self.self_tests.push(SelfTest {
                            case: case.clone(),
                            output: Some(output),
                            should_pass: true,
                        });
                    }
                    self.problem.cases.found.push(case);
                }
                Some("ans")
                    if !path.with_extension("in").exists() && !name.starts_with("sample") =>
                {
                    self.problem.cases.orphans.push((CaseName::new(name), path));
                }
                _ => {}
            }
        }
        Ok(members)
    }

    fn case(&mut self, input: &Path, name: String, above: &Inherited) -> Result<Case> {
        let inherited = above.with(self.read(&input.with_extension("yaml"))?);
        let mut arguments = self.arguments(&inherited)?;
        let files = input.with_extension("files");
        if files.is_dir() {
            if self.problem.command.is_some() {
                return Err(Error::new(format!(
                    "a --command runs in your folder, so it would not find {}",
                    shown(&files)
                ))
                .help("name the source with --solution"));
            }
            arguments.files = Some(ProvidedFile::contents_of(&files));
        }
        let answer = input.with_extension("ans");
        let expected = if answer.symlink_metadata().is_ok() {
            Expected::At(answer)
        } else {
            Expected::Missing(answer)
        };
        Ok(Case { arguments, ..Case::new(CaseName::new(name), input.to_owned(), expected) })
    }

    fn arguments(&self, inherited: &Inherited) -> Result<Arguments> {
        // Legacy flags may be a map of a validator's `name` and its `flags`.
        let words = |node: &Yaml| node.get("flags").unwrap_or(node).words();
        let mut arguments = Arguments::default();
        let judge_flags = [
            self.metadata.yaml.get("validator_flags"),
            inherited.get(&["output_validator_args", "output_validator_flags"]),
        ];
        for node in judge_flags.into_iter().flatten() {
            if self.problem.needs_expected() {
                let rules = arguments.rules.unwrap_or(self.problem.settings.compare_rules());
                arguments.rules =
                    Some(default_validator(rules, &words(node)?, node)?.overridden_by(self.flags));
            } else {
                arguments.checker.extend(words(node)?);
            }
        }
        arguments.solution = inherited.get(&["args"]).map(words).transpose()?.unwrap_or_default();
        if let Some(node) = inherited.get(&["input_validator_args", "input_validator_flags"]) {
            arguments.validators = match node.entries() {
                Ok(_) if node.get("flags").is_some() => {
                    vec![(node.value("name", Yaml::text)?.map(str::to_owned), words(node)?)]
                }
                Ok(by_name) => by_name
                    .iter()
                    .map(|(name, node)| Ok((Some(name.clone()), words(node)?)))
                    .collect::<Result<_>>()?,
                Err(_) => vec![(None, words(node)?)],
            };
        }
        arguments.validators.push((None, arguments.solution.clone()));
        Ok(arguments)
    }
}

/// Applies the flags of Kattis's default output validator to the comparison rules.
fn default_validator(
    mut rules: CompareRules,
    flags: &[String],
    node: &Yaml,
) -> Result<CompareRules> {
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut bound = || {
            let bound =
                flags.next().and_then(|word| word.parse().ok()).filter(|bound: &f64| *bound >= 0.0);
            bound.ok_or_else(|| node.expected(&format!("`{flag}` and then a number")))
        };
        let tolerance = &mut rules.tolerance;
        match flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = CompareMode::Exact,
            "float_absolute_tolerance" => tolerance.absolute = Some(bound()?),
            "float_relative_tolerance" => tolerance.relative = Some(bound()?),
            "float_tolerance" => {
                tolerance.absolute = Some(bound()?);
                tolerance.relative = tolerance.absolute;
            }
            _ => {
                let feature = format!("the flag `{flag}` of the default validator");
                return Err(unsupported(&node.place(), &feature));
            }
        }
    }
    Ok(rules)
}
