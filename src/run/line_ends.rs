//! Undoing what Windows does to the output of a program that prints `\n`.

use std::io::{self, Write};

/// Turns each CRLF of a stream into LF on Windows, and elsewhere leaves it alone.
#[derive(Default)]
pub struct LineEnds {
    /// The last piece ended in a CR, which has not been passed on.
    has_pending_cr: bool,
}

impl LineEnds {
    pub fn forward(&mut self, piece: &[u8], sink: &mut dyn Write) -> io::Result<()> {
        if cfg!(windows) { sink.write_all(&self.crlf_to_lf(piece)) } else { sink.write_all(piece) }
    }

    pub fn finish(&mut self, sink: &mut dyn Write) -> io::Result<()> {
        if std::mem::take(&mut self.has_pending_cr) { sink.write_all(b"\r") } else { Ok(()) }
    }

    fn crlf_to_lf(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut converted = Vec::with_capacity(piece.len() + 1);
        for &byte in piece {
            if std::mem::replace(&mut self.has_pending_cr, byte == b'\r') && byte != b'\n' {
                converted.push(b'\r');
            }
            if byte != b'\r' {
                converted.push(byte);
            }
        }
        converted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_return_before_a_line_feed_goes_wherever_the_stream_is_split() {
        let text = b"a\r\nb\r\r\nc\rd\n\r";
        for at in 0..=text.len() {
            let mut ends = LineEnds::default();
            let mut converted =
                [ends.crlf_to_lf(&text[..at]), ends.crlf_to_lf(&text[at..])].concat();
            ends.finish(&mut converted).unwrap();
            assert_eq!(converted, b"a\nb\r\nc\rd\n\r");
        }
    }
}
