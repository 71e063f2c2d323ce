//! The main loop of every program: reads each query from stdin, checks it and has it answered.

mod form;
mod tokens;

pub use form::{Field, Form, Kind};

use form::PartialQuery;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use tokens::{Token, Tokens};

pub type Output = BufWriter<StdoutLock<'static>>;

pub enum Error {
    /// The query is malformed, or the program refuses it.
    BadQuery(String),
    Io(io::Error),
}

impl From<String> for Error {
    fn from(reason: String) -> Self {
        Error::BadQuery(reason)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::Io(error)
    }
}

impl<const N: usize> Form<N> {
    /// Calls `answer` on every query. An error prints one line and exits with status 2.
    pub fn run(&self, answer: impl Fn([i64; N], &mut Output) -> Result<(), Error>) {
        let mut driver = Driver {
            form: self,
            tokens: Tokens::from_stdin(),
            out: BufWriter::new(io::stdout().lock()),
            prompts: self.prompts.filter(|_| io::stdin().is_terminal()),
            answered: 0,
        };
        let message = match driver.answer_all(answer) {
            Ok(()) if driver.answered > 0 => return,
            Ok(()) => format!("empty input: a query is {N} numbers"),
            Err(Error::BadQuery(reason)) => format!("query {}: {reason}", driver.answered + 1),
            // A reader such as `head` may leave once it has seen enough.
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => return,
            Err(Error::Io(error)) => error.to_string(),
        };
        // Earlier answers come before the message. A failure here has nowhere to be reported.
        let _ = driver.out.flush();
        let _ = writeln!(io::stderr(), "error: {message}");
        std::process::exit(2);
    }
}

struct Driver<'a, const N: usize> {
    form: &'a Form<N>,
    tokens: Tokens,
    out: Output,
    /// The form's prompts, if a person is typing.
    prompts: Option<[&'static str; N]>,
    answered: u64,
}

impl<const N: usize> Driver<'_, N> {
    fn answer_all(
        &mut self,
        answer: impl Fn([i64; N], &mut Output) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while let Some(query) = self.read_query()? {
            answer(query, &mut self.out)?;
            self.answered += 1;
            if self.prompts.is_some() {
                break;
            }
        }
        Ok(self.out.flush()?)
    }

    /// Returns `None` if the input ends between queries.
    fn read_query(&mut self) -> Result<Option<[i64; N]>, Error> {
        let mut query = PartialQuery::new(self.form);
        for numbers_read in 0..N {
            if let Some(prompts) = &self.prompts {
                write!(self.out, "{}", prompts[numbers_read])?;
            }
            let number = loop {
                match self.tokens.read(&mut self.out)? {
                    Token::Number(number) => break number,
                    Token::Word(word) => query.add_word(&word)?,
                    Token::End if query.has_begun() => {
                        let reason = format!("the input ends before {}", query.next_name());
                        return Err(Error::BadQuery(reason));
                    }
                    Token::End => return Ok(None),
                }
            };
            query.add_number(number)?;
        }
        Ok(Some(query.finish()?))
    }
}
