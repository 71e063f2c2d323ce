//! CPH, for VS Code, which keeps a source's problem in `.cph/.NAME.EXT_HASH.prob` beside it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::foreign::{ForeignFile, ForeignProblem};
use crate::problem::Cases;
use crate::support::error::{Error, Result};
use crate::support::files::{self, TextFile};
use crate::support::limits::{Bytes, Time};
use crate::support::text::shown;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    tests: Vec<CphTest>,
    url: Option<String>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    /// It was made by hand, so its limits and its URL are placeholders.
    local: Option<bool>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    output: String,
}

/// The problems of the sources in `folder`, each with the stem of its source. The hash is of the
/// source's absolute path, and so is stale in any copy of the folder.
pub fn find(folder: &Path) -> Vec<(String, PathBuf)> {
    let with_source = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.strip_prefix('.')?.strip_suffix(".prob")?;
        let (source, _hash) = name.rsplit_once('_')?;
        let (stem, _extension) = source.rsplit_once('.')?;
        Some((stem.to_owned(), path))
    };
    files::children(&folder.join(".cph")).into_iter().filter_map(with_source).collect()
}

pub fn read(file: &ForeignFile, problem: &mut ForeignProblem) -> Result<()> {
    let json = TextFile::clean(file.path).read_to_string()?;
    let cph: CphProblem = serde_json::from_str(&json).map_err(|error| {
        Error::new(format!("{} is no CPH problem: {error}", shown(file.path)))
            .help("save the problem in CPH again, or delete that file")
    })?;
    if cph.local != Some(true) {
        let stated =
            |limit: Option<f64>| limit.filter(|limit| (1.0..=86_400_000.0).contains(limit));
        let settings = &mut problem.settings;
        // Of several files for one source, the strictest counts.
        let time = stated(cph.time_limit).map(|ms| Time(Duration::from_millis(ms as u64)));
        settings.time_limit = settings.time_limit.into_iter().chain(time).min_by_key(|it| it.0);
        let memory = stated(cph.memory_limit).map(|mb| Bytes::mib(mb as u64));
        settings.memory_limit = settings.memory_limit.into_iter().chain(memory).min();
        settings.interactive = cph.interactive;
        settings.url = cph.url;
    }
    if cph.custom_checker_path.is_some_and(|path| !path.is_empty()) {
        problem.warnings.push(file.unsupported_checker("`customCheckerPath`"));
    }
    // CPH's editor starts each new test blank.
    let tests = cph
        .tests
        .iter()
        .filter(|test| !(test.input.trim().is_empty() && test.output.trim().is_empty()));
    let case = |(number, test): (usize, &CphTest)| {
        file.extract_case(&format!("cph-{number}"), &test.input, &test.output)
    };
    let found = (1..).zip(tests).map(case).collect::<Result<_>>()?;
    problem.cases.push(Cases { folder: "other".into(), found, ..Cases::default() });
    Ok(())
}
