//! Streams a file as if it had been saved as plain UTF-8 with LF line ends.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use crate::support::error::{FileContext, Result};

const CHUNK: u64 = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Byte for byte.
    Raw,
    /// Without a BOM, in UTF-8 and with LF line ends.
    Clean,
    /// Likewise, but a CRLF stays. That is quicker, and the same to a reader of tokens.
    Decoded,
}

/// A file, and the form in which it is to be read. The file itself is never changed.
#[derive(Clone, Debug)]
pub struct TextFile {
    pub path: PathBuf,
    form: Form,
}

impl TextFile {
    pub fn new(path: impl Into<PathBuf>, form: Form) -> Self {
        let path = path.into();
        Self { path, form }
    }

    pub fn raw(path: impl Into<PathBuf>) -> Self {
        Self::new(path, Form::Raw)
    }

    pub fn clean(path: impl Into<PathBuf>) -> Self {
        Self::new(path, Form::Clean)
    }

    pub fn open(&self) -> Result<TextReader<'_>> {
        let file = File::open(&self.path).on_file("read", &self.path)?;
        let size = file.metadata().on_file("read", &self.path)?.len();
        Ok(TextReader {
            path: &self.path,
            file,
            size,
            keeps_crlf: self.form == Form::Decoded,
            saved_as: (self.form == Form::Raw).then_some(SavedAs::Bytes),
            chunk: Vec::new(),
            consumed: 0,
            held: Vec::new(),
            held_return: false,
            line_end: None,
            finished: false,
            altered: false,
        })
    }

    /// The whole file, for settings and source code.
    pub fn read_all(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn read_to_string(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read_all()?).into_owned())
    }

    /// A path that a program can read the text from: the file itself or, if it needs cleaning,
    /// a copy written to `spare`.
    pub fn on_disk(&self, spare: PathBuf) -> Result<PathBuf> {
        if self.form == Form::Raw || !self.open()?.alters_anything()? {
            return Ok(self.path.clone());
        }
        self.copy_to(&spare).map(|()| spare)
    }

    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let (mut reader, mut copy) = (self.open()?, super::recreate(path)?);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let count = copy.write(chunk).on_file("write", path)?;
            reader.consume(count);
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum SavedAs {
    Bytes,
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

#[derive(Clone, Copy, PartialEq)]
enum LineEnd {
    /// With or without a CR before it.
    Lf,
    LoneCr,
}

pub struct TextReader<'a> {
    path: &'a Path,
    file: File,
    size: u64,
    keeps_crlf: bool,
    /// Unknown until the first chunk is read.
    saved_as: Option<SavedAs>,
    chunk: Vec<u8>,
    consumed: usize,
    /// The first half of a surrogate pair that the last chunk ended in.
    held: Vec<u16>,
    /// The last chunk ended in a CR, which may belong to a CRLF.
    held_return: bool,
    /// Unknown until a chunk has a line break.
    line_end: Option<LineEnd>,
    finished: bool,
    altered: bool,
}

