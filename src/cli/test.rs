//! `judge test`, once or on every save.

use std::collections::HashSet;
use std::path::PathBuf;
use std::thread;
use std::time::SystemTime;

use clap::Args;

use super::watch::Watcher;
use crate::build;
use crate::context::{Common, Format, ProgramFlags, start_pool};
use crate::judge::{Detail, Event, Outcome, Session, Solution};
use crate::problem::load::{Overrides, Selection, Workspace};
use crate::problem::settings::Flags;
use crate::problem::{CaseName, Role};
use crate::report::{self, Console, Listing, Progress, Rerun, Stream};
use crate::run::{Cancel, signals};
use crate::support::error::{Error, Result};
use crate::support::text::natural_order;
use crate::support::verdict::{Status, Verdict};
use crate::tools::package::contest::{self as package, Begun};

/// Cases by problem and name.
type CaseSet = HashSet<(String, CaseName)>;

#[derive(Args)]
pub struct Test {
    /// What to judge [default: everything]. PROBLEM may be the start of a name, or a source file.
    /// CASE may be a folder, or a pattern with *
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    #[command(flatten)]
    pub programs: ProgramFlags,
    /// Take the cases from this folder or zip; with --solution or --command, no project is needed
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Judge against this Kattis or Polygon package, a folder or a zip, as its contest would
    #[arg(long, value_name = "PATH", conflicts_with = "tests")]
    pub package: Option<PathBuf>,
    /// Stop at the first case that does not pass
    #[arg(long)]
    pub fail_fast: bool,
    /// Show each case's input, output, stderr and dialogue, even if it passes
    #[arg(long)]
    pub show: bool,
    /// Judge again on each save, the last failures first
    #[arg(long)]
    pub watch: bool,
    /// The format of the report on stdout
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub settings: Flags,
}

impl Test {
    pub fn detail(&self) -> Detail {
        if self.show { Detail::Everything } else { Detail::Failures }
    }
}

pub fn run(args: &Test, console: &Console, rerun: &Rerun) -> Result<Status> {
    let overrides = args.programs.overrides(args.common.overrides(&args.settings));
    let workspace = Workspace::open(Overrides {
        tests: args.tests.clone(),
        package: args.package.clone(),
        ..overrides
    })?;
    if args.watch {
        return watch(args, console, rerun, &workspace);
    }
    Ok(judge_once(args, console, rerun, &workspace, Cancel::default(), &CaseSet::new())?.status())
}

fn judge_once(
    args: &Test,
    console: &Console,
    rerun: &Rerun,
    workspace: &Workspace,
    cancel: Cancel,
    first: &CaseSet,
) -> Result<Outcome> {
    let mut pool = start_pool(workspace, &args.common, cancel);
    let begun =
        args.package.as_ref().map(|path| package::begin(path, args, console, workspace, &mut pool));
    let (mut selections, judged, ending) = match begun.transpose()? {
        Some(Begun::Judged(selection, outcome, ending)) => (vec![selection], Some(outcome), ending),
        Some(Begun::Plain(selection)) => (vec![selection], None, String::new()),
        None => (workspace.select(&args.targets)?, None, String::new()),
    };
    if !first.is_empty() {
        move_to_front(&mut selections, first);
    }
    let theme = console.out;
    let (listing, mut progress) =
        (Listing::new(theme, &selections), Progress::new(console, &selections));
    let mut observe = |event: Event| {
        if args.format == Format::Human {
            console.write(Stream::Stdout, &listing.line(&event));
        }
        progress.observe(&event);
    };
    let outcome = match judged {
        Some(outcome) => {
            for (selection, problem) in selections.iter().zip(&outcome.problems) {
                observe(Event::Problem(selection, problem, &[]));
                problem.cases.iter().for_each(|case| observe(Event::Case(case)));
            }
            Ok(outcome)
        }
        None => {
            let (cache, profile) = (&workspace.cache, args.programs.solution.profile());
            Session { cache, profile, fail_fast: args.fail_fast, detail: args.detail() }.judge(
                &mut pool,
                &selections,
                observe,
            )
        }
    };
    console.end_progress();

    let mut outcome = outcome?;
    if !first.is_empty() {
        outcome.problems.sort_by(|a, b| natural_order(&a.name, &b.name));
        for problem in &mut outcome.problems {
            problem.cases.sort_by(|a, b| a.name.cmp(&b.name));
        }
    }
    let text = match args.format {
        Format::Human => {
            report::screens(theme, &outcome, rerun) + &ending + &report::summary(theme, &outcome)
        }
        Format::Json => report::json::outcome(&outcome, args.package.is_some()),
        Format::Junit => report::junit::document(&outcome, rerun),
    };
    console.write(Stream::Stdout, &text);
    Ok(outcome)
}

fn move_to_front(selections: &mut [Selection], first: &CaseSet) {
    for problem in selections.iter_mut().flat_map(|selection| &mut selection.problem) {
        let (name, cases) = (&problem.name, &mut problem.cases.found);
        cases.sort_by_cached_key(|case| !first.contains(&(name.clone(), case.name.clone())));
    }
    selections.sort_by_cached_key(|selection| {
        !first.iter().any(|(problem, _)| *problem == selection.name)
    });
}

/// Ends only by a signal.
fn watch(args: &Test, console: &Console, rerun: &Rerun, workspace: &Workspace) -> Result<Status> {
    // A mistake on the command line ends the command. Later ones are in files, and can be mended.
    let selections = workspace.select(&args.targets)?;
    let mut pool = start_pool(workspace, &args.common, Cancel::default());
    let problems = selections.iter().flat_map(|selection| &selection.problem);
    let profile = args.programs.solution.profile();
    let mut targets = problems.filter_map(|problem| {
        Some(Solution::target(problem, problem.required(Role::Main).ok()?, profile))
    });
    // A contest's problems are built alike, so the first that has anything to warm up will do.
    if let Some(target) = targets.find(|target| !target.source.language.precompile.is_empty()) {
        build::warm_up(pool.runner()?, &workspace.cache, &target);
    }
    drop(pool);
    let mut watcher = Watcher::start(workspace, &args.targets);
    let mut failed = CaseSet::new();
    while !signals::interrupted() {
        if Stream::Stdout.is_terminal() {
            console.write(Stream::Stdout, "\x1b[H\x1b[2J");
        }
        let (cancel, started) = (Cancel::default(), SystemTime::now());
        thread::scope(|scope| {
            thread::Builder::new()
                .spawn_scoped(scope, || watcher.wait_for_save(&cancel, started))?;
            match judge_once(args, console, rerun, workspace, cancel.clone(), &failed) {
                Ok(outcome) => update_failures(&mut failed, &outcome),
                Err(_) if signals::interrupted() => return Ok(()),
                Err(error) if error.is_cancelled() => {
                    console.remark("cancelled by a newer save");
                    return Ok(());
                }
                Err(error) => console.remark(console.err.error(error)),
            }
            console.remark("watching for changes; Ctrl-C stops");
            Ok(())
        })
        .map_err(|cause: std::io::Error| Error::from(cause).during("cannot start to watch:"))?;
        workspace.cache.tidy();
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
