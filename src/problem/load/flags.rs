//! What the command line puts in place of a problem's own parts, or makes a whole problem of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::without_strays;
use super::{Selection, Workspace, discover};
use crate::problem::settings::{Flags, Layer, Settings, Toolchain};
use crate::problem::{Cases, Problem, Role, Source};
use crate::support::error::Result;
use crate::tools::package::load as package;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub root: Option<PathBuf>,
    pub files: BTreeMap<Role, PathBuf>,
    /// A ready command line in place of the solution.
    pub command: Option<String>,
    pub tests: Option<PathBuf>,
    pub package: Option<PathBuf>,
    pub settings: Flags,
}

impl Overrides {
    pub fn with(mut self, role: Role, file: &Option<PathBuf>) -> Self {
        self.files.extend(file.clone().map(|file| (role, file)));
        self
    }

    pub fn has_solution(&self) -> bool {
        self.command.is_some() || self.files.contains_key(&Role::Main)
    }

    pub fn make_a_problem(&self) -> bool {
        self.has_solution() && self.tests.is_some()
    }
}

impl Workspace {
    /// A problem of the flags and the layers below them, to which a loader adds what it finds.
    pub fn start_problem(
        &self,
        name: &str,
        below: &[&Layer],
        root: Option<&Path>,
        own_cases: impl FnOnce() -> Cases,
    ) -> Result<Problem> {
        let Overrides { files, command, settings: flags, .. } = &self.overrides;
        let top = Layer { flags: flags.clone(), ..Layer::default() };
        let layers = [below, &[&top]].concat();
        let settings = Settings::merge(&layers);
        let toolchain = Toolchain::merge(&layers, root.map(Path::to_owned))?;
        let source = |path, role| Source::new(path, role, &settings, &toolchain);
        let given_cases = self.given_cases()?.map(|folder| discover(&folder));
        let given = self.overrides.tests.as_ref().zip(given_cases.as_ref());
        let advice =
            given.and_then(|(typed, cases)| package::advice_on_tests(typed, &cases.folder));
        Ok(Problem {
            name: name.to_owned(),
            handle: name.to_owned(),
            sources: files.iter().map(|(&role, path)| (role, source(path, role))).collect(),
            command: command.clone(),
            cases: given_cases.unwrap_or_else(|| Cases { is_its_own: true, ..own_cases() }),
            folder: PathBuf::new(),
            helper_prefix: String::new(),
            settings_files: below.iter().filter_map(|layer| layer.file.clone()).collect(),
            warnings: Vec::from_iter(advice),
            settings,
            toolchain,
        })
    }
}

/// The problem of `--solution` or `--command` and `--tests`, which is named after the solution.
pub fn load(workspace: &Workspace, defaults: &[Layer], texts: &[String]) -> Result<Selection> {
    let stem = workspace.overrides.files.get(&Role::Main).and_then(|path| path.file_stem());
    let name = stem.map_or("command".into(), |stem| stem.to_string_lossy());
    let root = workspace.project.as_ref().map(|project| project.root.as_path());
    let layers: Vec<&Layer> = defaults.iter().collect();
    let problem = workspace.start_problem(&name, &layers, root, Cases::default);
    Selection::of_texts(&name, problem.map(without_strays), texts)
}
