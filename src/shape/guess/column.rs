//! The tokens that one item of a guessed shape stands for, and the bounds that they suggest.

use std::collections::BTreeSet;

use crate::shape::expr::{Interval, MAX_PLACES};
use crate::shape::print::decimal;
use crate::shape::read::number;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// For a person to correct, so the bounds are round.
    Draft,
    /// Values may fall to zero, since a validator would object.
    Validated,
    /// Positive values stay positive, since zero may be an index that does not exist.
    Unvalidated,
}

#[derive(Clone, Default)]
pub struct Column {
    pub count: usize,
    /// `None` once a token is not a number, or has other decimal places than the first.
    numbers: Option<NumberRange>,
    characters: BTreeSet<char>,
    longest: usize,
    /// For each earlier header field, whether every value is between 0 and that field.
    pub is_within: Vec<bool>,
    /// Some value is above its position in its row, counted from 1.
    pub is_above_position: bool,
}

#[derive(Clone, Copy)]
struct NumberRange {
    interval: Interval,
    places: u32,
}

impl Column {
    pub fn add(&mut self, token: &str, fields: &[Option<usize>], position: usize) {
        let places = token.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let places = places.min(MAX_PLACES as usize) as u32;
        let value = number(token, places);
        if self.count == 0 {
            self.numbers =
                value.map(|value| NumberRange { interval: Interval::point(value), places });
            self.is_within = vec![true; fields.len()];
        }
        self.count += 1;
        self.numbers = match (self.numbers, value) {
            (Some(range), Some(value)) if range.places == places => {
                let Interval { low, high } = range.interval;
                Some(NumberRange {
                    interval: Interval { low: low.min(value), high: high.max(value) },
                    places,
                })
            }
            _ => None,
        };
        let index = value.filter(|_| places == 0).and_then(|value| usize::try_from(value).ok());
        for (is_within, field) in self.is_within.iter_mut().zip(fields) {
            *is_within &= index.is_some() && index <= *field;
        }
        self.is_above_position |= index.is_none_or(|index| index > position + 1);
        self.characters.extend(token.chars());
        self.longest = self.longest.max(token.chars().count());
    }

    pub fn has_numbers(&self) -> bool {
        self.numbers.is_some() || self.count == 0
    }

    pub fn has_zero(&self) -> bool {
        self.numbers.is_some_and(|range| range.interval.low == 0)
    }

    /// Declares the column as a number or as a word.
    pub fn declaration(&self, name: &str, purpose: Purpose) -> String {
        if self.has_numbers() {
            return format!("{name}:{}", self.bounds(purpose));
        }
        let length = count_bounds(Interval { low: 1, high: self.longest as i128 }, purpose);
        format!("{name}[{}]:{}", length.replacen("0..", "1..", 1), self.alphabet(purpose))
    }

    pub fn bounds(&self, purpose: Purpose) -> String {
        let range = self.numbers.unwrap_or(NumberRange { interval: Interval::point(1), places: 0 });
        let NumberRange { interval: Interval { low, high }, places } = range;
        if places == 0 && low >= 0 {
            return count_bounds(Interval { low, high }, purpose);
        }
        let size = high.max(-low);
        let high = if purpose == Purpose::Draft { round_up(size) } else { size };
        let low =
            if low < 0 { -high } else { i128::from(purpose == Purpose::Unvalidated).min(low) };
        format!("{}..{}", abbreviated(low, places), abbreviated(high, places))
    }

    /// The column's characters, as a quoted alphabet.
    pub fn alphabet(&self, purpose: Purpose) -> String {
        let mut rest = self.characters.clone();
        let mut text = String::new();
        // With enough characters of a class in the samples, a draft allows all of it.
        for (range, class, enough) in
            [("a-z", 'a'..='z', 2), ("A-Z", 'A'..='Z', 5), ("0-9", '0'..='9', 5)]
        {
            if purpose == Purpose::Draft && rest.range(class.clone()).count() >= enough {
                rest.retain(|c| !class.contains(c));
                text += range;
            }
        }
        quoted(&text, rest)
    }
}

pub fn quoted(ranges: &str, characters: impl IntoIterator<Item = char>) -> String {
    let escaped = |c: char| if "\"\\-".contains(c) { format!("\\{c}") } else { c.to_string() };
    format!("\"{ranges}{}\"", characters.into_iter().map(escaped).collect::<String>())
}

pub fn count_bounds(Interval { low, high }: Interval, purpose: Purpose) -> String {
    match purpose {
        Purpose::Draft => format!("{}..{}", low.min(1), abbreviated(round_up(high), 0)),
        Purpose::Validated => format!("0..{high}"),
        Purpose::Unvalidated => format!("{}..{high}", low.min(1)),
    }
}

/// Rounds up to a power of ten that is at least 100.
fn round_up(size: i128) -> i128 {
    (2..38).map(|power| 10_i128.pow(power)).find(|&round| round >= size).unwrap_or(size)
}

/// Formats a bound as 1e5 rather than 100000.
fn abbreviated(digits: i128, places: u32) -> String {
    let text = decimal(digits, places);
    let head = text.trim_end_matches('0');
    if places == 0 && text.len() - head.len() > 3 {
        format!("{head}e{}", text.len() - head.len())
    } else {
        text
    }
}
