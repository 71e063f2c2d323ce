//! Which of a problem's cases a filter asks for.

use super::naming;
use crate::problem::{CaseName, Cases, Problem, Selection};
use crate::support::error::{Error, Result};
use crate::support::text::{matches_pattern, with_slashes};

/// A filter of `None` asks for every case, and so does having no filter.
pub fn select(name: &str, problem: Result<Problem>, filters: &[Option<&str>]) -> Result<Selection> {
    let mut selection = Selection::whole(name, problem);
    let Ok(Problem { cases: Cases { found, orphans, left_out, .. }, .. }) = &mut selection.problem
    else {
        return Ok(selection);
    };
    let names = || found.iter().map(|case| case.name.as_str());
    let mut wanted = Vec::new();
    for &filter in filters.iter().flatten() {
        if !names().any(|case| matches(filter, case)) {
            return Err(
                Error::new(format!("{name} has no case `{filter}`")).suggest(filter, names())
            );
        }
        // An exact name selects that case alone, even where a folder shares it.
        let is_exact = names().any(|case| case == filter);
        wanted
            .push(move |case: &str| if is_exact { filter == case } else { matches(filter, case) });
    }
    for case in found.iter_mut() {
        case.is_named =
            filters.iter().flatten().any(|filter| is_name_of(filter, case.name.as_str()));
    }
    selection.is_filtered = !filters.is_empty() && !filters.contains(&None);
    if selection.is_filtered {
        let is_wanted = |case: &CaseName| wanted.iter().any(|wants| wants(case.as_str()));
        selection.indices.retain(|&index| is_wanted(&found[index].name));
        orphans.retain(|(case, _)| is_wanted(case));
        left_out.clear();
    }
    Ok(selection)
}

/// The filter in an argument whose `PROBLEM/` is optional, since flags have said which is meant.
pub fn in_argument(problem: &str, argument: &str) -> Option<String> {
    let argument = with_slashes(argument);
    let filter = argument.strip_prefix(&format!("{problem}/")).unwrap_or(&argument);
    (argument != problem).then(|| filter.to_owned())
}

/// A filter is a case's name, one of its files, a folder above it, or a pattern with `*`.
fn matches(filter: &str, case: &str) -> bool {
    matches_pattern(filter, case)
        || case.strip_prefix(filter).is_some_and(|rest| rest.starts_with('/'))
        || is_name_of(filter, case)
}

fn is_name_of(filter: &str, case: &str) -> bool {
    filter == case || naming::classify(filter).is_some_and(|file| file.case == case)
}
