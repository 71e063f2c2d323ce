//! An input that the user types, pastes or pipes in.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::report::Console;
use crate::run::{END_OF_INPUT, LONGEST_TYPED_LINE, Runner};
use crate::support::error::{Error, FileContext, Result};
use crate::support::text::matches_any;

pub fn read_stdin(console: &Console) -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        console.eprintln(format!(
            "type or paste the input, then press {END_OF_INPUT} on an empty line"
        ));
    }
    let input = read_to_end_of_input()?;
    if input.is_empty() {
        return Err(Error::new("stdin was empty")
            .help("pipe an input in, or give --input FILE, which may be empty"));
    }
    Ok(input)
}

/// Asks a user at a terminal for one more text. `None` if there is no terminal or no answer.
pub fn ask(console: &Console, question: &str) -> Result<Option<Vec<u8>>> {
    if !io::stdin().is_terminal() {
        return Ok(None);
    }
    console.eprintln(question);
    Ok(Some(read_to_end_of_input()?).filter(|text| !text.trim_ascii().is_empty()))
}

/// Asks a question at the terminal. Only a yes counts, and Ctrl-C ends the wait.
pub fn confirm(console: &Console, question: &str, runner: &Runner) -> Result<bool> {
    console.eprintln(question);
    // Once programs have run, Ctrl-C is caught, and would not interrupt a read on this thread.
    let (sender, replies) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(io::stdin().lines().next()))?;
    loop {
        match replies.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) => runner.check_cancelled()?,
            Ok(Some(Ok(line))) => return Ok(matches_any("y yes", &line.trim().to_lowercase())),
            _ => return Ok(false),
        }
    }
}

pub fn read_to_end_of_input() -> Result<Vec<u8>> {
    let mut text = Vec::new();
    // `read_to_end` starts with small reads, and a Windows console would cut the line to fit them.
    loop {
        let count =
            io::stdin().lock().read_until(b'\n', &mut text).on_file("read", Path::new("stdin"))?;
        if count == 0 || !text.ends_with(b"\n") {
            break;
        }
    }
    let is_cut = |line: &[u8]| line.len() >= LONGEST_TYPED_LINE;
    if io::stdin().is_terminal() && text.split(|&byte| byte == b'\n').any(is_cut) {
        return Err(Error::new(format!(
            "the terminal cut a line off at {LONGEST_TYPED_LINE} bytes"
        ))
        .help("save the text in a file, and give that instead"));
    }
    Ok(text)
}
