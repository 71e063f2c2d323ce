//! Reads a text as an input of a shape, which is also how an input is validated.
//!
//! Lines must break where the shape's do. Spare spaces and blank lines do not matter.

mod cursor;
mod misfit;
mod uncounted;

use std::collections::HashSet;

use cursor::Cursor;
use misfit::{Misfit, Reason};

use super::expr::{Expr, LARGEST, Slot, Span};
use super::item::{Bounds, Form, Item, Kind, List, Repeat, Rows, total};
use super::{Input, MOST_VALUES, Shape, Value};
use crate::support::error::Result;

impl Shape {
    /// The error points at the place in the input, and at the item that it does not fit.
    pub fn read(&self, text: &[u8]) -> Result<Input> {
        let text = String::from_utf8_lossy(text);
        self.reading(&text).map_err(|misfit| misfit.explain(&self.text, &text))
    }

    /// Likewise, but with no time spent on an error.
    pub(super) fn try_read(&self, text: &[u8]) -> Option<Input> {
        self.reading(str::from_utf8(text).ok()?).ok()
    }

    fn reading(&self, text: &str) -> std::result::Result<Input, Misfit> {
        let mut reader = Reader {
            shape: self,
            cursor: Cursor::new(text),
            known: vec![0; self.rules.uses.len()],
            spent: vec![0; self.sums.len()],
            item: &self.items[0],
            misfit: None,
            steps_left: 50 * text.len() + 100_000,
        };
        let mut values = Vec::new();
        match reader.block(&self.items, Closing::Input, &mut values) {
            Some(()) => Ok(Input(values)),
            None => {
                Err(reader.misfit.unwrap_or(Misfit { at: 0, item: 0..0, reason: Reason::Unclear }))
            }
        }
    }
}

/// What must end with a block.
#[derive(Clone, Copy, PartialEq)]
enum Closing {
    Nothing,
    Line,
    Input,
}

struct Reader<'a> {
    shape: &'a Shape,
    cursor: Cursor<'a>,
    known: Vec<i128>,
    spent: Vec<i128>,
    item: &'a Item,
    /// Of all the ways that were tried, the one that got furthest.
    misfit: Option<Misfit>,
    /// Choices within choices could otherwise take for ever.
    steps_left: usize,
}

impl<'a> Reader<'a> {
    fn block(
        &mut self,
        items: &'a [Item],
        closing: Closing,
        values: &mut Vec<Value>,
    ) -> Option<()> {
        for (at, item) in items.iter().enumerate() {
            self.item = item;
            self.steps_left = self.steps_left.saturating_sub(1);
            self.require(self.steps_left > 0, Reason::Unclear)?;
            let later = &items[at + 1..];
            let ends_line = item.ends_line || (later.is_empty() && closing != Closing::Nothing);
            let value = match (&item.kind, later.first().map(|next| &next.kind)) {
                (Kind::Number(count), Some(Kind::Repeat(repeat))) if count.is_hidden => {
                    return self.uncounted_rows(count, repeat, later, closing, values);
                }
                (Kind::Number(count), Some(Kind::List(list))) if count.is_hidden => {
                    self.uncounted_length(count, list, later)?
                }
                (Kind::Number(number), _) => {
                    let value = self.number(&number.bounds, LARGEST)?;
                    self.fill(number.slot, value).map(|()| Value::Number(value))?
                }
                (Kind::List(list), _) => self.list(list)?,
                (Kind::Literal(word), _) => self.literal(word)?,
                (Kind::Repeat(repeat), _) => self.rows(repeat)?,
                (Kind::Either(choices), _) => self.choice(choices, ends_line)?,
            };
            values.push(value);
            if item.ends_line {
                self.end_line()?;
            }
        }
        if closing != Closing::Nothing {
            self.end_line()?;
        }
        let is_over = closing != Closing::Input || self.cursor.token().is_none();
        self.require(is_over, Reason::InputGoesOn)
    }

    fn choice(&mut self, choices: &'a [Vec<Item>], ends_line: bool) -> Option<Value> {
        let closing = if ends_line { Closing::Line } else { Closing::Nothing };
        let either = self.item;
        let start = self.cursor;
        let spent = self.spent.clone();
        for (items, choice) in choices.iter().zip(0..) {
            self.cursor = start;
            self.spent.clone_from(&spent);
            let mut values = Vec::with_capacity(items.len());
            if self.block(items, closing, &mut values).is_some() {
                return Some(Value::Choice(choice, values));
            }
        }
        self.item = either;
        self.cursor = start;
        self.fail_at_next_token(Reason::NoChoice)
    }

    fn literal(&mut self, word: &str) -> Option<Value> {
        if word.is_empty() {
            self.cursor.pass_nothing();
        } else {
            let token = self.token()?;
            self.require(token == word, Reason::OtherWord)?;
        }
        Some(Value::Literal)
    }

    fn number(&mut self, bounds: &Bounds, ceiling: i128) -> Option<i128> {
        let token = self.token()?;
        let span = bounds.span(&self.known).or_else(|| self.fail(Reason::NoValue))?;
        let span = Span { most: span.most.min(ceiling), ..span };
        let value = number(token, bounds.places).filter(|&value| span.contains(value));
        value.or_else(|| self.fail(Reason::Outside(span, bounds.places)))
    }

