//! When a debug build is worth suggesting, and how to open a case of one in a debugger.

use std::path::Path;

use super::{Evidence, Solution};
use crate::problem::Source;
use crate::problem::settings::Family;
use crate::run::{End, find_executable};
use crate::support::text::{shell_word, shown};
use crate::support::verdict::Verdict;

/// The functions at which a debugger is to stop.
#[derive(Clone)]
pub struct Breakpoints {
    entry: String,
    /// Is called when a check fails.
    failure: &'static str,
}

impl Breakpoints {
    pub fn of(source: &Source) -> Option<Self> {
        let (entry, failure) = match source.language.family {
            Family::C => ("main".to_owned(), "__sanitizer::Die"),
            Family::Rust => {
                (format!("{}::main", source.crates.own_name()), "core::panicking::panic_fmt")
            }
            _ => return None,
        };
        Some(Self { entry, failure })
    }
}

/// Whether run-time checks could explain a failure that nothing else does: a crash at no known
/// line, or a wrong answer among integers that are large enough to overflow.
pub fn could_tell_more(evidence: &Evidence, verdict: Verdict, end: End) -> bool {
    // The square of a shorter number fits in 32 bits.
    const DIGITS: usize = 5;
    let has_large_number = |text: &[u8]| {
        let mut numbers = text.split(|&byte| !byte.is_ascii_digit() && byte != b'.');
        numbers.any(|number| number.len() >= DIGITS && !number.contains(&b'.'))
    };
    match verdict {
        _ if evidence.hint.is_some() || evidence.source_line.is_some() => false,
        Verdict::RuntimeError => matches!(end, End::Signalled(_)),
        Verdict::WrongAnswer => {
            has_large_number(evidence.message.as_bytes())
                || evidence.input.as_ref().is_some_and(|input| has_large_number(&input.text))
        }
        _ => false,
    }
}

/// A command that starts the solution on `input` in gdb or lldb, and stops at its first line. It
/// stops again at a failed check.
pub fn command(solution: &Solution, input: &Path) -> Option<String> {
    let Breakpoints { entry, failure } = solution.breakpoints.as_ref()?;
    let [binary] = &solution.program.argv[..] else { return None };
    if solution.program.files.are_used() {
        return None;
    }
    let (binary, input) = (shell_word(&shown(Path::new(binary))), shell_word(&shown(input)));
    let has = |tool| find_executable(Path::new(tool)).is_some();
    let (tool, option, start) = if has("lldb") && (cfg!(target_os = "macos") || !has("gdb")) {
        ("lldb", "-o", format!("process launch -i {input}"))
    } else {
        ("gdb -q", "-ex", format!("run < {input}"))
    };
    let steps = [format!("b {entry}"), start, format!("b {failure}")];
    let steps = steps.map(|step| format!("{option} {}", shell_word(&step)));
    Some(format!("{tool} {} {binary}", steps.join(" ")))
}
