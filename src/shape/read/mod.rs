//! Reads a text as an input of a shape, which is also how an input is validated.
//!
//! Lines must break where the shape's do. Spare spaces and blank lines do not matter.

mod cursor;
mod error;
mod rows;
mod uncounted;

use std::collections::HashSet;

use cursor::InputCursor;
use error::{ReadError, ReadErrorKind};

use super::expr::{Expr, Interval, MAX_MAGNITUDE, Slot};
use super::item::{Bounds, Item, ItemKind, List, ListKind, total};
use super::{Input, ItemValue, MAX_VALUES, Shape};
use crate::support::error::{Error, Result};
use crate::support::text::is_space;

impl Shape {
    /// The error points at the place in the input, and at the item that it does not fit.
    pub fn read(&self, text: &[u8]) -> Result<Input> {
        let text = String::from_utf8_lossy(text);
        self.read_str(&text).map_err(|error| error.into_error(&self.text, &text))
    }

    /// As a contest's validator would read it, with no spare space and no spare line.
    pub fn read_strictly(&self, text: &[u8]) -> Result<Input> {
        let input = self.read(text)?;
        let spacing =
            |line: &[u8]| Vec::from_iter(line.split(|&byte| is_space(byte)).map(<[u8]>::is_empty));
        let lines = |text: &[u8]| {
            let lines = text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n');
            Vec::from_iter(lines.map(|line| (spacing(line), line.contains(&b'\t'))))
        };
        let (given, plain) = (lines(text), lines(&self.print(&input)));
        match (0..given.len().max(plain.len())).find(|&at| given.get(at) != plain.get(at)) {
            None => Ok(input),
            Some(at) => {
                Err(Error::new(format!("line {} has spare whitespace, or is a spare line", at + 1))
                    .help("put one space between two items, and none elsewhere"))
            }
        }
    }

    /// Like [`Self::read`], but spends no time on an error message.
    pub(super) fn try_read(&self, text: &[u8]) -> Option<Input> {
        self.read_str(str::from_utf8(text).ok()?).ok()
    }

    fn read_str(&self, text: &str) -> std::result::Result<Input, ReadError> {
        let mut reader = Reader {
            shape: self,
            cursor: InputCursor::new(text),
            known: vec![0; self.constraints.uses.len()],
            sum_totals: vec![0; self.sums.len()],
            item: &self.items[0],
            error: None,
            steps_left: 50 * text.len() + 100_000,
        };
        let mut values = Vec::new();
        match reader.block(&self.items, Terminator::Input, &mut values) {
            Some(()) => Ok(Input(values)),
            None => Err(reader.error.unwrap_or(ReadError {
                at: 0,
                item: 0..0,
                kind: ReadErrorKind::TooAmbiguous,
            })),
        }
    }
}

/// What must end with a block.
#[derive(Clone, Copy, PartialEq)]
enum Terminator {
    Nothing,
    Line,
    Input,
}

struct Reader<'a> {
    shape: &'a Shape,
    cursor: InputCursor<'a>,
    known: Vec<i128>,
    sum_totals: Vec<i128>,
    item: &'a Item,
    /// The error of the attempt that got furthest into the input.
    error: Option<ReadError>,
    /// Bounds the backtracking, which nested choices make exponential.
    steps_left: usize,
}

impl<'a> Reader<'a> {
    fn block(
        &mut self,
        items: &'a [Item],
        terminator: Terminator,
        values: &mut Vec<ItemValue>,
    ) -> Option<()> {
        for (at, item) in items.iter().enumerate() {
            self.item = item;
            self.steps_left = self.steps_left.saturating_sub(1);
            self.require(self.steps_left > 0, ReadErrorKind::TooAmbiguous)?;
            let later = &items[at + 1..];
            let ends_line =
                item.ends_line || (later.is_empty() && terminator != Terminator::Nothing);
            let value = match (&item.kind, later.first().map(|next| &next.kind)) {
                (ItemKind::Number(count), Some(ItemKind::Repeat(repeat))) if count.is_hidden => {
                    return self.uncounted_rows(count, repeat, later, terminator, values);
                }
                (ItemKind::Number(count), Some(ItemKind::List(list))) if count.is_hidden => {
                    self.uncounted_length(count, list, later)?
                }
                (ItemKind::Number(number), _) => {
                    let value = self.number(&number.bounds, MAX_MAGNITUDE)?;
                    self.fill(number.slot, value).map(|()| ItemValue::Number(value))?
                }
                (ItemKind::List(list), _) => self.list(list)?,
                (ItemKind::Literal(word), _) => self.literal(word)?,
                (ItemKind::Repeat(repeat), _) => self.rows(repeat)?,
                (ItemKind::Either(choices), _) => self.choice(choices, ends_line)?,
            };
            values.push(value);
            if item.ends_line {
                self.end_line()?;
            }
        }
        if terminator != Terminator::Nothing {
            self.end_line()?;
        }
        let is_over = terminator != Terminator::Input || self.cursor.token().is_none();
        self.require(is_over, ReadErrorKind::TrailingInput)
    }

    fn choice(&mut self, choices: &'a [Vec<Item>], ends_line: bool) -> Option<ItemValue> {
        let terminator = if ends_line { Terminator::Line } else { Terminator::Nothing };
        let either = self.item;
        let start = self.cursor;
        let sum_totals = self.sum_totals.clone();
        for (items, choice) in choices.iter().zip(0..) {
            self.cursor = start;
            self.sum_totals.clone_from(&sum_totals);
            let mut values = Vec::with_capacity(items.len());
            if self.block(items, terminator, &mut values).is_some() {
                return Some(ItemValue::Choice(choice, values));
            }
        }
        self.item = either;
        self.cursor = start;
        self.fail_at_next_token(ReadErrorKind::NoMatchingChoice)
    }

