//! Writes an input as text.

use super::item::{Item, ItemKind, List, ListKind};
use super::{Input, ItemValue, Shape};

impl Shape {
    pub fn print(&self, input: &Input) -> Vec<u8> {
        print(&self.items, &input.0)
    }
}

pub(super) fn print(items: &[Item], values: &[ItemValue]) -> Vec<u8> {
    let mut printer = Printer::default();
    printer.block(items, values);
    printer.end_line();
    printer.text
}

/// Formats a scaled integer as a decimal: 150 with two places is 1.50.
pub(super) fn decimal(digits: i128, places: u32) -> String {
    if places == 0 {
        return digits.to_string();
    }
    let sign = if digits < 0 { "-" } else { "" };
    let unit = 10_u128.pow(places);
    let (whole, fraction) = (digits.unsigned_abs() / unit, digits.unsigned_abs() % unit);
    format!("{sign}{whole}.{fraction:0width$}", width = places as usize)
}

#[derive(Default)]
struct Printer {
    text: Vec<u8>,
    /// The current line has an item, even if that is an empty list.
    is_line_open: bool,
    has_token: bool,
}

impl Printer {
    fn block(&mut self, items: &[Item], values: &[ItemValue]) {
        for (item, value) in items.iter().zip(values) {
            match (&item.kind, value) {
                (ItemKind::Number(number), ItemValue::Number(value)) if !number.is_hidden => {
                    self.number(*value, number.bounds.places);
                }
                (ItemKind::List(list), ItemValue::List(values)) => self.list(list, values),
                (ItemKind::Literal(word), _) => self.token(word),
                (ItemKind::Repeat(repeat), ItemValue::Rows(values)) if repeat.is_across() => {
                    self.is_line_open = true;
                    values.chunks(repeat.body.len()).for_each(|row| self.block(&repeat.body, row));
                }
                (ItemKind::Repeat(repeat), ItemValue::Rows(values)) => {
                    self.end_line();
                    for row in values.chunks(repeat.body.len()) {
                        self.block(&repeat.body, row);
                        self.end_line();
                    }
                }
                (ItemKind::Either(choices), ItemValue::Choice(choice, values)) => {
                    self.block(&choices[*choice as usize], values);
                }
                _ => {}
            }
            if item.ends_line {
                self.end_line();
            }
        }
    }

    fn list(&mut self, list: &List, values: &[i128]) {
        if list.is_column {
            for &value in values {
                self.end_line();
                self.number(value, list.bounds.places);
            }
            return;
        }
        self.is_line_open = true;
        match &list.kind {
            ListKind::Word(alphabet) => {
                self.token(&values.iter().map(|&at| alphabet[at as usize]).collect::<String>());
            }
            _ => values.iter().for_each(|&value| self.number(value, list.bounds.places)),
        }
    }

    #[inline]
    fn number(&mut self, value: i128, places: u32) {
        match i64::try_from(value) {
            Ok(value) if places == 0 => self.token(itoa::Buffer::new().format(value)),
            _ => self.token(&decimal(value, places)),
        }
    }

    #[inline]
    fn token(&mut self, token: &str) {
        self.is_line_open = true;
        if !token.is_empty() {
            if std::mem::replace(&mut self.has_token, true) {
                self.text.push(b' ');
            }
            self.text.extend_from_slice(token.as_bytes());
        }
    }

    fn end_line(&mut self) {
        if self.is_line_open {
            self.text.push(b'\n');
        }
        self.is_line_open = false;
        self.has_token = false;
    }
}
