//! What relates values to one another: `where`, `distinct` and `sorted` rows, and `sum`.

use super::{ParseResult, Parser};
use crate::shape::ShapeError;
use crate::shape::condition::{Condition, Formula};
use crate::shape::expr::Slot;
use crate::shape::item::{Item, ItemKind, RowKey, RowRules, Sum, SumTerm};
use crate::shape::lex::Token;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

impl Parser<'_> {
    /// Parses a `where` that follows these items of its block.
    pub(super) fn condition(&mut self, items: &[Item]) -> ParseResult<()> {
        let start = self.span().start;
        self.at += 1;
        let formula = self.disjunction()?;
        let (span, names) = (self.span_from(start), formula.names());
        let slots: Vec<Slot> =
            items.iter().filter_map(Item::slot).filter(|slot| names.contains(slot)).collect();
        if slots.is_empty() {
            let message = "this condition mentions no number of its own block";
            return Err(ShapeError::new(&span, message, "put it on the line of its last name"));
        }
        self.conditions.push(Condition { formula, slots, span });
        Ok(())
    }

    fn disjunction(&mut self) -> ParseResult<Formula> {
        self.joined("or", Self::conjunction).map(Formula::Any)
    }

    fn conjunction(&mut self) -> ParseResult<Formula> {
        self.joined("and", Self::negation).map(Formula::All)
    }

    fn joined(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> ParseResult<Formula>,
    ) -> ParseResult<Vec<Formula>> {
        let mut parts = vec![part(self)?];
        while self.take_option(word) {
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn negation(&mut self) -> ParseResult<Formula> {
        let starts_operand =
            matches!(self.ahead(1), Token::Name(_) | Token::Number { .. } | Token::Symbol("("));
        let is_name = self.names.iter().any(|name| name.text == "not");
        if (starts_operand || !is_name) && self.take(Token::Name("not")) {
            return self.nested(Self::negation).map(Formula::negated);
        }
        // A parenthesis opens either a number or a whole condition.
        let (at, depth) = (self.at, self.depth);
        let as_comparison = self.comparison();
        if as_comparison.is_ok() || self.tokens[at].0 != Token::Symbol("(") {
            return as_comparison;
        }
        let reached = self.at;
        (self.at, self.depth) = (at + 1, depth);
        match self.nested(Self::disjunction) {
            Ok(inside) => self.expect(")", "close the parenthesis").map(|()| inside),
            Err(_) if self.at < reached => as_comparison,
            failure => failure,
        }
    }

    /// One comparison, or a chain such as `a < b <= c`.
    fn comparison(&mut self) -> ParseResult<Formula> {
        let mut left = self.terms()?;
        let mut links = Vec::new();
        while let Some(sign) = COMPARISONS.into_iter().find(|sign| self.take(Token::Symbol(sign))) {
            let right = self.terms()?;
            let (a, b) = left.aligned(right.clone());
            links.push(match sign {
                "==" => Formula::equal(a, b),
                "!=" => Formula::equal(a, b).negated(),
                "<" => Formula::AtMost(a + 1, b),
                "<=" => Formula::AtMost(a, b),
                ">" => Formula::AtMost(b + 1, a),
                _ => Formula::AtMost(b, a),
            });
            left = right;
        }
        if links.is_empty() {
            return Err(self.expected("a comparison", "compare with == != < <= > or >="));
        }
        Ok(Formula::All(links))
    }

    /// Any `distinct` and `sorted` after the block of a repeat.
    pub(super) fn row_rules(&mut self, body: &[Item]) -> ParseResult<RowRules> {
        let mut rules = RowRules::default();
        loop {
            let span = self.span();
            if self.take_option("distinct") {
                rules.distinct.push(self.row_key(body)?);
            } else if !self.take_option("sorted") {
                return Ok(rules);
            } else if rules.sorted.replace(self.row_key(body)?).is_some() {
                let help = "to break ties in x by y, write sorted(x, y)";
                return Err(ShapeError::new(&span, "rows have only one order", help));
            }
        }
    }

    /// The items that are named in parentheses or, with no parentheses, all that the input shows.
    fn row_key(&mut self, body: &[Item]) -> ParseResult<RowKey> {
        const HELP: &str = "name items of the row itself: repeat n { x:1..9 y:1..9 } distinct(x)";
        if !self.take(Token::Symbol("(")) {
            let is_shown = |&at: &usize| match &body[at].kind {
                ItemKind::Number(number) => !number.is_hidden,
                _ => true,
            };
            return Ok(RowKey((0..body.len()).filter(is_shown).collect()));
        }
        let mut key = Vec::new();
        while key.is_empty() || !self.take(Token::Symbol(")")) {
            let is_next = |slot: Slot| self.peek() == Token::Name(self.names[slot].text);
            let at = body.iter().rposition(|item| item.slot().is_some_and(is_next));
            key.push(at.ok_or_else(|| self.expected("a name of the row", HELP))?);
            self.at += 1;
            self.take(Token::Symbol(","));
        }
        Ok(RowKey(key))
    }

    /// Parses the `sum` whose expression starts at this token. A name may be declared many times,
    /// so the expression is parsed in the scope of each declaration that it mentions.
    pub(super) fn sum(&mut self, start: usize) -> ParseResult<Sum> {
        const EXAMPLE: &str = "write it as: sum n <= 2e5";
        self.at = start;
        self.is_in_sum = true;
        let line = self.tokens[start..].iter().map(|(token, _)| *token);
        let line: Vec<Token> = line
            .take_while(|token| !matches!(token, Token::LineEnd | Token::Symbol("<=")))
            .collect();
        let mut failure = self.expected("a name of the shape", EXAMPLE);
        let mut terms = Vec::new();
        let mut end = start;
        for slot in 0..self.names.len() {
            if line.contains(&Token::Name(self.names[slot].text)) {
                self.at = start;
                self.scope = Some(slot);
                // A failed attempt may have left the depth raised.
                self.depth = 0;
                match self.integer() {
                    Ok(term) => {
                        terms.push(SumTerm { slot, amount: term });
                        end = self.at;
                    }
                    Err(error) => failure = error,
                }
            }
        }
        if terms.is_empty() {
            return Err(failure);
        }
        self.at = end;
        self.scope = None;
        if matches!(self.peek(), Token::Symbol("=" | "==" | ">=" | ">")) {
            let help =
                "write sum n <= 2e5; an exact or a least total needs a generator or a validator";
            return Err(ShapeError::new(&self.span(), "a sum has only an upper bound", help));
        }
        self.expect("<=", EXAMPLE)?;
        let bound = self.span();
        let limit = self.integer().ok().and_then(|limit| limit.value(&[]));
        let limit =
            limit.ok_or_else(|| ShapeError::new(&bound, "a sum's bound is a number", EXAMPLE))?;
        let is_per_test = self.take(Token::Name("per"));
        if is_per_test && !self.take(Token::Name("test")) {
            return Err(self.expected("`test`", "write it as: sum a <= 100 per test"));
        }
        if !self.is_at_line_end() {
            return Err(self.expected("the end of the line", "put `;` after a sum"));
        }
        Ok(Sum { limit, terms, is_per_test, span: self.span_from(self.tokens[start - 1].1.start) })
    }
}
