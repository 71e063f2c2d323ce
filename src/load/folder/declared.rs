//! The cases in the place that `tests` or `--tests` names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::owners::{Claimant, Place};
use super::pool::{Pool, Share, Supply};
use crate::load::cases::discover_given;
use crate::load::zip;
use crate::problem::settings::TestsPath;
use crate::problem::{Cases, Ownership};
use crate::support::cache::Cache;
use crate::support::error::{FileContext, Result};
use crate::support::files;

/// Which problems share a folder of cases.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sharers {
    /// The sources of this folder, or the problems of this project.
    In(PathBuf),
    /// The sources at any depth below this folder.
    Below(PathBuf),
}

type SharedPool = Result<Rc<Pool>>;

/// Reads each folder once, however many problems it serves.
#[derive(Default)]
pub struct DeclaredCases {
    pools: RefCell<HashMap<(PathBuf, Sharers), SharedPool>>,
    /// For a folder, its entries by their lower-case names.
    entries: RefCell<HashMap<PathBuf, HashMap<String, PathBuf>>>,
}

impl DeclaredCases {
    /// The cases of a problem that has a folder of its own. `names` are what `{problem}` may stand
    /// for, the likeliest first. The folder need not exist yet.
    pub fn own(&self, tests: &TestsPath, names: &[String], cache: &Cache) -> Result<Share> {
        let folders: Vec<PathBuf> = names.iter().map(|name| self.folder_of(tests, name)).collect();
        let cases = read(folders.iter().find(|it| it.exists()).unwrap_or(&folders[0]), cache)?;
        let supply = if cases.found.is_empty() { Supply::None } else { Supply::Own };
        Ok(Share { cases, supply, has_home: true })
    }

    /// The cases that a problem gets from a folder that it shares. `list` gives the `sharers`.
    pub fn shared(
        &self,
        tests: &TestsPath,
        source: &Claimant,
        sharers: Sharers,
        list: impl FnOnce() -> Result<Vec<Claimant>>,
        cache: &Cache,
    ) -> Result<Share> {
        let path = self.folder_of(tests, "");
        let make = || {
            path.metadata().on_file("read", &path).map_err(|error| {
                error.help("`tests` is relative to the settings file that holds it")
            })?;
            Ok(Rc::new(Pool::new(read(&path, cache)?, &list()?, Place::Declared)))
        };
        let key = (path.clone(), sharers);
        let pool = self.pools.borrow_mut().entry(key).or_insert_with(make).clone()?;
        Ok(pool.share(source, pool.has_given_cases(source)))
    }

    fn folder_of(&self, tests: &TestsPath, name: &str) -> PathBuf {
        let mut path = tests.file.as_ref().map(|file| file.with_file_name("")).unwrap_or_default();
        for part in &tests.pattern {
            path = match part.to_str().filter(|part| part.contains(TestsPath::PROBLEM)) {
                Some(part) => self.in_any_case(&path, &part.replace(TestsPath::PROBLEM, name)),
                None => path.join(part),
            };
        }
        files::normal(&path).unwrap_or(path)
    }

    fn in_any_case(&self, folder: &Path, name: &str) -> PathBuf {
        let exact = folder.join(name);
        if exact.exists() {
            return exact;
        }
        let list = || {
            let paths = files::children(&folder.join(".")).into_iter();
            paths.map(|path| (files::name_of(&path).to_lowercase(), path)).collect()
        };
        let mut entries = self.entries.borrow_mut();
        let entries = entries.entry(folder.to_owned()).or_insert_with(list);
        entries.get(&name.to_lowercase()).cloned().unwrap_or(exact)
    }
}

fn read(path: &Path, cache: &Cache) -> Result<Cases> {
    if !zip::is_zip(path) {
        return Ok(discover_given(path));
    }
    let mut cases = discover_given(&zip::unpack(path, cache)?);
    cases.found.iter_mut().for_each(|case| case.ownership = Ownership::Foreign);
    Ok(Cases { zip: Some(path.to_owned()), ..cases })
}
