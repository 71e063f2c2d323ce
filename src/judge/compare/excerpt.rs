//! The few lines around an offset of a file, cut to a size that does not depend on the file's.

use std::io::{self, BufRead, Read};

use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::text::is_space;

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 5;
/// Bytes kept on each side of the offset, and at the start of every other line.
const REACH: u64 = 256;

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub before: Vec<ExcerptLine>,
    /// The line with the offset in it, then those after it. Past the file's last line break, the
    /// first of them has no text.
    pub lines: Vec<ExcerptLine>,
    /// The offset, within `lines[0]`.
    pub column: usize,
    /// How many tokens begin on that line before the offset.
    pub(super) tokens_before: u64,
    /// The file goes on after `lines`.
    pub has_more: bool,
}

#[derive(Clone, Debug)]
pub struct ExcerptLine {
    pub number: u64,
    /// With its line break, if it has one and is not cut.
    pub text: Vec<u8>,
    pub cut_before: bool,
    pub cut_after: bool,
}

impl Excerpt {
    pub(super) fn around(file: &TextFile, offset: u64) -> Result<Self> {
        let position = Position::at_end_of(file.open()?.take(offset))?;
        let mut reader = file.open()?;
        let count_before = LINES_BEFORE.min(position.line as usize - 1);
        skip(&mut reader, position.line_starts[count_before])?;
        let before = (position.line - count_before as u64..position.line)
            .map(|number| ExcerptLine::read(&mut reader, number, REACH))
            .collect::<io::Result<_>>()?;

        let into_line = offset - position.line_starts[0];
        let column = into_line.min(REACH);
        let skipped = into_line - column;
        skip(&mut reader, skipped)?;
        let focus = ExcerptLine::read(&mut reader, position.line, column + REACH)?;
        let mut lines = vec![ExcerptLine { cut_before: skipped > 0, ..focus }];
        while lines.len() <= LINES_AFTER && !reader.fill_buf()?.is_empty() {
            lines.push(ExcerptLine::read(&mut reader, position.line + lines.len() as u64, REACH)?);
        }
        Ok(Self {
            before,
            // The file may have been cut short since it was compared.
            column: lines[0].text.len().min(column as usize),
            lines,
            tokens_before: position.tokens,
            has_more: !reader.fill_buf()?.is_empty(),
        })
    }

    pub fn focus(&self) -> &ExcerptLine {
        &self.lines[0]
    }

    /// `lines`, or none if the offset is past the file's last line.
    pub fn real_lines(&self) -> &[ExcerptLine] {
        if self.focus().text.is_empty() { &[] } else { &self.lines }
    }
}

impl ExcerptLine {
    fn read(reader: &mut impl BufRead, number: u64, most: u64) -> io::Result<Self> {
        let mut text = Vec::new();
        reader.take(most).read_until(b'\n', &mut text)?;
        let cut_after = !text.ends_with(b"\n") && reader.skip_until(b'\n')? > 0;
        Ok(Self { number, text, cut_before: false, cut_after })
    }
}

/// A place in a text.
struct Position {
    line: u64,
    /// How many tokens have begun on that line.
    tokens: u64,
    /// The offsets of that line and of those before it, nearest first.
    line_starts: [u64; LINES_BEFORE + 1],
}

impl Position {
    fn at_end_of(mut stream: impl BufRead) -> io::Result<Self> {
        let (mut line, mut tokens, mut line_starts) = (1, 0, [0; LINES_BEFORE + 1]);
        let (mut chunk_start, mut after_space) = (0, true);
        while let chunk @ [_, ..] = stream.fill_buf()? {
            // The loop uses no iterator, so that it is quick unoptimised too.
            let (mut at, length) = (0, chunk.len());
            while at < length {
                let byte = chunk[at];
                at += 1;
                let is_space = is_space(byte);
                tokens += (after_space & !is_space) as u64;
                after_space = is_space;
                if byte == b'\n' {
                    (line, tokens) = (line + 1, 0);
                    line_starts = [chunk_start + at as u64, line_starts[0], line_starts[1]];
                }
            }
            chunk_start += length as u64;
            stream.consume(length);
        }
        Ok(Self { line, tokens, line_starts })
    }
}

fn skip(reader: &mut impl Read, count: u64) -> io::Result<()> {
    io::copy(&mut reader.take(count), &mut io::sink()).map(drop)
}
