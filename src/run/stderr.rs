//! Captures a program's stderr: the start and the end in memory and, if it is too long for that,
//! the whole stream in a file.

use std::io::Write;
use std::path::Path;

use super::tail::HeadAndTail;
use crate::support::files::ScratchFile;
use crate::support::limits::Bytes;

/// A program that floods stderr must not fill the disk.
pub const MAX_STDERR: Bytes = Bytes::mib(256);

#[derive(Debug, Default)]
pub struct Stderr {
    /// The start and the end, with a mark between them if something is left out.
    pub kept: Vec<u8>,
    /// The first [`MAX_STDERR`] bytes, if `kept` leaves something out.
    pub whole: Option<ScratchFile>,
    pub size: u64,
    pub line_breaks: usize,
}

pub(super) struct StderrLog<'a> {
    /// The folder for the overflow file.
    folder: &'a Path,
    kept: HeadAndTail,
    so_far: Stderr,
}

impl<'a> StderrLog<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, kept: HeadAndTail::default(), so_far: Stderr::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let Stderr { whole, size, line_breaks, .. } = &mut self.so_far;
        if self.kept.is_about_to_lose(bytes.len()) {
            *whole = ScratchFile::new_in(self.folder).ok();
            whole.take_if(|whole| whole.file.write_all(&self.kept.clone().into_bytes()).is_err());
        }
        // After a failed write the file is dropped, and only `kept` remains.
        let room = MAX_STDERR.0.saturating_sub(*size).min(bytes.len() as u64);
        whole.take_if(|whole| whole.file.write_all(&bytes[..room as usize]).is_err());
        *size += bytes.len() as u64;
        *line_breaks += bytes.iter().filter(|&&byte| byte == b'\n').count();
        self.kept.push(bytes);
    }

    pub fn finish(self) -> Stderr {
        Stderr { kept: self.kept.into_bytes(), ..self.so_far }
    }
}
