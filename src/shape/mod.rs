//! Shapes: a problem's input format and constraints, written once. docs/shapes.md has the language.
//!
//! A shape is a tree of items, and an input that fits it is a tree of values in the same form.
//! Everything here is pure. Generating, reading, printing and editing each walk the two trees side
//! by side, and the shrinker asks an oracle rather than running a program.

mod condition;
mod constraints;
mod edit;
mod expr;
mod generate;
mod graph;
mod guess;
mod item;
mod lex;
mod multitest;
mod parse;
mod pattern;
mod print;
mod random;
mod read;
mod scalars;
mod shrink;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::str::FromStr;

use constraints::Constraints;
pub use generate::Aim;
pub use guess::draft;
use item::{Item, Sum};
pub use pattern::Pattern;
pub use random::Random;
pub use shrink::{FormatKnowledge, Oracle, StopShrinking, shrink};

use crate::support::error::Error;

/// The most numbers and characters that an input may have.
const MAX_VALUES: usize = 30_000_000;

#[derive(Debug)]
pub struct Shape {
    text: String,
    items: Vec<Item>,
    sums: Vec<Sum>,
    constraints: Constraints,
}

/// An input, with a value for each item of its shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Input(Vec<ItemValue>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum ItemValue {
    /// A decimal is scaled to an integer: 1.50 is 150.
    Number(i128),
    /// A word is stored as indices into its alphabet.
    List(Vec<i128>),
    Literal,
    /// The values of every row, one row after another.
    Rows(Vec<ItemValue>),
    /// The index of the alternative of an `either`, and that alternative's values.
    Choice(u32, Vec<ItemValue>),
}

/// What is wrong with a shape, and where in its text.
#[derive(Debug)]
struct ShapeError {
    span: Range<usize>,
    message: String,
    help: String,
}

impl ShapeError {
    fn new(span: &Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), help: help.into() }
    }

    fn into_error(self, text: &str) -> Error {
        Error::new(format!("{}\n{}", self.message, annotated_line(text, self.span))).help(self.help)
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parsed = parse::parse(text).map_err(|error| error.into_error(text))?;
        let constraints = Constraints::of(&parsed).map_err(|error| error.into_error(text))?;
        Ok(Self { text: text.to_owned(), items: parsed.items, sums: parsed.sums, constraints })
    }
}

/// The line of `text` in which `span` starts, with its number, and carets below the span.
fn annotated_line(text: &str, span: Range<usize>) -> String {
    const CONTEXT: usize = 50;
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.start..].find('\n').map_or(text.len(), |at| span.start + at);
    let before: Vec<char> = text[start..span.start].chars().collect();
    let mut before: String = before[before.len().saturating_sub(CONTEXT)..].iter().collect();
    if before.len() < span.start - start {
        before.insert(0, '…');
    }
    let after: String = text[span.start..end].chars().take(CONTEXT).collect();
    let width = text[span.start..span.end.min(end)].chars().count().clamp(1, CONTEXT);
    let number = (1 + text[..start].matches('\n').count()).to_string();
    let line = format!("{before}{after}").replace(char::is_whitespace, " ");
    let [margin, indent] = [number.len(), before.chars().count()].map(|width| " ".repeat(width));
    format!("  {number} │ {}\n  {margin} │ {indent}{}", line.trim_end(), "^".repeat(width))
}
