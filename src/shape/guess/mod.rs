//! Guesses shapes from inputs, for a draft or for shrinking where there is no shape.
//!
//! First comes the layout, which is the headers and the rows and blocks that they announce. The
//! columns of a layout then give it bounds, and the result is the text of an ordinary shape. So one
//! shrinker serves both.

mod column;
mod describe;
mod draft;
mod layout;

use column::{Column, Purpose};
use describe::{Inference, describe};
pub use draft::draft;
use layout::{TokenLines, layouts};

use super::Shape;

#[derive(Default)]
pub struct Guesses {
    /// The shapes to shrink by, in turn.
    pub shapes: Vec<Shape>,
    /// Shapes that are about as likely. A candidate that breaks any of them may be malformed.
    pub alternatives: Vec<Shape>,
}

/// A comment that marks the text of the guess that knows only of lines and tokens.
const GENERIC_MARK: &str = "# any lines\n";
/// The strictest first.
const INFERENCES: [Inference; 4] =
    [Inference::Connected, Inference::Graphs, Inference::Indices, Inference::None];

/// A wrong guess costs only runs of the validator, so several are made.
pub fn for_validator(text: &[u8]) -> Guesses {
    const LAYOUTS: usize = 3;
    let Some(lines) = lines(text).map(|lines| [lines]) else {
        return Guesses::default();
    };
    let mut texts: Vec<String> = Vec::new();
    for layout in layouts(&lines).iter().take(LAYOUTS) {
        texts.extend(
            INFERENCES
                .iter()
                .filter_map(|&inference| describe(layout, &lines, inference, Purpose::Validated)),
        );
    }
    texts.dedup();
    texts.push(generic_shape(&lines[0]));
    Guesses {
        shapes: texts.iter().filter_map(|shape| fitting(shape, text)).collect(),
        alternatives: Vec::new(),
    }
}

/// Nothing would catch a wrong guess, so there is one shape, and candidates must also fit the
/// alternatives that are nearly as likely.
pub fn without_validator(text: &[u8]) -> Guesses {
    let Some(lines) = lines(text).map(|lines| [lines]) else {
        return Guesses::default();
    };
    let layouts = layouts(&lines);
    let shape = |layout, inference: &[Inference]| {
        inference.iter().find_map(|&inference| {
            fitting(&describe(layout, &lines, inference, Purpose::Unvalidated)?, text)
        })
    };
    let Some((best, likeliest)) =
        layouts.iter().find_map(|layout| Some((layout, shape(layout, &INFERENCES)?)))
    else {
        return Guesses::default();
    };
    let alternatives = layouts.iter().filter(|layout| *layout != best);
    Guesses {
        shapes: vec![likeliest],
        alternatives: alternatives.filter_map(|layout| shape(layout, &[Inference::None])).collect(),
    }
}

impl Shape {
    /// Whether this is the guess that knows only of lines and tokens.
    pub(super) fn is_generic_guess(&self) -> bool {
        self.text.starts_with(GENERIC_MARK)
    }
}

fn generic_shape(lines: &TokenLines) -> String {
    let (mut numbers, mut words) = (Column::default(), Column::default());
    for token in lines.iter().flatten() {
        let is_number = super::read::number(token, 0).is_some();
        let column = if is_number { &mut numbers } else { &mut words };
        column.add(token, &[], 0);
    }
    let choices = [numbers, words].into_iter().filter(|column| column.count > 0);
    let choices: Vec<String> =
        choices.map(|column| column.declaration("x", Purpose::Validated)).collect();
    let (height, width) = (lines.len(), lines.iter().map(Vec::len).max().unwrap_or(0));
    format!(
        "{GENERIC_MARK}repeat 0..{height} {{ across 0..{width} {{ either {{ {} }} }} }}",
        choices.join(" | ")
    )
}

fn fitting(shape: &str, text: &[u8]) -> Option<Shape> {
    shape.parse::<Shape>().ok().filter(|shape| shape.try_read(text).is_some())
}

fn lines(text: &[u8]) -> Option<TokenLines<'_>> {
    let lines = str::from_utf8(text).ok()?.trim_ascii_end().lines();
    Some(lines.map(|line| line.split_ascii_whitespace().collect()).collect())
}
