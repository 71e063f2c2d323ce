//! Reads the cause and the place of a crash from what a runtime or a sanitizer wrote to stderr.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::run::{End, Run, signals};
use crate::support::files::TextFile;
use crate::support::text::matches_pattern;

/// The lines with which runtimes report that they got no memory.
const FAILED_ALLOCATION: [&str; 11] = [
    "*memory allocation of * bytes failed",
    "*terminat* 'std::bad_alloc'",
    "*std::bad_alloc",
    "MemoryError",
    "MemoryError: *",
    "numpy*MemoryError: *",
    "*java.lang.OutOfMemoryError: *",
    "*AddressSanitizer: out-of-memory*",
    "*AddressSanitizer: allocation-size-too-big*",
    "*runtime: out of memory*",
    "*JavaScript heap out of memory",
];

/// Each fits the end of a line that tells the cause. The most telling come first.
const CAUSES: [&str; 10] = [
    "runtime error: *",
    "panic: *",
    "Assertion *",
    "assertion * failed: *",
    "what(): *",
    "terminate called *",
    "uncaught exception of type *",
    "AddressSanitizer: *",
    "overflowed its stack*",
    "Exception in thread *",
];

#[derive(Clone)]
pub struct SourceLine {
    pub path: PathBuf,
    pub number: usize,
    pub code: String,
}

pub fn failed_to_allocate(stderr: &[u8]) -> bool {
    allocation_failure(&String::from_utf8_lossy(stderr)).is_some()
}

fn allocation_failure(stderr: &str) -> Option<&str> {
    let reports = |line: &&str| FAILED_ALLOCATION.iter().any(|form| matches_pattern(form, line));
    python_exception(stderr).unwrap_or(stderr).lines().map(str::trim_end).find(reports)
}

/// The one line that best says what went wrong.
pub fn cause(stderr: &str) -> Option<String> {
    let lines: Vec<&str> = stderr.lines().map(str::trim).collect();
    if let Some(index) = lines.iter().position(|line| line.contains(" panicked at ")) {
        // Before Rust 1.73 the message stood in quotes on the same line.
        let quoted = lines[index].split_once(" panicked at '").map(|(_, rest)| rest);
        let old = quoted.map(|rest| rest.rsplit_once("', ").map_or(rest, |(message, _)| message));
        return Some(format!("panicked: {}", old.or(lines.get(index + 1).copied()).unwrap_or("")));
    }
    if let Some(exception) = python_exception(stderr) {
        return Some(exception.to_owned());
    }
    // The checked C++ library wraps its message over a paragraph.
    if let Some(index) = lines.iter().position(|line| line.starts_with("Error: ")) {
        let paragraph = lines[index..].iter().take(3).take_while(|line| !line.is_empty());
        return Some(paragraph.copied().collect::<Vec<_>>().join(" "));
    }
    // Node.js names the exception above its stack.
    let above_stack =
        lines.windows(2).find(|pair| pair[0].contains("Error: ") && pair[1].starts_with("at "));
    let from_marker = |form: &&str| {
        let marker = form.split('*').next()?;
        let mut ends = lines.iter().filter_map(|line| Some(&line[line.find(marker)?..]));
        ends.find(|end| matches_pattern(form, end))
    };
    let found = CAUSES
        .iter()
        .find_map(from_marker)
        .or(above_stack.map(|pair| pair[0]))
        .or_else(|| allocation_failure(stderr))?;
    // Drop a sanitizer's addresses, which differ from run to run.
    let words = [" on address 0x", " on unknown address 0x"]
        .iter()
        .fold(found, |line, noise| line.split_once(noise).map_or(line, |(words, _)| words));
    Some(words.to_owned())
}

/// Whether the run ended as it would have if its stack were too small.
pub fn may_be_stack_overflow(run: &Run) -> bool {
    const REPORTS: [&str; 4] = [
        "StackOverflowError",
        "overflowed its stack",
        "AddressSanitizer: stack-overflow",
        "Maximum call stack size",
    ];
    let stderr = String::from_utf8_lossy(&run.stderr.kept);
    matches!(run.end, End::Signalled(signal) if signals::may_be_stack_overflow(signal))
        || REPORTS.iter().any(|report| stderr.contains(report))
}

pub fn python_exception(stderr: &str) -> Option<&str> {
    stderr.lines().last().filter(|_| stderr.contains("Traceback (most recent call last)"))
}

