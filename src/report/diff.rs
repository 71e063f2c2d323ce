//! The lines around the first difference, with the changed words marked.
//!
//! The verdict is already decided, so `similar` only ever sees a few short lines.

use std::ops::Range;

use anstyle::Style;
use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use super::Theme;
use super::style::{DIM, GREEN, RED, cell_width};
use crate::judge::compare::{Excerpt, ExcerptLine, Mismatch, tokens_match};
use crate::problem::settings::{CompareMode, CompareRules};
use crate::support::text::{escape, is_space};

/// The most rows shown, counted from the first difference.
const MAX_ROWS: usize = 6;
const GUTTER: usize = 10;
const LONGEST_IGNORED_FRAGMENT: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Same,
    Expected,
    Output,
}

/// Lines or words of the expected file and of the output that go together.
type Hunk = (DiffTag, Range<usize>, Range<usize>);

struct Row<'a> {
    sign: Sign,
    line: &'a ExcerptLine,
    /// The bytes of the changed words.
    marked: Vec<Range<usize>>,
}

pub fn draw(theme: Theme, mismatch: &Mismatch, [old_name, new_name]: [&str; 2]) -> String {
    let Mismatch { expected, output, .. } = mismatch;
    let painter = Painter { theme, shows_whitespace: mismatch.is_in_whitespace() };
    let legend =
        [theme.paint(RED, format!("- {old_name}")), theme.paint(GREEN, format!("+ {new_name}"))];
    let mut text = format!("{}{}\n", " ".repeat(GUTTER - 2), legend.join("  "));
    for line in &output.before {
        text += &painter.row(&Row { sign: Sign::Same, line, marked: Vec::new() }, None);
    }
    let mut rows = rows(mismatch);
    let is_cut = rows.len() > MAX_ROWS || expected.has_more || output.has_more;
    rows.truncate(MAX_ROWS);
    // The ellipsis replaces a last row that is unchanged.
    rows.pop_if(|row| is_cut && row.sign == Sign::Same);
    for row in &rows {
        let side = if row.sign == Sign::Expected { expected } else { output };
        let is_focus = row.sign != Sign::Same && row.line.number == side.focus().number;
        text += &painter.row(row, is_focus.then_some(side.column));
    }
    if is_cut {
        text += &format!("{:GUTTER$}{}\n", "", theme.paint(DIM, "…"));
    }
    text
}

fn rows(mismatch: &Mismatch) -> Vec<Row<'_>> {
    let Mismatch { expected, output, rules, .. } = mismatch;
    let (old, new) = (expected.real_lines(), output.real_lines());
    let old_words: Vec<LineWords> = old.iter().map(|line| LineWords::of(line, rules)).collect();
    let new_words: Vec<LineWords> = (0..new.len())
        .map(|at| {
            LineWords::of(&new[at], rules).with_accepted_words_equal(old_words.get(at), rules)
        })
        .collect();
    let keys =
        |lines: &[LineWords]| lines.iter().map(|words| words.keys.concat()).collect::<Vec<_>>();
    let operations = align(&keys(&old_words), &keys(&new_words), [expected, output]);
    let row = |sign, line, marked| Row { sign, line, marked };
    let mut rows = Vec::new();
    for (tag, mut old_range, mut new_range) in operations {
        if tag == DiffTag::Equal {
            rows.extend(new[new_range].iter().map(|line| row(Sign::Same, line, Vec::new())));
            continue;
        }
        // A changed line goes directly under the one it replaces.
        while !old_range.is_empty() || !new_range.is_empty() {
            let (old_at, new_at) = (old_range.next(), new_range.next());
            let (old_marks, new_marks) = match (old_at, new_at) {
                (Some(a), Some(b)) => old_words[a].changes(&new_words[b]),
                _ => Default::default(),
            };
            rows.extend(old_at.map(|at| row(Sign::Expected, &old[at], old_marks)));
            rows.extend(new_at.map(|at| row(Sign::Output, &new[at], new_marks)));
        }
    }
    rows
}

/// Calls Myers' algorithm directly, so that the other algorithms of `similar` are not compiled.
fn shortest_edit(old: &[Vec<u8>], new: &[Vec<u8>]) -> Vec<Hunk> {
    let mut edit = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut edit, old, 0..old.len(), new, 0..new.len());
    edit.into_inner().into_inner().ops().iter().map(|step| step.as_tag_tuple()).collect()
}

/// Pairs lines by position, unless a few missing or extra lines explain the difference better.
/// Answers repeat so often that a free alignment would match them by chance.
fn align(old: &[Vec<u8>], new: &[Vec<u8>], [expected, output]: [&Excerpt; 2]) -> Vec<Hunk> {
    const LONGEST_SHIFT: usize = 3;
    let line = |lines: &[Vec<u8>], at: usize| at.min(lines.len())..(at + 1).min(lines.len());
    let by_position = (0..old.len().max(new.len())).map(|at| {
        let tag = if old.get(at) == new.get(at) { DiffTag::Equal } else { DiffTag::Replace };
        (tag, line(old, at), line(new, at))
    });
    let by_position: Vec<Hunk> = by_position.collect();
    let mut shifted = shortest_edit(old, new);
    let changed = |spans: &[Hunk]| -> usize {
        let changes = spans.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
        changes.map(|(_, old, new)| old.len() + new.len()).sum()
    };
    if changed(&shifted) >= changed(&by_position) || changed(&shifted[..1]) > LONGEST_SHIFT {
        return by_position;
    }
    // A trailing insertion or deletion may only mean that the other excerpt was cut short.
    shifted.pop_if(|(tag, ..)| match tag {
        DiffTag::Insert => expected.has_more,
        DiffTag::Delete => output.has_more,
        _ => false,
    });
    shifted
}

