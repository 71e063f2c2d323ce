//! An input that the user types, pastes or pipes in.

use std::io::{self, BufRead, IsTerminal};
use std::path::Path;

use crate::report::Console;
use crate::run::{END_OF_INPUT, LONGEST_TYPED_LINE};
use crate::support::error::{Error, FileContext, Result};

pub fn read_stdin(console: &Console) -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        console.eprintln(format!(
            "type or paste the input, then press {END_OF_INPUT} on an empty line"
        ));
    }
    let mut input = Vec::new();
    // `read_to_end` starts with small reads, and a Windows console would cut the line to fit them.
    loop {
        let count =
            io::stdin().lock().read_until(b'\n', &mut input).on_file("read", Path::new("stdin"))?;
        if count == 0 || !input.ends_with(b"\n") {
            break;
        }
    }
    if input.is_empty() {
        return Err(Error::new("stdin was empty")
            .help("pipe an input in, or give --input FILE, which may be empty"));
    }
    let is_cut = |line: &[u8]| line.len() >= LONGEST_TYPED_LINE;
    if io::stdin().is_terminal() && input.split(|&byte| byte == b'\n').any(is_cut) {
        return Err(Error::new(format!(
            "the terminal cut a line off at {LONGEST_TYPED_LINE} bytes"
        ))
        .help("save the input in a file, and pipe that in"));
    }
    Ok(input)
}
