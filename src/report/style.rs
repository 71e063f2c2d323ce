//! Colour and width.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use unicode_width::UnicodeWidthChar;

use super::Stream;
use crate::support::verdict::{Status, Verdict};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// How text for one stream is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub(super) width: usize,
    pub(super) has_color: bool,
    /// In a file or a pipe a sentence stays on one line, where it can be searched for.
    wraps: bool,
}

impl Theme {
    pub fn new(stream: Stream, color: ColorChoice) -> Self {
        Self {
            width: stream.width().unwrap_or(100).clamp(40, 160),
            wraps: stream.is_terminal(),
            has_color: color == ColorChoice::Always
                || (color == ColorChoice::Auto && stream.is_terminal() && stream.wants_color()),
        }
    }

    /// For text that is embedded in another format.
    pub fn plain() -> Self {
        Self { width: 100, has_color: false, wraps: false }
    }

    pub fn is_for_terminal(&self) -> bool {
        self.wraps
    }

    /// Breaks prose between words, to fit beside a margin.
    pub fn wrap(&self, text: &str, margin: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if !self.wraps || margin + cells(line) + cells(word) < self.width => {
                    line.extend([" ", word]);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    pub fn paint(&self, style: Style, text: impl Display) -> String {
        if self.has_color { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    pub fn in_color_of(&self, verdict: Verdict, text: impl Display) -> String {
        let style = match verdict.status() {
            _ if verdict == Verdict::Ran => CYAN,
            Status::Passed => GREEN,
            Status::Failed => RED,
            Status::Broken => YELLOW,
        };
        self.paint(style.bold(), text)
    }

    pub fn verdict(&self, verdict: Verdict) -> String {
        self.in_color_of(verdict, verdict)
    }

    /// The first word of a summary.
    pub fn status(&self, status: Status) -> String {
        match status {
            Status::Passed => self.in_color_of(Verdict::Accepted, "passed:"),
            Status::Failed => self.in_color_of(Verdict::WrongAnswer, "failed:"),
            Status::Broken => self.in_color_of(Verdict::JudgeError, "not fully judged:"),
        }
    }

    pub fn warning(&self, text: &str) -> String {
        const LABEL: &str = "warning: ";
        let indent = format!("\n{}", " ".repeat(LABEL.len()));
        self.paint(YELLOW.bold(), LABEL) + &self.wrap(text, LABEL.len()).join(&indent)
    }

    pub fn error(&self, text: impl Display) -> String {
        format!("{} {text}", self.paint(RED.bold(), "error:"))
    }
}

/// How many cells text takes on a terminal.
pub fn cells(text: &str) -> usize {
    text.chars().map(cell_width).sum()
}

pub fn cell_width(c: char) -> usize {
    c.width().unwrap_or(1)
}

pub fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

pub fn clip(text: &str, room: usize) -> String {
    if cells(text) <= room {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += cell_width(*c);
        used < room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
