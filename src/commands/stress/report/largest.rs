//! The table of `--max`.

use super::search::coverage_fields;
use crate::commands::stress::coverage::Coverage;
use crate::commands::stress::inputs::InputSource;
use crate::commands::stress::largest::LargeRun;
use crate::commands::stress::trial::Trial;
use crate::judge::{Detail, ProblemResult};
use crate::report::style::DIM;
use crate::report::{Rerun, Theme, figures, screen};
use crate::support::limits::Time;
use crate::support::text::counted;
use crate::support::verdict::Status;

/// A line for each run, and a summary. With a `heading`, the first failure gets its screen too.
pub fn largest(
    theme: Theme,
    inputs: &InputSource,
    heading: Option<&ProblemResult>,
    runs: &[LargeRun],
    seed: u64,
    rerun: &Rerun,
) -> String {
    let problem = inputs.programs.problem;
    let width = runs.iter().map(|run| run.title.chars().count()).max().unwrap_or(0);
    let (mut text, mut failures, mut coverage) = (String::new(), Vec::new(), Coverage::default());
    for LargeRun { title, size, trial, passed, saved } in runs {
        let Ok(trial) = trial else {
            text += &format!("      {title:width$}  skipped: the validator rejected it\n");
            coverage.skipped_patterns += 1;
            continue;
        };
        let figures = theme.paint(DIM, format!("{}  on {size}", figures(trial.usage())));
        // A clean run whose output was not checked is shown as "ok" rather than AC.
        let is_unchecked = matches!(trial, Trial::Passed { is_checked: false, .. });
        let word = if is_unchecked { "ok".to_owned() } else { trial.verdict().to_string() };
        let badge = theme.in_color_of(trial.verdict(), format_args!("{word:<3}"));
        text += &format!("  {badge} {title:width$}{figures}\n");
        passed.iter().for_each(|input| coverage.add(input.clone()));
        if let (Trial::Failed(example), Some(path)) = (trial, saved) {
            failures.push((&example.result, rerun.on_input(problem, path)));
        }
    }
    let limit = Time(problem.settings.solution_limits().time);
    let slowest = runs.iter().find_map(|run| {
        Some(format!("the slowest is {}, at {} of {limit}", run.title, Time(run.cpu()?)))
    });
    let ending = format!("{} (--seed {seed})", slowest.unwrap_or_default());
    let Some((first, command)) = failures.first() else {
        return format!(
            "{text}{} {ending}\n{}",
            theme.status(Status::Passed),
            coverage_fields(theme, inputs, &coverage)
        );
    };
    text.push('\n');
    let commands = failures.iter().map(|(_, command)| command.clone());
    text += &match heading {
        Some(heading) => {
            screen::case(theme, heading, first, command.clone(), Detail::Failures)
                + &screen::field(theme, "others", commands.skip(1).take(4))
        }
        None => screen::field(theme, "whole", commands.take(4)),
    };
    let title = theme.in_color_of(first.verdict, "failed:");
    format!("{text}\n{title} {} of {}; {ending}\n", failures.len(), counted(runs.len(), "input"))
}
