//! A wrong answer's first difference: in words, and with the lines around it.

use std::fmt;

use super::number::{self, Distance};
use super::{Difference, Excerpt};
use crate::problem::settings::{CompareMode, CompareRules};
use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::text::{is_space, quote};

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub expected: Excerpt,
    pub output: Excerpt,
    pub rules: CompareRules,
    /// The two tokens begin alike, and differ partway.
    within_token: bool,
}

/// What one side has at the difference.
enum AtDifference<'a> {
    /// A token or a run of whitespace, and the difference's offset within it.
    Text(&'a [u8], usize),
    EndOfLine,
    EndOfFile,
}

impl Mismatch {
    pub fn new(
        expected: &TextFile,
        output: &TextFile,
        difference: Difference,
        rules: CompareRules,
    ) -> Result<Self> {
        Ok(Self {
            expected: Excerpt::around(expected, difference.expected_at)?,
            output: Excerpt::around(output, difference.output_at)?,
            rules,
            within_token: difference.within_token,
        })
    }

    /// Whether the difference may be invisible unless whitespace is drawn.
    pub fn is_in_whitespace(&self) -> bool {
        self.rules.mode == CompareMode::Exact && !self.within_token
    }

    pub(super) fn is_between_integers(&self) -> bool {
        self.tokens()
            .is_some_and(|tokens| tokens.iter().all(|token| number::integer(token).is_some()))
    }

    /// The expected token and the output's, if both are integers.
    pub fn integers(&self) -> Option<[i128; 2]> {
        let [expected, output] =
            self.tokens()?.map(|token| str::from_utf8(token).ok()?.parse().ok());
        Some([expected?, output?])
    }

    /// Whether the output is the expected number, rounded further than the problem can mean: beyond
    /// its tolerance, or into an exponent as `1e+06` is.
    pub(super) fn lacks_digits(&self) -> bool {
        self.tokens().is_some_and(|[expected, output]| {
            let has_exponent = |token: &[u8]| token.iter().any(|byte| b"eE".contains(byte));
            (self.rules.tolerance.is_set() || (has_exponent(output) && !has_exponent(expected)))
                && number::is_rounding_of(expected, output)
        })
    }

    fn tokens(&self) -> Option<[&[u8]; 2]> {
        match [&self.expected, &self.output].map(|side| self.at_difference(side)) {
            [AtDifference::Text(expected, _), AtDifference::Text(output, _)] => {
                Some([expected, output])
            }
            _ => None,
        }
    }

    /// The token or the run of whitespace that one side has at the difference.
    fn at_difference<'a>(&self, side: &'a Excerpt) -> AtDifference<'a> {
        let text = &side.focus().text;
        let (before, after) = text.split_at(side.column);
        let in_whitespace = !self.within_token && after.first().is_some_and(|&byte| is_space(byte));
        let is_same_kind = |byte: &&u8| is_space(**byte) == in_whitespace;
        let bytes_before = if self.within_token {
            before.iter().rev().take_while(is_same_kind).count()
        } else {
            0
        };
        let bytes_after = after.iter().take_while(is_same_kind).count();
        if bytes_before + bytes_after == 0 {
            // A line keeps its line break, so nothing here means that the file has ended.
            AtDifference::EndOfFile
        } else if in_whitespace && self.rules.mode != CompareMode::Exact {
            // These modes skip spaces, so only a line break can be a difference.
            AtDifference::EndOfLine
        } else {
            AtDifference::Text(
                &text[side.column - bytes_before..side.column + bytes_after],
                bytes_before,
            )
        }
    }

    fn write_distance(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tolerance = self.rules.tolerance;
        let Some(distance) =
            self.tokens().and_then(|[expected, output]| Distance::between(expected, output))
        else {
            return Ok(());
        };
        for (kind, key, error, bound) in [
            ("absolute", "abs-tolerance", distance.absolute, tolerance.absolute),
            ("relative", "rel-tolerance", distance.relative(), tolerance.relative),
        ] {
            let (Some(bound), shown) = (bound, format!("{error:.2e}")) else { continue };
            let looks_equal = shown.parse().is_ok_and(|shown: f64| shown <= bound);
            let how = if looks_equal { ", narrowly" } else { "" };
            write!(f, "; {kind} error {shown} > {key} {bound:e}{how}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, got] = [&self.expected, &self.output].map(|side| self.at_difference(side));
        // Once the output has ended, only the expected file has a position to give.
        let side =
            if matches!(got, AtDifference::EndOfFile) { &self.expected } else { &self.output };
        // `tokens_before` already counts a token that has begun.
        let token = side.tokens_before + u64::from(!self.within_token);
        let describe = |piece| match piece {
            AtDifference::Text(text, offset) => quote(text, offset),
            AtDifference::EndOfLine => "the end of the line".to_owned(),
            AtDifference::EndOfFile => "the end of the output".to_owned(),
        };
        let (line, expected, got) = (side.focus().number, describe(expected), describe(got));
        write!(f, "line {line}, token {token}: expected {expected}, got {got}")?;
        self.write_distance(f)
    }
}
