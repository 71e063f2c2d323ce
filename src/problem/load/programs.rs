//! Choosing a problem's programs among the files that are named for their roles.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::problem::{Problem, Role, Source};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{matches_any, shown};

/// Fills the roles that the command line has left open.
pub fn add(problem: &mut Problem, files_by_role: BTreeMap<Role, Vec<PathBuf>>) {
    for (role, candidates) in files_by_role {
        let is_replaced = role == Role::Main && problem.command.is_some();
        if is_replaced || problem.sources.contains_key(&role) {
            continue;
        }
        match choose(problem, role, &candidates) {
            Some(source) => {
                problem.sources.insert(role, source);
            }
            None => problem.warnings.extend(
                candidates
                    .iter()
                    .map(|path| format!("ignored {}, which is in no known language", shown(path))),
            ),
        }
    }
}

/// Picks the source for `role`. `None` if no candidate looks like a program.
fn choose(problem: &Problem, role: Role, candidates: &[PathBuf]) -> Option<Result<Source>> {
    let source = |path: &PathBuf| Source::new(path, role, &problem.settings);
    let mut usable: Vec<Source> = candidates.iter().flat_map(source).collect();
    let is_fallback = |source: &Source| source.language.is_fallback(&source.path);
    if !usable.iter().all(is_fallback) {
        usable.retain(|source| !is_fallback(source));
    }
    match usable.as_slice() {
        // Ignoring a checker in an unknown language would give verdicts without it.
        [] => candidates.iter().find(|path| may_be_program(path)).map(source),
        [only] => Some(Ok(only.clone())),
        [first, second, ..] => {
            let (first, second, noun) = (shown(&first.path), shown(&second.path), role.noun());
            let error = Error::new(format!("both {first} and {second} claim to be the {noun}"));
            Some(Err(error.help("rename or delete one of them")))
        }
    }
}

/// Whether a file that no configured language covers is still likely to be source code.
pub fn may_be_program(path: &Path) -> bool {
    const OTHER_LANGUAGES: &str = "adb awk bash cbl clj cob cpp cr cs cu dart dpr el erl ex exs \
        f f90 f95 fs fsx groovy hs java jl kts lean lisp lua m mjs ml mojo nim odin pas php pl pp \
        py py2 py3 pyx r rb rkt rs scala scm sh sml swift tcl ts v vb zig zsh";
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    matches_any(OTHER_LANGUAGES, &extension) || files::is_script(path)
}
