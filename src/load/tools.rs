//! The `tools/` folder that AtCoder ships with a heuristic contest: a Cargo package with the inputs,
//! a `vis` that scores an output and, for an interactive task, a `tester`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cargo::{self, CargoPackages};
use super::discover;
use crate::problem::settings::{Protocol, Settings};
use crate::problem::{Case, CaseName, Cases, Expected, Ownership, Reason, Role, Source};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{shell_word, shown};

const PROGRAMS: [(Role, &str); 2] =
    [(Role::Checker, "src/bin/vis.rs"), (Role::Interactor, "src/bin/tester.rs")];

#[derive(Clone)]
pub struct Tools(PathBuf);

pub fn is_tools(folder: &Path) -> bool {
    folder.ends_with("tools")
        && cargo::is_root(folder)
        && PROGRAMS.iter().any(|(_, file)| folder.join(file).is_file())
}

impl Tools {
    pub fn in_folder(folder: &Path) -> Option<Self> {
        Some(folder.join("tools")).filter(|it| is_tools(it)).map(Self)
    }

    /// The folder that holds them.
    pub fn home(&self) -> &Path {
        self.0.parent().unwrap_or(&self.0)
    }

    pub fn hold(&self, cases: &Cases) -> bool {
        cases.folder.starts_with(&self.0)
    }

    /// Puts the contest's inputs in place of a problem's `own` cases. Without an objective, those
    /// come first. What `out/` holds is the solution's own output, and never expected.
    pub fn supply_cases(&self, own: &mut Cases, settings: &Settings) {
        let folder = self.0.join("in");
        let mut cases = discover(&folder);
        cases.left_out.retain(|file| !is_input(&file.path));
        for input in files::children(&folder).into_iter().filter(|it| is_input(it)) {
            let name = CaseName::new(files::stem_of(&input));
            if !cases.is_taken(&name) {
                let expected = Expected::Missing(name.file_in(&folder, "out"));
                cases.found.push(Case {
                    ownership: Ownership::Foreign,
                    ..Case::new(name, input, expected)
                });
            }
        }
        cases.sort_by_name();
        if own.found.is_empty() || (settings.objective.0.is_some() && !cases.found.is_empty()) {
            let tools = shell_word(&shown(&self.0));
            cases.where_else = Some(format!("run `cargo run -r --bin gen seeds.txt` in {tools}"));
            *own = cases;
        } else if !cases.found.is_empty() {
            own.left_out.push(Reason::NoObjective.of(folder));
        }
    }

    /// Adds `vis` and `tester`, unless the problem has a checker or an interactor of its own.
    pub fn supply_programs(
        &self,
        sources: &mut BTreeMap<Role, Result<Source>>,
        settings: &Settings,
        cargo: &CargoPackages,
    ) {
        if PROGRAMS.iter().any(|(role, _)| sources.contains_key(role)) {
            return;
        }
        for (role, file) in PROGRAMS.map(|(role, file)| (role, self.0.join(file))) {
            let load = || {
                let source = cargo.configure(Source::new(&file, role, settings)?)?;
                Ok(Source { protocol: Protocol::AtCoder, ..source })
            };
            sources.extend(file.is_file().then(|| (role, load())));
        }
    }

    pub fn need_objective(&self) -> Error {
        Error::new(format!(
            "{} has a heuristic contest's tools, which do not say whether a high score is better",
            shown(&self.0)
        ))
        .help("add `--objective max` or `--objective min`, as the statement says; --save keeps it")
    }
}

fn is_input(file: &Path) -> bool {
    let is_hidden = super::naming::is_hidden_or_backup(&files::name_of(file));
    file.extension().is_some_and(|end| end == "txt") && !is_hidden
}
