//! How a search ended, and what a pass is worth.

use std::time::Duration;

use super::tokens;
use crate::commands::stress::coverage::{Coverage, SavedCases};
use crate::commands::stress::inputs::InputSource;
use crate::commands::stress::search::{DEFAULT_RUNS, FoundFailure, SearchPlan};
use crate::problem::{Problem, Role};
use crate::report::style::clip;
use crate::report::{Rerun, Theme, screen};
use crate::support::limits::Time;
use crate::support::text::counted;
use crate::support::verdict::Status;

/// The flags that repeat a search.
fn flags(SearchPlan { runs, seed, size, climbs }: SearchPlan) -> String {
    let runs = if runs == DEFAULT_RUNS { String::new() } else { format!(" --runs {runs}") };
    let size = if climbs { String::new() } else { format!(" --size {size}") };
    format!("(--seed {seed}{runs}{size})")
}

pub fn failed(
    theme: Theme,
    plan: SearchPlan,
    inputs: &InputSource,
    found: &FoundFailure,
) -> String {
    let FoundFailure { run, spec, example, .. } = found;
    let (verdict, command) = (theme.verdict(example.result.verdict), inputs.describe(*spec));
    format!("{verdict} on run {run}, {command}, an input of {} {}", tokens(example), flags(plan))
}

pub fn passed(
    theme: Theme,
    plan: SearchPlan,
    inputs: &InputSource,
    coverage: &Coverage,
    elapsed: Duration,
) -> String {
    let (passed, runs) = (theme.status(Status::Passed), counted(coverage.runs, "run"));
    let mut text = format!("{passed} no failure in {runs} in {} {}\n", Time(elapsed), flags(plan));
    text += &coverage_fields(theme, inputs, coverage);
    let (distinct, runs) = (coverage.distinct(), coverage.runs);
    if inputs.generator.is_some() && runs > 1 && (distinct == 1 || distinct * 10 < runs) {
        let how_often = if distinct == 1 { "every time" } else { "again and again" };
        let doubt = format!("the generator printed the same input {how_often}; does it use SEED?");
        text += &(theme.warning(&doubt) + "\n");
    }
    text
}

/// What ran, what was checked, and what was left out.
pub(super) fn coverage_fields(theme: Theme, inputs: &InputSource, coverage: &Coverage) -> String {
    const START_WIDTH: usize = 30;
    let largest = coverage.largest_checked.as_ref().map(|input| {
        let (tokens, start) = (counted(input.tokens, "token"), clip(&input.start, START_WIDTH));
        format!("; the largest whose answer was checked has {tokens} and starts `{start}`")
    });
    let ran = counted(coverage.distinct(), "different input") + &largest.unwrap_or_default();
    let count = |count, text: fn(usize) -> String| (count > 0).then(|| text(count));
    let gaps = [
        unchecked(inputs.programs.problem, coverage),
        count(inputs.rejected(), |count| {
            format!("the validator rejected {}", counted(count, "input"))
        }),
        count(coverage.skipped, |count| {
            format!(
                "{} had no valid input that the brute force could answer",
                counted(count, "run")
            )
        }),
        count(coverage.skipped_patterns, |count| {
            format!("{} had to be skipped", counted(count, "pattern"))
        }),
        coverage.limit.clone(),
    ];
    screen::field(theme, "ran", [ran]) + &screen::field(theme, "but", gaps.into_iter().flatten())
}

fn unchecked(problem: &Problem, coverage: &Coverage) -> Option<String> {
    let what = match coverage.unchecked {
        0 if problem.sources.contains_key(&Role::Brute) || problem.is_interactive() => return None,
        0 => {
            return Some(
                "the checker decided alone, with no brute force's answer to compare".to_owned(),
            );
        }
        all if all == coverage.runs => "no answer was checked".to_owned(),
        some => format!("{} went unchecked", counted(some, "answer")),
    };
    Some(match problem.required(Role::Brute) {
        Ok(_) => format!("{what}: the brute force was too slow, or failed"),
        Err(missing) => format!(
            "{what}, only crashes, time and memory; {}",
            missing.advice().unwrap_or(missing.message())
        ),
    })
}

/// Nothing if every saved case passes.
pub fn saved_cases(theme: Theme, problem: &Problem, cases: &SavedCases, rerun: &Rerun) -> String {
    match cases {
        SavedCases::NoneFails => String::new(),
        SavedCases::NotRun(count) => {
            format!("{} had no time to run\n", counted(*count, "saved case"))
        }
        SavedCases::Fails(result) => {
            let (name, verdict) = (&result.name, result.verdict);
            let command = rerun.command(&problem.handle, name);
            theme.warning(&format!(
                "the saved case {name} still fails with {verdict}; see {command}"
            )) + "\n"
        }
    }
}
