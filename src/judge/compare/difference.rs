//! The linear comparison that decides a verdict.
//!
//! Equal bytes are equal under any rules, so they are skipped a word at a time, and the rules are
//! consulted only where the two streams part.

use std::io::{self, Read};

use super::cursor::StreamCursor;
use super::number;
use crate::problem::settings::{CompareMode, CompareRules, Tolerance};
use crate::support::text::is_space;

/// The first place where the output is wrong, as a byte offset into each stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub expected_at: u64,
    pub output_at: u64,
    /// Two tokens began alike and part here.
    pub within_token: bool,
}

pub fn first_difference(
    expected: impl Read,
    output: impl Read,
    rules: &CompareRules,
) -> io::Result<Option<Difference>> {
    let (mut expected, mut output) = (StreamCursor::new(expected), StreamCursor::new(output));
    let difference = walk(&mut expected, &mut output, rules);
    expected.finish().and(output.finish()).map(|()| difference)
}

pub fn tokens_match(expected: &[u8], output: &[u8], rules: &CompareRules) -> bool {
    expected == output
        || (rules.ignore_case && expected.eq_ignore_ascii_case(output))
        || number::within(expected, output, rules.tolerance)
}

fn walk(
    expected: &mut StreamCursor<impl Read>,
    output: &mut StreamCursor<impl Read>,
    rules: &CompareRules,
) -> Option<Difference> {
    let is_gap = |byte: Option<u8>| byte.is_none_or(is_space);
    let is_blank =
        |byte: u8| is_space(byte) && (byte != b'\n' || rules.mode == CompareMode::Tokens);
    let here = |expected: &StreamCursor<_>, output: &StreamCursor<_>, within_token| Difference {
        expected_at: expected.offset(),
        output_at: output.offset(),
        within_token,
    };
    loop {
        let agreed = plainly_agreeing(expected.ahead(), output.ahead(), rules.mode);
        expected.advance(agreed.0);
        output.advance(agreed.1);
        let (wanted, found) = (expected.peek(), output.peek());
        if wanted == found {
            // Only the end of a buffer, unless it is the end of both streams.
            wanted?;
            continue;
        }
        let in_token = expected.follows_token();
        let between_tokens = if in_token {
            is_gap(wanted) && is_gap(found)
        } else {
            is_gap(wanted) || is_gap(found)
        };

        if between_tokens {
            if rules.mode == CompareMode::Exact {
                return Some(here(expected, output, false));
            }
            match (expected.skip_while(is_blank), output.skip_while(is_blank)) {
                (None, _) | (_, None) => {
                    let rest = expected.skip_while(is_space).or(output.skip_while(is_space));
                    return rest.map(|_| here(expected, output, false));
                }
                (Some(wanted), Some(found)) if (wanted == b'\n') != (found == b'\n') => {
                    return Some(here(expected, output, false));
                }
                _ => {}
            }
        } else if rules.ignore_case
            && wanted.zip(found).is_some_and(|(a, b)| a.eq_ignore_ascii_case(&b))
        {
            expected.advance(1);
            output.advance(1);
        } else {
            let difference = here(expected, output, in_token);
            if !(rules.tolerance.is_set() && numbers_agree(expected, output, rules.tolerance)) {
                return Some(difference);
            }
        }
    }
}

fn numbers_agree(
    expected: &mut StreamCursor<impl Read>,
    output: &mut StreamCursor<impl Read>,
    tolerance: Tolerance,
) -> bool {
    let tokens = expected.finish_token().zip(output.finish_token());
    tokens.is_some_and(|(wanted, found)| number::within(wanted, found, tolerance))
}

/// How far two buffers agree at a glance. A stray space tends to come on every line, so one beside
/// other whitespace is passed without leaving this loop.
fn plainly_agreeing(expected: &[u8], output: &[u8], mode: CompareMode) -> (usize, usize) {
    let (mut wanted, mut found) = (expected, output);
    loop {
        let common = common_prefix(wanted, found);
        let follows_space = || common > 0 && is_space(wanted[common - 1]);
        (wanted, found) = match (&wanted[common..], &found[common..]) {
            _ if mode == CompareMode::Exact => return (common, common),
            ([b'\n', wanted @ ..], [b' ' | b'\r', b'\n', found @ ..])
            | ([b' ' | b'\r', b'\n', wanted @ ..], [b'\n', found @ ..]) => (wanted, found),
            ([b' ', b'\r', b'\n', wanted @ ..], [b'\n', found @ ..])
            | ([b'\n', wanted @ ..], [b' ', b'\r', b'\n', found @ ..]) => (wanted, found),
            (wanted, [b' ', found @ ..]) | ([b' ', wanted @ ..], found) if follows_space() => {
                (wanted, found)
            }
            (wanted, found) => return (expected.len() - wanted.len(), output.len() - found.len()),
        };
    }
}

#[inline(always)]
fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let mut length = 0;
    while let (Some(a), Some(b)) = (left[length..].first_chunk(), right[length..].first_chunk()) {
        let differing = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if differing != 0 {
            return length + differing.trailing_zeros() as usize / 8;
        }
        length += 8;
    }
    length + left[length..].iter().zip(&right[length..]).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests;
