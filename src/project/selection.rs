//! Which of a problem's cases a filter asks for.

use std::path::PathBuf;

use super::{Case, Cases, Problem, naming};
use crate::error::{Error, Result};
use crate::text::{counted, shown};

/// A problem and those of its cases that were asked for.
pub struct Selection {
    pub name: String,
    /// One broken problem does not stop the others.
    pub problem: Result<Problem>,
    pub cases: Vec<Case>,
    pub warnings: Vec<String>,
}

impl Selection {
    /// A filter of `None` asks for every case.
    pub(super) fn new(
        name: &str,
        problem: Result<Problem>,
        filters: &[Option<&str>],
    ) -> Result<Self> {
        let Cases { mut found, mut orphans, misnamed } =
            problem.as_ref().map(|problem| Cases::discover(&problem.testdata)).unwrap_or_default();
        for filter in filters.iter().flatten() {
            if problem.is_ok() && !found.iter().any(|case| matches(filter, &case.name)) {
                let known = found.iter().map(|case| case.name.as_str());
                return Err(Error::unknown(
                    format!("{name} has no case `{filter}`"),
                    filter,
                    known,
                ));
            }
        }
        // An exact name selects that case alone, even where a folder shares it.
        let is_exact = |filter: &str| found.iter().any(|case| case.name == filter);
        let filters: Vec<_> =
            filters.iter().map(|filter| filter.map(|text| (text, is_exact(text)))).collect();
        let wanted = |case: &str| {
            filters.iter().any(|filter| {
                filter.is_none_or(
                    |(text, exact)| if exact { text == case } else { matches(text, case) },
                )
            })
        };
        found.retain(|case| wanted(&case.name));
        orphans.retain(|(case, _)| wanted(case));
        let warn = |(_, path): &(String, PathBuf)| {
            format!("{} has no input file, so it is not a case", shown(path))
        };
        let mut warnings: Vec<String> = orphans.iter().map(warn).collect();
        warnings.extend(misnamed.first().map(|first| {
            let (count, first) = (counted(misnamed.len(), "file"), shown(first));
            format!(
                "left out {count} such as {first}: name inputs NAME.in and expected files NAME.out"
            )
        }));
        Ok(Self { name: name.to_owned(), problem, cases: found, warnings })
    }
}

/// A filter is a case's name, one of its files, a folder above it, or a pattern with `*`.
fn matches(filter: &str, case: &str) -> bool {
    matches_pattern(filter, case)
        || case.strip_prefix(filter).is_some_and(|rest| rest.starts_with('/'))
        || naming::classify(filter).is_some_and(|file| file.case == case)
}

fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    name.strip_prefix(start).is_some_and(|name| {
        (0..=name.len()).filter_map(|at| name.get(at..)).any(|end| matches_pattern(rest, end))
    })
}
