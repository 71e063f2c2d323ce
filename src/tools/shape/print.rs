//! Writes an input as text.

use super::item::{Form, Item, Kind, List};
use super::{Input, Shape, Value};

impl Shape {
    pub fn print(&self, input: &Input) -> Vec<u8> {
        print(&self.items, &input.0)
    }
}

pub(super) fn print(items: &[Item], values: &[Value]) -> Vec<u8> {
    let mut printer = Printer::default();
    printer.block(items, values);
    printer.end_line();
    printer.text
}

/// A number that is held without its point.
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
    /// An item is on the line, if only an empty list.
    has_begun: bool,
    has_token: bool,
}

impl Printer {
    fn block(&mut self, items: &[Item], values: &[Value]) {
        for (item, value) in items.iter().zip(values) {
            match (&item.kind, value) {
                (Kind::Number(number), Value::Number(value)) if !number.is_hidden => {
                    self.number(*value, number.bounds.places);
                }
                (Kind::List(list), Value::List(values)) => self.list(list, values),
                (Kind::Literal(word), _) => self.token(word),
                (Kind::Repeat(repeat), Value::Rows(values)) if repeat.is_across() => {
                    self.has_begun = true;
                    values.chunks(repeat.body.len()).for_each(|row| self.block(&repeat.body, row));
                }
                (Kind::Repeat(repeat), Value::Rows(values)) => {
                    self.end_line();
                    for row in values.chunks(repeat.body.len()) {
                        self.block(&repeat.body, row);
                        self.end_line();
                    }
                }
                (Kind::Either(choices), Value::Choice(choice, values)) => {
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
        self.has_begun = true;
        match &list.form {
            Form::Word(alphabet) => {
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
        self.has_begun = true;
        if !token.is_empty() {
            if std::mem::replace(&mut self.has_token, true) {
                self.text.push(b' ');
            }
            self.text.extend_from_slice(token.as_bytes());
        }
    }

    fn end_line(&mut self) {
        if self.has_begun {
            self.text.push(b'\n');
        }
        self.has_begun = false;
        self.has_token = false;
    }
}
