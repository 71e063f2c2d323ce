//! The end of the report for people: what was not judged, which problems failed, and the tally.

use std::collections::BTreeMap;

use super::style::DIM;
use super::{HANDFUL, Theme, dimmed};
use crate::judge::{Caveat, Outcome, ProblemResult};
use crate::problem::NotJudged;
use crate::support::limits::Time;
use crate::support::text::{counted, escape, natural_order, shown};
use crate::support::verdict::{Status, Verdict};

pub fn summary(theme: Theme, outcome: &Outcome) -> String {
    not_judged(theme, &outcome.not_judged)
        + &failed_problems(theme, outcome)
        + &last_line(theme, outcome)
}

/// A line for each reason.
pub fn not_judged(theme: Theme, all: &[NotJudged]) -> String {
    const ON_SCREEN: usize = 4;
    let line = |same: &[NotJudged]| {
        let mut paths = Vec::from_iter(same.iter().map(|it| shown(&it.path)));
        paths.sort_by(|a, b| natural_order(a, b));
        let label = dimmed(theme, &format!("not judged ({}):", same[0].reason));
        format!("{label} {}\n", listed(theme, paths, ON_SCREEN))
    };
    all.chunk_by(|a, b| a.reason == b.reason).map(line).collect()
}

fn failed_problems(theme: Theme, outcome: &Outcome) -> String {
    const ON_SCREEN: usize = 20;
    let failed = outcome.problems.iter().filter(|problem| !problem.verdict().is_pass());
    let with_verdict = |it: &ProblemResult| {
        format!("{} {}", escape(it.name.as_bytes()), theme.verdict(it.verdict()))
    };
    let failed: Vec<String> = failed.map(with_verdict).collect();
    match (failed.len(), outcome.problems.len()) {
        (0, _) | (_, 1) => String::new(),
        (count, all) => format!(
            "{count} of {all} problems did not pass: {}\n",
            listed(theme, failed, ON_SCREEN)
        ),
    }
}

/// A terminal gets only the start of a long list, so that the summary stays on the screen.
fn listed(theme: Theme, mut items: Vec<String>, on_screen: usize) -> String {
    if theme.is_for_terminal() && items.len() > on_screen + 1 {
        let more = items.split_off(on_screen).len();
        items.push(dimmed(theme, &format!("and {more} more, which a pipe or a file gets")));
    }
    items.join(", ")
}

fn last_line(theme: Theme, outcome: &Outcome) -> String {
    let mut parts = tally(outcome.verdicts());
    if outcome.not_run > 0 {
        parts.push(format!("{} not run", outcome.not_run));
    }
    let mut text = format!("{} in {}", parts.join(", "), Time(outcome.elapsed));
    if outcome.problems.len() > 1 {
        text += &format!(", on {} problems", outcome.problems.len());
    }

    let usages = || outcome.cases().filter_map(|case| case.usage);
    if let Some(cpu) = usages().map(|usage| usage.cpu).max()
        && let Some(memory) = usages().map(|usage| usage.memory).max()
    {
        text += &theme.paint(DIM, format!(" (at most {} and {memory} a case)", Time(cpu)));
    }
    if outcome.problems.iter().any(ProblemResult::has_partial_score) {
        text += "; less than full points";
    } else if outcome.verdicts().all(Verdict::is_pass) && outcome.status() == Status::Failed {
        text += "; the contest's rules still reject it";
    }
    if let count @ 1.. = outcome.count(Caveat::WroteFile) {
        let cases = counted(count, "case");
        text += &format!("; it created a file on {cases}, which the package does not allow");
    }
    if outcome.compared_nothing() {
        return format!(
            "{} {text}; nothing was compared\n",
            theme.in_color_of(Verdict::Ran, "ran:")
        );
    }
    format!("{} {text}{}\n", theme.status(outcome.status()), unanswered(outcome))
}

/// A line for each problem that was judged earlier. Of many, only those that did not pass get one.
pub fn unchanged(theme: Theme, problems: &[ProblemResult]) -> String {
    let line = |problem: &ProblemResult| {
        let of_setup = problem.setup_failure.iter().map(|failure| failure.verdict);
        let verdicts = problem.cases.iter().map(|case| case.verdict).chain(of_setup);
        let (name, verdict) = (escape(problem.name.as_bytes()), theme.verdict(problem.verdict()));
        let tally = dimmed(theme, &format!("unchanged: {}", tally(verdicts).join(", ")));
        format!("{name}  {verdict}  {tally}\n")
    };
    let shown = problems.iter().filter(|it| problems.len() < HANDFUL || !it.verdict().is_pass());
    let lines: String = shown.map(line).collect();
    if lines.is_empty() { lines } else { lines + "\n" }
}

/// How often each verdict occurs, as in `3 AC`.
fn tally(verdicts: impl Iterator<Item = Verdict>) -> Vec<String> {
    let mut counts = BTreeMap::new();
    verdicts.for_each(|verdict| *counts.entry(verdict).or_insert(0) += 1);
    counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect()
}

/// The end of a summary, if a checker had to do without answers.
pub fn unanswered(outcome: &Outcome) -> String {
    match outcome.count(Caveat::NoExpectedFile) {
        0 => String::new(),
        count => format!("; {} had no expected file", counted(count, "case")),
    }
}
