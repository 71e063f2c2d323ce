//! What people see while cases are judged: a line for each, warnings, and the progress line.

use super::style::{BOLD, DIM, cells, clip, first_line};
use super::{Console, Stream, Theme, compiler_warnings, figures, warnings_on};
use crate::judge::{CaseResult, Caveat, Event, ProblemResult, SetupFailure};
use crate::problem::Case;
use crate::support::text::escape;
use crate::support::verdict::Verdict;

pub struct Listing<'a> {
    console: &'a Console,
    theme: Theme,
    /// `false` if stdout is for something else, such as JSON or a bundle.
    prints_lines: bool,
    name_width: usize,
    total: usize,
    done: usize,
    /// The warning about an unread TOUT has been printed for the current problem.
    has_warned_of_tout: bool,
}

impl<'a> Listing<'a> {
    pub fn new<'c>(console: &'a Console, cases: impl IntoIterator<Item = &'c Case>) -> Self {
        let widths: Vec<usize> = cases.into_iter().map(|case| cells(case.name.as_str())).collect();
        console.progress("compiling".to_owned());
        Self {
            console,
            theme: console.out,
            prints_lines: true,
            total: widths.len(),
            name_width: widths.into_iter().max().unwrap_or(0).min(32),
            done: 0,
            has_warned_of_tout: false,
        }
    }

    /// Shows only the warnings and the progress line, which go to stderr.
    pub fn without_lines(self) -> Self {
        Self { prints_lines: false, ..self }
    }

    pub fn observe(&mut self, event: &Event) {
        match *event {
            Event::Problem { problem, result } => {
                self.print(self.heading(result));
                if result.is_freshly_built {
                    compiler_warnings(self.console, &result.warnings);
                }
                problem.inspect(|problem| warnings_on(self.console, problem));
                self.has_warned_of_tout = false;
            }
            Event::Case(case) => {
                self.print(self.case(case));
                self.done += 1;
                if case.caveats.contains(&Caveat::UnreadInteractorResult)
                    && !self.has_warned_of_tout
                {
                    self.has_warned_of_tout = true;
                    let unread = "the interactor wrote to TOUT, but nothing read it: if a \
                                  checker is meant to judge that file, add it";
                    self.console.eprintln(self.console.err.warning(unread));
                }
            }
        }
        self.console.progress(format!("judging: {} of {} cases done", self.done, self.total));
    }

    fn print(&self, text: String) {
        if self.prints_lines {
            self.console.write(Stream::Stdout, &text);
        }
    }

    fn heading(&self, problem: &ProblemResult) -> String {
        let mut text = self.theme.paint(BOLD, escape(problem.name.as_bytes())) + "\n";
        if let Some(SetupFailure { verdict, error }) = &problem.setup_failure {
            text += &format!("  {} {}\n", self.badge(*verdict), first_line(error.message()));
        }
        text
    }

    fn case(&self, case: &CaseResult) -> String {
        /// Even in a narrow terminal, a failure's only line has to say something.
        const MIN_MESSAGE_WIDTH: usize = 36;
        let name = escape(case.name.as_str().as_bytes());
        let padding = " ".repeat(self.name_width.saturating_sub(cells(&name)));
        let usage = case.usage.map_or_else(String::new, figures);
        let mut line = format!(
            "  {} {name}{padding}{}",
            self.badge(case.verdict),
            self.theme.paint(DIM, &usage)
        );
        if let Some(failure) = case.failure_message() {
            let room = self.theme.width.saturating_sub(8 + self.name_width + usage.len());
            line +=
                &format!("  {}", clip(first_line(failure.message()), room.max(MIN_MESSAGE_WIDTH)));
        }
        line + "\n"
    }

    fn badge(&self, verdict: Verdict) -> String {
        self.theme.in_color_of(verdict, format_args!("{verdict:<3}"))
    }
}
