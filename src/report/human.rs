//! The report for people: a line for each case as it finishes, and a summary.

use std::collections::BTreeMap;

use super::style::{BOLD, DIM, cells, clip, first_line};
use super::{Console, Stream, Theme, screen};
use crate::judge::{CaseResult, Caveat, Event, Obstacle, Outcome, Solution, verdict_of_run};
use crate::problem::Problem;
use crate::problem::load::Selection;
use crate::run::{Run, terminal_width};
use crate::support::limits::{Time, Usage};
use crate::support::text::{counted, escape, shown};
use crate::support::verdict::Verdict;

/// Keeps the progress line up to date, and passes on warnings.
pub struct Progress<'a> {
    console: &'a Console,
    total: usize,
    done: usize,
    /// The present problem has had its warning.
    has_warned_of_tout: bool,
}

impl<'a> Progress<'a> {
    pub fn new(console: &'a Console, selections: &[Selection]) -> Self {
        let total = selections.iter().map(|selection| selection.cases().len()).sum();
        Self { console, total, done: 0, has_warned_of_tout: false }
    }

    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::Building => return self.console.progress("compiling".to_owned()),
            Event::Problem(selection, _, fresh_warnings) => {
                compiler_warnings(self.console, fresh_warnings);
                self.has_warned_of_tout = false;
                if let Ok(problem) = &selection.problem {
                    warnings_on(self.console, problem);
                }
            }
            Event::Case(case) => {
                self.done += 1;
                if case.caveats.contains(&Caveat::UnreadTout) && !self.has_warned_of_tout {
                    self.has_warned_of_tout = true;
                    let unread = "the interactor wrote to TOUT, but nothing read it: if a \
                                  checker is meant to judge that file, add it";
                    self.console.remark(self.console.err.warning(unread));
                }
            }
        }
        self.console.progress(format!("judging: {} of {} cases done", self.done, self.total));
    }
}

/// Turns each event into its line of the report.
pub struct Listing {
    theme: Theme,
    name_width: usize,
}

impl Listing {
    pub fn new(theme: Theme, selections: &[Selection]) -> Self {
        let names =
            selections.iter().flat_map(Selection::cases).map(|case| cells(case.name.as_str()));
        Self { theme, name_width: names.max().unwrap_or(0).min(32) }
    }

    pub fn line(&self, event: &Event) -> String {
        match event {
            Event::Building => String::new(),
            Event::Problem(_, problem, _) => {
                let mut text = self.theme.paint(BOLD, escape(problem.name.as_bytes())) + "\n";
                if let Some(Obstacle { verdict, error }) = &problem.obstacle {
                    text +=
                        &format!("  {} {}\n", self.badge(*verdict), first_line(error.message()));
                }
                text
            }
            Event::Case(case) => self.case(case),
        }
    }

    fn case(&self, case: &CaseResult) -> String {
        /// Even in a narrow terminal, a failure's only line has to say something.
        const LEAST_ROOM: usize = 60;
        let name = escape(case.name.as_str().as_bytes());
        let padding = " ".repeat(self.name_width.saturating_sub(cells(&name)));
        let usage = case.usage.map_or_else(String::new, figures);
        let mut line = format!(
            "  {} {name}{padding}{}",
            self.badge(case.verdict),
            self.theme.paint(DIM, &usage)
        );
        if let Some(failure) = case.complaint() {
            let room = self.theme.width.saturating_sub(8 + self.name_width + usage.len());
            line += &format!("  {}", clip(first_line(failure.message()), room.max(LEAST_ROOM)));
        }
        line + "\n"
    }

    fn badge(&self, verdict: Verdict) -> String {
        self.theme.in_color_of(verdict, format_args!("{verdict:<3}"))
    }
}

/// Time and memory, in columns. A system that could not measure the memory gives zero.
pub fn figures(Usage { cpu, memory, .. }: Usage) -> String {
    let memory = if memory.0 == 0 { "?".to_owned() } else { format!("{:.1}", memory.as_mib()) };
    format!("{:8.1} ms {memory:>6} MiB", cpu.as_secs_f64() * 1000.0)
}

/// Why a problem could not be run. A compiler's first errors are the ones that matter.
pub fn obstacle(theme: Theme, problem: &str, obstacle: &Obstacle) -> String {
    const LINES: usize = 24;
    screen::heading(theme, obstacle.verdict, problem)
        + &screen::first_lines(theme, obstacle.error.message(), LINES)
        + &screen::hint(theme, obstacle.error.advice())
}

pub fn compiler_warnings(console: &Console, all: &[String]) {
    warnings(console, &screen::few_warnings(all));
}

pub fn warnings(console: &Console, warnings: &[String]) {
    warnings.iter().for_each(|warning| console.remark(console.err.warning(warning)));
}

/// What its loader passed over.
pub fn warnings_on(console: &Console, problem: &Problem) {
    warnings(console, &problem.warnings);
    warnings(console, &Vec::from_iter(problem.cases.warnings()));
}

/// A line of ours that has to stand back from a program's own.
pub fn aside(theme: Theme, text: &str) -> String {
    theme.paint(DIM, text)
}

/// The end of `judge run`.
pub fn lone_run(theme: Theme, solution: &Solution, run: &Run) -> String {
    // Spaces that fill a line wrap only if the program left one unfinished.
    let width = terminal_width().filter(|_| Stream::Stderr.is_terminal());
    let mut text = width.map_or_else(String::new, |width| " ".repeat(width) + "\r\x1b[K");
    if let Some(verdict) = verdict_of_run(run) {
        text += &format!("{} the solution {}\n", theme.verdict(verdict), solution.describe(run));
    }
    if let Some(file) = &run.file_created {
        text += &theme.warning(&format!("it wrote to the file {}, which is not kept", shown(file)));
        text.push('\n');
    }
    let figures = format!("{} of CPU time, {} of memory", Time(run.usage.cpu), run.usage.memory);
    format!("{text}{}\n", aside(theme, &figures))
}

pub fn summary(theme: Theme, outcome: &Outcome) -> String {
    let mut tally = BTreeMap::new();
    outcome.verdicts().for_each(|verdict| *tally.entry(verdict).or_insert(0) += 1);
    let mut parts: Vec<String> =
        tally.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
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
    format!("{} {text}{}\n", theme.status(outcome.status()), unanswered(outcome))
}

/// The end of a summary, if a checker had to do without answers.
pub fn unanswered(outcome: &Outcome) -> String {
    match outcome.count(Caveat::NoExpectedFile) {
        0 => String::new(),
        count => format!("; {} had no expected file", counted(count, "case")),
    }
}
