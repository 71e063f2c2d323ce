//! Makes a whole problem of what a loader found, with the command line applied on top.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::cases::leave_out_strays;
use super::tools::Tools;
use super::{Loader, Workspace, package, programs};
use crate::problem::settings::{Layer, Settings};
use crate::problem::{Cases, CheckerPoints, Problem, Role, Rules, Scoring, Source};
use crate::support::error::Result;

/// A problem as its files give it. The plain fields are those of [`Problem`].
pub struct Found<'a> {
    pub name: &'a str,
    pub handle: String,
    pub folder: PathBuf,
    pub helper_prefix: String,
    pub root: Option<PathBuf>,
    pub settings: Settings,
    pub settings_files: Vec<PathBuf>,
    /// The solution, if the problem was found by way of its source.
    pub solution: Option<PathBuf>,
    /// The files that are named for each role.
    pub candidates: BTreeMap<Role, Vec<PathBuf>>,
    /// Otherwise Cargo has a say only in the sources that flags name.
    pub uses_cargo: bool,
    pub cases: Cases,
    pub tools: Option<Tools>,
}

impl Found<'_> {
    /// All versions of a solution share the history of their contest's tools. Any other lone source
    /// has one that is named for it, as its settings are.
    fn history(&self) -> PathBuf {
        const NAME: &str = "scores.jsonl";
        match (&self.tools, self.helper_prefix.strip_suffix('_')) {
            (Some(tools), _) => tools.home().join(NAME),
            (None, Some(stem)) => self.folder.join(format!("{stem}.{NAME}")),
            (None, None) => self.folder.join(NAME),
        }
    }
}

impl Loader<'_> {
    pub(super) fn complete(&self, found: Found) -> Result<Problem> {
        let (overrides, mut warnings) = (&self.workspace.overrides, Vec::new());
        let mut sources = self.sources(&found, &mut warnings);
        let history = found.history();
        let Found { settings, mut settings_files, mut cases, tools, .. } = found;
        let mut rules = Rules::default();
        if settings.objective.0.is_some() {
            rules.points = CheckerPoints::Absolute;
            match tools {
                Some(tools) => tools.supply_programs(&mut sources, &settings, &self.cargo),
                None => {
                    cases.where_else =
                        Some("unpack the contest's tools/ beside the solution".to_owned())
                }
            }
        } else if let Some(tools) = tools
            && Problem::compares_outputs(&settings, &sources)
            && (tools.hold(&cases) || cases.found.iter().all(|case| case.expected.path().is_none()))
        {
            sources.insert(Role::Checker, Err(tools.need_objective()));
        }
        cases.is_default_folder = overrides.tests.is_none() && cases.zip.is_none();
        if let Some(tests) = &overrides.tests {
            warnings.extend(package::advice_on_tests(tests, &cases.folder));
        }
        if Problem::compares_outputs(&settings, &sources) {
            leave_out_strays(&mut cases);
        }
        let manifests = sources.values().flatten().flat_map(|source| source.crates.target());
        settings_files.splice(0..0, manifests.map(|target| target.manifest.clone()));
        Ok(Problem {
            name: found.name.to_owned(),
            handle: found.handle,
            shape: settings.parse_shape()?,
            settings,
            rules,
            scoring: Scoring::default(),
            root: found.root,
            sources,
            validators: Vec::new(),
            command: overrides.command.clone(),
            cases,
            folder: found.folder,
            helper_prefix: found.helper_prefix,
            settings_files,
            history: Some(history),
            warnings,
        })
    }

    /// The sources that flags name, and those that were found for the other roles.
    fn sources(&self, found: &Found, warnings: &mut Vec<String>) -> BTreeMap<Role, Result<Source>> {
        let (overrides, settings) = (&self.workspace.overrides, &found.settings);
        let mut sources = self.workspace.named_sources(settings);
        let is_open = |role: Role| match role {
            Role::Main => !overrides.has_solution(),
            _ => !overrides.files.contains_key(&role),
        };
        if let Some(path) = found.solution.as_ref().filter(|_| is_open(Role::Main)) {
            sources.insert(Role::Main, Source::new(path, Role::Main, settings));
        }
        for (&role, candidates) in found.candidates.iter().filter(|&(&role, _)| is_open(role)) {
            let chosen = programs::choose(role, candidates, settings, warnings);
            sources.extend(chosen.map(|source| (role, source)));
        }
        let configure = |(role, source): (Role, Result<Source>)| {
            if !found.uses_cargo && is_open(role) {
                return (role, source);
            }
            (role, source.and_then(|source| self.cargo.configure(source)))
        };
        sources.into_iter().map(configure).collect()
    }
}

impl Workspace {
    /// The settings of these layers, with the flags on top.
    pub(super) fn settings_over(&self, below: &[&Layer]) -> Result<Settings> {
        let of_flags = Layer::from(self.overrides.settings.clone());
        Settings::merge(&[below, &[&of_flags]].concat())
    }

    /// The sources that flags such as `--solution` name.
    pub(super) fn named_sources(&self, settings: &Settings) -> BTreeMap<Role, Result<Source>> {
        let files = self.overrides.files.iter();
        files.map(|(&role, path)| (role, Source::new(path, role, settings))).collect()
    }
}
