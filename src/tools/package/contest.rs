//! `judge --package`: one solution, judged as the package's contest would judge it.

use std::path::Path;
use std::time::Instant;

use super::load::NamedPackage;
use super::report::human;
use super::verify::{self, JUDGING_ROLES, Scheduler, SolutionRuns};
use super::{Expectation, Package, Submission};
use crate::context::Context;
use crate::judge::{Event, Outcome, ProblemResult, Programs, Session};
use crate::problem::Role;
use crate::problem::settings::Family;
use crate::report::{self, Console};
use crate::support::error::{Error, Result};
use crate::support::limits::Time;

/// Loads a package, chooses the solution, makes the missing files and settles the time limit.
pub fn prepare(context: &mut Context, path: &Path) -> Result<NamedPackage> {
    let NamedPackage { name, package } = context.workspace.package(path);
    let prepared = package.and_then(|mut package| {
        choose_solution(&mut package, context.console)?;
        verify::missing_files(context, &package)?;
        if !package.timing.is_declared {
            package.problem.settings.time_limit =
                Time(verify::derived_time_limit(context, &package)?);
        }
        Ok(package)
    });
    match prepared {
        Err(error) if error.is_cancelled() => Err(error),
        package => Ok(NamedPackage { name, package }),
    }
}

/// Judges the solution of a prepared package. Returns the outcome, and its scores as text.
pub fn judge(
    context: &mut Context,
    package: &Package,
    session: &Session,
    mut observe: impl FnMut(Event) + Send,
) -> Result<(Outcome, String)> {
    let (started, problem) = (Instant::now(), &package.problem);
    observe(Event::Building);
    let programs = session.programs(problem, context.cache());
    let roles = [&JUDGING_ROLES[..], &[Role::Main]].concat();
    let built = programs.build_all(&mut context.pool, &roles);
    let solution = built.and_then(|()| programs.solution(context.pool.runner()?).cloned());
    let heading = match &solution {
        Ok(solution) => ProblemResult::new(problem, solution),
        Err(failure) if failure.error.is_cancelled() => return Err(Error::cancelled()),
        Err(failure) => ProblemResult::not_run(&problem.name, failure.clone()),
    };
    observe(Event::Problem { problem: Some(problem), result: &heading });

    let no_expectation = Expectation::default();
    let runs = SolutionRuns::new(package, &no_expectation, solution);
    let scheduler = Scheduler::new(package, &programs);
    let scorecard =
        scheduler.judge_one(&mut context.pool, &runs, |case| observe(Event::Case(case)))?;
    let scores = human::scores(context.console.out, package, &scorecard);
    let outcome = Outcome {
        detail: session.detail,
        not_run: problem.cases.found.len() - scorecard.result.cases.len(),
        problems: vec![scorecard.result],
        elapsed: started.elapsed(),
    };
    Ok((outcome, scores))
}

/// Keeps an outcome that was judged case by case from passing, if the contest would not pass it.
pub fn check_total(context: &mut Context, package: &Package, outcome: &mut Outcome) -> Result<()> {
    let programs = Programs::new(&package.problem, context.cache());
    for judged in &mut outcome.problems {
        judged.contest_result =
            verify::shortfall(context.pool.runner()?, &programs, package, judged)?;
    }
    Ok(())
}

/// Picks an accepted submission that is likely to be fast, unless a solution was given.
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
        console.eprintln(report::dimmed(
            console.err,
            &format!("judging {name}; --solution names another"),
        ));
        problem.sources.insert(Role::Main, Ok(source.clone()));
    }
    let python = human::python(problem.source(Role::Main).into_iter().flatten());
    if let Some(python) = python {
        console.eprintln(report::dimmed(console.err, &python));
    }
    Ok(())
}
