//! Splits the text of a shape into tokens.

use std::ops::Range;

use super::ShapeError;
use super::expr::{MAX_MAGNITUDE, MAX_PLACES};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    /// `1.50` is 150 with two places.
    Number {
        digits: i128,
        places: u32,
    },
    /// What is between the quotes, as it was written.
    Quoted(&'a str),
    Symbol(&'a str),
    LineEnd,
    End,
}

/// A symbol comes before any that it starts with.
const SYMBOLS: [&str; 23] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]",
    "{", "}", "|", ":", ",",
];

/// The last token is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, ShapeError> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (token, length) = match first {
            '\n' | ';' => (Some(Token::LineEnd), 1),
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ => token(rest, first, at).map(|(token, length)| (Some(token), length))?,
        };
        tokens.extend(token.map(|token| (token, at..at + length)));
        at += length;
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

fn token(rest: &str, first: char, at: usize) -> Result<(Token<'_>, usize), ShapeError> {
    let error =
        |length, message: &str, help: &str| ShapeError::new(&(at..at + length), message, help);
    match first {
        '"' | '\'' => {
            let length = quoted_length(rest, first)
                .ok_or_else(|| error(1, "this quote is not closed", "close it on the same line"))?;
            Ok((Token::Quoted(&rest[1..length - 1]), length))
        }
        '0'..='9' => {
            let length = number_length(rest);
            let help = "write whole numbers up to 1e37; a longer one is a word of \"0-9\"";
            let number = number(&rest[..length]);
            Ok((number.ok_or_else(|| error(length, "this number is too large", help))?, length))
        }
        // The one word of the language that has a dash in it.
        _ if rest.starts_with("zero-based") => Ok((Token::Name("zero-based"), "zero-based".len())),
        _ if first.is_alphabetic() || first == '_' => {
            let length =
                rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            Ok((Token::Name(&rest[..length]), length))
        }
        // Bounds that are pasted from a statement have these characters.
        '≤' => Ok((Token::Symbol("<="), first.len_utf8())),
        '−' => Ok((Token::Symbol("-"), first.len_utf8())),
        '⋅' | '·' | '×' => Ok((Token::Symbol("*"), first.len_utf8())),
        '≥' => Ok((Token::Symbol(">="), first.len_utf8())),
        '≠' => Ok((Token::Symbol("!="), first.len_utf8())),
        '&' | '!' if !rest.starts_with("!=") => {
            let message = format!("a shape cannot have `{first}` here");
            Err(error(1, &message, "a condition is written with `and`, `or` and `not`"))
        }
        _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => Ok((Token::Symbol(symbol), symbol.len())),
            None => Err(error(
                first.len_utf8(),
                &format!("a shape cannot have `{first}` here"),
                "write bounds as n:1..100, and put characters in straight quotes",
            )),
        },
    }
}

/// The length of a quoted token, including both quotes. A backslash escapes the next character.
fn quoted_length(rest: &str, quote: char) -> Option<usize> {
    let mut inside = rest.lines().next()?.char_indices().skip(1);
    loop {
        match inside.next()? {
            (_, '\\') => drop(inside.next()),
            (at, c) if c == quote => return Some(at + 1),
            _ => {}
        }
    }
}

fn number_length(rest: &str) -> usize {
    let digits_from = |at: usize| rest[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits_from(0);
    for separators in [&['.'][..], &['e', 'E']] {
        if rest[length..].starts_with(separators) && digits_from(length + 1) > 0 {
            length += 1 + digits_from(length + 1);
        }
    }
    length
}

fn number(text: &str) -> Option<Token<'_>> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent: u32 = exponent.parse().ok()?;
    let places = fraction.len() as u32;
    let digits = format!("{whole}{fraction}").parse::<i128>().ok()?;
    let digits = digits.checked_mul(10_i128.checked_pow(exponent.saturating_sub(places))?)?;
    let places = places.saturating_sub(exponent);
    (digits <= MAX_MAGNITUDE && places <= MAX_PLACES).then_some(Token::Number { digits, places })
}

/// The characters between two quotes, each with whether a backslash stood before it.
pub fn unescaped(quoted: &str) -> Vec<(char, bool)> {
    let mut characters = quoted.chars();
    let next = || match characters.next()? {
        '\\' => Some((characters.next()?, true)),
        plain => Some((plain, false)),
    };
    std::iter::from_fn(next).collect()
}
