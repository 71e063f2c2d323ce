//! What `judge test` adds for a scored problem: its history is read before the run, and grows after it.

use std::collections::HashSet;
use std::sync::Arc;

use clap::Args;

use super::{Context, ReportFormat};
use crate::build::Profile;
use crate::judge::Outcome;
use crate::judge::heuristic::{History, Record, Scoreboard};
use crate::problem::{Problem, Selection};
use crate::report::{self, Stream};
use crate::support::error::{Error, Result};
use crate::support::text::shown;

#[derive(Args)]
#[command(next_help_heading = "For a problem with an objective")]
pub struct ScoreFlags {
    /// Name this run in the history
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    label: Option<String>,
    /// Compare with the run of this label or number [default: the previous run]
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    against: Option<String>,
    /// List the runs so far, and judge nothing
    #[arg(long, conflicts_with_all = ["label", "against", "watch", "package"])]
    pub history: bool,
}

/// The history of each selection that is scored.
pub struct Histories(Vec<Option<History>>);

impl ScoreFlags {
    /// A mistake in a label is found here, before any case has run.
    pub fn open(&self, context: &Context, selections: &[Selection]) -> Result<Histories> {
        let mut histories = Vec::new();
        for selection in selections {
            let scored = selection.problem.iter().find(|it| it.objective().is_some());
            let history = scored.map(|it| read(context, it)).transpose()?.flatten();
            if let Some((history, label)) = history.as_ref().zip(self.against.as_ref()) {
                history.find(label)?;
            }
            histories.push(history);
        }
        let is_asked = self.label.is_some() || self.against.is_some();
        let are_loaded = selections.iter().all(|it| it.problem.is_ok());
        if is_asked && are_loaded && histories.iter().all(Option::is_none) {
            return Err(Error::new("--label and --against are for a problem that is scored")
                .help("add `--objective max` or `--objective min`"));
        }
        Ok(Histories(histories))
    }

    /// Gives each scored problem its scoreboard.
    pub fn score(
        &self,
        context: &Context,
        selections: &[Selection],
        histories: &Histories,
        outcome: &mut Outcome,
    ) -> Result<()> {
        for ((selection, history), result) in
            selections.iter().zip(&histories.0).zip(&mut outcome.problems)
        {
            let (Ok(problem), Some(history)) = (&selection.problem, history) else { continue };
            let (asked, against) = (selection.indices.len(), self.against.as_deref());
            result.scoreboard =
                Scoreboard::new(problem, result, asked, history, against, context.cache())?
                    .map(Arc::new);
        }
        Ok(())
    }

    /// Appends each whole run to its history. Under `--debug` the limits are not the contest's.
    pub fn record(&self, histories: &Histories, outcome: &Outcome, profile: Profile) -> Result<()> {
        for (history, result) in histories.0.iter().zip(&outcome.problems) {
            let board =
                result.scoreboard.as_ref().filter(|it| it.is_whole && profile == Profile::Judge);
            if let Some((history, board)) = history.as_ref().zip(board) {
                let label = self.label.as_deref().unwrap_or_default();
                history.append(&Record::new(
                    label,
                    board.solution.clone(),
                    board.objective,
                    board.scores.clone(),
                ))?;
            }
        }
        Ok(())
    }
}

fn read(context: &Context, problem: &Problem) -> Result<Option<History>> {
    let history = problem.history.as_deref().map(History::read).transpose()?;
    report::warnings(context.console, history.as_ref().map_or(&[], |it| it.warning.as_slice()));
    Ok(history)
}

/// `--history`. With no objective at hand, that of the last run counts.
pub fn list(context: &Context, selections: &[Selection], format: ReportFormat) -> Result<()> {
    let (mut listed, mut missing, mut seen) = (Vec::new(), None, HashSet::new());
    for selection in selections {
        let problem = selection.problem()?;
        // The versions of a solution may share one.
        let is_new = problem.history.as_ref().is_some_and(|path| seen.insert(path));
        let Some(history) = is_new.then(|| read(context, problem)).transpose()?.flatten() else {
            continue;
        };
        match history.runs.last().map(|(_, run)| problem.objective().unwrap_or(run.objective)) {
            Some(objective) => listed.push(report::Runs::of(&problem.name, &history, objective)),
            None => missing = missing.or(Some(shown(&history.path))),
        }
    }
    if listed.is_empty() {
        return Err(Error::new(format!("no run is recorded in {}", missing.unwrap_or_default()))
            .help("each whole run with `--objective max` or `--objective min` is"));
    }
    let text = match format {
        ReportFormat::Human => listed.iter().map(|it| it.draw(context.console.out)).collect(),
        ReportFormat::Json => report::json::document(listed),
        ReportFormat::Junit => {
            return Err(Error::new("--history judges nothing, so it has no JUnit report")
                .help("use --format json"));
        }
    };
    context.console.write(Stream::Stdout, &text);
    Ok(())
}
