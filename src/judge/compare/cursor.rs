//! A position in a stream, with the token around it in reach.

use std::io::{self, Read};

use crate::support::text::is_space;

/// A longer token is never a number, so it need not be held whole.
const LONGEST_TOKEN: usize = 32 * 1024;
const CAPACITY: usize = 3 * LONGEST_TOKEN;

pub struct StreamCursor<R> {
    source: R,
    buffer: Vec<u8>,
    at: usize,
    filled: usize,
    /// The stream offset of `buffer[0]`.
    discarded: u64,
    /// A failed read looks like the end of the stream until [`Self::finish`] reports it.
    failure: Option<io::Error>,
}

impl<R: Read> StreamCursor<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: vec![0; CAPACITY], at: 0, filled: 0, discarded: 0, failure: None }
    }

    pub fn offset(&self) -> u64 {
        self.discarded + self.at as u64
    }

    /// The bytes ahead that have been read already.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.at..self.filled]
    }

    pub fn advance(&mut self, count: usize) {
        self.at += count;
    }

    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        (self.at < self.filled || self.refill()).then(|| self.buffer[self.at])
    }

    pub fn follows_token(&self) -> bool {
        self.at > 0 && !is_space(self.buffer[self.at - 1])
    }

    /// Moves past the bytes that `skipped` accepts, and returns the next one.
    #[inline(always)]
    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            match self.peek() {
                Some(byte) if skipped(byte) => self.at += 1,
                other => return other,
            }
        }
    }

    /// Moves to the end of the token that the cursor is in, and returns all of that token.
    pub fn finish_token(&mut self) -> Option<&[u8]> {
        self.skip_while(|byte| !is_space(byte));
        let length = self.token_length();
        (length < LONGEST_TOKEN).then(|| &self.buffer[self.at - length..self.at])
    }

    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    fn token_length(&self) -> usize {
        let behind = self.buffer[..self.at].iter().rev().take(LONGEST_TOKEN);
        behind.take_while(|&&byte| !is_space(byte)).count()
    }

    #[cold]
    fn refill(&mut self) -> bool {
        let dropped = self.at - self.token_length();
        self.buffer.copy_within(dropped..self.at, 0);
        self.discarded += dropped as u64;
        self.at -= dropped;
        self.filled = self.at;
        match self.source.read(&mut self.buffer[self.filled..]) {
            Ok(count) => self.filled += count,
            Err(error) => self.failure = Some(error),
        }
        self.at < self.filled
    }
}
