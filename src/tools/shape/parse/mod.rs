//! From the text of a shape to its items.

mod arithmetic;
mod graphs;
mod values;

use std::ops::Range;

use super::Mistake;
use super::expr::{Expr, Slot};
use super::item::{Item, Kind, Repeat, Rows, Sum};
use super::lex::{self, Token};
use crate::support::error::nearest;

const DEEPEST: usize = 16;
const MOST_TOKENS: usize = 4000;

type Result<T> = std::result::Result<T, Mistake>;

pub struct Parsed {
    pub items: Vec<Item>,
    pub sums: Vec<Sum>,
    pub slots: usize,
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    at: usize,
    /// One for each slot.
    names: Vec<Name<'a>>,
    /// The newest name in sight.
    scope: Option<Slot>,
    /// Of blocks and parentheses together.
    depth: usize,
    /// Where the expression of each `sum` starts. Its names may be declared later.
    sums: Vec<usize>,
    is_in_sum: bool,
}

struct Name<'a> {
    text: &'a str,
    meaning: Meaning,
    /// The name that was newest in sight before this one.
    outer: Option<Slot>,
}

enum Meaning {
    Number {
        places: u32,
    },
    /// Only a `sum` can use it, and there it means this.
    Total(Expr),
}

pub fn parse(text: &str) -> Result<Parsed> {
    let tokens = lex::tokens(text)?;
    if let Some((_, place)) = tokens.get(MOST_TOKENS) {
        let message = format!("the shape has more than {MOST_TOKENS} words and signs");
        return Err(Mistake::new(place, message, "use arrays and `repeat` for what recurs"));
    }
    let mut parser = Parser {
        tokens,
        at: 0,
        names: Vec::new(),
        scope: None,
        depth: 0,
        sums: Vec::new(),
        is_in_sum: false,
    };
    let items = parser.block()?;
    if parser.peek() != Token::End {
        return Err(parser.expected("an item", "remove it, or open a block before it"));
    }
    let sums = parser.sums.clone().into_iter().map(|at| parser.sum(at)).collect::<Result<_>>()?;
    Ok(Parsed { items, sums, slots: parser.names.len() })
}

impl<'a> Parser<'a> {
    /// Items up to a closing brace, a bar or the end. Their names go out of sight there.
    fn block(&mut self) -> Result<Vec<Item>> {
        let outer = self.scope;
        let mut items = Vec::new();
        while !matches!(self.peek(), Token::End | Token::Sign("}" | "|")) {
            if !self.take(Token::LineEnd) {
                self.item(&mut items)?;
            } else if let Some(last) = items.last_mut() {
                last.ends_line = true;
            }
        }
        self.scope = outer;
        // What a block is part of decides whether a line ends with it.
        let last = items.last_mut().ok_or_else(|| self.no_item())?;
        last.ends_line = false;
        Ok(items)
    }

    fn item(&mut self, items: &mut Vec<Item>) -> Result<()> {
        let start = self.place().start;
        let kinds = match self.peek() {
            Token::Name(name) if self.is_at_declaration() => self.declaration(name)?,
            Token::Quoted(quoted) => self.literals(quoted),
            Token::Name("repeat") => self.repeat(Rows::Lines)?,
            Token::Name("tests") => self.repeat(Rows::Tests)?,
            Token::Name("across") => self.repeat(Rows::Across)?,
            Token::Name("either") => vec![self.either()?],
            Token::Name("tree" | "graph") => vec![self.graph()?],
            Token::Name("parents") => vec![self.parents()?],
            Token::Name("sum") => {
                self.sums.push(self.at + 1);
                while !self.is_at_line_end() {
                    self.at += 1;
                }
                Vec::new()
            }
            _ => return Err(self.no_item()),
        };
        let place = self.since(start);
        items.extend(kinds.into_iter().map(|kind| Item::new(kind, &place)));
        Ok(())
    }

    fn no_item(&self) -> Mistake {
        const WORDS: &str = "repeat tests across either tree graph parents \
                             distinct sorted column connected directed acyclic multi";
        let near = match self.peek() {
            Token::Name(word) if word.len() > 3 => nearest(word, &Vec::from_iter(WORDS.split(' '))),
            _ => None,
        };
        let near = near.map(|word| format!("did you mean `{word}`?")).unwrap_or_default();
        let help = match self.peek() {
            Token::Name("distinct" | "sorted" | "column") => {
                "it belongs after an array: a[n]:1..9 distinct"
            }
            Token::Name("connected" | "directed" | "acyclic" | "multi" | "zero-based") => {
                "it belongs on the line of a graph: graph(n,m) connected"
            }
            Token::Name("permutation") => "a permutation is p[n]:1..n distinct",
            Token::Name("undirected") => {
                "leave it out: a graph is undirected unless it says `directed`"
            }
            Token::Sign(",") => {
                "leave the comma out: items are set apart by spaces, and numbers have none"
            }
            Token::Name(_) if !near.is_empty() => &near,
            Token::Name(_) => {
                "give a name its bounds, as in n:1..100, or use repeat, tests, across, either, \
                 tree, graph, parents or sum"
            }
            _ => "write a number as n:1..100, an array as a[n]:1..9, and a fixed word as \"ADD\"",
        };
        self.expected("an item", help)
    }

