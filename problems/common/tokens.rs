//! Splits stdin into numbers and words.

use std::io::{self, BufRead, BufReader, Read, Stdin, Write};

/// Reading stops after this many bytes with no separator, so endless junk cannot fill memory.
const MAX_TOKEN_BYTES: usize = 40;

pub enum Token {
    Number(i64),
    /// Anything that is not an `i64`: a label, or a mistake.
    Word(String),
    End,
}

impl Token {
    fn parse(text: &str) -> Self {
        match text.parse() {
            Ok(number) => Token::Number(number),
            Err(_) if text.is_empty() => Token::End,
            Err(_) => Token::Word(text.to_owned()),
        }
    }
}

fn is_separator(c: char) -> bool {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    c.is_whitespace() || matches!(c, ',' | '(' | ')' | '=' | ':' | BYTE_ORDER_MARK)
}

pub struct Tokens {
    input: BufReader<Stdin>,
}

impl Tokens {
    pub fn from_stdin() -> Self {
        Tokens { input: BufReader::new(io::stdin()) }
    }

    /// Flushes `out` before it waits for input, since the sender may be waiting for an answer.
    pub fn read(&mut self, out: &mut impl Write) -> io::Result<Token> {
        match self.read_buffered_number() {
            Some(number) => Ok(Token::Number(number)),
            None => self.read_any_token(out),
        }
    }

    /// The fast path: digits and then whitespace, all in the buffer. Consumes nothing otherwise.
    fn read_buffered_number(&mut self) -> Option<i64> {
        let mut number: i64 = 0;
        for (digits, &byte) in self.input.buffer().iter().take(MAX_TOKEN_BYTES).enumerate() {
            if byte.is_ascii_digit() {
                number = number.checked_mul(10)?.checked_add(i64::from(byte - b'0'))?;
            } else if byte.is_ascii_whitespace() && digits > 0 {
                self.input.consume(digits + 1);
                return Some(number);
            } else {
                break;
            }
        }
        None
    }

    fn read_any_token(&mut self, out: &mut impl Write) -> io::Result<Token> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.read_byte(out)? {
            bytes.push(byte);
            // A separator can be several bytes long, so it is looked for in the decoded text.
            let text = String::from_utf8_lossy(&bytes);
            match text.strip_suffix(is_separator) {
                Some("") => bytes.clear(),
                Some(token) => return Ok(Token::parse(token)),
                None if bytes.len() < MAX_TOKEN_BYTES => {}
                None => return Ok(Token::Word(format!("{text}..."))),
            }
        }
        Ok(Token::parse(&String::from_utf8_lossy(&bytes)))
    }

    fn read_byte(&mut self, out: &mut impl Write) -> io::Result<Option<u8>> {
        if self.input.buffer().is_empty() {
            out.flush()?;
        }
        self.input.by_ref().bytes().next().transpose()
    }
}
