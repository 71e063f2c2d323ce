//! What `judge --package` does before the package's problem can be judged like any other.

use std::path::Path;

use super::Context;
use crate::judge::verify::Verifier;
use crate::problem::settings::Family;
use crate::problem::{Package, Problem, Role, Selection, Source, Submission};
use crate::report::{self, Console};
use crate::support::error::{Error, Result};
use crate::support::limits::Time;

/// The package's problem, with a solution, a time limit and the files of the selected cases.
pub fn select(context: &mut Context, path: &Path, targets: &[String]) -> Result<Selection> {
    let loaded = context.workspace.package(path);
    let mut selection = loaded.select(targets)?;
    if let (Ok(package), Ok(problem)) = (&loaded.package, &mut selection.problem) {
        match prepare(context, package, problem, &selection.indices) {
            Ok(()) => {}
            Err(error) if error.is_cancelled() => return Err(error),
            Err(error) => selection.problem = Err(error),
        }
    }
    Ok(selection)
}

fn prepare(
    context: &mut Context,
    package: &Package,
    problem: &mut Problem,
    cases: &[usize],
) -> Result<()> {
    let (console, cache) = (context.console, context.cache());
    if problem.command.is_none() && !problem.sources.contains_key(&Role::Main) {
        problem.sources.insert(Role::Main, Ok(choose_solution(package, console)?.clone()));
    }
    if let Some(python) = report::verify::python(problem.source(Role::Main).into_iter().flatten()) {
        console.eprintln(report::dimmed(console.err, &python));
    }
    let progress = &|text| console.progress(text);
    let mut verifier = Verifier { package, pool: &mut context.pool, cache, progress };
    verifier.make_missing_files(|index| cases.binary_search(&index).is_ok())?;
    if !problem.rules.timing.is_declared {
        problem.settings.time_limit = Time(verifier.time_limit()?);
    }
    Ok(())
}

/// An accepted submission that is likely to be fast.
fn choose_solution<'a>(package: &'a Package, console: &Console) -> Result<&'a Source> {
    let accepted = package.submissions.iter().filter(|it| it.expectation.is_accepted());
    let usable = accepted.filter_map(|it| Some((it, it.source.as_ref().ok()?)));
    let (Submission { name, .. }, source) = usable
        .min_by_key(|(submission, source)| {
            (submission.expectation.label != "main", source.language.family != Family::C)
        })
        .ok_or_else(|| {
            Error::new("the package has no accepted solution that can be run here")
                .help("name one with --solution FILE")
        })?;
    let note = format!("judging {name}; --solution names another");
    console.eprintln(report::dimmed(console.err, &note));
    Ok(source)
}
