//! `judge test --watch`.

mod history;
mod saves;

use std::thread;
use std::time::SystemTime;

pub use history::WatchHistory;
use saves::Watcher;

use super::Context;
use super::Test;
use crate::build::{self, BuildTarget};
use crate::problem::{Role, Selection};
use crate::report::Stream;
use crate::run::{Cancel, signals};
use crate::support::error::{Error, Result};
use crate::support::verdict::Status;

/// Judges again on each save, until a signal ends the judge.
pub fn run(test: &Test, context: &mut Context) -> Result<Status> {
    let Context { console, workspace, .. } = *context;
    let select = || match &test.package {
        Some(path) => Ok(vec![workspace.package(path).select(&test.targets)?]),
        None => Ok(workspace.select(&test.targets)?.problems),
    };
    // Only this first selection is fatal: later errors come from files, which can be fixed.
    warm_up(test, &mut context.with_cancel(Cancel::default()), &select()?)?;
    let mut watcher = Watcher::start(workspace, &select);
    let mut history = WatchHistory::default();
    while !signals::interrupted() {
        if Stream::Stdout.is_terminal() {
            console.write(Stream::Stdout, "\x1b[H\x1b[2J");
        }
        history.forget_results_of(&std::mem::take(&mut watcher.changed));
        let (cancel, started) = (Cancel::default(), SystemTime::now());
        thread::scope(|scope| {
            thread::Builder::new()
                .spawn_scoped(scope, || watcher.wait_for_save(&cancel, started))?;
            let judged = test.run_once(&mut context.with_cancel(cancel.clone()), &history);
            console.end_progress();
            match judged {
                Ok(outcome) => history.record(outcome),
                Err(_) if signals::interrupted() => return Ok(()),
                Err(error) if error.is_cancelled() => {
                    console.eprintln("cancelled by a newer save");
                    return Ok(());
                }
                Err(error) => console.eprintln(console.err.error(error)),
            }
            console.eprintln("watching for changes; Ctrl-C stops");
            Ok(())
        })
        .map_err(|cause: std::io::Error| Error::from(cause).during("cannot start to watch:"))?;
        workspace.cache.end_run();
        build::forget_shims();
    }
    Ok(Status::Passed)
}

/// Precompiles headers for one problem only, since a contest's problems share their flags.
fn warm_up(test: &Test, context: &mut Context, selections: &[Selection]) -> Result<()> {
    let problems = selections.iter().flat_map(|selection| &selection.problem);
    let profile = test.programs.solution.profile();
    let mut targets = problems.filter_map(|problem| {
        Some(BuildTarget::solution(problem, problem.required(Role::Main).ok()?, profile))
    });
    if let Some(target) = targets.find(|target| !target.source.language.precompile.is_empty()) {
        build::warm_up(context.pool.runner()?, &context.workspace.cache, &target);
    }
    Ok(())
}
