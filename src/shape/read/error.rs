//! Why an input does not fit a shape.

use std::ops::Range;

use crate::shape::annotated_line;
use crate::shape::expr::Interval;
use crate::shape::print::decimal;
use crate::support::error::Error;

pub struct ReadError {
    /// The byte offset in the input.
    pub at: usize,
    /// Where the item that does not fit is in the shape's text.
    pub item: Range<usize>,
    pub kind: ReadErrorKind,
}

/// Backtracking makes many errors, so only the last is formatted as a message.
#[derive(Clone, Copy)]
pub enum ReadErrorKind {
    UnexpectedEnd,
    TrailingInput,
    UnexpectedLineEnd,
    TrailingToken,
    OutOfRange { interval: Interval, places: u32 },
    WrongLength(Interval),
    WrongWord,
    InvalidCharacter(char),
    NoMatchingChoice,
    Unsorted,
    Duplicate,
    DuplicateRow,
    BrokenCondition,
    InvalidGraph(&'static str),
    SumExceeded(i128),
    InvalidExpression,
    TooAmbiguous,
}

impl ReadErrorKind {
    pub fn is_broken_rule(self) -> bool {
        matches!(self, Self::Unsorted | Self::DuplicateRow | Self::BrokenCondition)
    }
}

impl ReadError {
    pub fn into_error(self, shape: &str, input: &str) -> Error {
        let length = input[self.at..].find(char::is_whitespace).unwrap_or(input.len() - self.at);
        let cause = match self.kind {
            ReadErrorKind::UnexpectedEnd => "the input ends too soon".to_owned(),
            ReadErrorKind::TrailingInput => "the input should have ended before this".to_owned(),
            ReadErrorKind::UnexpectedLineEnd => "the line ends too soon".to_owned(),
            ReadErrorKind::TrailingToken => "the line should have ended before this".to_owned(),
            ReadErrorKind::OutOfRange { interval: Interval { low, high }, places } => {
                let [low, high] = [low, high].map(|end| decimal(end, places));
                format!("this should be a number from {low} to {high}")
            }
            ReadErrorKind::WrongLength(Interval { low, high }) if low == high => {
                format!("this should have a length of {low}")
            }
            ReadErrorKind::WrongLength(Interval { low, high }) => {
                format!("this should have a length from {low} to {high}")
            }
            ReadErrorKind::WrongWord => "another word should be here".to_owned(),
            ReadErrorKind::InvalidCharacter(c) => format!("this word cannot have `{c}` in it"),
            ReadErrorKind::NoMatchingChoice => "none of the choices starts like this".to_owned(),
            ReadErrorKind::Unsorted => "this is out of order".to_owned(),
            ReadErrorKind::Duplicate => {
                "this repeats a value, but they are to be distinct".to_owned()
            }
            ReadErrorKind::DuplicateRow => {
                "this repeats a row, but they are to be distinct".to_owned()
            }
            ReadErrorKind::BrokenCondition => "the condition does not hold".to_owned(),
            ReadErrorKind::InvalidGraph(violation) => violation.to_owned(),
            ReadErrorKind::SumExceeded(total) => format!("this brings the sum to {total}"),
            ReadErrorKind::InvalidExpression => {
                "a count or a bound is negative or too large here".to_owned()
            }
            ReadErrorKind::TooAmbiguous => {
                "the shape can be read in too many ways to tell".to_owned()
            }
        };
        let line = 1 + input[..self.at].matches('\n').count();
        let excerpt = annotated_line(input, self.at..self.at + length);
        let item = shape[self.item].split_whitespace().collect::<Vec<_>>().join(" ");
        let item = item.split(" {").next().unwrap_or_default();
        Error::new(format!("line {line} does not fit `{item}`: {cause}\n{excerpt}"))
            .help("correct the input, or the shape")
    }
}
