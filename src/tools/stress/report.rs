//! What `judge stress` shows of its search, and of the input that it ended with.

use std::path::Path;
use std::time::Duration;

use super::inputs::{DEFAULT_SIZE, InputSource};
use super::largest::LargeRun;
use super::search::{FoundFailure, SearchPlan, SearchResult};
use super::shrinking::{ShrinkEnd, Shrunk};
use super::trial::Counterexample;
use crate::judge::{Detail, ProblemResult};
use crate::problem::{Case, Problem};
use crate::report::style::DIM;
use crate::report::{Rerun, Theme, figures, screen};
use crate::support::limits::Time;
use crate::support::text::{counted, shown};
use crate::support::verdict::{Status, Verdict};

pub fn search(
    theme: Theme,
    plan: SearchPlan,
    inputs: &InputSource,
    result: &SearchResult,
    elapsed: Duration,
) -> String {
    let size =
        if plan.size == DEFAULT_SIZE { String::new() } else { format!(" --size {}", plan.size) };
    let repeat = format!("(--seed {} --runs {}{size})", plan.seed, plan.runs);
    match *result {
        SearchResult::Failed(ref found) => {
            let FoundFailure { run, spec, example } = &**found;
            let verdict = theme.verdict(example.result.verdict);
            let command = inputs.describe(*spec);
            let tokens = tokens(example);
            format!("{verdict} on run {run}, {command}, an input of {tokens} {repeat}")
        }
        SearchResult::Passed { tried, distinct } => {
            let passed = theme.status(Status::Passed);
            let runs = counted(tried, "run");
            let mut text = format!("{passed} no failure in {runs} in {} {repeat}", Time(elapsed));
            if tried < plan.runs {
                text += &format!(
                    "; {} had no valid input that the brute force could answer",
                    plan.runs - tried
                );
            }
            if distinct == 1 && tried > 1 && inputs.generator.is_some() {
                let doubt = "the generator printed the same input every time; does it use SEED?";
                text += &format!("\n{}", theme.warning(doubt));
            }
            text
        }
    }
}

/// The first line of `judge shrink`.
pub fn stored(theme: Theme, verdict: Verdict, case: &Case, example: &Counterexample) -> String {
    format!("{} on {}, an input of {}", theme.verdict(verdict), case.name, tokens(example))
}

fn tokens(example: &Counterexample) -> String {
    counted(example.token_count(), "token")
}

/// A line for each run, the screen of the first failure, and a summary. The slowest come first.
pub fn largest(
    theme: Theme,
    problem: &Problem,
    heading: &ProblemResult,
    runs: &[LargeRun],
    seed: u64,
    rerun: &Rerun,
) -> String {
    let width = runs.iter().map(|run| run.title.chars().count()).max().unwrap_or(0);
    let (mut text, mut failures) = (String::new(), Vec::new());
    for LargeRun { title, size, result, saved } in runs {
        let Ok(result) = result else {
            text += &format!("      {title:width$}  skipped: the validator rejected it\n");
            continue;
        };
        let figures =
            theme.paint(DIM, format!("{}  on {size}", figures(result.usage.unwrap_or_default())));
        // The output was not checked, so a clean run is shown as "ok" rather than AC.
        let word = if saved.is_some() { result.verdict.to_string() } else { "ok".to_owned() };
        let badge = theme.in_color_of(result.verdict, format_args!("{word:<3}"));
        text += &format!("  {badge} {title:width$}{figures}\n");
        failures.extend(saved.as_ref().map(|path| (result, path)));
    }
    let limit = Time(problem.settings.solution_limits().time);
    let slowest = runs.iter().find_map(|run| {
        Some(format!("the slowest is {}, at {} of {limit}", run.title, Time(run.cpu()?)))
    });
    let ending = format!("{} (--seed {seed})", slowest.unwrap_or_default());
    let Some(&(result, path)) = failures.first() else {
        let unchecked = if problem.is_interactive() { "" } else { "; no answer was checked" };
        return format!("{text}{} {ending}{unchecked}\n", theme.status(Status::Passed));
    };
    text.push('\n');
    text += &screen::case(theme, heading, result, rerun.on_input(problem, path), Detail::Failures);
    let others = failures[1..].iter().map(|(_, path)| rerun.on_input(problem, path));
    text += &screen::field(theme, "others", others.take(4));
    let title = theme.in_color_of(result.verdict, "failed:");
    format!("{text}\n{title} {} of {}; {ending}\n", failures.len(), counted(runs.len(), "input"))
}

/// How the search for a smaller input went.
pub fn shrinking(shrunk: &Shrunk, original: &Counterexample) -> String {
    let tokens = tokens(shrunk.smaller.as_ref().unwrap_or(original));
    let candidates = counted(shrunk.candidates, "candidate");
    match &shrunk.ending {
        ShrinkEnd::Minimal if shrunk.candidates == 0 && shrunk.is_valid => {
            "not shrunk: it is as small as can be".to_owned()
        }
        ShrinkEnd::Minimal if shrunk.candidates == 0 => {
            "not shrunk: no change is known to be safe".to_owned()
        }
        ShrinkEnd::Minimal if shrunk.smaller.is_none() => {
            format!("not shrunk: none of {candidates} fails in the same way")
        }
        ShrinkEnd::BruteTooSlow => format!(
            "stopped at {tokens} after {candidates}: the brute force is too slow on this, and no \
             part that it can answer fails"
        ),
        ShrinkEnd::Minimal => format!("shrunk to {tokens} after {candidates}"),
        ShrinkEnd::OutOfBudget => {
            format!("shrunk to {tokens}, and gave up after {candidates}; a smaller input may exist")
        }
        ShrinkEnd::Aborted(why) => {
            format!("{} after {candidates}; the best so far has {tokens}", why.message())
        }
    }
}

/// The failure screen of the new input at `path`.
pub fn saved(
    theme: Theme,
    problem: &ProblemResult,
    example: &Counterexample,
    path: &Path,
    rerun: String,
) -> String {
    let with_answer = if example.answer.is_some() { ", with the brute force's answer" } else { "" };
    let screen = screen::case(theme, problem, &example.result, rerun, Detail::Failures);
    format!("saved as {}{with_answer}\n\n{screen}", shown(path))
}

/// A smaller input that nothing has validated, and that is kept at `path` rather than as a case.
pub fn guess(theme: Theme, example: &Counterexample, path: &Path) -> String {
    let title = format!("a smaller input that fails too, kept in {}", shown(path));
    let message =
        example.result.evidence.iter().filter_map(|evidence| evidence.message.lines().next());
    screen::field(theme, "guess", [title])
        + &screen::quoted(theme, "", &example.input)
        + &screen::field(theme, "", message.map(str::to_owned))
}
