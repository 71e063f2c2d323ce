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

    fn tokens(&self) -> Option<[&[u8]; 2]> {
        match [&self.expected, &self.output].map(|side| self.found(side)) {
            [AtDifference::Text(expected, _), AtDifference::Text(output, _)] => {
                Some([expected, output])
            }
            _ => None,
        }
    }

    fn found<'a>(&self, side: &'a Excerpt) -> AtDifference<'a> {
        let (before, after) = side.focus().text.split_at(side.column);
        let in_gap = !self.within_token && after.first().is_some_and(|&byte| is_space(byte));
        let belongs = |byte: &&u8| is_space(**byte) == in_gap;
        let back =
            if self.within_token { before.iter().rev().take_while(belongs).count() } else { 0 };
        let forward = after.iter().take_while(belongs).count();
        match back + forward {
            0 => AtDifference::EndOfFile,
            _ if in_gap && self.rules.mode != CompareMode::Exact => AtDifference::EndOfLine,
            _ => AtDifference::Text(
                &side.focus().text[side.column - back..side.column + forward],
                back,
            ),
        }
    }

    fn write_distance(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tolerance = self.rules.tolerance;
        let Some(distance) =
            self.tokens().and_then(|[expected, output]| Distance::between(expected, output))
        else {
            return Ok(());
        };
        if let Some(bound) = tolerance.absolute {
            write!(f, "; absolute error {:.2e} > abs-tolerance {bound:e}", distance.absolute)?;
        }
        if let Some(bound) = tolerance.relative {
            write!(f, "; relative error {:.2e} > rel-tolerance {bound:e}", distance.relative())?;
        }
        Ok(())
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (wanted, found) = (self.found(&self.expected), self.found(&self.output));
        let side =
            if matches!(found, AtDifference::EndOfFile) { &self.expected } else { &self.output };
        let token = side.tokens_before + u64::from(!self.within_token);
        let describe = |found| match found {
            AtDifference::Text(text, focus) => quote(text, focus),
            AtDifference::EndOfLine => "the end of the line".to_owned(),
            AtDifference::EndOfFile => "the end of the output".to_owned(),
        };
        let (line, wanted, found) = (side.focus().number, describe(wanted), describe(found));
        write!(f, "line {line}, token {token}: expected {wanted}, got {found}")?;
        self.write_distance(f)
    }
}
