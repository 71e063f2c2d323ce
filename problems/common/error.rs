//! Why a program stops early, and how it says so.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

pub enum Error {
    /// The input breaks the rule that the message names.
    Input(String),
    Io(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::Io(error)
    }
}

/// Turns a failure into one line on stderr and exit status 2.
pub fn report(result: Result<(), Error>) -> ExitCode {
    let message = match result {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader has seen enough, as in `| head`.
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Error::Io(error)) => error.to_string(),
        Err(Error::Input(message)) => message,
    };
    // `eprintln!` would panic on a closed stderr.
    let _ = writeln!(io::stderr(), "error: {message}");
    ExitCode::from(2)
}
