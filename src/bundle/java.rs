//! Java is submitted as it is, so all that there is to do is to minify it.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::{Bundle, Minified, isolated, online_target, without_comments};
use crate::build::{self, Build};
use crate::problem::{Problem, Role};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::{FileContext, Result};
use crate::support::text::Dialect;

pub fn minify(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    bundle: &Bundle,
) -> Result<Minified> {
    let minified = Bundle { code: without_comments(&bundle.code, Dialect::Java), ..bundle.clone() };
    let before = bytecode(runner, cache, problem, bundle)?;
    // With no class files to compare, nothing is shown to be the same.
    Ok(if !before.is_empty() && before == bytecode(runner, cache, problem, &minified)? {
        Minified::Same(minified.code)
    } else {
        Minified::Changes("bytecode")
    })
}

/// The class files without their line numbers, or none if the bundle does not compile.
fn bytecode(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    bundle: &Bundle,
) -> Result<HashMap<PathBuf, Vec<u8>>> {
    let problem = isolated::problem(problem, bundle, cache)?;
    let mut source = problem.required(Role::Main)?.clone();
    source.language.flags.push("-g:none".to_owned());
    let mut classes = HashMap::new();
    if let Build::Ready(built) = build::build(runner, cache, &online_target(&problem, &source))?
        && let Some(folder) = built.program.build
    {
        for file in WalkDir::new(&folder).into_iter().flatten().map(|entry| entry.into_path()) {
            if file.extension().is_some_and(|end| end == "class") {
                let name = file.strip_prefix(&folder).unwrap_or(&file).to_owned();
                classes.insert(name, fs::read(&file).on_file("read", &file)?);
            }
        }
    }
    Ok(classes)
}
