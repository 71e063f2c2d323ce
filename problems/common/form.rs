//! Reads and checks queries of `N` numbers, bare or labelled.

use crate::console::{Console, Output, Token};
use crate::error::Error;
use std::io::{self, IsTerminal, Write};

const MAX: i64 = 1_000_000_000_000_000_000;

pub enum Rule {
    /// From this value to 10^18.
    AtLeast(i64),
    /// On a board side that starts at `first` and is as long as field `side`.
    OnBoard { first: i64, side: usize },
}

pub struct Form<const N: usize> {
    /// Each value's name and rule, in the order of a bare query.
    pub fields: [(&'static str, Rule); N],
    /// Words that say which field the next number is for.
    pub labels: &'static [(&'static str, usize)],
    /// A word to skip before a query or after a label.
    pub filler: &'static str,
    /// If there are any, a terminal is asked for one query, a prompt a value.
    pub prompts: &'static [&'static str],
}

impl<const N: usize> Form<N> {
    /// Hands each query to `answer`. There must be at least one.
    pub fn for_each(
        &self,
        console: &mut Console,
        mut answer: impl FnMut([i64; N], &mut Output) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let asking = !self.prompts.is_empty() && io::stdin().is_terminal();
        let prompts = if asking { self.prompts } else { &[] };
        let last = if asking { 1 } else { u64::MAX };
        for count in 1..=last {
            let locate = |error| match error {
                Error::Input(message) => Error::Input(format!("query {count}: {message}")),
                other => other,
            };
            match self.read(console, prompts).map_err(locate)? {
                Some(query) => answer(query, &mut console.output).map_err(locate)?,
                None if count > 1 => break,
                None => return bad(format!("empty input: a query is {N} numbers")),
            }
        }
        Ok(())
    }

    fn read(&self, console: &mut Console, prompts: &[&str]) -> Result<Option<[i64; N]>, Error> {
        let (mut query, mut given) = ([0; N], [false; N]);
        let mut field = 0;
        for count in 0..N {
            if let Some(prompt) = prompts.get(count) {
                write!(console.output, "{prompt}")?;
            }
            let (mut labelled, mut started) = (false, count > 0);
            let value = loop {
                let name = self.fields[field].0;
                let word = match console.token()? {
                    Some(Token::Number(value)) => break value,
                    Some(Token::Text(word)) => word,
                    None if started => return bad(format!("the input ends before {name}")),
                    None => return Ok(None),
                };
                let is = |known: &str| known.eq_ignore_ascii_case(&word);
                match self.labels.iter().find(|label| is(label.0)) {
                    Some(label) if !labelled => (field, labelled) = (label.1, true),
                    None if is(self.filler) && (labelled || !started) => {}
                    _ => {
                        return bad(format!(
                            "{name} must be a whole number up to 10^18, not {word:?}"
                        ));
                    }
                }
                started = true;
            };
            if given[field] {
                return bad(format!("{} is given twice", self.fields[field].0));
            }
            (query[field], given[field]) = (value, true);
            // A bare number goes to the next field still empty.
            field = (field..N).chain(0..field).find(|&f| !given[f]).unwrap_or(0);
        }
        self.check(query).map(Some)
    }

    fn check(&self, query: [i64; N]) -> Result<[i64; N], Error> {
        // Sizes first, since coordinates are measured against them.
        for ((name, rule), value) in self.fields.iter().zip(query) {
            match *rule {
                Rule::AtLeast(min) if !(min..=MAX).contains(&value) => {
                    return bad(format!("{name} must be from {min} to 10^18, not {value}"));
                }
                _ => {}
            }
        }
        for ((name, rule), value) in self.fields.iter().zip(query) {
            if let Rule::OnBoard { first, side } = *rule {
                let last = first + query[side] - 1;
                if !(first..=last).contains(&value) {
                    return bad(format!(
                        "{name} must be on the board, from {first} to {last}, not {value}"
                    ));
                }
            }
        }
        Ok(query)
    }
}

fn bad<T>(message: String) -> Result<T, Error> {
    Err(Error::Input(message))
}
