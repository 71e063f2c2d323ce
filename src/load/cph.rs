//! CPH, for VS Code, which keeps a source's problem in `.cph/.NAME.EXT_HASH.prob` beside it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::foreign::{ForeignProblem, extract_case};
use crate::problem::Cases;
use crate::support::cache::Cache;
use crate::support::error::{Error, Result};
use crate::support::files::{self, RealPath, TextFile};
use crate::support::limits::{Bytes, Time};
use crate::support::text::shown;

#[derive(Deserialize, PartialEq)]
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
    src_path: Option<PathBuf>,
}

#[derive(Deserialize, PartialEq)]
struct CphTest {
    input: String,
    output: String,
}

/// The problems that CPH keeps for the sources of one folder, by each source's lower-case stem.
pub struct CphFiles(HashMap<String, Vec<CphFile>>);

struct CphFile {
    path: PathBuf,
    /// The name of its source, with the extension.
    source: String,
    /// The MD5 of that source's absolute path, which is stale in any copy of the folder.
    hash: String,
}

pub fn all_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths = files::children(&folder.join(".cph"));
    paths.retain(|path| path.extension().is_some_and(|end| end == "prob"));
    paths
}

impl CphFiles {
    pub fn in_folder(folder: &Path) -> Self {
        let mut by_stem: HashMap<String, Vec<CphFile>> = HashMap::new();
        for path in all_files(folder) {
            let name = files::stem_of(&path);
            let Some((source, hash)) = name.strip_prefix('.').and_then(|it| it.rsplit_once('_'))
            else {
                continue;
            };
            let file = CphFile { path, source: source.to_owned(), hash: hash.to_owned() };
            by_stem.entry(files::stem_of(Path::new(source)).to_lowercase()).or_default().push(file);
        }
        Self(by_stem)
    }

    /// The files for a source of this very name, or else for one in another language.
    fn candidates(&self, source: &Path) -> Vec<&CphFile> {
        let all = self.0.get(&files::stem_of(source).to_lowercase()).into_iter().flatten();
        let (own, others): (Vec<_>, Vec<_>) =
            all.partition(|it| it.source == files::name_of(source));
        if own.is_empty() { others } else { own }
    }

    pub fn has_own(&self, source: &Path) -> bool {
        self.candidates(source).iter().any(|file| file.source == files::name_of(source))
    }

    pub fn read(&self, source: &Path, cache: &Cache, problem: &mut ForeignProblem) -> Result<()> {
        let Some((path, cph)) = choose(source, self.candidates(source))? else { return Ok(()) };
        problem.files.push(path.to_owned());
        if cph.local != Some(true) {
            let stated = |limit: Option<f64>| limit.filter(|it| (1.0..=86_400_000.0).contains(it));
            let settings = &mut problem.settings;
            let time = stated(cph.time_limit).map(|ms| Time(Duration::from_millis(ms as u64)));
            settings.time_limit = time.or(settings.time_limit);
            settings.memory_limit = stated(cph.memory_limit).map(|mb| Bytes::mib(mb as u64));
            settings.interactive = cph.interactive;
            settings.url = cph.url;
        }
        if cph.custom_checker_path.is_some_and(|path| !path.is_empty()) {
            problem.refuse_checker(path, "`customCheckerPath`", source);
        }
        // CPH's editor starts each new test blank.
        let is_blank =
            |test: &&CphTest| test.input.trim().is_empty() && test.output.trim().is_empty();
        let case = |(number, test): (usize, &CphTest)| {
            extract_case(cache, &format!("cph-{number}"), &test.input, Some(&test.output))
        };
        let tests = cph.tests.iter().filter(|test| !is_blank(test));
        let found = (1..).zip(tests).map(case).collect::<Result<_>>()?;
        problem.cases.push(Cases { folder: "other".into(), found, ..Cases::default() });
        Ok(())
    }
}

/// The file that was made for the source where it now is. Two are never merged, since a folder that
/// is copied for the next round brings the last round's problems with it.
fn choose<'a>(source: &Path, files: Vec<&'a CphFile>) -> Result<Option<(&'a Path, CphProblem)>> {
    let hash = format!("{:x}", md5::compute(source.as_os_str().as_encoded_bytes()));
    if let Some(file) = files.iter().find(|file| file.hash == hash) {
        return Ok(Some((&file.path, parse(&file.path)?)));
    }
    let mut all = files
        .iter()
        .map(|it| Ok((it.path.as_path(), parse(&it.path)?)))
        .collect::<Result<Vec<_>>>()?;
    let real = source.real().ok();
    let is_here =
        |cph: &mut CphProblem| cph.src_path.take().is_some_and(|path| path.real().ok() == real);
    if let Some(at) = all.iter_mut().position(|(_, cph)| is_here(cph)) {
        return Ok(Some(all.swap_remove(at)));
    }
    match all.windows(2).find(|pair| pair[0].1 != pair[1].1) {
        Some([(first, _), (second, _)]) => {
            let (first, second, source) = (shown(first), shown(second), shown(source));
            Err(Error::new(format!(
                "both {first} and {second} claim to be the problem of {source}"
            ))
            .help("delete the one that is stale"))
        }
        _ => Ok(all.pop()),
    }
}

fn parse(path: &Path) -> Result<CphProblem> {
    serde_json::from_str(&TextFile::clean(path).read_to_string()?).map_err(|error| {
        Error::new(format!("{} is no CPH problem: {error}", shown(path)))
            .help("save the problem in CPH again, or delete that file")
    })
}
