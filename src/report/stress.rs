//! What `judge stress` shows of the input that it ended with.

use std::path::Path;

use super::screen::{self, content, field};
use super::{Look, Rerun};
use crate::stress::{Ending, Shrunk};
use crate::text::{counted, printable, shown};

/// The whole input, if it is as small as it should be by now, and then the failure on it.
pub fn result(look: Look, problem: &str, shrunk: &Shrunk, saved: &Path, rerun: &Rerun) -> String {
    const LINES: usize = 12;
    let example = &shrunk.example;
    let (tokens, candidates) =
        (counted(example.token_count(), "token"), counted(shrunk.candidates, "candidate"));
    let mut text = match &shrunk.ending {
        Ending::Minimal => format!("shrunk to {tokens} after {candidates}\n"),
        Ending::OutOfBudget => format!(
            "shrunk to {tokens}, and gave up after {candidates}; a smaller input may exist\n"
        ),
        Ending::CutShort(why) => {
            format!("{} after {candidates}; the best so far has {tokens}\n", why.message)
        }
    };
    text += &format!("\n{}", screen::case(look, problem, &example.result, rerun));

    let lines: Vec<&[u8]> =
        example.input.split_inclusive(|&byte| byte == b'\n').take(LINES + 1).collect();
    let mut drawn: Vec<String> =
        lines.iter().take(LINES).map(|line| content(look, &printable(line))).collect();
    drawn.extend((lines.len() > LINES).then(|| content(look, "…")));
    text += &field(look, "input", drawn);
    let with_answer =
        if example.answer.is_some() { ", with the brute force's answer beside it" } else { "" };
    text + &field(look, "saved", [format!("{}{with_answer}", shown(saved))])
}