/// The parts of a line that the rules look at.
struct LineWords {
    spans: Vec<Range<usize>>,
    /// Each ends in a separator, so that joined keys compare as lines do.
    keys: Vec<Vec<u8>>,
}

impl LineWords {
    fn of(line: &ExcerptLine, rules: &CompareRules) -> Self {
        let mut words = Self { spans: Vec::new(), keys: Vec::new() };
        let mut start = 0;
        for run in line.text.chunk_by(|a, b| !is_space(*a) && !is_space(*b)) {
            // A word at a cut is a fragment, of a different length on each side.
            let is_fragment = (start == 0 && line.cut_before)
                || (start + run.len() == line.text.len() && line.cut_after);
            let is_compared = rules.mode == CompareMode::Exact || !is_space(run[0]);
            if is_compared && (!is_fragment || run.len() > LONGEST_IGNORED_FRAGMENT) {
                words.spans.push(start..start + run.len());
                words.keys.push([run, b" "].concat());
            }
            start += run.len();
        }
        words
    }

    /// Gives each word that the rules accept the key of the expected word.
    fn with_accepted_words_equal(mut self, expected: Option<&Self>, rules: &CompareRules) -> Self {
        for (key, wanted) in self.keys.iter_mut().zip(expected.iter().flat_map(|words| &words.keys))
        {
            if tokens_match(&wanted[..wanted.len() - 1], &key[..key.len() - 1], rules) {
                key.clone_from(wanted);
            }
        }
        self
    }

    fn changes(&self, new: &Self) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for (tag, old_words, new_words) in shortest_edit(&self.keys, &new.keys) {
            if tag != DiffTag::Equal {
                removed.extend_from_slice(&self.spans[old_words]);
                added.extend_from_slice(&new.spans[new_words]);
            }
        }
        (removed, added)
    }
}

struct Painter {
    theme: Theme,
    shows_whitespace: bool,
}

/// A character on screen.
struct ScreenCell {
    character: char,
    /// The character belongs to a changed word.
    is_marked: bool,
}

impl Painter {
    /// `focus` is a byte of the line that must be on screen.
    fn row(&self, row: &Row, focus: Option<usize>) -> String {
        let (sign, style) = match row.sign {
            Sign::Same => (' ', Style::new()),
            Sign::Expected => ('-', RED),
            Sign::Output => ('+', GREEN),
        };
        let cells = self.visible_cells(row, focus.unwrap_or(0));
        let mut text = self.theme.paint(DIM, format_args!("{:>1$} ", row.line.number, GUTTER - 3));
        let indent = (row.line.number.to_string().len() + 3).max(GUTTER);
        text += &self.theme.paint(style, format_args!("{sign} "));
        for run in cells.chunk_by(|a, b| a.is_marked == b.is_marked) {
            let style = if run[0].is_marked { style.bold().invert() } else { style };
            text +=
                &self.theme.paint(style, run.iter().map(|cell| cell.character).collect::<String>());
        }
        text.push('\n');
        // Without colour, carets do the marking.
        let has_marks = focus.is_some() && cells.iter().any(|cell| cell.is_marked);
        if !self.theme.has_color && row.sign == Sign::Output && has_marks {
            let caret = |cell: &ScreenCell| {
                let mark = if cell.is_marked { "^" } else { " " };
                mark.repeat(cell_width(cell.character))
            };
            let carets: String = cells.iter().map(caret).collect();
            text += &format!("{:indent$}{}\n", "", carets.trim_end());
        }
        text
    }

    fn visible_cells(&self, row: &Row, focus: usize) -> Vec<ScreenCell> {
        let ExcerptLine { text, cut_before, cut_after, .. } = row.line;
        let text = if self.shows_whitespace { text } else { text.trim_ascii_end() };
        let mut cells: Vec<ScreenCell> = Vec::new();
        let (mut at, mut focus_cell) = (0, 0);
        // Each chunk is one character of UTF-8, or else a few bytes that are not valid.
        for bytes in text.chunk_by(|a, b| !a.is_ascii() && b & 0xC0 == 0x80) {
            if at <= focus {
                focus_cell = cells.len();
            }
            let drawn = match bytes {
                b" " if self.shows_whitespace => "·".to_owned(),
                _ => escape(bytes),
            };
            let is_marked = row.marked.iter().any(|word| word.contains(&at));
            cells.extend(drawn.chars().map(|character| ScreenCell { character, is_marked }));
            at += bytes.len();
        }
        let widest = cells.iter().map(|cell| cell_width(cell.character)).fold(1, usize::max);
        let room = (self.theme.width - GUTTER - 4) / widest;
        let fits = cells.len() <= room && !cut_before;
        let start = if fits { 0 } else { focus_cell.saturating_sub(room / 2) };
        let end = cells.len().min(start + room);
        let ellipsis =
            |is_cut: bool| is_cut.then_some(ScreenCell { character: '…', is_marked: false });
        let before = ellipsis(start > 0 || *cut_before);
        let after = ellipsis(end < cells.len() || *cut_after);
        before.into_iter().chain(cells.drain(start..end)).chain(after).collect()
    }
}
