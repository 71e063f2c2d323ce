//! `judge test`, once or on every save.

use std::collections::HashSet;
use std::thread;

use super::start_pool;
use crate::build::Builder;
use crate::cli::{Format, Test};
use crate::error::Result;
use crate::judge::{Outcome, Session};
use crate::process::{Cancel, signals};
use crate::project::{Overrides, Selection, Workspace};
use crate::report::{self, Console, Listing, Progress, Rerun, Stream};
use crate::text::natural_order;
use crate::verdict::{Status, Verdict};
use crate::watch::{Scope, Watcher};

/// Cases by problem and name.
type CaseSet = HashSet<(String, String)>;

pub fn run(args: &Test, console: &Console) -> Result<Status> {
    if args.watch {
        return watch(args, console);
    }
    Ok(judge_once(args, console, Cancel::default(), &CaseSet::new())?.status())
}

fn overrides(args: &Test) -> Overrides {
    Overrides { tests: args.tests.clone(), ..args.programs.overrides(&args.settings) }
}

fn open(args: &Test) -> Result<(Workspace, Vec<Selection>)> {
    let workspace = Workspace::open(args.common.root.as_deref(), overrides(args))?;
    let selections = workspace.select(&args.targets)?;
    Ok((workspace, selections))
}

fn judge_once(args: &Test, console: &Console, cancel: Cancel, first: &CaseSet) -> Result<Outcome> {
    let (workspace, mut selections) = open(args)?;
    if !first.is_empty() {
        move_to_front(&mut selections, first);
    }
    let look = args.common.look(Stream::Stdout);
    let listing = Listing::new(look, &selections);
    let mut progress = Progress::new(console, args.common.look(Stream::Stderr), &selections);
    let session = Session {
        builder: Builder::new(&workspace),
        profile: args.programs.profile(),
        fail_fast: args.fail_fast,
    };
    let mut pool = start_pool(&workspace, &args.common, cancel);
    let outcome = session.judge(&mut pool, &selections, |event| {
        if args.format == Format::Human {
            console.write(Stream::Stdout, &listing.line(&event));
        }
        progress.observe(&event);
    });
    console.end_progress();

    let mut outcome = outcome?;
    if !first.is_empty() {
        outcome.problems.sort_by(|a, b| natural_order(&a.name, &b.name));
        outcome
            .problems
            .iter_mut()
            .for_each(|problem| problem.cases.sort_by(|a, b| natural_order(&a.name, &b.name)));
    }
    let rerun = Rerun::new(args.common.root.as_deref(), &overrides(args), session.profile);
    let text = match args.format {
        Format::Human => {
            report::failures(look, &outcome, &rerun) + &report::summary(look, &outcome)
        }
        Format::Json => report::json::document(&outcome),
        Format::Junit => report::junit::document(&outcome, &rerun),
    };
    console.write(Stream::Stdout, &text);
    Ok(outcome)
}

fn move_to_front(selections: &mut [Selection], first: &CaseSet) {
    for Selection { name, cases, .. } in selections.iter_mut() {
        cases.sort_by_cached_key(|case| !first.contains(&(name.clone(), case.name.clone())));
    }
    selections.sort_by_cached_key(|selection| {
        !first.iter().any(|(problem, _)| *problem == selection.name)
    });
}

/// Ends only by a signal.
fn watch(args: &Test, console: &Console) -> Result<Status> {
    // A mistake on the command line ends the command. Later ones are in files, and can be mended.
    let (workspace, selections) = open(args)?;
    let overrides = overrides(args);
    let is_everything =
        args.targets.is_empty() && overrides.solution.is_none() && overrides.tests.is_none();
    let mut watcher = Watcher::start(Scope {
        problems: (!is_everything)
            .then(|| selections.into_iter().map(|selection| selection.name).collect()),
        builder: Builder::new(&workspace),
        project: workspace.project,
        overrides,
    });
    let mut failed = CaseSet::new();
    while !signals::interrupted() {
        if Stream::Stdout.is_terminal() {
            console.write(Stream::Stdout, "\x1b[H\x1b[2J");
        }
        let cancel = Cancel::default();
        thread::scope(|scope| {
            scope.spawn(|| watcher.wait_for_save(&cancel));
            match judge_once(args, console, cancel.clone(), &failed) {
                Ok(outcome) => update_failures(&mut failed, &outcome),
                Err(_) if signals::interrupted() => return,
                Err(_) if cancel.is_set() => return console.remark("cancelled by a newer save"),
                Err(error) => console.remark(args.common.look(Stream::Stderr).error(error)),
            }
            console.remark("watching for changes; Ctrl-C stops");
        });
    }
    Ok(Status::Passed)
}

/// A case that did not run, as after a compile error, keeps its place.
fn update_failures(failed: &mut CaseSet, outcome: &Outcome) {
    for problem in &outcome.problems {
        for case in &problem.cases {
            let key = (problem.name.clone(), case.name.clone());
            if case.verdict == Verdict::Accepted {
                failed.remove(&key);
            } else {
                failed.insert(key);
            }
        }
    }
}
