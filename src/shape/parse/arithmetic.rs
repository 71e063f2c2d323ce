//! Bounds and counts. A decimal is scaled to an integer: 1.50 becomes 150.

use super::{Binding, ParseResult, ParsedCount, Parser};
use crate::shape::ShapeError;
use crate::shape::expr::{Expr, MAX_PLACES, Operator};
use crate::shape::item::{Bounds, ItemKind, Number};
use crate::shape::lex::Token;
use crate::support::error::nearest;

/// An expression, and how many of its digits are after the point.
#[derive(Clone)]
pub(super) struct FixedPoint {
    digits: Expr,
    places: u32,
}

impl FixedPoint {
    /// Both expressions, scaled to the same number of places.
    pub(super) fn aligned(self, other: Self) -> (Expr, Expr) {
        let places = self.places.max(other.places);
        (self.with_places(places), other.with_places(places))
    }

    fn with_places(self, places: u32) -> Expr {
        match places - self.places {
            0 => self.digits,
            more => self.digits * Expr::Number(10_i128.pow(more)),
        }
    }
}

impl Parser<'_> {
    pub(super) fn bounds(&mut self) -> ParseResult<Bounds> {
        let start = self.span().start;
        self.is_in_bounds = true;
        let low = self.terms()?;
        let help = "give both bounds, as in n:1..100; a product is written 2*n, \
                    and characters go in quotes";
        self.expect("..", help)?;
        let high = self.terms()?;
        self.is_in_bounds = false;
        let places = low.places.max(high.places);
        let (low, high) = low.aligned(high);
        if [&low, &high].iter().any(|end| end.names().is_empty() && end.value(&[]).is_none()) {
            let help = "with its decimal places as digits, a bound may be 10^37 at most";
            return Err(ShapeError::new(
                &self.span_from(start),
                "these bounds are too large",
                help,
            ));
        }
        self.non_empty(start, Bounds { low, high, places })
    }

    /// A count or a length: an expression such as `n`, or bounds such as `1..50`.
    pub(super) fn count(&mut self) -> ParseResult<ParsedCount> {
        let start = self.span().start;
        let low = self.integer()?;
        if !self.take(Token::Symbol("..")) {
            return Ok(ParsedCount { hidden: None, count: low });
        }
        let high = self.integer()?;
        let bounds = self.non_empty(start, Bounds::integer(low, high))?;
        let slot = self.unnamed_slot();
        let hidden = ItemKind::Number(Number { slot, bounds, is_hidden: true });
        Ok(ParsedCount { hidden: Some(hidden), count: Expr::Name(slot) })
    }

    pub(super) fn integer(&mut self) -> ParseResult<Expr> {
        let start = self.span().start;
        match self.terms()? {
            FixedPoint { digits, places: 0 } => Ok(digits),
            _ => Err(ShapeError::new(
                &self.span_from(start),
                "this is a decimal",
                "use a whole number",
            )),
        }
    }

    fn non_empty(&self, start: usize, bounds: Bounds) -> ParseResult<Bounds> {
        if bounds.interval(&[]).is_some_and(|interval| interval.is_empty()) {
            let message = "no number is within these bounds";
            return Err(ShapeError::new(
                &self.span_from(start),
                message,
                "put the smaller one first",
            ));
        }
        Ok(bounds)
    }

    pub(super) fn terms(&mut self) -> ParseResult<FixedPoint> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::factors)
    }

    fn factors(&mut self) -> ParseResult<FixedPoint> {
        let operators =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        self.chain(&operators, Self::signed)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> ParseResult<FixedPoint>,
    ) -> ParseResult<FixedPoint> {
        let start = self.span().start;
        let mut left = operand(self)?;
        while let Some(&(_, operator)) =
            operators.iter().find(|(symbol, _)| self.take(Token::Symbol(symbol)))
        {
            let right = operand(self)?;
            left = self.combine(start, operator, left, right)?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> ParseResult<FixedPoint> {
        let start = self.span().start;
        if self.take(Token::Symbol("-")) {
            let FixedPoint { digits, places } = self.nested(Self::signed)?;
            return Ok(FixedPoint { digits: Expr::Number(0) - digits, places });
        }
        let base = self.atom()?;
        if !self.take(Token::Symbol("^")) {
            return Ok(base);
        }
        let power = self.nested(Self::signed)?;
        self.combine(start, Operator::Power, base, power)
    }

    fn atom(&mut self) -> ParseResult<FixedPoint> {
        let start = self.span().start;
        match self.peek() {
            Token::Number { digits, places } => {
                self.at += 1;
                Ok(FixedPoint { digits: Expr::Number(digits), places })
            }
            Token::Symbol("(") => {
                self.at += 1;
                let inside = self.nested(Self::terms)?;
                self.expect(")", "close the parenthesis").map(|()| inside)
            }
            Token::Name(name @ ("min" | "max")) if self.ahead(1) == Token::Symbol("(") => {
                self.at += 2;
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                let mut result = self.nested(Self::terms)?;
                while self.take(Token::Symbol(",")) {
                    let next = self.nested(Self::terms)?;
                    result = self.combine(start, operator, result, next)?;
                }
                self.expect(")", "write it as min(n, 100)").map(|()| result)
            }
            Token::Name(name) => self.name(name),
            _ => Err(self.expected(
                "a number or a name",
                "write bounds as in n:1..2e5, and characters in quotes",
            )),
        }
    }

    fn name(&mut self, text: &str) -> ParseResult<FixedPoint> {
        let span = self.span();
        self.at += 1;
        let in_scope = || std::iter::successors(self.scope, |&slot| self.names[slot].outer);
        let Some(slot) = in_scope().find(|&slot| self.names[slot].text == text) else {
            let known =
                in_scope().map(|slot| self.names[slot].text).filter(|name| !name.is_empty());
            let is_out_of_scope = self.names.iter().any(|name| name.text == text);
            let help = match nearest(text, &known.collect::<Vec<_>>()) {
                _ if is_out_of_scope => {
                    "a name can be used only within the block that declares it".to_owned()
                }
                _ if matches!(text, "a" | "A") && self.peek() == Token::Symbol("-") => {
                    "characters go in quotes: s[n]:\"a-z\"".to_owned()
                }
                _ if self.is_in_bounds && matches!(text, "i" | "j") => {
                    "a bound cannot depend on a position: use parents(n), or a validator".to_owned()
                }
                // Any two letters are near each other, but as bounds they mean different things.
                Some(near) if text.len() > 1 || !self.is_in_bounds => {
                    format!("did you mean `{near}`?")
                }
                _ => "declare it earlier, as in n:1..100".to_owned(),
            };
            return Err(ShapeError::new(&span, format!("`{text}` has no value here"), help));
        };
        match &self.names[slot].binding {
            &Binding::Number { places } => Ok(FixedPoint { digits: Expr::Name(slot), places }),
            Binding::Total(total) if self.is_in_sum => {
                Ok(FixedPoint { digits: total.clone(), places: 0 })
            }
            Binding::Total(_) => Err(ShapeError::new(
                &span,
                format!("`{text}` is not a single number"),
                "for a rule on each element, write across n { a:1..9 where a % 2 == 1 }; \
                 a rule on several belongs in a validator",
            )),
        }
    }

    fn combine(
        &self,
        start: usize,
        operator: Operator,
        left: FixedPoint,
        right: FixedPoint,
    ) -> ParseResult<FixedPoint> {
        let error = |message, help| Err(ShapeError::new(&self.span_from(start), message, help));
        let (places, left, right) = match operator {
            Operator::Multiply => (left.places + right.places, left.digits, right.digits),
            Operator::Divide if right.places == 0 => (left.places, left.digits, right.digits),
            Operator::Power | Operator::Remainder if left.places + right.places == 0 => {
                (0, left.digits, right.digits)
            }
            Operator::Divide | Operator::Power | Operator::Remainder => {
                return error("a decimal cannot be used in this way", "write out the result");
            }
            _ => {
                let places = left.places.max(right.places);
                (places, left.with_places(places), right.with_places(places))
            }
        };
        let digits = Expr::apply(operator, left, right);
        if places > MAX_PLACES || (digits.names().is_empty() && digits.value(&[]).is_none()) {
            let help = "keep numbers within 1e37, powers whole and divisors away from zero";
            return error("this cannot be worked out", help);
        }
        Ok(FixedPoint { digits, places })
    }
}
