//! Warnings about files beside a lone source that could make its verdict mislead.

use std::path::{Path, PathBuf};

use super::cases::SearchFolder;
use super::names::helper_role;
use crate::problem::{Case, Problem};
use crate::support::files::TextFile;
use crate::support::text::{matches_any, shown};

/// The helpers and settings files that are not used, and are not plainly another solution's.
pub fn ignored_helpers(
    problem: &Problem,
    beside: &SearchFolder,
    follows_original: bool,
) -> Vec<String> {
    const MOST_NAMED: usize = 5;
    let unowned = beside.folder.unowned_files.iter();
    let mut ignored: Vec<&PathBuf> = unowned.collect();
    if let Some(original) = beside.original().filter(|_| !follows_original) {
        let helpers = beside.folder.helpers.get(original).into_iter().flatten();
        ignored.extend(helpers.map(|(_, path)| path));
    }
    let warning = |path: &PathBuf| {
        let own_name = match helper_role(path) {
            Some((_, role)) if problem.sources.contains_key(&role) => return None,
            Some((_, role)) => format!("{}_{}", beside.name, role.file_stem()),
            None => format!("{}.problem.toml", beside.name),
        };
        Some(format!("ignored {}; if it is {}'s, name it {own_name}", shown(path), beside.name))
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
