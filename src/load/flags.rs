//! What the command line puts in place of a problem's own parts, or makes a whole problem of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::without_strays;
use super::{Project, Selection, discover};
use crate::error::Result;
use crate::problem::{Cases, Problem, Role, Source};
use crate::settings::{Flags, Layer, Settings, Toolchain};

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub root: Option<PathBuf>,
    pub files: BTreeMap<Role, PathBuf>,
    /// A ready command line in place of the solution.
    pub command: Option<String>,
    pub tests: Option<PathBuf>,
    pub settings: Flags,
}

impl Overrides {
    pub fn has_solution(&self) -> bool {
        self.command.is_some() || self.files.contains_key(&Role::Main)
    }

    pub fn make_a_problem(&self) -> bool {
        self.has_solution() && self.tests.is_some()
    }

    /// A problem of these flags and the layers below them, to which a loader adds what it finds.
    pub(super) fn start_problem(
        &self,
        name: &str,
        below: &[&Layer],
        root: Option<&Path>,
        case_folder: &Path,
    ) -> Result<Problem> {
        let top = Layer { flags: self.settings.clone(), ..Layer::default() };
        let layers = [below, &[&top]].concat();
        let settings = Settings::merge(&layers);
        let toolchain = Toolchain::merge(&layers, root.map(Path::to_owned))?;
        let source = |path, role| Source::new(path, role, &settings, &toolchain);
        let cases = discover(self.tests.as_deref().unwrap_or(case_folder));
        Ok(Problem {
            name: name.to_owned(),
            sources: self.files.iter().map(|(&role, path)| (role, source(path, role))).collect(),
            command: self.command.clone(),
            cases: Cases { is_its_own: self.tests.is_none(), ..cases },
            folder: PathBuf::new(),
            settings_files: below.iter().filter_map(|layer| layer.file.clone()).collect(),
            warnings: Vec::new(),
            settings,
            toolchain,
        })
    }
}

/// The problem of `--solution` or `--command` and `--tests`, which is named after the solution.
pub fn load(
    project: Option<&Project>,
    overrides: &Overrides,
    texts: &[String],
) -> Result<Selection> {
    let stem = overrides.files.get(&Role::Main).and_then(|path| path.file_stem());
    let name = stem.map_or("command".into(), |stem| stem.to_string_lossy());
    let defaults = project.map(Project::defaults).transpose()?.unwrap_or_default();
    let root = project.map(|project| project.root.as_path());
    let problem =
        overrides.start_problem(&name, &[&defaults], root, Path::new(".")).map(without_strays);
    let prefix = format!("{name}/");
    let cases = texts
        .iter()
        .map(|text| (*text != name).then(|| text.strip_prefix(&prefix).unwrap_or(text)));
    Selection::new(&name, problem, &cases.collect::<Vec<_>>())
}
