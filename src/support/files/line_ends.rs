//! Turns the line ends of Windows and of old Macs into LF, a chunk at a time.

use std::io::{self, Write};

pub struct LineEndCleaner {
    keeps_crlf: bool,
    /// Unknown until a chunk has a line break.
    style: Option<LineEnd>,
    /// The last chunk ended in a CR, which may be the first half of a CRLF.
    has_pending_cr: bool,
}

#[derive(Clone, Copy)]
enum LineEnd {
    /// With or without a CR before it. Any other CR is data.
    Lf,
    LoneCr,
}

impl LineEndCleaner {
    pub fn new(keeps_crlf: bool) -> Self {
        Self { keeps_crlf, style: None, has_pending_cr: false }
    }

    /// For what a program prints, where a lone CR is data.
    pub fn of_output() -> Self {
        Self { style: Some(LineEnd::Lf), ..Self::new(false) }
    }

    /// Passes on a piece of a program's output, without the CRs that Windows puts before each LF.
    pub fn forward(&mut self, piece: &[u8], is_last: bool, sink: &mut dyn Write) -> io::Result<()> {
        if !cfg!(windows) {
            return sink.write_all(piece);
        }
        let mut chunk = piece.to_vec();
        self.clean(&mut chunk, is_last);
        sink.write_all(&chunk)
    }

    /// Returns whether any line end was changed.
    pub fn clean(&mut self, chunk: &mut Vec<u8>, is_last: bool) -> bool {
        if std::mem::take(&mut self.has_pending_cr) {
            chunk.insert(0, b'\r');
        }
        self.has_pending_cr = !is_last && chunk.pop_if(|last| *last == b'\r').is_some();
        if self.style.is_none() && chunk.contains(&b'\n') {
            self.style = Some(LineEnd::Lf);
        }
        if !chunk.contains(&b'\r') {
            return false;
        }
        match self.style.get_or_insert(LineEnd::LoneCr) {
            LineEnd::Lf => !self.keeps_crlf && crlf_to_lf(chunk),
            LineEnd::LoneCr => {
                chunk.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
                true
            }
        }
    }
}

/// Returns whether there were any. The loop uses no iterator, so that it is quick unoptimised too.
fn crlf_to_lf(chunk: &mut Vec<u8>) -> bool {
    let (length, bytes) = (chunk.len(), chunk.as_mut_slice());
    let (mut at, mut kept, mut previous) = (0, 0, 0);
    while at < length {
        let byte = bytes[at];
        kept -= ((byte == b'\n') & (previous == b'\r')) as usize;
        bytes[kept] = byte;
        (at, kept, previous) = (at + 1, kept + 1, byte);
    }
    chunk.truncate(kept);
    kept < length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_loses_only_a_return_before_a_line_feed_wherever_it_is_split() {
        let text = b"a\rb\r\nc\r\r\nd\n\r";
        for at in 0..=text.len() {
            let mut cleaner = LineEndCleaner::of_output();
            let (mut start, mut end) = (text[..at].to_vec(), text[at..].to_vec());
            cleaner.clean(&mut start, false);
            cleaner.clean(&mut end, true);
            assert_eq!([start, end].concat(), b"a\rb\nc\r\nd\n\r");
        }
    }
}
