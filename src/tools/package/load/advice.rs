//! Points to `--package` when a package is used as if it were a project or a folder of cases.

use std::path::Path;

use super::{package_around, packages_below};
use crate::problem::Problem;
use crate::problem::load::{Extension, Overrides, archive};
use crate::support::error::{Error, Result};
use crate::support::text::{shell_word, shown};

pub struct PackageAdvice;

impl Extension for PackageAdvice {
    fn complete(&self, problem: &mut Problem, overrides: &Overrides) -> Result<()> {
        let Some(tests) = &overrides.tests else { return Ok(()) };
        let package = if archive::is_zip(tests) {
            packages_below(&problem.cases.folder).first().map(|_| tests.clone())
        } else {
            package_around(&problem.cases.folder)
        };
        problem.warnings.extend(package.map(|package| {
            let package = shell_word(&shown(&package));
            format!(
                "these cases are part of a package; \
                 --package {package} also uses its limits, checker and groups"
            )
        }));
        Ok(())
    }

    fn explain(&self, path: &Path) -> Option<Error> {
        let package = shown(&package_around(path)?);
        let word = shell_word(&package);
        let help =
            format!("use `judge --package {word} --solution FILE`, or `judge verify {word}`");
        Some(Error::new(format!("`{package}` is a contest package, not a project")).help(help))
    }
}
