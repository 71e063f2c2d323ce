//! `judge test`, once or on every save.

use std::collections::HashSet;
use std::path::PathBuf;
use std::thread;
use std::time::SystemTime;

use clap::Args;

use super::watch::Watcher;
use crate::build::{self, BuildTarget};
use crate::context::{Command, Context, ProgramFlags, ReportFormat, SharedFlags};
use crate::judge::{Detail, Event, Outcome, Session};
use crate::problem::load::{Overrides, Selection};
use crate::problem::{Case, CaseName, Role};
use crate::report::{self, Listing, Stream};
use crate::run::{Cancel, signals};
use crate::support::error::{Error, Result};
use crate::support::text::natural_order;
use crate::support::verdict::{Status, Verdict};
use crate::tools::package::contest;
use crate::tools::shape::failing_test;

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
    #[arg(long, value_enum, default_value_t = ReportFormat::Human)]
    pub format: ReportFormat,
    #[command(flatten)]
    pub shared: SharedFlags,
}

impl Command for Test {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.programs.add_overrides(overrides);
        overrides.tests.clone_from(&self.tests);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        if self.watch {
            return self.watch(context);
        }
        Ok(self.judge(context, &CaseSet::new())?.status())
    }
}

impl Test {
    /// Judges and reports once, starting with the cases in `first`.
    fn judge(&self, context: &mut Context, first: &CaseSet) -> Result<Outcome> {
        let Some(path) = &self.package else {
            let selections = context.workspace.select(&self.targets)?;
            return self.judge_selections(context, selections, first);
        };
        let named = contest::prepare(context, path)?;
        let wants_all_cases = self.targets.iter().all(|target| *target == named.name);
        match &named.package {
            Ok(package) if wants_all_cases && !self.fail_fast => {
                let mut listing = self.listing(context, &package.problem.cases.found);
                let (outcome, scores) =
                    contest::judge(context, package, &self.session(), |event| {
                        listing.observe(event)
                    })?;
                self.report(context, &outcome, &scores);
                Ok(outcome)
            }
            _ => self.judge_selections(context, vec![named.into_selection(&self.targets)?], first),
        }
    }

    fn judge_selections(
        &self,
        context: &mut Context,
        mut selections: Vec<Selection>,
        first: &CaseSet,
    ) -> Result<Outcome> {
        if !first.is_empty() {
            move_to_front(&mut selections, first);
        }
        let mut listing = self.listing(context, selections.iter().flat_map(Selection::cases));
        let (cache, observe) = (context.cache(), |event: Event| listing.observe(event));
        let mut outcome = self.session().judge(&mut context.pool, cache, &selections, observe)?;
        if !first.is_empty() {
            outcome.problems.sort_by(|a, b| natural_order(&a.name, &b.name));
            for problem in &mut outcome.problems {
                problem.cases.sort_by(|a, b| a.name.cmp(&b.name));
            }
        }
        self.report(context, &outcome, "");
        Ok(outcome)
    }

    fn session(&self) -> Session {
        Session {
            profile: self.programs.solution.profile(),
            fail_fast: self.fail_fast,
            detail: if self.show { Detail::Everything } else { Detail::Failures },
            add_evidence: failing_test::identify_in_case,
        }
    }

    fn listing<'a, 'c>(
        &self,
        context: &Context<'a>,
        cases: impl IntoIterator<Item = &'c Case>,
    ) -> Listing<'a> {
        let listing = Listing::new(context.console, cases);
        if self.format == ReportFormat::Human { listing } else { listing.without_lines() }
    }

    /// `scores` is a package's table of subtasks, which goes above the summary.
    fn report(&self, Context { console, rerun, .. }: &Context, outcome: &Outcome, scores: &str) {
        let theme = console.out;
        let text = match self.format {
            ReportFormat::Human => {
                report::screens(theme, outcome, rerun) + scores + &report::summary(theme, outcome)
            }
            ReportFormat::Json => report::json::outcome(outcome, self.package.is_some()),
            ReportFormat::Junit => report::junit::document(outcome, rerun),
        };
        console.end_progress();
        console.write(Stream::Stdout, &text);
    }

    /// Judges again on each save, until a signal ends the judge.
    fn watch(&self, context: &mut Context) -> Result<Status> {
        let Context { console, workspace, .. } = *context;
        let select = || match &self.package {
            Some(path) => Ok(vec![workspace.package(path).into_selection(&self.targets)?]),
            None => workspace.select(&self.targets),
        };
        // Only this first selection is fatal: later errors come from files, which can be fixed.
        self.warm_up(&mut context.with_cancel(Cancel::default()), &select()?)?;
        let mut watcher = Watcher::start(workspace, &select);
        let mut failed = CaseSet::new();
        while !signals::interrupted() {
            if Stream::Stdout.is_terminal() {
                console.write(Stream::Stdout, "\x1b[H\x1b[2J");
            }
            let (cancel, started) = (Cancel::default(), SystemTime::now());
            thread::scope(|scope| {
                thread::Builder::new()
                    .spawn_scoped(scope, || watcher.wait_for_save(&cancel, started))?;
                let judged = self.judge(&mut context.with_cancel(cancel.clone()), &failed);
                console.end_progress();
                match judged {
                    Ok(outcome) => update_failures(&mut failed, &outcome),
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
        }
        Ok(Status::Passed)
    }

    /// Precompiles headers for one problem only, since a contest's problems share their flags.
    fn warm_up(&self, context: &mut Context, selections: &[Selection]) -> Result<()> {
        let problems = selections.iter().flat_map(|selection| &selection.problem);
        let profile = self.programs.solution.profile();
        let mut targets = problems.filter_map(|problem| {
            Some(BuildTarget::solution(problem, problem.required(Role::Main).ok()?, profile))
        });
        if let Some(target) = targets.find(|target| !target.source.language.precompile.is_empty()) {
            build::warm_up(context.pool.runner()?, &context.workspace.cache, &target);
        }
        Ok(())
    }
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

/// A case that did not run, as after a compile error, stays in or out of `failed` as before.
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
