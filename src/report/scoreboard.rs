//! The scores of a run, and how they compare with an earlier one's.

use super::screen::field;
use super::style::{BOLD, GREEN, RED};
use super::{Theme, dimmed, plot};
use crate::build::Profile;
use crate::judge::ProblemResult;
use crate::judge::heuristic::{Change, Comparison, Conclusion, Rival, Score, Scoreboard};
use crate::support::limits::Time;
use crate::support::text::{counted, escape, shown};

/// Nothing for a problem that is not scored, or of which no case was judged.
pub fn scoreboard(theme: Theme, result: &ProblemResult, profile: Profile) -> String {
    let Some(board) = result.scoreboard.as_ref().filter(|it| !it.scores.is_empty()) else {
        return String::new();
    };
    let timed = result.cases.iter().filter_map(|case| Some((case.usage?.cpu, &case.name)));
    let slowest = timed
        .max()
        .map(|(cpu, name)| format!("{} on {}", Time(cpu), escape(name.as_str().as_bytes())));
    let unrecorded = match profile {
        _ if !board.is_whole => Some("only a part of the cases was judged"),
        Profile::Debug => Some("--debug relaxes the limits"),
        Profile::Judge => None,
    };
    [
        field(theme, "score", [score_line(theme, board, &result.name)]),
        field(theme, "slowest", slowest),
        board.rival.iter().map(|rival| against(theme, board, rival)).collect(),
        field(theme, "outputs", [shown(&board.outputs)]),
        field(
            theme,
            "history",
            unrecorded.map(|why| format!("this run is not recorded, since {why}")),
        ),
    ]
    .concat()
}

fn score_line(theme: Theme, board: &Scoreboard, problem: &str) -> String {
    let (count, failed) =
        (board.scores.len(), board.scores.values().filter(|it| it.is_none()).count());
    let cases = format!("{} of {}", counted(count, "case"), escape(problem.as_bytes()));
    let failures = if failed > 0 { format!(", of which {failed} failed") } else { String::new() };
    let total = board
        .total
        .map_or("no total".to_owned(), |it| theme.paint(BOLD, format_args!("{it} in total")));
    format!("{total} on {cases}{failures}; {:.2}% of the best so far", 100.0 * board.mean_relative)
}

fn against(theme: Theme, board: &Scoreboard, rival: &Rival) -> String {
    const WORST: usize = 3;
    let label = if rival.label.is_empty() {
        String::new()
    } else {
        format!(" ({})", escape(rival.label.as_bytes()))
    };
    let is_of_other = rival.solution != board.solution && !rival.solution.is_empty();
    let by = if is_of_other {
        format!(", by {}", escape(rival.solution.as_bytes()))
    } else {
        String::new()
    };
    let run = format!("run {}{label}{by}, of {}", rival.number, escape(rival.time.as_bytes()));
    let Some(comparison) = &rival.comparison else {
        return field(theme, "against", [format!("{run}, which has none of these inputs")]);
    };
    let Comparison { changes, wins, losses, mean, margin } = comparison;
    let conclusion = match comparison.conclusion() {
        Conclusion::Better => theme.paint(GREEN.bold(), "better"),
        Conclusion::Worse => theme.paint(RED.bold(), "worse"),
        Conclusion::Unclear => theme.paint(BOLD, "no clear difference"),
    };
    let interval = margin.map_or(", on one case".to_owned(), |margin| {
        format!(" (95% interval {} to {})", percent(mean - margin), percent(mean + margin))
    });
    let losses = format!("{losses} {}", if *losses == 1 { "loss" } else { "losses" });
    let tally = [counted(*wins, "win"), losses, counted(comparison.ties(), "tie")].join(", ");
    let sizes = Vec::from_iter(changes.iter().map(|it| it.size).filter(|it| *it != 0.0));
    let histogram = plot::histogram(&sizes).map(|(reach, [left, right])| {
        let [low, high] = [-reach, reach].map(|it| dimmed(theme, &percent(it)));
        format!("{low} {}│{} {high}", theme.paint(RED, left), theme.paint(GREEN, right))
    });
    let lines = [run, format!("{conclusion}: {}{interval}", percent(*mean)), tally];
    let lost = changes.iter().take(WORST).filter(|it| it.size < 0.0).map(|it| loss(board, it));
    field(theme, "against", lines.into_iter().chain(histogram)) + &field(theme, "lost", lost)
}

fn loss(board: &Scoreboard, change: &Change) -> String {
    let [before, after] = [change.before, change.after]
        .map(|it| it.map_or("a failure".to_owned(), |it: Score| it.to_string()));
    let name = escape(board.names[&change.input].as_str().as_bytes());
    format!("{name}  {}, from {before} to {after}", percent(change.size))
}

/// With more places for a change that would otherwise read as none.
fn percent(share: f64) -> String {
    let places = if share != 0.0 && share.abs() < 1e-4 { 5 } else { 2 };
    format!("{:+.places$}%", 100.0 * share + 0.0)
}
