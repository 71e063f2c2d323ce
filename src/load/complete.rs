//! Makes a whole problem of what a loader found, with the command line applied on top.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::cargo::CargoPackages;
use super::cases::{discover_given, remove_strays};
use super::{Workspace, package, programs, zip};
use crate::problem::settings::{Layer, Settings};
use crate::problem::{Cases, Problem, Role, Rules, Scoring, Source};
use crate::support::error::Result;

/// A problem as its files give it. The plain fields are those of [`Problem`].
pub struct Found<'a> {
    pub name: &'a str,
    pub handle: String,
    pub folder: PathBuf,
    pub helper_prefix: String,
    pub root: Option<PathBuf>,
    /// Its settings, the most specific last.
    pub layers: Vec<&'a Layer>,
    /// The files of other tools that were read for it.
    pub foreign_files: Vec<PathBuf>,
    /// The solution, if the problem was found by way of its source.
    pub solution: Option<PathBuf>,
    /// The files that are named for each role.
    pub candidates: BTreeMap<Role, Vec<PathBuf>>,
    /// `None` if Cargo has a say only in the sources that flags name.
    pub cargo: Option<&'a CargoPackages>,
    pub cases: Cases,
    pub warnings: Vec<String>,
}

impl Workspace {
    pub(super) fn complete(&self, found: Found) -> Result<Problem> {
        let settings = self.settings_over(&found.layers)?;
        let mut warnings = found.warnings.clone();
        let sources = self.sources(&found, &settings, &mut warnings);
        let mut cases = match &self.overrides.tests {
            Some(tests) => {
                let is_zip = zip::is_zip(tests);
                let folder = if is_zip { zip::unpack(tests, &self.cache)? } else { tests.clone() };
                warnings.extend(package::advice_on_tests(tests, &folder));
                discover_given(&folder)
            }
            None => Cases { is_default_folder: true, ..found.cases },
        };
        if Problem::compares_outputs(&settings, &sources) {
            warnings.extend(remove_strays(&mut cases));
        }
        let manifests = sources.values().flatten().flat_map(|source| &source.cargo);
        let mut settings_files = found.foreign_files;
        settings_files.extend(manifests.map(|cargo| cargo.manifest.clone()));
        settings_files.extend(found.layers.iter().filter_map(|layer| layer.file.clone()));
        Ok(Problem {
            name: found.name.to_owned(),
            handle: found.handle,
            shape: settings.parse_shape()?,
            settings,
            rules: Rules::default(),
            scoring: Scoring::default(),
            root: found.root,
            sources,
            validators: Vec::new(),
            command: self.overrides.command.clone(),
            cases,
            folder: found.folder,
            helper_prefix: found.helper_prefix,
            settings_files,
            warnings,
        })
    }

    /// The settings of these layers, with the flags on top.
    pub(super) fn settings_over(&self, below: &[&Layer]) -> Result<Settings> {
        Settings::merge(&[below, &[&Layer::from(self.overrides.settings.clone())]].concat())
    }

    /// The sources that flags such as `--solution` name.
    pub(super) fn named_sources(&self, settings: &Settings) -> BTreeMap<Role, Result<Source>> {
        let files = self.overrides.files.iter();
        files.map(|(&role, path)| (role, Source::new(path, role, settings))).collect()
    }

    /// The sources that flags name, and those that were found for the other roles.
    fn sources(
        &self,
        found: &Found,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> BTreeMap<Role, Result<Source>> {
        let mut sources = self.named_sources(settings);
        let is_open = |role: Role| match role {
            Role::Main => !self.overrides.has_solution(),
            _ => !self.overrides.files.contains_key(&role),
        };
        if let Some(path) = found.solution.as_ref().filter(|_| is_open(Role::Main)) {
            sources.insert(Role::Main, Source::new(path, Role::Main, settings));
        }
        for (&role, candidates) in found.candidates.iter().filter(|&(&role, _)| is_open(role)) {
            let chosen = programs::choose(role, candidates, settings, warnings);
            sources.extend(chosen.map(|source| (role, source)));
        }
        let unread = CargoPackages::default();
        let configure = |(role, source): (Role, Result<Source>)| {
            let Some(cargo) = found.cargo.or((!is_open(role)).then_some(&unread)) else {
                return (role, source);
            };
            (role, source.and_then(|source| cargo.configure(source, &self.cache, warnings)))
        };
        sources.into_iter().map(configure).collect()
    }
}
