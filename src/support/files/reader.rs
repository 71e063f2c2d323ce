//! Streams a file as if it had been saved as plain UTF-8 with LF line ends.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::line_ends::LineEndCleaner;
use crate::support::error::{FileContext, Result};

const CHUNK: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Byte for byte.
    Raw,
    /// Without a BOM, in UTF-8 and with LF line ends.
    Clean,
    /// As `Clean`, but a CRLF stays, which is quicker for a reader to whom CR is whitespace.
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
        let path = &self.path;
        let file = File::open(path).on_file("read", path)?;
        let size = file.metadata().on_file("read", path)?.len();
        let (source, encoding): (Box<dyn Read>, _) = match self.form {
            Form::Raw => (Box::new(file), None),
            Form::Clean | Form::Decoded => {
                let mut file = BufReader::with_capacity(chunk_size(size), file);
                let start = file.fill_buf().on_file("read", path)?;
                let marked = Encoding::for_bom(start).map(|(encoding, _)| encoding);
                let encoding = marked.or_else(|| utf16_without_bom(start));
                let decoder = DecodeReaderBytesBuilder::new()
                    .encoding(encoding.filter(|_| marked.is_none()))
                    .utf8_passthru(true)
                    .strip_bom(true)
                    .build(file);
                (Box::new(decoder), encoding)
            }
        };
        Ok(TextReader {
            path,
            source,
            size,
            line_ends: (self.form != Form::Raw)
                .then(|| LineEndCleaner::new(self.form == Form::Decoded)),
            chunk: Vec::new(),
            consumed: 0,
            is_finished: false,
            is_altered: encoding.is_some(),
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
    /// a copy written to `copy_path`.
    pub fn on_disk(&self, copy_path: PathBuf) -> Result<PathBuf> {
        if self.form == Form::Raw || !self.open()?.needs_cleaning()? {
            return Ok(self.path.clone());
        }
        self.copy_to(&copy_path).map(|()| copy_path)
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

/// The byte order of ASCII text that was saved as UTF-16 with no mark. Released versions of
/// `judge add` stored such cases as they came, so they must still open.
fn utf16_without_bom(start: &[u8]) -> Option<&'static Encoding> {
    let (pairs, []) = start.as_chunks::<2>() else { return None };
    let is_ascii = |decode: fn([u8; 2]) -> u16| {
        let is_text = |pair: &[u8; 2]| matches!(decode(*pair), 0x09..=0x0D | 0x20..=0x7E);
        pairs.len() >= 2 && pairs.iter().all(is_text)
    };
    is_ascii(u16::from_le_bytes)
        .then_some(UTF_16LE)
        .or(is_ascii(u16::from_be_bytes).then_some(UTF_16BE))
}

pub struct TextReader<'a> {
    path: &'a Path,
    source: Box<dyn Read>,
    size: u64,
    /// `None` for a file that is read byte for byte.
    line_ends: Option<LineEndCleaner>,
    chunk: Vec<u8>,
    consumed: usize,
    is_finished: bool,
    /// What has been read so far differs from the bytes on disk.
    is_altered: bool,
}

impl TextReader<'_> {
    /// The size on disk, which cleaning may change.
    pub fn size(&self) -> u64 {
        self.size
    }

    fn needs_cleaning(mut self) -> Result<bool> {
        while !self.is_finished && !self.is_altered {
            self.read_chunk()?;
        }
        Ok(self.is_altered)
    }

    fn read_chunk(&mut self) -> Result<()> {
        self.chunk.resize(chunk_size(self.size), 0);
        self.consumed = 0;
        let mut filled = 0;
        while filled < self.chunk.len() && !self.is_finished {
            let count = self.source.read(&mut self.chunk[filled..]).on_file("read", self.path)?;
            filled += count;
            self.is_finished = count == 0;
        }
        self.chunk.truncate(filled);
        if let Some(line_ends) = &mut self.line_ends {
            self.is_altered |= line_ends.clean(&mut self.chunk, self.is_finished);
        }
        Ok(())
    }
}

/// A chunk that is a little larger than a small file finds the file's end at once. Pipes and
/// devices have a size of zero.
fn chunk_size(file_size: u64) -> usize {
    if file_size == 0 { CHUNK } else { (CHUNK as u64).min(file_size + 4) as usize }
}

impl BufRead for TextReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.chunk.len() && !self.is_finished {
            self.read_chunk().map_err(io::Error::other)?;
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
        let copy_path = tempfile::NamedTempFile::new().unwrap();
        std::fs::read(TextFile::clean(file.path()).on_disk(copy_path.path().into()).unwrap())
            .unwrap()
    }

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn line_ends_and_surrogates_may_straddle_chunks() {
        for chunk in [CHUNK, CHUNK / 2] {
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
        for length in CHUNK - 2..CHUNK + 2 {
            let text = format!("{}\n2\n", "7".repeat(length));
            assert!(cleaned(text.replace('\n', "\r").as_bytes()) == text.as_bytes(), "{length}");
        }
    }

    #[test]
    fn binary_data_is_left_alone() {
        for saved in [&b"\xfe\xfe\n"[..], b"\xffab", b"a\0b\n", b"\0\0\0\0", b""] {
            assert_eq!(cleaned(saved), saved);
        }
    }
}
