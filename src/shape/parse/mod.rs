//! From the text of a shape to its items.

mod arithmetic;
mod graphs;
mod rules;
mod values;

use std::ops::Range;

use super::ShapeError;
use super::condition::Condition;
use super::expr::{Expr, Slot};
use super::item::{Item, ItemKind, Repeat, RepeatKind, Sum};
use super::lex::{self, Token};
use crate::support::error::nearest;

const MAX_DEPTH: usize = 16;
const MAX_TOKENS: usize = 4000;

type ParseResult<T> = Result<T, ShapeError>;

pub struct Parsed {
    pub items: Vec<Item>,
    pub sums: Vec<Sum>,
    pub conditions: Vec<Condition>,
    pub slots: usize,
}

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    at: usize,
    /// Indexed by slot.
    names: Vec<Name<'a>>,
    /// The newest name in scope. The others are reached through `Name::outer`.
    scope: Option<Slot>,
    /// The nesting depth of blocks and parentheses together.
    depth: usize,
    /// Where the expression of each `sum` starts. Its names may be declared later.
    sums: Vec<usize>,
    conditions: Vec<Condition>,
    is_in_sum: bool,
    is_in_bounds: bool,
}

struct ParsedCount {
    /// For a count that is given as bounds, the hidden number that holds it.
    hidden: Option<ItemKind>,
    count: Expr,
}

struct Name<'a> {
    text: &'a str,
    binding: Binding,
    /// The name that was newest in scope when this name was declared.
    outer: Option<Slot>,
}

enum Binding {
    Number {
        places: u32,
    },
    /// An array or a word. Only a `sum` can use the name, where it stands for this expression.
    Total(Expr),
}

pub fn parse(text: &str) -> ParseResult<Parsed> {
    let tokens = lex::tokens(text)?;
    if let Some((_, span)) = tokens.get(MAX_TOKENS) {
        let message = format!("the shape has more than {MAX_TOKENS} words and signs");
        return Err(ShapeError::new(span, message, "use arrays and `repeat` for what recurs"));
    }
    let mut parser = Parser {
        tokens,
        at: 0,
        names: Vec::new(),
        scope: None,
        depth: 0,
        sums: Vec::new(),
        conditions: Vec::new(),
        is_in_sum: false,
        is_in_bounds: false,
    };
    let items = parser.block()?;
    if parser.peek() != Token::End {
        return Err(parser.expected("an item", "remove it, or open a block before it"));
    }
    let sums =
        parser.sums.clone().into_iter().map(|at| parser.sum(at)).collect::<ParseResult<_>>()?;
    Ok(Parsed { items, sums, conditions: parser.conditions, slots: parser.names.len() })
}

impl<'a> Parser<'a> {
    /// Items up to a closing brace, a bar or the end. Their names go out of scope there.
    fn block(&mut self) -> ParseResult<Vec<Item>> {
        let outer = self.scope;
        let mut items = Vec::new();
        while !matches!(self.peek(), Token::End | Token::Symbol("}" | "|")) {
            if !self.take(Token::LineEnd) {
                self.item(&mut items)?;
            } else if let Some(last) = items.last_mut() {
                last.ends_line = true;
            }
        }
        self.scope = outer;
        // The enclosing item decides whether a line ends after the block.
        let last = items.last_mut().ok_or_else(|| self.expected_item())?;
        last.ends_line = false;
        Ok(items)
    }

    fn item(&mut self, items: &mut Vec<Item>) -> ParseResult<()> {
        let start = self.span().start;
        let kinds = match self.peek() {
            Token::Name(name) if self.is_at_declaration() => self.declaration(name)?,
            Token::Quoted(quoted) => self.literals(quoted),
            Token::Name("repeat") => self.repeat(RepeatKind::Lines)?,
            Token::Name("tests") => self.repeat(RepeatKind::Tests)?,
            Token::Name("across") => self.repeat(RepeatKind::Across)?,
            Token::Name("either") => vec![self.either()?],
            Token::Name("tree" | "graph") => vec![self.graph()?],
            Token::Name("parents") => vec![self.parents()?],
            Token::Name("where") => return self.condition(items),
            Token::Name("sum") => {
                self.sums.push(self.at + 1);
                while !self.is_at_line_end() {
                    self.at += 1;
                }
                Vec::new()
            }
            _ => return Err(self.expected_item()),
        };
        let span = self.span_from(start);
        items.extend(kinds.into_iter().map(|kind| Item::new(kind, &span)));
        Ok(())
    }