    fn repeat(&mut self, rows: Rows) -> Result<Vec<Kind>> {
        self.at += 1;
        let (hidden, count) = self.count()?;
        let slot = self.unnamed_slot();
        let body = self.braced(Self::block)?;
        if matches!(rows, Rows::Across)
            && let Some(item) = body.iter().find(|item| item.ends_line || item.has_lines())
        {
            let message = "`across` stays on one line, but this item ends the line";
            return Err(Mistake::new(&item.place, message, "use `repeat` for whole lines"));
        }
        Ok(hidden.into_iter().chain([Kind::Repeat(Repeat { slot, count, body, rows })]).collect())
    }

    fn either(&mut self) -> Result<Kind> {
        self.at += 1;
        self.braced(|parser| {
            let mut choices = vec![parser.block()?];
            while parser.take(Token::Sign("|")) {
                choices.push(parser.block()?);
            }
            Ok(Kind::Either(choices))
        })
    }

    fn braced<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        while self.take(Token::LineEnd) {}
        self.expect("{", "put the items in braces: repeat n { x:1..9 }")?;
        let content = self.nested(inside)?;
        self.expect("}", "close the block; a bar belongs only in `either { … | … }`")?;
        Ok(content)
    }

    /// Reads the `sum` at a token once for each declaration that could complete its expression.
    fn sum(&mut self, start: usize) -> Result<Sum> {
        const EXAMPLE: &str = "write it as: sum n <= 2e5";
        self.at = start;
        self.is_in_sum = true;
        let line = self.tokens[start..].iter().map(|(token, _)| *token);
        let line: Vec<Token> =
            line.take_while(|token| !matches!(token, Token::LineEnd | Token::Sign("<="))).collect();
        let mut failure = self.expected("a name of the shape", EXAMPLE);
        let mut terms = Vec::new();
        let mut end = start;
        for slot in 0..self.names.len() {
            if line.contains(&Token::Name(self.names[slot].text)) {
                self.at = start;
                self.scope = Some(slot);
                // A reading that failed may have left it raised.
                self.depth = 0;
                match self.whole_number() {
                    Ok(term) => {
                        terms.push((slot, term));
                        end = self.at;
                    }
                    Err(mistake) => failure = mistake,
                }
            }
        }
        if terms.is_empty() {
            return Err(failure);
        }
        self.at = end;
        self.scope = None;
        self.expect("<=", EXAMPLE)?;
        let bound = self.place();
        let most = self.whole_number().ok().and_then(|most| most.value(&[]));
        let most =
            most.ok_or_else(|| Mistake::new(&bound, "a sum's bound is a number", EXAMPLE))?;
        if !self.is_at_line_end() {
            return Err(self.expected("the end of the line", "put `;` after a sum"));
        }
        Ok(Sum { most, terms, place: self.since(self.tokens[start - 1].1.start) })
    }

    fn declare(&mut self, text: &'a str, meaning: Meaning) -> Slot {
        let outer = self.scope.replace(self.names.len());
        self.names.push(Name { text, meaning, outer });
        self.names.len() - 1
    }

    fn unnamed_slot(&mut self) -> Slot {
        self.declare("", Meaning::Number { places: 0 })
    }

    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST {
            let message = format!("the shape is nested more than {DEEPEST} deep");
            return Err(Mistake::new(&self.place(), message, "write it with fewer levels"));
        }
        self.depth += 1;
        let content = inside(self)?;
        self.depth -= 1;
        Ok(content)
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens.get(self.at + distance).map_or(Token::End, |(token, _)| *token)
    }

    fn is_at_declaration(&self) -> bool {
        matches!(self.ahead(1), Token::Sign(":" | "["))
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), Token::LineEnd | Token::End | Token::Sign("}" | "|"))
    }

    fn take(&mut self, token: Token) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    /// Takes a word that describes the item before it, unless it is the name of the next.
    fn take_option(&mut self, word: &str) -> bool {
        !self.is_at_declaration() && self.take(Token::Name(word))
    }

    fn expect(&mut self, sign: &str, help: &str) -> Result<()> {
        if self.take(Token::Sign(sign)) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{sign}`"), help))
        }
    }

    fn expected(&self, what: &str, help: &str) -> Mistake {
        let message = match self.peek() {
            Token::End => format!("the shape ends where {what} should be"),
            Token::LineEnd => format!("the line ends where {what} should be"),
            _ => format!("{what} should be here"),
        };
        Mistake::new(&self.place(), message, help)
    }

    fn place(&self) -> Range<usize> {
        self.tokens[self.at].1.clone()
    }

    /// From an offset to the end of the last token that was taken.
    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.at - 1].1.end
    }
}
