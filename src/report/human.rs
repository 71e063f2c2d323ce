//! The parts of the report for people that are not about one case: figures and warnings.

use super::style::DIM;
use super::{Console, Stream, Theme, not_judged, screen};
use crate::judge::{SetupFailure, Solution, SourceLine, verdict_of_run};
use crate::problem::Problem;
use crate::run::Run;
use crate::support::limits::{Time, Usage};
use crate::support::text::shown;
use crate::support::verdict::Verdict;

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

/// For a command with no summary: the warnings from loading a problem, and what it leaves out.
pub fn warnings_on(console: &Console, problem: &Problem) {
    warnings(console, &problem.warnings);
    let left_out = Vec::from_iter(problem.cases.not_judged());
    console.write(Stream::Stderr, &not_judged(console.err, &left_out));
}

/// A line of the judge's own, dimmed to set it apart from a program's output.
pub fn dimmed(theme: Theme, text: &str) -> String {
    theme.paint(DIM, text)
}

/// The end of `judge run`. `busy_at` has the lines at which a slow solution was stopped.
pub fn run_summary(theme: Theme, solution: &Solution, run: &Run, busy_at: &[SourceLine]) -> String {
    // Start a new line only if needed: a row of spaces wraps only after an unfinished line.
    let mut text =
        Stream::Stderr.width().map_or_else(String::new, |width| " ".repeat(width) + "\r\x1b[K");
    let verdict = verdict_of_run(run);
    if verdict != Verdict::Accepted {
        text += &format!("{} the solution {}", theme.verdict(verdict), solution.describe(run));
        text.extend(
            busy_at.first().map(|line| format!(", and was stopped at line {}", line.number)),
        );
        text.push('\n');
        text += &screen::source_lines(theme, busy_at.first(), busy_at.get(1..).unwrap_or_default());
    }
    if let Some(file) = &run.file_created {
        text += &theme.warning(&format!("it wrote to the file {}, which is not kept", shown(file)));
        text.push('\n');
    }
    let figures = format!("{} of CPU time, {} of memory", Time(run.usage.cpu), run.usage.memory);
    format!("{text}{}\n", dimmed(theme, &figures))
}