    fn expected_item(&self) -> ShapeError {
        const WORDS: &str = "repeat tests across either tree graph parents \
                             distinct sorted column connected directed acyclic multi ordered where";
        let near = match self.peek() {
            Token::Name(word) if word.len() > 3 => nearest(word, &Vec::from_iter(WORDS.split(' '))),
            _ => None,
        };
        let near = near.map(|word| format!("did you mean `{word}`?")).unwrap_or_default();
        let help = match self.peek() {
            Token::Name("distinct" | "sorted" | "column") => {
                "it belongs after an array or a block: a[n]:1..9 distinct, repeat n { … } sorted"
            }
            Token::Name(
                "connected" | "directed" | "acyclic" | "multi" | "ordered" | "zero-based",
            ) => "it belongs on the line of a graph: graph(n,m) connected",
            Token::Symbol("=" | "==" | "!=" | "<" | "<=" | ">" | ">=") => {
                "write bounds as n:1..100, and a condition as: where a != b"
            }
            Token::Name("permutation") => "a permutation is p[n]:1..n distinct",
            Token::Name("undirected") => {
                "leave it out: a graph is undirected unless it says `directed`"
            }
            Token::Symbol(",") => {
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

    fn repeat(&mut self, kind: RepeatKind) -> ParseResult<Vec<ItemKind>> {
        self.at += 1;
        let ParsedCount { hidden, count } = self.count()?;
        let slot = self.unnamed_slot();
        let body = self.braced(Self::block)?;
        if matches!(kind, RepeatKind::Across)
            && let Some(item) = body.iter().find(|item| item.ends_line || item.has_lines())
        {
            let message = "`across` stays on one line, but this item ends the line";
            return Err(ShapeError::new(&item.span, message, "use `repeat` for whole lines"));
        }
        let rules = self.row_rules(&body)?;
        Ok(hidden
            .into_iter()
            .chain([ItemKind::Repeat(Repeat { slot, count, body, kind, rules })])
            .collect())
    }

    fn either(&mut self) -> ParseResult<ItemKind> {
        self.at += 1;
        self.braced(|parser| {
            let mut choices = vec![parser.block()?];
            while parser.take(Token::Symbol("|")) {
                choices.push(parser.block()?);
            }
            Ok(ItemKind::Either(choices))
        })
    }

    fn braced<T>(&mut self, inside: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        while self.take(Token::LineEnd) {}
        self.expect("{", "put the items in braces: repeat n { x:1..9 }")?;
        let content = self.nested(inside)?;
        self.expect("}", "close the block; a bar belongs only in `either { … | … }`")?;
        Ok(content)
    }

    fn declare(&mut self, text: &'a str, binding: Binding) -> Slot {
        let outer = self.scope.replace(self.names.len());
        self.names.push(Name { text, binding, outer });
        self.names.len() - 1
    }

    fn unnamed_slot(&mut self) -> Slot {
        self.declare("", Binding::Number { places: 0 })
    }

    fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("the shape is nested more than {MAX_DEPTH} deep");
            return Err(ShapeError::new(&self.span(), message, "write it with fewer levels"));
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
        matches!(self.ahead(1), Token::Symbol(":" | "["))
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.peek(), Token::LineEnd | Token::End | Token::Symbol("}" | "|"))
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

    fn expect(&mut self, symbol: &str, help: &str) -> ParseResult<()> {
        if self.take(Token::Symbol(symbol)) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{symbol}`"), help))
        }
    }

    fn expected(&self, what: &str, help: &str) -> ShapeError {
        let message = match self.peek() {
            Token::End => format!("the shape ends where {what} should be"),
            Token::LineEnd => format!("the line ends where {what} should be"),
            _ => format!("{what} should be here"),
        };
        ShapeError::new(&self.span(), message, help)
    }

    fn span(&self) -> Range<usize> {
        self.tokens[self.at].1.clone()
    }

    /// From an offset to the end of the last token that was taken.
    fn span_from(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.at - 1].1.end
    }
}
