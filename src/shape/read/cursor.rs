//! A position in the text of an input.

use crate::support::text::is_space;

#[derive(Clone, Copy)]
pub struct InputCursor<'a> {
    text: &'a str,
    at: usize,
    /// Where the last token started, or where a missing token was expected.
    pub last_token: usize,
    /// An item has been read from this line, so the next token has to be on it too.
    is_within_line: bool,
}

impl<'a> InputCursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.trim_ascii_end(), at: 0, last_token: 0, is_within_line: false }
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    pub fn token(&mut self) -> Option<&'a str> {
        let stays = std::mem::replace(&mut self.is_within_line, true);
        self.skip(|byte| is_space(byte) && !(stays && byte == b'\n'));
        self.last_token = self.at;
        self.skip(|byte| !is_space(byte));
        Some(&self.text[self.last_token..self.at]).filter(|token| !token.is_empty())
    }

    /// Skips an empty item. On a line of its own, the blank line may have been left out.
    pub fn skip_empty_item(&mut self) {
        self.skip(|byte| is_space(byte) && byte != b'\n');
        self.is_within_line |= self.text[self.at..].starts_with('\n');
    }

    /// False if the line has another token.
    pub fn end_line(&mut self) -> bool {
        if self.is_within_line {
            if self.token().is_some() {
                return false;
            }
            self.at = self.text.len().min(self.at + 1);
            self.is_within_line = false;
        }
        true
    }

    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        self.at +=
            self.text.as_bytes()[self.at..].iter().take_while(|&&byte| is_skipped(byte)).count();
    }
}
