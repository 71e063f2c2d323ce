//! Keeps the start and the end of a stream of any length.

use std::io::{self, Write};

const KEPT: usize = 16 * 1024;

#[derive(Clone, Default)]
pub struct HeadAndTail {
    head: Vec<u8>,
    tail: Vec<u8>,
    has_gap: bool,
}

impl HeadAndTail {
    /// Whether pushing `count` more bytes would drop data for the first time.
    pub fn is_about_to_lose(&self, count: usize) -> bool {
        !self.has_gap && self.head.len() + self.tail.len() + count > 3 * KEPT
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(rest);
        if self.tail.len() > 2 * KEPT {
            self.tail.drain(..self.tail.len() - KEPT);
            self.has_gap = true;
        }
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.has_gap {
            self.head.extend_from_slice("\n…\n".as_bytes());
        }
        self.head.append(&mut self.tail);
        self.head
    }
}

impl Write for HeadAndTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
