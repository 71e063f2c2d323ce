//! An input as lines of tokens.

use std::fmt;
use std::ops::Range;

/// A removed line leaves a gap, so that the numbers of the others stay valid.
#[derive(Clone, Debug)]
pub struct Draft {
    lines: Vec<Option<Vec<String>>>,
}

/// Where a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub line: usize,
    pub index: usize,
}

impl Spot {
    pub const FIRST: Self = Self { line: 0, index: 0 };
}

impl Draft {
    pub fn parse(text: &str) -> Self {
        let split = |line: &str| Some(line.split_ascii_whitespace().map(str::to_owned).collect());
        Self { lines: text.lines().map(split).collect() }
    }

    /// The numbers of the lines that are left.
    pub fn line_numbers(&self) -> Vec<usize> {
        (0..self.lines.len()).filter(|&line| self.has_line(line)).collect()
    }

    pub fn has_line(&self, line: usize) -> bool {
        matches!(self.lines.get(line), Some(Some(_)))
    }

    pub fn line(&self, line: usize) -> &[String] {
        self.lines.get(line).and_then(Option::as_deref).unwrap_or_default()
    }

    pub fn width(&self, line: usize) -> usize {
        self.line(line).len()
    }

    pub fn spots_of(&self, line: usize) -> impl Iterator<Item = Spot> + use<> {
        (0..self.width(line)).map(move |index| Spot { line, index })
    }

    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        (0..self.lines.len()).flat_map(|line| self.spots_of(line))
    }

    pub fn token_count(&self) -> usize {
        self.lines.iter().flatten().map(Vec::len).sum()
    }

    pub fn token(&self, spot: Spot) -> &str {
        self.line(spot.line).get(spot.index).map_or("", String::as_str)
    }

    /// The integer at `spot`. A token such as `007` is a string of digits instead.
    pub fn number(&self, spot: Spot) -> Option<i128> {
        let token = self.token(spot);
        let digits = token.strip_prefix('-').unwrap_or(token);
        let is_plain = token == "0" || digits.starts_with(|c| matches!(c, '1'..='9'));
        token.parse().ok().filter(|&number| is_plain && number != i128::MIN)
    }

    /// The integer at `spot`, if it could be the length of something.
    pub fn size(&self, spot: Spot) -> Option<usize> {
        self.number(spot).filter(|number| (0..1 << 30).contains(number)).map(|size| size as usize)
    }

    pub fn set(&mut self, spot: Spot, value: impl ToString) {
        if let Some(token) = self.line_mut(spot.line).and_then(|line| line.get_mut(spot.index)) {
            *token = value.to_string();
        }
    }

    pub fn subtract(&mut self, spot: Spot, amount: usize) {
        if let Some(number) = self.number(spot) {
            self.set(spot, number.saturating_sub(amount as i128));
        }
    }

    pub fn remove_line(&mut self, line: usize) {
        self.lines[line] = None;
    }

    pub fn remove_tokens(&mut self, line: usize, range: Range<usize>) {
        if let Some(tokens) = self.line_mut(line) {
            tokens.drain(range.start.min(tokens.len())..range.end.min(tokens.len()));
        }
    }

    pub fn remove_characters(&mut self, spot: Spot, range: Range<usize>) {
        let kept = self.token(spot).chars().enumerate().filter(|(at, _)| !range.contains(at));
        self.set(spot, kept.map(|(_, c)| c).collect::<String>());
    }

    /// A copy with one change made.
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    fn line_mut(&mut self, line: usize) -> Option<&mut Vec<String>> {
        self.lines.get_mut(line)?.as_mut()
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().flatten().try_for_each(|tokens| writeln!(f, "{}", tokens.join(" ")))
    }
}