impl TextReader<'_> {
    /// The size on disk, which cleaning may change.
    pub fn size(&self) -> u64 {
        self.size
    }

    fn alters_anything(mut self) -> Result<bool> {
        while !self.finished && !self.altered {
            self.next_chunk()?;
        }
        Ok(self.altered)
    }

    fn next_chunk(&mut self) -> Result<()> {
        // One byte more than a small file holds finds its end without a second chunk.
        let wanted = if self.size == 0 { CHUNK } else { CHUNK.min((self.size + 2) & !1) };
        self.chunk.resize(wanted as usize, 0);
        self.consumed = 0;
        let mut filled = 0;
        while filled < self.chunk.len() && !self.finished {
            let count = self.file.read(&mut self.chunk[filled..]).on_file("read", self.path)?;
            filled += count;
            self.finished = count == 0;
        }
        self.chunk.truncate(filled);

        let saved_as = match self.saved_as {
            Some(known) => known,
            None => self.sniff(),
        };
        match saved_as {
            SavedAs::Bytes => return Ok(()),
            SavedAs::Utf8 => {}
            SavedAs::Utf16(unit) => self.decode_utf16(unit),
        }
        self.mend_line_ends();
        Ok(())
    }

    /// Tells the encoding from the first chunk, and removes its BOM.
    fn sniff(&mut self) -> SavedAs {
        let head = self.chunk.as_slice();
        // Text in UTF-16 has zero bytes; binary data that merely starts like a BOM rarely does.
        let wide = self.size.is_multiple_of(2) && (head.len() == 2 || head.contains(&0));
        let ascii_in = |unit: fn([u8; 2]) -> u16| {
            let is_text = |pair: &[u8; 2]| matches!(unit(*pair), 0x09..=0x0D | 0x20..=0x7E);
            head.len() >= 4 && head.as_chunks().0.iter().all(is_text)
        };
        let (mark, saved_as) = match head {
            [0xFF, 0xFE, ..] if wide => (2, SavedAs::Utf16(u16::from_le_bytes)),
            [0xFE, 0xFF, ..] if wide => (2, SavedAs::Utf16(u16::from_be_bytes)),
            _ if wide && ascii_in(u16::from_le_bytes) => (0, SavedAs::Utf16(u16::from_le_bytes)),
            _ if wide && ascii_in(u16::from_be_bytes) => (0, SavedAs::Utf16(u16::from_be_bytes)),
            [0xEF, 0xBB, 0xBF, ..] => (3, SavedAs::Utf8),
            _ => (0, SavedAs::Utf8),
        };
        self.chunk.drain(..mark);
        self.altered = mark > 0 || !matches!(saved_as, SavedAs::Utf8);
        self.saved_as = Some(saved_as);
        saved_as
    }

    fn decode_utf16(&mut self, unit: fn([u8; 2]) -> u16) {
        let mut units = std::mem::take(&mut self.held);
        units.extend(self.chunk.as_chunks().0.iter().map(|pair| unit(*pair)));
        if !self.finished {
            self.held.extend(units.pop_if(|last| (0xD800..0xDC00).contains(last)));
        }
        self.chunk = String::from_utf16_lossy(&units).into_bytes();
    }

    fn mend_line_ends(&mut self) {
        let chunk = &mut self.chunk;
        if std::mem::take(&mut self.held_return) {
            chunk.insert(0, b'\r');
        }
        self.held_return = !self.finished && chunk.pop_if(|last| *last == b'\r').is_some();
        if self.line_end.is_none() && chunk.contains(&b'\n') {
            self.line_end = Some(LineEnd::Lf);
        }
        if !chunk.contains(&b'\r') {
            return;
        }
        if *self.line_end.get_or_insert(LineEnd::LoneCr) == LineEnd::LoneCr {
            chunk.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
            self.altered = true;
        } else if !self.keeps_crlf {
            self.altered |= drop_returns_before_line_feeds(chunk);
        }
    }
}

/// Returns whether there were any.
fn drop_returns_before_line_feeds(chunk: &mut Vec<u8>) -> bool {
    let bytes = chunk.as_mut_slice();
    let (mut kept, mut previous) = (0, 0);
    for at in 0..bytes.len() {
        let byte = bytes[at];
        kept -= usize::from((byte == b'\n') & (previous == b'\r'));
        bytes[kept] = byte;
        kept += 1;
        previous = byte;
    }
    chunk.drain(kept..).len() > 0
}

impl BufRead for TextReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.chunk.len() && !self.finished {
            self.next_chunk().map_err(io::Error::other)?;
        }
        Ok(&self.chunk[self.consumed..])
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count;
    }
}

impl Read for TextReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(saved: &[u8]) -> Vec<u8> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, saved).unwrap();
        let spare = tempfile::NamedTempFile::new().unwrap();
        std::fs::read(TextFile::clean(file.path()).on_disk(spare.path().into()).unwrap()).unwrap()
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn line_ends_and_surrogates_may_straddle_chunks() {
        for chunk in [CHUNK as usize, CHUNK as usize / 2] {
            for padding in chunk - 6..chunk + 2 {
                let clean = format!("{}\n🐴\nx\ry\n", "7".repeat(padding));
                let windows = clean.replace('\n', "\r\n");
                let marked = format!("\u{feff}{windows}");
                for saved in [
                    windows.into_bytes(),
                    utf16(&marked, u16::to_le_bytes),
                    utf16(&marked, u16::to_be_bytes),
                    marked.into_bytes(),
                ] {
                    assert!(cleaned(&saved) == clean.as_bytes(), "padding {padding}");
                }
            }
        }
    }

    #[test]
    fn forms_without_a_mark_are_recognised() {
        assert_eq!(cleaned(&utf16("1 2\r\n", u16::to_le_bytes)), b"1 2\n");
        assert_eq!(cleaned(&utf16("1 2\r\n", u16::to_be_bytes)), b"1 2\n");
        assert_eq!(cleaned(b"1\r2\r"), b"1\n2\n");
        assert_eq!(cleaned(&utf16("\u{feff}1\r2\r", u16::to_le_bytes)), b"1\n2\n");
        for length in CHUNK as usize - 2..CHUNK as usize + 2 {
            let text = format!("{}\n2\n", "7".repeat(length));
            assert!(cleaned(text.replace('\n', "\r").as_bytes()) == text.as_bytes(), "{length}");
        }
    }

    #[test]
    fn binary_data_is_left_alone() {
        for saved in [&b"\xff\xfe\n"[..], b"\xff\xfeab", b"a\0b\n", b"\0\0\0\0", b""] {
            assert_eq!(cleaned(saved), saved);
        }
    }
}