    fn list(&mut self, list: &List) -> Option<Value> {
        let length = self.count(&list.length)?;
        let mut values = Vec::new();
        let mut seen = HashSet::new();
        let mut add = |reader: &mut Self, value: i128| {
            reader.require(!list.is_sorted || values.last() <= Some(&value), Reason::Unsorted)?;
            reader.require(!list.is_distinct || seen.insert(value), Reason::Repeated)?;
            values.push(value);
            Some(())
        };
        match &list.form {
            _ if length == 0 && !list.is_column => self.cursor.pass_nothing(),
            Form::Word(alphabet) => {
                let word = self.token()?;
                let wanted = Span::only(length as i128);
                self.require(word.chars().count() == length, Reason::Length(wanted))?;
                for c in word.chars() {
                    let place = alphabet.iter().position(|&letter| letter == c);
                    let place = place.or_else(|| self.fail(Reason::OtherCharacter(c)))?;
                    add(self, place as i128)?;
                }
            }
            form => {
                let root = list.bounds.least.value(&[]).filter(|_| *form == Form::Parents);
                for index in 0..length {
                    if list.is_column {
                        self.end_line()?;
                    }
                    let ceiling = root.map_or(LARGEST, |root| root + index as i128);
                    let value = self.number(&list.bounds, ceiling)?;
                    add(self, value)?;
                }
            }
        }
        self.fill(list.slot, total(&values)).map(|()| Value::List(values))
    }

    fn rows(&mut self, repeat: &'a Repeat) -> Option<Value> {
        let item = self.item;
        let count = self.count(&repeat.count)?;
        self.before_rows(repeat)?;
        let mut values = Vec::new();
        let mut edge_starts = Vec::new();
        for _ in 0..count {
            if let Rows::Edges(_) = repeat.rows {
                edge_starts.push(self.cursor);
            }
            self.row(repeat, &mut values)?;
        }
        self.item = item;
        if let Rows::Edges(graph) = &repeat.rows {
            let edges: Vec<_> =
                values.chunks(repeat.body.len()).map(|row| graph.edge_of(row)).collect();
            if let Some((at, flaw)) = graph.flaw(graph.vertices.value(&self.known)?, &edges) {
                self.cursor = edge_starts.get(at).copied().unwrap_or(self.cursor);
                // The flaw is to be told, even if some choice that failed got further.
                self.misfit = None;
                return self.fail_at_next_token(Reason::Graph(flaw));
            }
        }
        Some(Value::Rows(values))
    }

    fn before_rows(&mut self, repeat: &Repeat) -> Option<()> {
        if repeat.is_across() {
            self.cursor.pass_nothing();
            return Some(());
        }
        self.end_line()
    }

    fn row(&mut self, repeat: &'a Repeat, values: &mut Vec<Value>) -> Option<()> {
        let closing = if repeat.is_across() { Closing::Nothing } else { Closing::Line };
        self.block(&repeat.body, closing, values)
    }

    fn count(&mut self, count: &Expr) -> Option<usize> {
        let count = count.value(&self.known).and_then(|count| usize::try_from(count).ok());
        count.filter(|&count| count <= MOST_VALUES).or_else(|| self.fail(Reason::NoValue))
    }

    fn fill(&mut self, slot: Slot, value: i128) -> Option<()> {
        self.known[slot] = value;
        for (at, sum) in self.shape.sums.iter().enumerate() {
            self.spent[at] = self.spent[at].saturating_add(sum.share_of(slot, &self.known));
            if self.spent[at] > sum.most {
                let reason = Reason::OverSum(self.spent[at]);
                self.misfit =
                    Some(Misfit { at: self.cursor.last_token, item: sum.place.clone(), reason });
                return None;
            }
        }
        Some(())
    }

    fn token(&mut self) -> Option<&'a str> {
        let token = self.cursor.token();
        let reason = if self.cursor.is_at_end() { Reason::InputEnds } else { Reason::LineEnds };
        token.or_else(|| self.fail(reason))
    }

    fn end_line(&mut self) -> Option<()> {
        let has_ended = self.cursor.end_line();
        self.require(has_ended, Reason::LineGoesOn)
    }

    fn require(&mut self, holds: bool, reason: Reason) -> Option<()> {
        if holds { Some(()) } else { self.fail(reason) }
    }

    /// Notes a misfit at the last token, unless another way of reading got further.
    fn fail<T>(&mut self, reason: Reason) -> Option<T> {
        let at = self.cursor.last_token;
        if self.misfit.as_ref().is_none_or(|other| other.at <= at) {
            self.misfit = Some(Misfit { at, item: self.item.place.clone(), reason });
        }
        None
    }

    fn fail_at_next_token<T>(&mut self, reason: Reason) -> Option<T> {
        self.cursor.token();
        self.fail(reason)
    }
}

/// A plain number with at most so many places, without its point. `007` and `+1` are not plain.
pub(super) fn number(token: &str, places: u32) -> Option<i128> {
    let (whole, fraction) = match token.split_once('.') {
        Some((_, "")) => return None,
        parts => parts.unwrap_or((token, "")),
    };
    let size = whole.strip_prefix('-').unwrap_or(whole);
    if !matches!(size.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) {
        return None;
    }
    let missing = places.checked_sub(fraction.len() as u32)?;
    let digits =
        if fraction.is_empty() { whole.parse() } else { format!("{whole}{fraction}").parse() };
    let digits: i128 = digits.ok()?;
    digits.checked_mul(10_i128.pow(missing)).filter(|digits| (-LARGEST..=LARGEST).contains(digits))
}
