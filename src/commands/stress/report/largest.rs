//! The table of `--max`.

use crate::commands::stress::coverage::Coverage;
use crate::commands::stress::ending::Ending;
use crate::commands::stress::inputs::{InputSource, InputSpec};
use crate::commands::stress::search::{Findings, Outcome, Tried};
use crate::commands::stress::trial::Counterexample;
use crate::judge::Detail;
use crate::report::style::DIM;
use crate::report::{Rerun, Theme, figures, screen};
use crate::support::limits::Time;
use crate::support::text::counted;
use crate::support::verdict::Verdict;

fn title(inputs: &InputSource, spec: InputSpec) -> String {
    inputs.describe(spec).replace('`', "")
}

pub fn line(theme: Theme, inputs: &InputSource, tried: &Tried) -> String {
    let width = inputs.patterns().iter().map(|pattern| pattern.name.len()).max().unwrap_or(0);
    let title = title(inputs, tried.spec);
    let (verdict, word, usage) = match &tried.outcome {
        Outcome::Passed(input, usage) => {
            (Verdict::Accepted, if input.is_checked { "AC" } else { "ok" }.to_owned(), *usage)
        }
        Outcome::Failed(it) => {
            (it.result.verdict, it.result.verdict.to_string(), it.result.usage.unwrap_or_default())
        }
        Outcome::Invalid(_) | Outcome::Unjudged(_) => {
            return format!("      {title:width$}  skipped: the validator rejected it");
        }
    };
    let badge = theme.in_color_of(verdict, format_args!("{word:<3}"));
    let figures = theme.paint(DIM, format!("{}  on {}", figures(usage), tried.size));
    format!("  {badge} {title:width$}{figures}")
}

/// Names the slowest input, among those that passed and those that failed.
pub(super) fn slowest(inputs: &InputSource, coverage: &Coverage, failures: &[Tried]) -> String {
    let of_failure = |tried: &Tried| Some((tried.spec, example_of(tried)?.result.usage?.cpu));
    let all = failures.iter().filter_map(of_failure).chain(coverage.slowest);
    let limit = Time(inputs.programs.problem.settings.solution_limits().time);
    all.max_by_key(|(_, time)| *time).map_or_else(String::new, |(spec, time)| {
        format!("the slowest is {}, at {} of {limit}", title(inputs, spec), Time(time))
    })
}

pub(super) fn example_of(tried: &Tried) -> Option<&Counterexample> {
    if let Outcome::Failed(example) = &tried.outcome { Some(example) } else { None }
}

/// The commands that rerun the failures, the first one's screen if it `has_screen`, and a summary.
pub(super) fn failed(
    theme: Theme,
    ending: &Ending,
    findings: &Findings,
    has_screen: bool,
    rerun: &Rerun,
) -> String {
    let (problem, Findings { coverage, failures }) = (ending.inputs.programs.problem, findings);
    let results = || failures.iter().filter_map(example_of).map(|example| &example.result);
    let kept = results().filter_map(|result| result.evidence.as_ref()?.input_file.as_ref());
    let mut commands = kept.map(|(path, _)| rerun.on_input(problem, path));
    let Some(first) = results().next() else { return String::new() };
    let text = if has_screen {
        screen::case(
            theme,
            &ending.heading,
            first,
            commands.next().unwrap_or_default(),
            Detail::Failures,
        ) + &screen::field(theme, "others", commands.take(4))
    } else {
        screen::field(theme, "whole", commands.take(4))
    };
    format!(
        "\n{text}\n{} {} of {}; {} (--seed {})\n",
        theme.in_color_of(first.verdict, "failed:"),
        failures.len(),
        counted(coverage.runs + failures.len(), "input"),
        slowest(ending.inputs, coverage, failures),
        ending.plan.seed
    )
}
