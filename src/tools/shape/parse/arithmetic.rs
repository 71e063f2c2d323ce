//! Bounds and counts. A decimal becomes a whole number of its last place.

use super::{Meaning, Parser, Result};
use crate::support::error::nearest;
use crate::tools::shape::Mistake;
use crate::tools::shape::expr::{Expr, MOST_PLACES, Operator};
use crate::tools::shape::item::{Bounds, Kind, Number};
use crate::tools::shape::lex::Token;

/// An expression, and how many of its digits are after the point.
struct Decimal {
    digits: Expr,
    places: u32,
}

impl Decimal {
    fn with_places(self, places: u32) -> Expr {
        match places - self.places {
            0 => self.digits,
            more => self.digits * Expr::Number(10_i128.pow(more)),
        }
    }
}

impl Parser<'_> {
    pub(super) fn bounds(&mut self) -> Result<Bounds> {
        let start = self.place().start;
        let least = self.terms()?;
        let help = "give both bounds, as in n:1..100; a product is written 2*n, \
                    and characters go in quotes";
        self.expect("..", help)?;
        let most = self.terms()?;
        let places = least.places.max(most.places);
        let (least, most) = (least.with_places(places), most.with_places(places));
        self.checked(start, Bounds { least, most, places })
    }

    /// A count or a length. One that has bounds of its own comes with a hidden number to hold it.
    pub(super) fn count(&mut self) -> Result<(Option<Kind>, Expr)> {
        let start = self.place().start;
        let least = self.whole_number()?;
        if !self.take(Token::Sign("..")) {
            return Ok((None, least));
        }
        let most = self.whole_number()?;
        let bounds = self.checked(start, Bounds::whole(least, most))?;
        let slot = self.unnamed_slot();
        Ok((Some(Kind::Number(Number { slot, bounds, is_hidden: true })), Expr::Name(slot)))
    }

    pub(super) fn whole_number(&mut self) -> Result<Expr> {
        let start = self.place().start;
        match self.terms()? {
            Decimal { digits, places: 0 } => Ok(digits),
            _ => Err(Mistake::new(&self.since(start), "this is a decimal", "use a whole number")),
        }
    }

    fn checked(&self, start: usize, bounds: Bounds) -> Result<Bounds> {
        if bounds.span(&[]).is_some_and(|span| span.is_empty()) {
            let message = "no number is within these bounds";
            return Err(Mistake::new(&self.since(start), message, "put the smaller one first"));
        }
        Ok(bounds)
    }

    fn terms(&mut self) -> Result<Decimal> {
        self.chain([("+", Operator::Add), ("-", Operator::Subtract)], Self::factors)
    }

    fn factors(&mut self) -> Result<Decimal> {
        self.chain([("*", Operator::Multiply), ("/", Operator::Divide)], Self::signed)
    }

    fn chain(
        &mut self,
        operators: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Result<Decimal>,
    ) -> Result<Decimal> {
        let start = self.place().start;
        let mut left = operand(self)?;
        while let Some(&(_, operator)) =
            operators.iter().find(|(sign, _)| self.take(Token::Sign(sign)))
        {
            let right = operand(self)?;
            left = self.combine(start, operator, left, right)?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Decimal> {
        let start = self.place().start;
        if self.take(Token::Sign("-")) {
            let Decimal { digits, places } = self.nested(Self::signed)?;
            return Ok(Decimal { digits: Expr::Number(0) - digits, places });
        }
        let base = self.atom()?;
        if !self.take(Token::Sign("^")) {
            return Ok(base);
        }
        let power = self.nested(Self::signed)?;
        self.combine(start, Operator::Power, base, power)
    }

    fn atom(&mut self) -> Result<Decimal> {
        let start = self.place().start;
        match self.peek() {
            Token::Number { digits, places } => {
                self.at += 1;
                Ok(Decimal { digits: Expr::Number(digits), places })
            }
            Token::Sign("(") => {
                self.at += 1;
                let inside = self.nested(Self::terms)?;
                self.expect(")", "close the parenthesis").map(|()| inside)
            }
            Token::Name(name @ ("min" | "max")) if self.ahead(1) == Token::Sign("(") => {
                self.at += 2;
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                let mut result = self.nested(Self::terms)?;
                while self.take(Token::Sign(",")) {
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

    fn name(&mut self, text: &str) -> Result<Decimal> {
        let place = self.place();
        self.at += 1;
        let in_sight = || std::iter::successors(self.scope, |&slot| self.names[slot].outer);
        let Some(slot) = in_sight().find(|&slot| self.names[slot].text == text) else {
            let known =
                in_sight().map(|slot| self.names[slot].text).filter(|name| !name.is_empty());
            let is_out_of_sight = self.names.iter().any(|name| name.text == text);
            let help = match nearest(text, &known.collect::<Vec<_>>()) {
                _ if is_out_of_sight => {
                    "a name can be used only within the block that declares it".to_owned()
                }
                _ if matches!(text, "a" | "A") && self.peek() == Token::Sign("-") => {
                    "characters go in quotes: s[n]:\"a-z\"".to_owned()
                }
                Some(near) => format!("did you mean `{near}`?"),
                None => "declare it earlier, as in n:1..100".to_owned(),
            };
            return Err(Mistake::new(&place, format!("`{text}` has no value here"), help));
        };
        match &self.names[slot].meaning {
            &Meaning::Number { places } => Ok(Decimal { digits: Expr::Name(slot), places }),
            Meaning::Total(total) if self.is_in_sum => {
                Ok(Decimal { digits: total.clone(), places: 0 })
            }
            Meaning::Total(_) => Err(Mistake::new(
                &place,
                format!("`{text}` is not a single number"),
                "a rule about its elements belongs in a validator",
            )),
        }
    }

    fn combine(
        &self,
        start: usize,
        operator: Operator,
        left: Decimal,
        right: Decimal,
    ) -> Result<Decimal> {
        let mistake = |message, help| Err(Mistake::new(&self.since(start), message, help));
        let (places, left, right) = match operator {
            Operator::Multiply => (left.places + right.places, left.digits, right.digits),
            Operator::Divide if right.places == 0 => (left.places, left.digits, right.digits),
            Operator::Power if left.places + right.places == 0 => (0, left.digits, right.digits),
            Operator::Divide | Operator::Power => {
                return mistake("a decimal cannot be used in this way", "write out the result");
            }
            _ => {
                let places = left.places.max(right.places);
                (places, left.with_places(places), right.with_places(places))
            }
        };
        let digits = Expr::apply(operator, left, right);
        if places > MOST_PLACES || (digits.names().is_empty() && digits.value(&[]).is_none()) {
            let help = "keep numbers within 1e37, powers whole and divisors away from zero";
            return mistake("this cannot be worked out", help);
        }
        Ok(Decimal { digits, places })
    }
}
