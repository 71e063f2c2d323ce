//! Which of a problem's cases a filter asks for.

use super::{naming, paired};
use crate::problem::{Case, CaseName, Cases, Problem};
use crate::support::error::{Error, Result};
use crate::support::text::{matches_pattern, with_slashes};

/// A problem with only those of its cases that were asked for.
pub struct Selection {
    pub name: String,
    /// A load error is kept here, so that one broken problem does not stop the others.
    pub problem: Result<Problem>,
}

impl Selection {
    /// A filter of `None` asks for every case, and so does having no filter.
    pub(super) fn new(
        name: &str,
        mut problem: Result<Problem>,
        filters: &[Option<&str>],
    ) -> Result<Self> {
        if let Ok(Problem { cases: Cases { found, orphans, .. }, .. }) = &mut problem {
            let names = || found.iter().map(|case| case.name.as_str());
            let mut wanted = Vec::new();
            for &filter in filters.iter().flatten() {
                if !names().any(|case| matches(filter, case)) {
                    let error = Error::new(format!("{name} has no case `{filter}`"));
                    return Err(error.suggest(filter, names()));
                }
                // An exact name selects that case alone, even where a folder shares it.
                let is_exact = names().any(|case| case == filter);
                wanted.push(
                    move |case: &str| if is_exact { filter == case } else { matches(filter, case) },
                );
            }
            for case in found.iter_mut() {
                case.is_named =
                    filters.iter().flatten().any(|filter| is_name_of(filter, case.name.as_str()));
            }
            if !filters.is_empty() && !filters.contains(&None) {
                let is_wanted = |case: &CaseName| wanted.iter().any(|wants| wants(case.as_str()));
                found.retain(|case| is_wanted(&case.name));
                orphans.retain(|(case, _)| is_wanted(case));
            }
        }
        Ok(Self { name: name.to_owned(), problem })
    }

    /// Selects cases by command-line arguments, in which the `PROBLEM/` prefix is optional.
    pub fn of_texts(name: &str, problem: Result<Problem>, texts: &[String]) -> Result<Self> {
        let texts: Vec<String> = texts.iter().map(|text| with_slashes(text)).collect();
        let prefix = format!("{name}/");
        let filter =
            |text| (text != name).then(|| str::strip_prefix(text, &prefix).unwrap_or(text));
        Self::new(name, problem, &texts.iter().map(String::as_str).map(filter).collect::<Vec<_>>())
    }

    pub fn cases(&self) -> &[Case] {
        self.problem.as_ref().map_or(&[], |problem| &problem.cases.found)
    }
}

/// A filter is a case's name, one of its files, a folder above it, or a pattern with `*`.
fn matches(filter: &str, case: &str) -> bool {
    matches_pattern(filter, case)
        || case.strip_prefix(filter).is_some_and(|rest| rest.starts_with('/'))
        || is_name_of(filter, case)
}

fn is_name_of(filter: &str, case: &str) -> bool {
    filter == case
        || naming::classify(filter)
            .or_else(|| paired::classify(filter))
            .is_some_and(|file| file.case == case)
}
