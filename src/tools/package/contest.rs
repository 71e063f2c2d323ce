//! What `judge test` does first with `--package`.

use std::path::Path;
use std::time::Instant;

use super::load::Named;
use super::verify::Context;
use super::{Package, Submission};
use crate::cli::test::Test;
use crate::judge::{Obstacle, Outcome};
use crate::problem::Role;
use crate::problem::load::{Selection, Workspace};
use crate::problem::settings::Family;
use crate::report::{self, Console};
use crate::run::Pool;
use crate::support::error::{Error, Result};

pub enum Begun {
    /// As its contest would, with the lines that say how that went.
    Judged(Selection, Outcome, String),
    /// Only some cases are wanted, or it is broken. Either way it is now a problem like any other.
    Plain(Selection),
}

pub fn begin(
    path: &Path,
    args: &Test,
    console: &Console,
    workspace: &Workspace,
    pool: &mut Pool,
) -> Result<Begun> {
    let started = Instant::now();
    let Named { name, package } = workspace.package(path);
    let progress = |stage, done, total| {
        console.progress(super::report::human::progress(&name, stage, done, total))
    };
    let mut context = Context { pool, cache: &workspace.cache, progress: &progress };
    let plain = |problem| Selection::of_texts(&name, problem, &args.targets).map(Begun::Plain);
    let completed = package.and_then(|mut package| {
        choose_solution(&mut package, console)?;
        context.complete(&mut package).map(|()| package)
    });
    let package = match completed {
        Err(error) if error.is_cancelled() => return Err(error),
        Ok(package) if args.targets.iter().all(|target| *target == name) && !args.fail_fast => {
            package
        }
        other => return plain(other.map(|package| package.problem)),
    };
    let standing = match context.judge(&package, args.programs.solution.profile(), args.detail()) {
        Err(error) if error.is_cancelled() => return Err(error),
        judged => judged.unwrap_or_else(|error| Obstacle::from(error).into()),
    };
    let ending = super::report::human::standing(console.out, &package, &standing);
    let mut result = standing.result;
    result.name.clone_from(&name);
    let not_run = package.problem.cases.found.len() - result.cases.len();
    let outcome = Outcome {
        detail: args.detail(),
        problems: vec![result],
        not_run,
        elapsed: started.elapsed(),
    };
    Ok(Begun::Judged(Selection { name, problem: Ok(package.problem) }, outcome, ending))
}

/// Unless the command line has named one, takes an accepted submission that is likely to be quick.
fn choose_solution(package: &mut Package, console: &Console) -> Result<()> {
    let Package { problem, submissions, .. } = package;
    if problem.command.is_none() && !problem.sources.contains_key(&Role::Main) {
        let accepted = submissions.iter().filter(|submission| submission.expectation.is_accepted());
        let usable =
            accepted.filter_map(|submission| Some((submission, submission.runnable().ok()?)));
        let (Submission { name, .. }, source) = usable
            .min_by_key(|(submission, source)| {
                (submission.expectation.label != "main", source.language.family != Family::C)
            })
            .ok_or_else(|| {
                Error::new("the package has no accepted solution that can be run here")
                    .help("name one with --solution FILE")
            })?;
        console.remark(report::aside(
            console.err,
            &format!("judging {name}; --solution names another"),
        ));
        problem.sources.insert(Role::Main, Ok(source.clone()));
    }
    let python = super::report::human::python(problem.source(Role::Main).into_iter().flatten());
    python.into_iter().for_each(|python| console.remark(report::aside(console.err, &python)));
    Ok(())
}
