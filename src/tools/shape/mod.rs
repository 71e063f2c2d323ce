//! Shapes: a problem's input format and constraints, written once. docs/shapes.md has the language.
//!
//! A shape is a tree of items, and an input that fits it is a tree of values in the same form.
//! Everything here is pure. Generating, reading, printing and editing each walk the two trees side
//! by side, and the shrinker asks an oracle rather than running a program.

mod edit;
mod expr;
pub mod failing_test;
mod generate;
mod graph;
mod guess;
mod item;
mod lex;
mod of_problem;
mod parse;
mod pattern;
mod print;
mod random;
mod read;
mod rules;
mod shrink;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::str::FromStr;

pub use generate::Aim;
pub use guess::draft;
use item::{Item, Kind, Rows, Sum};
pub use of_problem::ShapeParser;
pub use pattern::Pattern;
pub use random::Random;
use rules::Rules;
pub use shrink::{Format, Oracle, Stop, shrink};

use crate::support::error::Error;

/// The most numbers and characters that an input may have.
const MOST_VALUES: usize = 30_000_000;

#[derive(Debug)]
pub struct Shape {
    text: String,
    items: Vec<Item>,
    sums: Vec<Sum>,
    rules: Rules,
}

/// An input, with a value for each item of its shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Input(Vec<Value>);

#[derive(Clone, Debug, PartialEq)]
enum Value {
    /// A decimal is held without its point.
    Number(i128),
    /// A word is held as places in its alphabet.
    List(Vec<i128>),
    Literal,
    /// The values of every row, one row after another.
    Rows(Vec<Value>),
    Choice(u32, Vec<Value>),
}

/// What is wrong with a shape, and where in its text.
#[derive(Debug)]
struct Mistake {
    place: Range<usize>,
    message: String,
    help: String,
}

impl Mistake {
    fn new(place: &Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place: place.clone(), message: message.into(), help: help.into() }
    }

    fn in_text(self, text: &str) -> Error {
        Error::new(format!("{}\n{}", self.message, pointing_at(text, self.place))).help(self.help)
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parsed = parse::parse(text).map_err(|mistake| mistake.in_text(text))?;
        let rules = Rules::of(&parsed).map_err(|mistake| mistake.in_text(text))?;
        Ok(Self { text: text.to_owned(), items: parsed.items, sums: parsed.sums, rules })
    }
}

impl Shape {
    /// Where the tests are among the items, if the input holds several.
    fn tests(&self) -> Option<(usize, &item::Repeat)> {
        self.items.iter().enumerate().find_map(|(at, item)| match &item.kind {
            Kind::Repeat(repeat) if matches!(repeat.rows, Rows::Tests) => Some((at, repeat)),
            _ => None,
        })
    }

    pub fn has_tests(&self) -> bool {
        self.tests().is_some()
    }
}

/// The line of `text` in which `place` starts, with its number, and carets below the place.
fn pointing_at(text: &str, place: Range<usize>) -> String {
    const REACH: usize = 50;
    let start = text[..place.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[place.start..].find('\n').map_or(text.len(), |at| place.start + at);
    let before: Vec<char> = text[start..place.start].chars().collect();
    let mut before: String = before[before.len().saturating_sub(REACH)..].iter().collect();
    if before.len() < place.start - start {
        before.insert(0, '…');
    }
    let after: String = text[place.start..end].chars().take(REACH).collect();
    let width = text[place.start..place.end.min(end)].chars().count().clamp(1, REACH);
    let number = (1 + text[..start].matches('\n').count()).to_string();
    let line = format!("{before}{after}").replace(char::is_whitespace, " ");
    let [margin, indent] = [number.len(), before.chars().count()].map(|width| " ".repeat(width));
    format!("  {number} │ {}\n  {margin} │ {indent}{}", line.trim_end(), "^".repeat(width))
}
