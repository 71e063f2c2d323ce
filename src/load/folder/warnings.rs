//! Warnings about files beside a lone source that could make its verdict mislead.

use std::path::{Path, PathBuf};

use super::cases::SearchFolder;
use super::names::{helper_role, resembled_role};
use crate::problem::{Case, Problem};
use crate::support::files::TextFile;
use crate::support::text::{matches_any, shown};

/// The helpers and settings files that are not used, and are not plainly another solution's.
/// `folders` starts with the source's own, which is the only one whose files are used.
pub fn ignored_helpers(
    problem: &Problem,
    folders: &[SearchFolder],
    follows_original: bool,
) -> Vec<String> {
    let beside = &folders[0];
    let mut ignored: Vec<&PathBuf> =
        folders.iter().flat_map(|at| at.folder.unused_files_of(&at.key())).collect();
    ignored.extend(folders[1..].iter().flat_map(|at| at.folder.files_named_for(&at.key())));
    if let Some(original) = beside.original().filter(|_| !follows_original) {
        ignored.extend(beside.folder.files_named_for(original));
    }
    name_helpers(problem, beside, ignored)
}

/// What lies in the folder above a task's own, `contest`, and is named for that task.
pub fn above_task(problem: &Problem, beside: &SearchFolder, contest: &SearchFolder) -> Vec<String> {
    let (key, folder) = (contest.key(), &contest.folder);
    let mut warnings = name_helpers(problem, beside, folder.files_named_for(&key).collect());
    let cases = folder.places.iter().filter_map(|place| place.named.get(&key)?.found.first());
    let settings = Some(folder.path.join("judge.toml")).filter(|file| file.exists());
    warnings.extend(cases.map(|case| case.input.clone()).chain(settings).map(|path| {
        let (path, task) = (shown(&path), shown(&beside.folder.path));
        format!("ignored {path}, which is outside the task's folder; move it into {task}/")
    }));
    warnings
}

fn name_helpers(problem: &Problem, beside: &SearchFolder, ignored: Vec<&PathBuf>) -> Vec<String> {
    const MOST_NAMED: usize = 5;
    let is_in_use = |path: &Path| problem.sources.values().flatten().any(|it| it.path == path);
    let warning = |path: &PathBuf| {
        let own_name = match helper_role(path).or_else(|| resembled_role(path)) {
            Some((_, role)) if problem.sources.contains_key(&role) || is_in_use(path) => {
                return None;
            }
            Some((_, role)) => format!("{}_{}", beside.name, role.file_stem()),
            None => format!("{}.problem.toml", beside.name),
        };
        let own_path = shown(&beside.folder.path.join(own_name));
        Some(format!("ignored {}; if it is {}'s, name it {own_path}", shown(path), problem.name))
    };
    ignored.into_iter().filter_map(warning).take(MOST_NAMED).collect()
}

/// An expected file beside the source may be what the solution itself last wrote, by `freopen` or
/// by a redirection. Passing against that proves nothing.
pub fn own_outputs(problem: &Problem, source: &Path) -> Vec<String> {
    let code = TextFile::clean(source).read_to_string().unwrap_or_default();
    let warning = |case: &Case| {
        let expected = case.expected.path().filter(|path| path.parent() == source.parent())?;
        let name = expected.file_name()?.to_string_lossy();
        let is_in_code =
            ['"', '\'', '/'].iter().any(|before| code.contains(&format!("{before}{name}")));
        let is_usual_output = matches_any("output.txt out.txt output out", &name.to_lowercase());
        (is_in_code || is_usual_output).then(|| {
            format!(
                "{} may be the solution's own last output, which proves nothing; \
                 if it is the right answer, rename it to {}.ans",
                shown(expected),
                case.name
            )
        })
    };
    problem.cases.found.iter().filter_map(warning).collect()
}
