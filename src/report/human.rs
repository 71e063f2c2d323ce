//! The parts of the report for people that are not about one case: warnings and the summary.

use std::collections::BTreeMap;

use super::style::DIM;
use super::{Console, Stream, Theme, screen};
use crate::judge::{Caveat, Outcome, ProblemResult, SetupFailure, Solution, verdict_of_run};
use crate::problem::Problem;
use crate::run::Run;
use crate::support::limits::{Time, Usage};
use crate::support::text::{counted, escape, shown};
use crate::support::verdict::{Status, Verdict};

/// Time and memory, in columns. A system that could not measure the memory gives zero.
pub fn figures(Usage { cpu, memory, .. }: Usage) -> String {
    let memory = if memory.0 == 0 { "?".to_owned() } else { format!("{:.1}", memory.as_mib()) };
    format!("{:8.1} ms {memory:>6} MiB", cpu.as_secs_f64() * 1000.0)
}

/// Why a problem could not be run. A compiler's first errors are the ones that matter.
pub fn setup_failure(theme: Theme, problem: &str, failure: &SetupFailure) -> String {
    const LINES: usize = 24;
    screen::heading(theme, failure.verdict, problem)
        + &screen::first_lines(theme, failure.error.message(), LINES)
        + &screen::hint(theme, failure.error.advice())
}

pub fn compiler_warnings(console: &Console, all: &[String]) {
    warnings(console, &screen::few_warnings(all));
}

pub fn warnings(console: &Console, warnings: &[String]) {
    warnings.iter().for_each(|warning| console.eprintln(console.err.warning(warning)));
}

/// Prints the warnings from loading a problem and its cases.
pub fn warnings_on(console: &Console, problem: &Problem) {
    warnings(console, &problem.warnings);
    warnings(console, &Vec::from_iter(problem.cases.warnings()));
}

/// A line of the judge's own, dimmed to set it apart from a program's output.
pub fn dimmed(theme: Theme, text: &str) -> String {
    theme.paint(DIM, text)
}

/// The end of `judge run`.
pub fn run_summary(theme: Theme, solution: &Solution, run: &Run) -> String {
    // Start a new line only if needed: a row of spaces wraps only after an unfinished line.
    let mut text =
        Stream::Stderr.width().map_or_else(String::new, |width| " ".repeat(width) + "\r\x1b[K");
    let verdict = verdict_of_run(run);
    if verdict != Verdict::Accepted {
        text += &format!("{} the solution {}\n", theme.verdict(verdict), solution.describe(run));
    }
    if let Some(file) = &run.file_created {
        text += &theme.warning(&format!("it wrote to the file {}, which is not kept", shown(file)));
        text.push('\n');
    }
    let figures = format!("{} of CPU time, {} of memory", Time(run.usage.cpu), run.usage.memory);
    format!("{text}{}\n", dimmed(theme, &figures))
}

pub fn summary(theme: Theme, outcome: &Outcome) -> String {
    let mut parts = tally(outcome.verdicts());
    if outcome.not_run > 0 {
        parts.push(format!("{} not run", outcome.not_run));
    }
    let mut text = format!("{} in {}", parts.join(", "), Time(outcome.elapsed));

    let usages = || outcome.cases().filter_map(|case| case.usage);
    if let Some(cpu) = usages().map(|usage| usage.cpu).max()
        && let Some(memory) = usages().map(|usage| usage.memory).max()
    {
        text += &theme.paint(DIM, format!(" (at most {} and {memory} a case)", Time(cpu)));
    }
    let has_no_failure = outcome.verdicts().all(|verdict| verdict == Verdict::Accepted);
    if outcome.problems.iter().any(ProblemResult::has_partial_score) {
        text += "; less than full points";
    } else if has_no_failure && outcome.status() == Status::Failed {
        text += "; the contest's rules still reject it";
    }
    if let count @ 1.. = outcome.count(Caveat::WroteFile) {
        let cases = counted(count, "case");
        text += &format!("; it created a file on {cases}, which the package does not allow");
    }
    format!("{} {text}{}\n", theme.status(outcome.status()), unanswered(outcome))
}

/// One line for a problem that was judged earlier.
pub fn problem_summary(theme: Theme, problem: &ProblemResult) -> String {
    let of_setup = problem.setup_failure.iter().map(|failure| failure.verdict);
    let verdicts = problem.cases.iter().map(|case| case.verdict).chain(of_setup);
    let (name, verdict) = (escape(problem.name.as_bytes()), theme.verdict(problem.verdict()));
    format!(
        "{name}  {verdict}  {}\n",
        dimmed(theme, &format!("unchanged: {}", tally(verdicts).join(", ")))
    )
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
