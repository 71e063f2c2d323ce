//! What `judge stress` shows of its search, and of the input that it ended with.

mod largest;
mod search;

use std::path::Path;

pub use largest::line;
pub use search::{failed, interrupted, no_failure, progress};

use super::examine::NotACase;
use super::shrinking::{ShrinkEnd, Shrunk};
use super::trial::Counterexample;
use crate::judge::{Detail, ProblemResult};
use crate::problem::Case;
use crate::report::{Theme, screen};
use crate::support::text::{counted, shown};
use crate::support::verdict::Verdict;

/// The first line of `judge shrink`.
pub fn stored(theme: Theme, verdict: Verdict, case: &Case, example: &Counterexample) -> String {
    format!("{} on {}, an input of {}", theme.verdict(verdict), case.name, tokens(example))
}

fn tokens(example: &Counterexample) -> String {
    counted(example.token_count(), "token")
}

/// How the search for a smaller input went.
pub fn shrinking(shrunk: &Shrunk, original: &Counterexample) -> String {
    let tokens = tokens(shrunk.smaller.as_ref().unwrap_or(original));
    let candidates = counted(shrunk.candidates, "candidate");
    match &shrunk.ending {
        ShrinkEnd::Minimal if shrunk.candidates == 0 && shrunk.is_valid => {
            "not shrunk: it is as small as can be".to_owned()
        }
        ShrinkEnd::Minimal if shrunk.candidates == 0 => {
            "not shrunk: no change is known to be safe".to_owned()
        }
        ShrinkEnd::Minimal if shrunk.smaller.is_none() => {
            format!("not shrunk: none of {candidates} fails in the same way")
        }
        ShrinkEnd::BruteTooSlow => format!(
            "stopped at {tokens} after {candidates}: the brute force is too slow on this, and no \
             part that it can answer fails"
        ),
        ShrinkEnd::Minimal => format!("shrunk to {tokens} after {candidates}"),
        ShrinkEnd::OutOfBudget => {
            format!("shrunk to {tokens}, and gave up after {candidates}; a smaller input may exist")
        }
        ShrinkEnd::Aborted(why) => {
            format!("{} after {candidates}; the best so far has {tokens}", why.message())
        }
    }
}

/// The failure screen of the new input at `path`.
pub fn saved(
    theme: Theme,
    problem: &ProblemResult,
    example: &Counterexample,
    path: &Path,
    not_a_case: Option<&NotACase>,
    rerun: String,
) -> String {
    let with_answer = if example.answer.is_some() { ", with the brute force's answer" } else { "" };
    let screen = screen::case(theme, problem, &example.result, rerun, Detail::Failures);
    match not_a_case {
        None => format!("saved as {}{with_answer}\n\n{screen}", shown(path)),
        Some(why) => {
            format!("kept in {}{with_answer}, and not as a case:\n{why}\n\n{screen}", shown(path))
        }
    }
}

/// A smaller input that nothing has validated, and that is kept at `path` rather than as a case.
pub fn guess(theme: Theme, example: &Counterexample, path: &Path) -> String {
    let title = format!("a smaller input that fails too, kept in {}", shown(path));
    let message =
        example.result.evidence.iter().filter_map(|evidence| evidence.message.lines().next());
    screen::field(theme, "guess", [title])
        + &screen::quoted(theme, "", &example.input)
        + &screen::field(theme, "", message.map(str::to_owned))
}
