//! Pipes: output in the right order, endless input, and readers that leave.

use crate::program::{REACH, WALK, complaint, file_of, spawn, success};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;

#[test]
fn answers_come_before_the_complaint() {
    let (mut reader, writer) = io::pipe().unwrap();
    Command::new(REACH)
        .stdin(file_of("5 5 1 10\n5 5 1 x\n"))
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .status()
        .unwrap();
    let mut both = String::new();
    reader.read_to_string(&mut both).unwrap();
    assert!(both.starts_with("8\nerror: query 2: "), "{both}");
}

#[test]
fn each_answer_arrives_before_the_next_query_is_sent() {
    let mut child = spawn(REACH);
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (query, answer) in [("5 5 1 10", "8"), ("0 0 2 10", "10")] {
        writeln!(child.stdin.as_ref().unwrap(), "{query}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert_eq!(success(child.wait_with_output().unwrap()), "");
}

#[test]
fn an_endless_token_is_refused_without_reading_it_all() {
    let mut child = spawn(WALK);
    let mut token = io::repeat(b'7').take(100 << 20);
    let sent = io::copy(&mut token, child.stdin.as_mut().unwrap());
    assert_eq!(sent.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    let output = child.wait_with_output().unwrap();
    assert!(complaint(&output).ends_with(&format!("not \"{}...\"", "7".repeat(40))));
}

#[test]
fn a_closed_stdout_ends_the_run_quietly() {
    for (program, query) in [(WALK, "5 5 5 5 3 2\n"), (REACH, "5 5 1 10\n")] {
        let mut child = spawn(program);
        drop(child.stdout.take());
        let stdin = child.stdin.as_mut().unwrap();
        let gone = (0..10_000_000).any(|_| stdin.write_all(query.as_bytes()).is_err());
        assert!(gone, "{program} kept reading");
        assert_eq!(success(child.wait_with_output().unwrap()), "");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let output = Command::new(REACH)
        .stdin(file_of("5 5 1 10"))
        .stdout(std::fs::File::options().write(true).open("/dev/full").unwrap())
        .output()
        .unwrap();
    assert!(complaint(&output).contains("No space left"));
}
