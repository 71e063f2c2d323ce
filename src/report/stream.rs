//! The judge's own stdout and stderr.

use std::io::{self, IsTerminal, Write};

use crate::run::supports_ansi;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub fn is_terminal(self) -> bool {
        let is_terminal = match self {
            Self::Stdout => io::stdout().is_terminal(),
            Self::Stderr => io::stderr().is_terminal(),
        };
        is_terminal && supports_ansi() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
    }
}

/// Writes and flushes. Invalid UTF-8 is replaced on a Windows console, which would reject it.
pub fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    if cfg!(windows) && stdout.is_terminal() {
        stdout.write_all(String::from_utf8_lossy(bytes).as_bytes())?;
    } else {
        stdout.write_all(bytes)?;
    }
    stdout.flush()
}
