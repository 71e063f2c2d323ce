//! The `data/` folder: its cases, its groups and its self-tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Assembler, Metadata, Restrictions, scoring, unknown_keys};
use crate::load::Overrides;
use crate::load::package::entries;
use crate::load::package::submissions::FormatVersion;
use crate::problem::settings::CompareRules;
use crate::problem::{Case, CaseName, CaseScoring, Cases, Expected, Group, Member, SelfTest};
use crate::run::WorkingFile;
use crate::support::error::{Error, Result};
use crate::support::files::name_of;
use crate::support::text::shown;
use crate::support::yaml::Yaml;

const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range max_score scoring \
                    score_aggregation require_pass args input_validator_args input_validator_flags \
                    output_validator_args output_validator_flags *visualizer* full_feedback hint \
                    description";

pub struct DataReader<'a> {
    pub metadata: &'a Metadata,
    pub assembler: Assembler<'a>,
    pub restrictions: &'a Restrictions,
    pub overrides: &'a Overrides,
    /// The default validator's rules. `None` if the package has a program in its place.
    pub comparison: Option<CompareRules>,
}

#[derive(Default)]
pub struct Data {
    pub cases: Cases,
    pub self_tests: Vec<SelfTest>,
    /// The folders that hold inputs, but have no meaning in the format.
    pub left_out: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The keys that have been warned of, so that one in every case's file is named only once.
    unknown_keys: HashSet<String>,
}

/// The settings files that apply at one place, the nearest last.
#[derive(Clone, Default)]
pub struct Inherited(Vec<Yaml>);

impl Inherited {
    fn with(&self, nearer: Yaml) -> Self {
        Self(self.0.iter().cloned().chain([nearer]).collect())
    }

    /// The nearest value of any of these keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Yaml> {
        self.0.iter().rev().find_map(|file| keys.iter().find_map(|key| file.get(key)))
    }
}

/// What a folder of self-tests holds.
#[derive(Clone, Copy, PartialEq)]
enum SelfTestKind {
    InvalidInputs,
    InvalidOutputs,
    ValidOutputs,
}

struct Walker<'a> {
    reader: &'a DataReader<'a>,
    /// Groups follow the legacy rules, configured by testdata.yaml.
    is_legacy: bool,
    found: Data,
}

impl DataReader<'_> {
    /// The root group, and all else that the folder holds.
    pub fn read(&self) -> Result<(Group, Data)> {
        let data = self.assembler.folder.join("data");
        let mut below = walkdir::WalkDir::new(&data).max_depth(3).into_iter().flatten();
        let has_legacy_files = below.any(|entry| entry.file_name() == "testdata.yaml");
        let is_legacy = self.metadata.version == FormatVersion::Legacy || has_legacy_files;
        let mut walker = Walker { reader: self, is_legacy, found: Data::default() };
        let root = walker.group(&data, "", &Inherited::default())?;
        let inherited = walker.settings_of(&data, &Inherited::default())?;
        for folder in self.entries(&data).into_iter().filter(|path| path.is_dir()) {
            // The drafts had these names in the plural.
            let kind = match name_of(&folder).trim_end_matches('s') {
                "sample" | "secret" => continue,
                "invalid_input" => SelfTestKind::InvalidInputs,
                "invalid_output" => SelfTestKind::InvalidOutputs,
                "valid_output" => SelfTestKind::ValidOutputs,
                _ => {
                    if self.entries(&folder).iter().any(|path| is_input(path)) {
                        walker.found.left_out.push(folder);
                    }
                    continue;
                }
            };
            walker.add_self_tests(&folder, &inherited, kind)?;
        }
        if root.subgroups().all(|group| group.name != "secret") {
            if let Some(ignored) = self.restrictions.ignored_in(&data.join("secret")) {
                let error = Error::new(format!("no secret case is left: {ignored}"));
                return Err(error.help("rename what should be judged"));
            }
            let secret = shown(&data.join("secret"));
            let warning = format!("{secret} has no cases, so only the samples are judged");
            walker.found.warnings.push(warning);
        }
        Ok((root, walker.found))
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        entries(folder).into_iter().filter(|path| !self.restrictions.ignores(path)).collect()
    }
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
        let file = self.reader.assembler.read_yaml(path)?;
        let new = unknown_keys(&file, KEYS)
            .filter(|(key, _)| self.found.unknown_keys.insert((*key).to_owned()));
        self.found.warnings.extend(new.map(|(_, warning)| warning));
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
        for path in self.reader.entries(folder) {
            if is_input(&path) {
                let case = self.case(&path, name_of(&path), &inherited)?;
                let has_output = kind != SelfTestKind::InvalidInputs;
                if has_output {
                    let (output, should_pass) =
                        (Some(path.with_extension("out")), kind == SelfTestKind::ValidOutputs);
                    self.found.self_tests.push(SelfTest {
                        case: case.clone(),
                        output,
                        should_pass,
                    });
                }
                self.found.self_tests.push(SelfTest {
                    case,
                    output: None,
                    should_pass: has_output,
                });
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
            scoring::legacy(group, &inherited, self.reader.metadata)
        } else if self.reader.metadata.is("scoring") {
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
        let mut paths = self.reader.entries(folder);
        paths.retain(|path| {
            !name.is_empty() || path.ends_with("sample") || path.ends_with("secret")
        });
        let base_name = |path: &Path| {
            name_of(&if path.is_dir() { path.to_owned() } else { path.with_extension("") })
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
                    members.push(Member::Case(self.found.cases.found.len(), CaseScoring::NOTHING));
                    let case = self.case(&path, name, inherited)?;
                    let output = path.with_extension("out");
                    if self.reader.metadata.version == FormatVersion::Current && output.exists() {
                        self.found.self_tests.push(SelfTest {
                            case: case.clone(),
                            output: Some(output),
                            should_pass: true,
                        });
                    }
                    self.found.cases.found.push(case);
                }
                Some("ans")
                    if !path.with_extension("in").exists() && !name.starts_with("sample") =>
                {
                    self.found.cases.orphans.push((CaseName::new(name), path));
                }
                _ => {}
            }
        }
        Ok(members)
    }

    fn case(&mut self, input: &Path, name: String, above: &Inherited) -> Result<Case> {
        let inherited = above.with(self.read(&input.with_extension("yaml"))?);
        let mut arguments = self.reader.arguments(&inherited)?;
        let files = input.with_extension("files");
        if files.is_dir() {
            if self.reader.overrides.command.is_some() {
                return Err(Error::new(format!(
                    "a --command runs in your folder, so it would not find {}",
                    shown(&files)
                ))
                .help("name the source with --solution"));
            }
            arguments.files = Some(WorkingFile::contents_of(&files));
        }
        let answer = input.with_extension("ans");
        let expected = if answer.symlink_metadata().is_ok() {
            Expected::At(answer)
        } else {
            Expected::Missing(answer)
        };
        Ok(Case { arguments, ..Case::new(CaseName::new(name), input.to_owned(), expected) })
    }
}
