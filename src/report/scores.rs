//! How a solution did on each group of a problem, and what the contest would say.

use std::time::Duration;

use super::Theme;
use super::style::DIM;
use super::table::{self, TableCell};
use crate::judge::{CaseResult, ProblemResult};
use crate::problem::{Group, Problem};
use crate::support::limits::Usage;
use crate::support::verdict::Verdict;

/// Each subtask if there are scores, and the contest's verdict. Nothing if no group was graded.
pub fn scores(theme: Theme, problem: &Problem, result: &ProblemResult) -> String {
    let Some(contest) = &result.contest_result else { return String::new() };
    let scoring = &problem.scoring;
    let out_of = |score: f64, most: Option<f64>| {
        points(score) + &most.map_or_else(String::new, |most| format!(" of {}", points(most)))
    };
    let row = |group: &Group| {
        let most = Some(*group.range.end()).filter(|it| it.is_finite() && scoring.goal.is_some());
        let score = TableCell::plain(out_of(result.score_of(&group.name).unwrap_or(0.0), most));
        vec![TableCell::plain(&group.name), GroupSummary::of(result, group).cell(), score]
    };
    let rows: Vec<_> =
        scoring.subtasks().into_iter().filter(|_| contest.score.is_some()).map(row).collect();
    let score = contest.score.map_or_else(String::new, |score| {
        format!(", score {}", out_of(score, scoring.best_score()))
    });
    let origin =
        if problem.rules.timing.is_declared { "" } else { ", derived from its submissions" };
    let limit = theme.paint(DIM, format!("(time limit {}{origin})", problem.settings.time_limit));
    let verdict = theme.verdict(contest.verdict);
    format!("{}verdict: {verdict}{score} {limit}\n", table::draw(theme, &rows))
}

pub struct GroupSummary {
    /// The first failing verdict, or else AC. `None` if none of the group's cases ran.
    pub verdict: Option<Verdict>,
    pub slowest: Duration,
}

impl GroupSummary {
    pub fn of(result: &ProblemResult, group: &Group) -> Self {
        let mut positions =
            Vec::from_iter(group.cases().into_iter().filter_map(|case| result.position(case)));
        positions.sort_unstable();
        let cases: Vec<&CaseResult> = positions.iter().map(|&at| &result.cases[at]).collect();
        let failure = cases.iter().find(|case| case.verdict != Verdict::Accepted);
        Self {
            verdict: failure.or(cases.first()).map(|case| case.verdict),
            slowest: cases.into_iter().filter_map(time_of).max().unwrap_or_default(),
        }
    }

    pub fn cell(&self) -> TableCell {
        let Some(verdict) = self.verdict else { return TableCell::plain("-") };
        TableCell::colored(verdict, format!("{verdict:<3} {}", seconds(self.slowest)))
    }
}

/// A run that was blocked used next to no CPU time, so its time is how long it waited.
fn time_of(case: &CaseResult) -> Option<Duration> {
    let Usage { cpu, wall, .. } = case.usage?;
    Some(if case.verdict == Verdict::TimeLimit && cpu < wall / 10 { wall } else { cpu })
}

pub fn seconds(time: Duration) -> String {
    format!("{:.2}", time.as_secs_f64())
}

pub fn points(score: f64) -> String {
    ((score * 1000.0).round() / 1000.0).to_string()
}
