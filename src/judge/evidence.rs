//! What a screen can show of one case.

use std::io::Read;
use std::path::PathBuf;

use super::compare::Mismatch;
use super::crash::SourceLine;
use crate::run::Dialogue;
use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::limits::Bytes;

#[derive(Clone, Default)]
pub struct Evidence {
    /// The first line must make sense alone, as the list of cases shows no more.
    pub message: String,
    pub hint: Option<String>,
    /// A rule of the problem's site that may be the cause.
    pub site_rule: Option<String>,
    pub mismatch: Option<Mismatch>,
    pub dialogue: Option<Dialogue>,
    pub source_line: Option<SourceLine>,
    /// The lines from which `source_line` was reached, the nearest first.
    pub callers: Vec<SourceLine>,
    pub input_file: Option<(PathBuf, Bytes)>,
    pub input: Option<Preview>,
    /// The number and the input of the failing test, where a case holds several.
    pub test: Option<(usize, Preview)>,
    /// Left out where the mismatch shows it.
    pub output: Option<Preview>,
    /// The expected output, for the user to compare where the judge does not.
    pub expected: Option<Preview>,
    pub stderr: Option<Preview>,
    pub saved_output: Option<PathBuf>,
    pub saved_stderr: Option<PathBuf>,
    pub is_stderr_saved_in_part: bool,
    /// A build with run-time checks might tell more.
    pub worth_debugging: bool,
    /// The command that opens the case in a debugger.
    pub debugger: Option<String>,
}

/// As much of a text as a screen could need.
#[derive(Clone)]
pub struct Preview {
    pub text: Vec<u8>,
    pub is_whole: bool,
    /// The number of lines in the whole text, if known.
    pub line_count: Option<usize>,
}

impl Preview {
    pub(super) fn of(file: &TextFile) -> Result<Self> {
        const MAX_BYTES: u64 = 8 * 1024;
        let mut text = Vec::new();
        file.open()?.take(MAX_BYTES).read_to_end(&mut text)?;
        let is_whole = (text.len() as u64) < MAX_BYTES;
        Ok(if is_whole { Self::of_text(&text) } else { Self { text, is_whole, line_count: None } })
    }

    pub fn of_text(text: &[u8]) -> Self {
        let line_count = Some(text.split_inclusive(|&byte| byte == b'\n').count());
        Self { text: text.to_vec(), is_whole: true, line_count }
    }
}
