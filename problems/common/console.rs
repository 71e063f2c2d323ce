//! Tokens from stdin and buffered text to stdout, in constant memory.

use crate::error::{self, Error};
use std::io::{self, BufRead, BufReader, BufWriter, StdinLock, StdoutLock, Write};
use std::process::ExitCode;

const BUFFER_BYTES: usize = 1 << 16;
const MAX_TOKEN_BYTES: usize = 40;

pub type Output = BufWriter<StdoutLock<'static>>;

pub enum Token {
    Number(i64),
    Text(String),
}

pub struct Console {
    input: BufReader<StdinLock<'static>>,
    pub output: Output,
}

/// Runs `program`. What it printed comes out before any error message.
pub fn run(program: impl FnOnce(&mut Console) -> Result<(), Error>) -> ExitCode {
    let mut console = Console {
        input: BufReader::with_capacity(BUFFER_BYTES, io::stdin().lock()),
        output: BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()),
    };
    let result = program(&mut console);
    let flushed = console.output.flush();
    error::report(result.and(flushed.map_err(Error::Io)))
}

impl Console {
    /// The next token, or `None` at the end of the input.
    #[inline]
    pub fn token(&mut self) -> io::Result<Option<Token>> {
        let Some((number, length)) = leading_number(self.input.buffer()) else {
            return self.token_by_bytes();
        };
        self.input.consume(length);
        Ok(Some(Token::Number(number)))
    }

    fn token_by_bytes(&mut self) -> io::Result<Option<Token>> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.byte()? {
            bytes.push(byte);
            let text = String::from_utf8_lossy(&bytes);
            match text.strip_suffix(is_separator).map(str::len) {
                Some(0) => bytes.clear(),
                Some(_) => break,
                None if bytes.len() < MAX_TOKEN_BYTES => {}
                None => return Ok(Some(Token::Text(format!("{text}...")))),
            }
        }
        let text = String::from_utf8_lossy(&bytes);
        Ok(match text.trim_end_matches(is_separator) {
            "" => None,
            text => Some(text.parse().map_or_else(|_| Token::Text(text.into()), Token::Number)),
        })
    }

    fn byte(&mut self) -> io::Result<Option<u8>> {
        if self.input.buffer().is_empty() {
            // Whoever feeds us may be waiting for a prompt or an answer.
            self.output.flush()?;
        }
        let byte = self.input.fill_buf()?.first().copied();
        self.input.consume(usize::from(byte.is_some()));
        Ok(byte)
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '(' | ')' | '=' | ':' | '\u{feff}')
}

/// The fast path: a plain number that lies whole in `bytes`, and the bytes used.
fn leading_number(bytes: &[u8]) -> Option<(i64, usize)> {
    let separates = |byte: u8| byte.is_ascii() && is_separator(byte.into());
    let start = bytes.iter().position(|&byte| !separates(byte))?;
    // Nineteen digits cannot overflow a u64; one more byte must end them.
    let window = bytes.get(start..start + 20)?;
    let (mut number, mut length) = (0, 0);
    for digits in window.chunks_exact(8).map_while(eight_digits) {
        number = number * 100_000_000 + digits;
        length += 8;
    }
    while length < 19 && window[length].is_ascii_digit() {
        number = number * 10 + u64::from(window[length] - b'0');
        length += 1;
    }
    separates(window[length]).then_some((number.try_into().ok()?, start + length + 1))
}

/// Reads eight digits at once, by merging them into pairs, fours and an eight.
fn eight_digits(bytes: &[u8]) -> Option<u64> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let ones = u64::from_le_bytes(bytes.try_into().ok()?) ^ (EACH * 0x30);
    // A byte was a digit if it is now below 16, and still is with 6 added.
    if (ones | ones.wrapping_add(EACH * 6)) & (EACH * 0xf0) != 0 {
        return None;
    }
    let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours * 10_000 + (fours >> 32)) & 0xffff_ffff)
}
