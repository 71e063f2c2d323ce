//! Numbers, arrays, words and fixed text.

use super::{Binding, ParseResult, ParsedCount, Parser};
use crate::shape::ShapeError;
use crate::shape::expr::Expr;
use crate::shape::item::{Bounds, ItemKind, List, ListKind, Number};
use crate::shape::lex::{Token, unescaped};

impl<'a> Parser<'a> {
    pub(super) fn declaration(&mut self, name: &'a str) -> ParseResult<Vec<ItemKind>> {
        self.at += 1;
        let (mut hidden, mut length) = (None, None);
        if self.take(Token::Symbol("[")) {
            let ParsedCount { hidden: number, count } = self.count()?;
            (hidden, length) = (number, Some(count));
            self.expect("]", "write an array as a[n]:1..9; a product is written 2*n")?;
        }
        self.expect(":", "write an array as a[n]:1..9, and a grid as repeat n { a[m]:1..9 }")?;
        let kind = match (self.peek(), length) {
            (Token::Quoted(quoted), length) => {
                let alphabet = self.alphabet(quoted)?;
                let last = Expr::Number(alphabet.len() as i128 - 1);
                let bounds = Bounds::integer(Expr::Number(0), last);
                self.list(name, length.unwrap_or(Expr::Number(1)), bounds, ListKind::Word(alphabet))
            }
            (_, Some(length)) => {
                let bounds = self.bounds()?;
                self.list(name, length, bounds, ListKind::Numbers)
            }
            (_, None) => {
                let bounds = self.bounds()?;
                let slot = self.declare(name, Binding::Number { places: bounds.places });
                ItemKind::Number(Number { slot, bounds, is_hidden: false })
            }
        };
        if hidden.is_some() && matches!(&kind, ItemKind::List(list) if list.is_column) {
            let span = self.tokens[self.at - 1].1.clone();
            let help = "write repeat 1..9 { x:1..9 } for lines with none";
            return Err(ShapeError::new(&span, "a column needs a count", help));
        }
        Ok(hidden.into_iter().chain([kind]).collect())
    }

    fn list(&mut self, name: &'a str, length: Expr, bounds: Bounds, kind: ListKind) -> ItemKind {
        let (mut is_sorted, mut is_distinct, mut is_column) = (false, false, false);
        // The three options may come in any order.
        for _ in 0..3 {
            is_sorted |= self.take_option("sorted");
            is_distinct |= self.take_option("distinct");
            is_column |= kind == ListKind::Numbers && self.take_option("column");
        }
        // In a sum, a word stands for its length, and an array for the total in its own slot.
        let total =
            if kind == ListKind::Numbers { Expr::Name(self.names.len()) } else { length.clone() };
        let slot = self.declare(name, Binding::Total(total));
        ItemKind::List(List { slot, length, bounds, kind, is_distinct, is_sorted, is_column })
    }

    /// A dash makes a range only between two letters or two digits.
    fn alphabet(&mut self, quoted: &str) -> ParseResult<Vec<char>> {
        let span = self.span();
        let error = |message, help| Err(ShapeError::new(&span, message, help));
        self.at += 1;
        let written = unescaped(quoted);
        let mut alphabet = Vec::new();
        let mut rest = written.as_slice();
        while let [(first, _), later @ ..] = rest {
            let (last, later) = match later {
                [('-', false), (last, _), later @ ..]
                    if first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() =>
                {
                    (*last, later)
                }
                _ => (*first, later),
            };
            let range: Vec<char> = (*first..=last).collect();
            if range.is_empty()
                || (range.len() > 1 && !range.iter().all(char::is_ascii_alphanumeric))
            {
                let help = "write ranges as in \"a-zA-Z0-9\"";
                return error("this is no range of characters", help);
            }
            for c in range {
                if !alphabet.contains(&c) {
                    alphabet.push(c);
                }
            }
            rest = later;
        }
        if alphabet.is_empty() || alphabet.iter().any(|c| c.is_whitespace()) {
            let help = "list its characters; a line of words is across 1..9 { w[1..9]:\"a-z\" }";
            return error("a word needs characters, and cannot hold a space", help);
        }
        Ok(alphabet)
    }

    pub(super) fn literals(&mut self, quoted: &str) -> Vec<ItemKind> {
        self.at += 1;
        let text: String = unescaped(quoted).into_iter().map(|(c, _)| c).collect();
        let words = text.split_whitespace().chain(text.trim().is_empty().then_some(""));
        words.map(|word| ItemKind::Literal(word.to_owned())).collect()
    }
}
