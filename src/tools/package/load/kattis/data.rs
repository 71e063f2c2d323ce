//! The `data/` folder: its cases, its groups, and the arguments that each case's programs get.

use std::path::Path;

use super::inherited::Inherited;
use super::{Metadata, scoring};
use crate::problem::settings::{CompareMode, CompareRules, PartialSettings};
use crate::problem::{Arguments, Case, CaseName, Expected, Problem};
use crate::support::error::{Error, Result};
use crate::support::text::shown;
use crate::support::yaml::Yaml;
use crate::tools::package::load::assemble::Assembler;
use crate::tools::package::load::submissions::FormatVersion;
use crate::tools::package::load::{contents, file_name, unsupported};
use crate::tools::package::{CaseScoring, Group, Member};

struct Walker<'a> {
    problem: &'a mut Problem,
    metadata: &'a Metadata,
    assembler: &'a Assembler<'a>,
    /// Settings from the command line, which override the package's.
    flags: &'a PartialSettings,
    /// Groups follow the legacy rules, configured by testdata.yaml.
    is_legacy: bool,
}

/// Adds the cases to the problem, and returns their groups.
pub fn load(
    problem: &mut Problem,
    metadata: &Metadata,
    assembler: &Assembler,
    flags: &PartialSettings,
) -> Result<Group> {
    let data = problem.folder.join("data");
    let mut below = walkdir::WalkDir::new(&data).max_depth(3).into_iter().flatten();
    let has_legacy_files = below.any(|entry| entry.file_name() == "testdata.yaml");
    let is_legacy = metadata.version == FormatVersion::Legacy || has_legacy_files;
    let mut walker = Walker { problem, metadata, assembler, flags, is_legacy };
    walker.group(&data, "", &Inherited::default())
}

impl Walker<'_> {
    fn group(&mut self, folder: &Path, name: &str, above: &Inherited) -> Result<Group> {
        let own = folder.join("test_group.yaml");
        let inherited = above.with(&[folder.join("testdata.yaml"), own.clone()])?;
        let group = Group::new(name, self.members(folder, name, &inherited)?);
        if self.is_legacy {
            scoring::legacy(group, &inherited, self.metadata)
        } else if self.metadata.is("scoring") {
            scoring::current(group, &Yaml::read(&own)?)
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
                Some("files") if path.is_dir() => {
                    return Err(unsupported(&shown(&path), "a case with files of its own"));
                }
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
                    let case =
                        self.case(&path, name, &inherited.with(&[path.with_extension("yaml")])?)?;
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

    fn case(&self, input: &Path, name: String, inherited: &Inherited) -> Result<Case> {
        let arguments = self.arguments(inherited)?;
        let answer = input.with_extension("ans");
        let expected = if answer.symlink_metadata().is_ok() {
            Expected::At(answer)
        } else {
            Expected::Missing(answer)
        };
        Ok(Case { arguments, ..Case::new(CaseName::new(name), input.to_owned(), expected) })
    }

    fn arguments(&self, inherited: &Inherited) -> Result<Arguments> {
        let words = |node: &Yaml| -> Result<Vec<String>> {
            // Legacy flags may be a map of a validator's `name` and its `flags`.
            let words = node.get("flags").unwrap_or(node).words()?;
            Ok(words.iter().map(|word| self.assembler.fill_in(word)).collect())
        };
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