/// Whether an uncaught exception is one that no output of a solution could have caused.
pub fn is_programming_error(stderr: &str) -> bool {
    const KINDS: [&str; 9] = [
        "ModuleNotFoundError*",
        "ImportError*",
        "NameError*",
        "FileNotFoundError*",
        "Exception in thread *FileNotFoundException*",
        "Exception in thread *NoSuchFileException*",
        "Exception in thread *NoClassDefFoundError*",
        "Error: Cannot find module *",
        "ReferenceError: *",
    ];
    let mut lines = python_exception(stderr).unwrap_or(stderr).lines();
    lines.any(|line| KINDS.iter().any(|kind| matches_pattern(kind, line)))
}

/// Whether a thread crashed, which leaves the exit status at 0.
pub fn lost_thread(stderr: &[u8]) -> bool {
    const REPORTS: [&str; 3] =
        ["Exception in thread *", "Exception ignored in thread *", "thread '*panicked at *"];
    let stderr = String::from_utf8_lossy(stderr);
    stderr.lines().any(|line| REPORTS.iter().any(|report| matches_pattern(report, line)))
}

/// The innermost line of `source` that the text points at.
pub fn source_line(stderr: &str, source: &Path) -> Option<SourceLine> {
    source_lines(stderr, source, 1).pop()
}

/// Up to `limit` different lines of `source` that the text points at, the innermost first.
pub fn source_lines(stderr: &str, source: &Path, limit: usize) -> Vec<SourceLine> {
    let Some(name) = source.file_name().and_then(|name| name.to_str()) else { return Vec::new() };
    let number_at = |(at, _)| {
        let ends_longer_name = stderr[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        if ends_longer_name {
            return None;
        }
        let after = &stderr[at + name.len()..];
        let digits =
            [":", "\", line ", ", line "].iter().find_map(|mark| after.strip_prefix(mark))?;
        digits.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    let mut numbers: Vec<usize> = stderr.match_indices(name).filter_map(number_at).collect();
    // Python alone prints the outermost call first.
    if stderr.contains("most recent call last") {
        numbers.reverse();
    }
    let mut seen = HashSet::new();
    let text = TextFile::clean(source).read_to_string().unwrap_or_default();
    let line = |number: usize| {
        let code = text.lines().nth(number.checked_sub(1)?)?.trim().to_owned();
        Some(SourceLine { path: source.to_owned(), number, code })
    };
    numbers.into_iter().filter(|&number| seen.insert(number)).take(limit).filter_map(line).collect()
}

/// Splits stderr into the program's own part, and the stack that it printed at the time limit.
pub fn split_off_stack(stderr: &str) -> (&str, &str) {
    const OPENINGS: [&str; 4] = [
        "AddressSanitizer:DEADLYSIGNAL",
        "Fatal Python error: Aborted",
        "SIGABRT: abort",
        "\nSIGQUIT: stack",
    ];
    let start = OPENINGS.iter().filter_map(|opening| stderr.rfind(opening)).max();
    stderr.split_at(start.unwrap_or(stderr.len()))
}

/// Drops what buries a sanitizer's report: its dump of shadow memory, its summary, and the
/// frames of system libraries.
pub fn without_sanitizer_noise(stderr: &str) -> String {
    const SYSTEM: [&str; 7] = [" /usr/", " (/", " ../", " __", " std::", " nptl/", " stdlib/"];
    const TRAILERS: [&str; 3] =
        ["SUMMARY: AddressSanitizer", "AddressSanitizer can not", "Shadow bytes around"];
    let is_system_frame = |line: &&str| {
        line.starts_with("    #")
            && line.contains(" 0x")
            && SYSTEM.iter().any(|mark| line.contains(mark))
    };
    let report =
        stderr.lines().take_while(|line| !TRAILERS.iter().any(|start| line.starts_with(start)));
    let kept: Vec<&str> = report.filter(|line| !is_system_frame(line)).collect();
    let mark = if kept.len() < stderr.lines().count() {
        "\n… without the sanitizer's details"
    } else {
        ""
    };
    kept.join("\n").trim_end().to_owned() + mark
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_read_in_its_old_form_and_its_new_one() {
        for stderr in [
            "thread 'main' panicked at 'lost', a.rs:1:1\nnote: run",
            "thread 'main' panicked at a.rs:1:1:\nlost",
        ] {
            assert_eq!(cause(stderr).unwrap(), "panicked: lost");
        }
    }
}
