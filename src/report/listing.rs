//! What people see while cases are judged: a line for each, warnings, and the progress line.

use std::time::Duration;

use super::style::{BOLD, DIM, cells, clip, first_line};
use super::{Console, HANDFUL, Stream, Theme, compiler_warnings, figures, warnings};
use crate::judge::heuristic::Score;
use crate::judge::{CaseResult, Caveat, Detail, Event, ProblemResult, SetupFailure};
use crate::problem::Selection;
use crate::support::limits::Usage;
use crate::support::text::{counted, escape};
use crate::support::verdict::Verdict;

/// Longer names do not widen their column.
const MAX_NAME_WIDTH: usize = 32;
const MAX_SCORED_LINES: usize = 10;

pub struct Listing<'a> {
    console: &'a Console,
    theme: Theme,
    selections: &'a [Selection],
    /// `false` if stdout is for something else, such as JSON or a bundle.
    prints_lines: bool,
    /// A problem that passes gets a single line, and one that fails lists only its failures.
    is_brief: bool,
    detail: Detail,
    case_width: usize,
    problem_width: usize,
    total: usize,
    done: usize,
    problems_begun: usize,
    current: Current,
}

/// The problem whose cases are being reported.
#[derive(Default)]
struct Current {
    name: String,
    is_scored: bool,
    cases_done: usize,
    has_heading: bool,
    has_uncompared_case: bool,
    slowest: Option<(String, Usage)>,
    has_warned_of_tout: bool,
}

impl<'a> Listing<'a> {
    pub fn new(console: &'a Console, selections: &'a [Selection], detail: Detail) -> Self {
        let cases = || selections.iter().flat_map(Selection::cases);
        let width = |names: &mut dyn Iterator<Item = &str>| {
            names.map(cells).max().unwrap_or(0).min(MAX_NAME_WIDTH)
        };
        console.progress("compiling".to_owned());
        Self {
            console,
            theme: console.out,
            selections,
            prints_lines: true,
            is_brief: selections.len() > HANDFUL && detail == Detail::Failures,
            detail,
            case_width: width(&mut cases().map(|case| case.name.as_str())),
            problem_width: width(&mut selections.iter().map(|it| it.name.as_str())),
            total: cases().count(),
            done: 0,
            problems_begun: 0,
            current: Current::default(),
        }
    }

    /// Shows only the warnings and the progress line, which go to stderr.
    pub fn without_lines(self) -> Self {
        Self { prints_lines: false, ..self }
    }

    pub fn observe(&mut self, event: &Event) {
        match *event {
            Event::Problem { problem, result } => {
                self.begin(result);
                self.current.is_scored = problem.is_some_and(|it| it.objective().is_some());
                problem.inspect(|problem| warnings(self.console, &problem.warnings));
            }
            Event::Case(case) => self.add(case),
        }
        let (done, total, problems) = (self.done, self.total, self.selections.len());
        self.console.progress(if self.is_brief {
            format!(
                "judging: problem {} of {problems}, {done} of {total} cases done",
                self.problems_begun
            )
        } else {
            format!("judging: {done} of {total} cases done")
        });
    }

    fn begin(&mut self, problem: &ProblemResult) {
        self.current = Current { name: escape(problem.name.as_bytes()), ..Current::default() };
        self.problems_begun += 1;
        if !self.is_brief || problem.setup_failure.is_some() {
            self.print_heading();
        }
        if let Some(SetupFailure { verdict, error }) = &problem.setup_failure {
            self.print(format!("  {} {}\n", self.badge(*verdict), first_line(error.message())));
        }
        if problem.is_freshly_built && !self.is_brief {
            compiler_warnings(self.console, &problem.warnings);
        }
    }

    fn add(&mut self, case: &CaseResult) {
        // The scores of many cases are summed up at the end, which has to stay on the screen.
        let is_one_of_many = self.current.is_scored
            && self.detail == Detail::Failures
            && self.selections[self.problems_begun - 1].indices.len() > MAX_SCORED_LINES;
        if !(self.is_brief || is_one_of_many) || !case.verdict.is_pass() {
            self.print_heading();
            self.print(self.case_line(case));
        }
        self.done += 1;
        let current = &mut self.current;
        current.cases_done += 1;
        current.has_uncompared_case |= case.verdict == Verdict::Ran;
        let slowest = current.slowest.as_ref().map_or(Duration::ZERO, |(_, usage)| usage.cpu);
        if let Some(usage) = case.usage.filter(|usage| usage.cpu >= slowest) {
            current.slowest = Some((escape(case.name.as_str().as_bytes()), usage));
        }
        if case.caveats.contains(&Caveat::UnreadInteractorResult) && !current.has_warned_of_tout {
            current.has_warned_of_tout = true;
            let unread = "the interactor wrote to TOUT, but nothing read it: if a checker is \
                          meant to judge that file, add it";
            self.console.eprintln(self.console.err.warning(unread));
        }
        if !current.has_heading
            && current.cases_done == self.selections[self.problems_begun - 1].indices.len()
        {
            self.print(self.passing_line());
        }
    }

    fn print(&self, text: String) {
        if self.prints_lines {
            self.console.write(Stream::Stdout, &text);
        }
    }

    fn print_heading(&mut self) {
        if !std::mem::replace(&mut self.current.has_heading, true) {
            self.print(self.theme.paint(BOLD, &self.current.name) + "\n");
        }
    }

    /// The one line of a problem whose cases have all passed.
    fn passing_line(&self) -> String {
        let Current { name, cases_done, has_uncompared_case, slowest, .. } = &self.current;
        let verdict = if *has_uncompared_case { Verdict::Ran } else { Verdict::Accepted };
        let (case, usage) = slowest.clone().unwrap_or_default();
        let details = format!("{}  on {case}, of {}", figures(usage), counted(*cases_done, "case"));
        let padding = " ".repeat(self.problem_width.saturating_sub(cells(name)));
        format!("{name}{padding}  {}{}\n", self.badge(verdict), self.theme.paint(DIM, details))
    }

    fn case_line(&self, case: &CaseResult) -> String {
        /// Even in a narrow terminal, a failure's only line has to say something.
        const MIN_MESSAGE_WIDTH: usize = 36;
        let name = escape(case.name.as_str().as_bytes());
        let padding = " ".repeat(self.case_width.saturating_sub(cells(&name)));
        let usage = case.usage.map_or_else(String::new, figures);
        let mut line = format!(
            "  {} {name}{padding}{}",
            self.badge(case.verdict),
            self.theme.paint(DIM, &usage)
        );
        if let Some(score) = case.score().filter(|_| self.current.is_scored) {
            line += &format!("  {}", Score(score));
        }
        if let Some(failure) = case.failure_message() {
            let room = self.theme.width.saturating_sub(8 + self.case_width + usage.len());
            line +=
                &format!("  {}", clip(first_line(failure.message()), room.max(MIN_MESSAGE_WIDTH)));
        }
        line + "\n"
    }

    fn badge(&self, verdict: Verdict) -> String {
        self.theme.in_color_of(verdict, format_args!("{verdict:<3}"))
    }
}
