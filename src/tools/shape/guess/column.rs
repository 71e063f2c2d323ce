//! The tokens that one item of a guessed shape stands for, and the bounds that they suggest.

use std::collections::BTreeSet;

use crate::tools::shape::expr::{MOST_PLACES, Span};
use crate::tools::shape::print::decimal;
use crate::tools::shape::read::number;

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
    /// `None` once a token is no number, or has other places than the first.
    numbers: Option<(Span, u32)>,
    characters: BTreeSet<char>,
    longest: usize,
    /// For each field of the headers before it, whether every value is from 0 to that.
    pub is_within: Vec<bool>,
    /// Some value is above its position in its row, counted from 1.
    pub is_above_position: bool,
}

impl Column {
    pub fn add(&mut self, token: &str, fields: &[Option<usize>], position: usize) {
        let places = token.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let places = places.min(MOST_PLACES as usize) as u32;
        let value = number(token, places);
        if self.count == 0 {
            self.numbers = value.map(|value| (Span::only(value), places));
            self.is_within = vec![true; fields.len()];
        }
        self.count += 1;
        self.numbers = match (self.numbers, value) {
            (Some((span, first_places)), Some(value)) if first_places == places => {
                Some((Span { least: span.least.min(value), most: span.most.max(value) }, places))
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
        self.numbers.is_some_and(|(span, _)| span.least == 0)
    }

    /// As a number or a word.
    pub fn declaration(&self, name: &str, purpose: Purpose) -> String {
        if self.has_numbers() {
            return format!("{name}:{}", self.bounds(purpose));
        }
        let length = count_bounds(Span { least: 1, most: self.longest as i128 }, purpose);
        format!("{name}[{}]:{}", length.replacen("0..", "1..", 1), self.alphabet(purpose))
    }

    pub fn bounds(&self, purpose: Purpose) -> String {
        let (Span { least, most }, places) = self.numbers.unwrap_or((Span::only(1), 0));
        if places == 0 && least >= 0 {
            return count_bounds(Span { least, most }, purpose);
        }
        let size = most.max(-least);
        let most = if purpose == Purpose::Draft { round_up(size) } else { size };
        let least =
            if least < 0 { -most } else { i128::from(purpose == Purpose::Unvalidated).min(least) };
        format!("{}..{}", short(least, places), short(most, places))
    }

    /// In quotes.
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

pub fn count_bounds(Span { least, most }: Span, purpose: Purpose) -> String {
    match purpose {
        Purpose::Draft => format!("{}..{}", least.min(1), short(round_up(most), 0)),
        Purpose::Validated => format!("0..{most}"),
        Purpose::Unvalidated => format!("{}..{most}", least.min(1)),
    }
}

/// To a power of ten, and at least 100.
fn round_up(size: i128) -> i128 {
    (2..38).map(|power| 10_i128.pow(power)).find(|&round| round >= size).unwrap_or(size)
}

/// As 1e5 rather than 100000.
fn short(digits: i128, places: u32) -> String {
    let text = decimal(digits, places);
    let head = text.trim_end_matches('0');
    if places == 0 && text.len() - head.len() > 3 {
        format!("{head}e{}", text.len() - head.len())
    } else {
        text
    }
}
