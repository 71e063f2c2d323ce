//! Runs a program as a user would.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Seek, Write};
use std::process::{Child, Command, Output, Stdio};

pub const WALK: &str = env!("CARGO_BIN_EXE_knight-walk");
pub const REACH: &str = env!("CARGO_BIN_EXE_knight-reach");

pub fn file_of(input: impl AsRef<[u8]>) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    file
}

pub fn run(program: impl AsRef<OsStr>, input: impl AsRef<[u8]>) -> Output {
    Command::new(program).stdin(file_of(input)).output().unwrap()
}

/// Starts `program` with a pipe on each of its three streams.
pub fn spawn(program: &str) -> Child {
    Command::new(program)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The stdout of a run that must succeed without a word on stderr.
#[track_caller]
pub fn success(output: Output) -> String {
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The message of a run that must end with status 2 and one line on stderr.
#[track_caller]
pub fn complaint(output: &Output) -> &str {
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    let stderr = str::from_utf8(&output.stderr).unwrap();
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
    stderr.strip_prefix("error: ").unwrap().trim_end()
}
