//! `judge test`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::watch::{self, WatchHistory};
use crate::context::{Command, Context, ProgramFlags, ReportFormat, SharedFlags, TestsFlag};
use crate::judge::{Detail, Event, Outcome, Session};
use crate::problem::Case;
use crate::problem::load::{Overrides, Selection};
use crate::report::{self, Listing, Stream};
use crate::support::error::Result;
use crate::support::text::natural_order;
use crate::support::verdict::Status;
use crate::tools::package::contest;
use crate::tools::shape::failing_test;

#[derive(Args)]
pub struct Test {
    /// What to judge [default: everything]. PROBLEM may be the start of a name, or a source file.
    /// CASE may be a folder, or a pattern with *
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    #[command(flatten)]
    pub programs: ProgramFlags,
    #[command(flatten)]
    pub tests: TestsFlag,
    /// Judge against this Kattis or Polygon package, a folder or a zip, as its contest would
    #[arg(long, value_name = "PATH", conflicts_with = "tests")]
    pub package: Option<PathBuf>,
    /// Stop at the first case that does not pass
    #[arg(long)]
    pub fail_fast: bool,
    /// Show each case's input, output, stderr and dialogue, even if it passes
    #[arg(long)]
    pub show: bool,
    /// On each save, judge the problem that changed, its last failures first
    #[arg(short, long)]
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
        self.tests.add_overrides(overrides);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        if self.watch {
            return watch::run(self, context);
        }
        Ok(self.judge(context, &WatchHistory::default())?.status())
    }
}

impl Test {
    /// Judges and reports once. Under `--watch`, `history` has what the earlier runs found.
    pub(super) fn judge(&self, context: &mut Context, history: &WatchHistory) -> Result<Outcome> {
        let (outcome, scores) = match &self.package {
            Some(path) => self.judge_package(context, path, history)?,
            None => {
                let selections = context.workspace.select(&self.targets)?;
                (self.judge_selections(context, selections, history)?, String::new())
            }
        };
        self.report(context, &outcome, &scores);
        Ok(outcome)
    }

    /// Returns the outcome, and the table of scores if there is one.
    fn judge_package(
        &self,
        context: &mut Context,
        path: &Path,
        history: &WatchHistory,
    ) -> Result<(Outcome, String)> {
        let loaded = contest::prepare(context, path)?;
        let wants_all_cases = self.targets.iter().all(|target| *target == loaded.name);
        if let Ok(package) = &loaded.package
            && wants_all_cases
            && !self.fail_fast
        {
            let mut listing = self.listing(context, &package.problem.cases.found);
            return contest::judge(context, package, &self.session(), |event| {
                listing.observe(event)
            });
        }
        // With chosen cases or `--fail-fast`, or to report a package that did not load, it is judged
        // as an ordinary problem.
        let mut outcome =
            self.judge_selections(context, vec![loaded.selection(&self.targets)?], history)?;
        if let Ok(package) = &loaded.package {
            contest::check_total(context, package, &mut outcome)?;
        }
        Ok((outcome, String::new()))
    }

    fn judge_selections(
        &self,
        context: &mut Context,
        mut selections: Vec<Selection>,
        history: &WatchHistory,
    ) -> Result<Outcome> {
        // A JSON or JUnit report must be complete, so it judges every problem again.
        if self.format == ReportFormat::Human {
            let summaries = history.set_aside_unchanged(&mut selections);
            context.console.write(Stream::Stdout, &summaries);
        }
        history.put_failures_first(&mut selections);
        let mut listing = self.listing(context, selections.iter().flat_map(Selection::cases));
        let cache = context.cache();
        let observe = |event: Event| listing.observe(event);
        let mut outcome = self.session().judge(&mut context.pool, cache, &selections, observe)?;
        // The report keeps its usual order, although the failures ran first.
        if history.has_failures() {
            outcome.problems.sort_by(|a, b| natural_order(&a.name, &b.name));
            for problem in &mut outcome.problems {
                problem.cases.sort_by(|a, b| a.name.cmp(&b.name));
            }
        }

        Ok(outcome)
    }

    fn session(&self) -> Session {
        Session {
            profile: self.programs.solution.profile(),
            fail_fast: self.fail_fast,
            detail: if self.show { Detail::Everything } else { Detail::Failures },
            add_evidence: failing_test::find_within_case,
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
}
