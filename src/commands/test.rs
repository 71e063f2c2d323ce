//! `judge test`.

use std::path::PathBuf;

use clap::Args;

use super::scored::{self, ScoreFlags};
use super::watch::{self, WatchHistory};
use super::{Command, Context, ProgramFlags, ReportFormat, SharedFlags, TestsFlag, package};
use crate::judge::{Detail, Outcome, ProblemResult, Session};
use crate::load::Overrides;
use crate::problem::{Selected, Selection};
use crate::report::{self, Listing, Stream};
use crate::support::error::Result;
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Test {
    /// What to judge [default: everything]. PROBLEM may be the start of a name, a source file, or a
    /// folder of problems. CASE may be a folder, or a pattern with *
    #[arg(value_name = "PROBLEM[/CASE]")]
    pub targets: Vec<String>,
    #[command(flatten)]
    pub programs: ProgramFlags,
    #[command(flatten)]
    pub tests: TestsFlag,
    /// Judge against this Kattis or Polygon package, a folder or a zip, as its contest would
    #[arg(long, value_name = "PATH", conflicts_with_all = ["tests", "save", "objective"])]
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
    #[arg(long, value_enum, ignore_case = true, default_value_t = ReportFormat::Human)]
    pub format: ReportFormat,
    #[command(flatten)]
    pub shared: SharedFlags,
    #[command(flatten)]
    pub scores: ScoreFlags,
}

impl Command for Test {
    fn shared(&self) -> &SharedFlags {
        &self.shared
    }

    fn targets(&self) -> &[String] {
        &self.targets
    }

    fn add_overrides(&self, overrides: &mut Overrides) {
        self.programs.add_overrides(overrides);
        self.tests.add_overrides(overrides);
    }

    fn run(&self, context: &mut Context) -> Result<Status> {
        if self.scores.history {
            let selected = context.workspace.select(&self.targets)?;
            return scored::list(context, &selected.problems, self.format).map(|()| Status::Passed);
        }
        if self.watch {
            return watch::run(self, context);
        }
        Ok(self.run_once(context, &WatchHistory::default())?.status())
    }
}

impl Test {
    /// Under `--watch`, `history` has what the earlier runs found.
    pub(super) fn run_once(
        &self,
        context: &mut Context,
        history: &WatchHistory,
    ) -> Result<Outcome> {
        let mut selected = match &self.package {
            Some(path) => package::select(context, path, &self.targets)?.into(),
            None => context.workspace.select(&self.targets)?,
        };
        // A JSON or JUnit report must be complete, so it judges every problem again.
        let mut unchanged = Vec::new();
        if self.format == ReportFormat::Human {
            unchanged = history.set_aside_unchanged(&mut selected.problems);
            context
                .console
                .write(Stream::Stdout, &report::unchanged(context.console.out, &unchanged));
        }
        history.put_failures_first(&mut selected.problems);
        let histories = self.scores.open(context, &selected.problems)?;
        let mut outcome = self.judge(context, &selected)?;
        self.scores.score(context, &selected.problems, &histories, &mut outcome)?;
        let recorded = self.scores.record(&histories, &outcome, self.programs.solution.profile());
        self.report(context, &selected.problems, &outcome, unchanged);
        recorded.map(|()| outcome)
    }

    fn judge(&self, context: &mut Context, selected: &Selected) -> Result<Outcome> {
        let session = Session {
            profile: self.programs.solution.profile(),
            fail_fast: self.fail_fast,
            detail: if self.show { Detail::Everything } else { Detail::Failures },
        };
        let mut listing = Listing::new(context.console, &selected.problems, session.detail);
        if self.format != ReportFormat::Human {
            listing = listing.without_lines();
        }
        let cache = context.cache();
        session.judge(&mut context.pool, cache, selected, |event| listing.observe(event))
    }

    /// The summary also covers the problems that are `unchanged` since they were judged.
    fn report(
        &self,
        context: &Context,
        selections: &[Selection],
        outcome: &Outcome,
        unchanged: Vec<ProblemResult>,
    ) {
        let Context { console, rerun, .. } = *context;
        let text = match self.format {
            ReportFormat::Human => {
                let theme = console.out;
                let mut text = report::screens(theme, outcome, rerun);
                for (selection, result) in selections.iter().zip(&outcome.problems) {
                    text.extend(
                        selection.problem.iter().map(|it| report::scores(theme, it, result)),
                    );
                    text += &report::scoreboard(theme, result, self.programs.solution.profile());
                }
                if unchanged.is_empty() {
                    text + &report::summary(theme, outcome)
                } else {
                    let problems = [&outcome.problems[..], &unchanged].concat();
                    text + &report::summary(theme, &Outcome { problems, ..outcome.clone() })
                }
            }
            ReportFormat::Json => report::json::outcome(outcome, self.package.is_some()),
            ReportFormat::Junit => report::junit::document(outcome, rerun),
        };
        console.end_progress();
        console.write(Stream::Stdout, &text);
    }
}