    fn literal(&mut self, word: &str) -> Option<ItemValue> {
        if word.is_empty() {
            self.cursor.skip_empty_item();
        } else {
            let token = self.token()?;
            self.require(token == word, ReadErrorKind::WrongWord)?;
        }
        Some(ItemValue::Literal)
    }

    fn number(&mut self, bounds: &Bounds, max: i128) -> Option<i128> {
        let token = self.token()?;
        let interval =
            bounds.interval(&self.known).or_else(|| self.fail(ReadErrorKind::InvalidExpression))?;
        let interval = Interval { high: interval.high.min(max), ..interval };
        let value = number(token, bounds.places).filter(|&value| interval.contains(value));
        value.or_else(|| self.fail(ReadErrorKind::OutOfRange { interval, places: bounds.places }))
    }

    fn list(&mut self, list: &List) -> Option<ItemValue> {
        let length = self.count(&list.length)?;
        let mut values = Vec::new();
        let mut seen = HashSet::new();
        let mut add = |reader: &mut Self, value: i128| {
            reader.require(
                !list.is_sorted || values.last() <= Some(&value),
                ReadErrorKind::Unsorted,
            )?;
            reader.require(!list.is_distinct || seen.insert(value), ReadErrorKind::Duplicate)?;
            values.push(value);
            Some(())
        };
        match &list.kind {
            _ if length == 0 && !list.is_column => self.cursor.skip_empty_item(),
            ListKind::Word(alphabet) => {
                let word = self.token()?;
                let wanted = Interval::point(length as i128);
                self.require(word.chars().count() == length, ReadErrorKind::WrongLength(wanted))?;
                for c in word.chars() {
                    let index = alphabet.iter().position(|&letter| letter == c);
                    let index = index.or_else(|| self.fail(ReadErrorKind::InvalidCharacter(c)))?;
                    add(self, index as i128)?;
                }
            }
            kind => {
                let root = list.bounds.low.value(&[]).filter(|_| *kind == ListKind::Parents);
                for index in 0..length {
                    if list.is_column {
                        self.end_line()?;
                    }
                    let max = root.map_or(MAX_MAGNITUDE, |root| root + index as i128);
                    let value = self.number(&list.bounds, max)?;
                    add(self, value)?;
                }
            }
        }
        self.fill(list.slot, total(&values)).map(|()| ItemValue::List(values))
    }

    fn count(&mut self, count: &Expr) -> Option<usize> {
        let count = count.value(&self.known).and_then(|count| usize::try_from(count).ok());
        count
            .filter(|&count| count <= MAX_VALUES)
            .or_else(|| self.fail(ReadErrorKind::InvalidExpression))
    }

    fn fill(&mut self, slot: Slot, value: i128) -> Option<()> {
        self.known[slot] = value;
        let conditions = &self.shape.constraints.conditions[slot];
        if let Some(broken) = conditions.iter().find(|it| it.is_broken_at(slot, &self.known)) {
            let (at, kind) = (self.cursor.last_token, ReadErrorKind::BrokenCondition);
            self.error = Some(ReadError { at, item: broken.span.clone(), kind });
            return None;
        }
        for (at, sum) in self.shape.sums.iter().enumerate() {
            self.sum_totals[at] =
                self.sum_totals[at].saturating_add(sum.contribution(slot, &self.known));
            if self.sum_totals[at] > sum.limit {
                let kind = ReadErrorKind::SumExceeded(self.sum_totals[at]);
                self.error =
                    Some(ReadError { at: self.cursor.last_token, item: sum.span.clone(), kind });
                return None;
            }
        }
        Some(())
    }

    fn token(&mut self) -> Option<&'a str> {
        let token = self.cursor.token();
        let kind = if self.cursor.is_at_end() {
            ReadErrorKind::UnexpectedEnd
        } else {
            ReadErrorKind::UnexpectedLineEnd
        };
        token.or_else(|| self.fail(kind))
    }

    fn end_line(&mut self) -> Option<()> {
        let has_ended = self.cursor.end_line();
        self.require(has_ended, ReadErrorKind::TrailingToken)
    }

    fn require(&mut self, holds: bool, kind: ReadErrorKind) -> Option<()> {
        if holds { Some(()) } else { self.fail(kind) }
    }

    /// Records an error at the last token, unless another attempt got further.
    fn fail<T>(&mut self, kind: ReadErrorKind) -> Option<T> {
        let at = self.cursor.last_token;
        // A broken rule tells more than the other readings that fail at the same token.
        let is_further =
            |other: &ReadError| other.at < at || (other.at == at && !other.kind.is_broken_rule());
        if self.error.as_ref().is_none_or(is_further) {
            self.error = Some(ReadError { at, item: self.item.span.clone(), kind });
        }
        None
    }

    fn fail_at_next_token<T>(&mut self, kind: ReadErrorKind) -> Option<T> {
        self.cursor.token();
        self.fail(kind)
    }
}

/// Parses a number with at most `places` decimals to a scaled integer. Rejects `007` and `+1`.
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
    digits
        .checked_mul(10_i128.pow(missing))
        .filter(|digits| (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(digits))
}
