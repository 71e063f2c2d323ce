//! Why an input does not fit a shape.

use std::ops::Range;

use crate::support::error::Error;
use crate::tools::shape::expr::Span;
use crate::tools::shape::pointing_at;
use crate::tools::shape::print::decimal;

pub struct Misfit {
    /// In the input.
    pub at: usize,
    /// In the shape.
    pub item: Range<usize>,
    pub reason: Reason,
}

/// Trying one choice after another makes many of these, so they are put into words only at the end.
#[derive(Clone, Copy)]
pub enum Reason {
    InputEnds,
    InputGoesOn,
    LineEnds,
    LineGoesOn,
    /// With the number of places.
    Outside(Span, u32),
    Length(Span),
    OtherWord,
    OtherCharacter(char),
    NoChoice,
    Unsorted,
    Repeated,
    Graph(&'static str),
    OverSum(i128),
    NoValue,
    Unclear,
}

impl Misfit {
    pub fn explain(self, shape: &str, input: &str) -> Error {
        let length = input[self.at..].find(char::is_whitespace).unwrap_or(input.len() - self.at);
        let cause = match self.reason {
            Reason::InputEnds => "the input ends too soon".to_owned(),
            Reason::InputGoesOn => "the input should have ended before this".to_owned(),
            Reason::LineEnds => "the line ends too soon".to_owned(),
            Reason::LineGoesOn => "the line should have ended before this".to_owned(),
            Reason::Outside(Span { least, most }, places) => {
                let [least, most] = [least, most].map(|end| decimal(end, places));
                format!("this should be a number from {least} to {most}")
            }
            Reason::Length(Span { least, most }) if least == most => {
                format!("this should have a length of {least}")
            }
            Reason::Length(Span { least, most }) => {
                format!("this should have a length from {least} to {most}")
            }
            Reason::OtherWord => "another word should be here".to_owned(),
            Reason::OtherCharacter(c) => format!("this word cannot have `{c}` in it"),
            Reason::NoChoice => "none of the choices starts like this".to_owned(),
            Reason::Unsorted => "this is out of order".to_owned(),
            Reason::Repeated => "this repeats a value, but they are to be distinct".to_owned(),
            Reason::Graph(flaw) => flaw.to_owned(),
            Reason::OverSum(total) => format!("this brings the sum to {total}"),
            Reason::NoValue => "a count or a bound is negative or too large here".to_owned(),
            Reason::Unclear => "the shape can be read in too many ways to tell".to_owned(),
        };
        let line = 1 + input[..self.at].matches('\n').count();
        let place = pointing_at(input, self.at..self.at + length);
        let item = shape[self.item].split_whitespace().collect::<Vec<_>>().join(" ");
        let item = item.split(" {").next().unwrap_or_default();
        Error::new(format!("line {line} does not fit `{item}`: {cause}\n{place}"))
            .help("correct the input, or the shape")
    }
}
