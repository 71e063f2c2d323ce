//! Receives a solution's stdout.
//!
//! As long as the output equals the expected file byte for byte, nothing is stored: the expected
//! file is the copy. So the usual accepted run writes nothing to disk, however much it prints.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use crate::support::error::{FileContext, Result};
use crate::support::files::{self, TextFile, TextReader};

pub struct Capture<'a> {
    path: PathBuf,
    state: CaptureState<'a>,
}

enum CaptureState<'a> {
    Following { expected: &'a TextFile, reader: TextReader<'a>, matched: u64 },
    Storing(File),
}

impl<'a> Capture<'a> {
    /// `path` is where the output goes if it has to be stored.
    pub fn new(path: PathBuf, expected: Option<&'a TextFile>) -> Result<Self> {
        let state = match expected {
            Some(expected) => {
                CaptureState::Following { expected, reader: expected.open()?, matched: 0 }
            }
            None => CaptureState::Storing(files::recreate(&path)?),
        };
        Ok(Self { path, state })
    }

    pub fn equals_expected(&mut self) -> Result<bool> {
        Ok(match &mut self.state {
            CaptureState::Following { reader, .. } => reader.fill_buf()?.is_empty(),
            CaptureState::Storing(_) => false,
        })
    }

    /// Makes sure that the whole output is in the file.
    pub fn store_all(mut self) -> Result<()> {
        self.store(&[])
    }

    /// Skips what agrees with the expected file, and returns the rest.
    fn follow<'b>(&mut self, mut bytes: &'b [u8]) -> io::Result<&'b [u8]> {
        while let CaptureState::Following { reader, matched, .. } = &mut self.state
            && !bytes.is_empty()
        {
            let ahead = reader.fill_buf()?;
            let count = ahead.len().min(bytes.len());
            if count == 0 || ahead[..count] != bytes[..count] {
                break;
            }
            reader.consume(count);
            *matched += count as u64;
            bytes = &bytes[count..];
        }
        Ok(bytes)
    }

    fn store(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.state {
            CaptureState::Storing(file) => file.write_all(bytes).on_file("write", &self.path),
            CaptureState::Following { expected, matched, .. } => {
                let mut file = files::recreate(&self.path)?;
                if *matched > 0 {
                    io::copy(&mut expected.open()?.take(*matched), &mut file)
                        .on_file("write", &self.path)?;
                }
                self.state = CaptureState::Storing(file);
                self.store(bytes)
            }
        }
    }
}

impl Write for Capture<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let differing = self.follow(bytes)?;
        if !differing.is_empty() {
            self.store(differing).map_err(io::Error::other)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
