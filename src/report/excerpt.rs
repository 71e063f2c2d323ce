//! Text from a file or a program on screen: whole if it is small, or else with every cut marked.

use super::Theme;
use super::style::{DIM, cell_width, clip};
use crate::judge::Preview;
use crate::support::text::{counted, printable};

/// The margin of a screen, in which each text has its label.
pub const LABEL_WIDTH: usize = 8;

/// How much of a text is shown.
#[derive(Clone, Copy)]
pub struct LineLimits {
    /// A text that fits in this many rows is shown whole.
    pub whole: usize,
    /// A longer text shows this many lines from its start, and `tail` lines from its end.
    pub head: usize,
    pub tail: usize,
}

pub fn draw(theme: Theme, preview: &Preview, room: LineLimits) -> Vec<String> {
    let lines: Vec<String> =
        preview.text.split_inclusive(|&byte| byte == b'\n').map(printable).collect();
    let rows: Vec<String> =
        lines.iter().flat_map(|line| hard_wrap(line, content_width(theme))).collect();
    if preview.is_whole && rows.len() <= room.whole {
        return rows.iter().map(|row| content(theme, row)).collect();
    }
    let (head, rest) = lines.split_at(room.head.min(lines.len()));
    let tail = &rest[rest.len().saturating_sub(room.tail)..];
    let mark = match preview.line_count.map(|count| count.saturating_sub(head.len() + tail.len())) {
        // The lines are few but long, and each shows its own cut.
        Some(0) => None,
        Some(left_out) => Some(format!("… {}", counted(left_out, "more line"))),
        None => Some("… and more".to_owned()),
    };
    let mut drawn: Vec<String> = head.iter().map(|line| content(theme, line)).collect();
    drawn.extend(mark.map(|mark| theme.paint(DIM, mark)));
    drawn.extend(tail.iter().map(|line| content(theme, line)));
    drawn
}

/// A line as rows of at most `width` cells.
fn hard_wrap(line: &str, width: usize) -> Vec<String> {
    let (mut rows, mut row, mut used) = (Vec::new(), String::new(), 0);
    for c in line.chars() {
        used += cell_width(c);
        if used > width {
            rows.push(std::mem::take(&mut row));
            used = cell_width(c);
        }
        row.push(c);
    }
    rows.into_iter().chain([row]).collect()
}

/// A line that comes from a file or a program, set off from our own words.
pub fn content(theme: Theme, line: &str) -> String {
    format!("{} {}", theme.paint(DIM, "│"), clip(line, content_width(theme)))
}

fn content_width(theme: Theme) -> usize {
    theme.width - LABEL_WIDTH - 2
}
