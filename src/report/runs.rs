//! `--history`: the runs of a scored problem, against today's best scores.

use serde::Serialize;

use super::screen::field;
use super::style::BOLD;
use super::table::{self, TableCell};
use super::{Theme, dimmed, plot};
use crate::judge::heuristic::{Bests, History, Record, Score};
use crate::problem::settings::Objective;
use crate::support::text::{counted, escape};

#[derive(Serialize)]
pub struct Runs {
    name: String,
    runs: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    number: usize,
    time: String,
    label: String,
    solution: String,
    cases: usize,
    failed: usize,
    score: Option<Score>,
    relative: f64,
}

impl Runs {
    pub fn of(problem: &str, history: &History, objective: Objective) -> Self {
        let bests = Bests::of(objective, history.runs.iter().map(|(_, run)| &run.scores));
        let row = |(number, Record { time, label, solution, scores, .. }): &(usize, Record)| Row {
            number: *number,
            time: time.clone(),
            label: label.clone(),
            solution: solution.clone(),
            cases: scores.len(),
            failed: scores.values().filter(|it| it.is_none()).count(),
            score: objective.total(scores),
            relative: bests.mean_relative(scores),
        };
        Self { name: problem.to_owned(), runs: history.runs.iter().map(row).collect() }
    }

    /// A terminal gets only the latest runs.
    pub fn draw(&self, theme: Theme) -> String {
        const ON_SCREEN: usize = 18;
        const IN_TREND: usize = 60;
        let latest = |count: usize| &self.runs[self.runs.len().saturating_sub(count)..];
        let shown = if theme.is_for_terminal() { latest(ON_SCREEN) } else { &self.runs };
        let mut text = theme.paint(BOLD, escape(self.name.as_bytes())) + "\n";
        if let earlier @ 1.. = self.runs.len() - shown.len() {
            text += &dimmed(
                theme,
                &format!("  {}, which a pipe or a file gets\n", counted(earlier, "earlier run")),
            );
        }
        let heading = ["run", "time", "cases", "failed", "total", "of best", "solution", "label"]
            .map(str::to_owned);
        let rows = [heading].into_iter().chain(shown.iter().map(Row::cells));
        text +=
            &table::draw(theme, &Vec::from_iter(rows.map(|row| row.map(TableCell::plain).into())));
        let relatives = Vec::from_iter(latest(IN_TREND).iter().map(|run| run.relative));
        text + &field(theme, "trend", [plot::trend(&relatives)])
    }
}

impl Row {
    fn cells(&self) -> [String; 8] {
        [
            self.number.to_string(),
            self.time.clone(),
            self.cases.to_string(),
            self.failed.to_string(),
            self.score.map_or("-".to_owned(), |it| it.to_string()),
            format!("{:.2}%", 100.0 * self.relative),
            self.solution.clone(),
            self.label.clone(),
        ]
    }
}
