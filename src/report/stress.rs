//! What `judge stress` shows of its search, and of the input that it ended with.

use std::path::Path;
use std::time::Duration;

use super::screen::{self, content};
use super::{Rerun, Theme};
use crate::limits::Time;
use crate::stress::{Ending, GeneratorArgs, Plan, Searched, Shrunk};
use crate::text::{counted, printable, shown};
use crate::verdict::Verdict;

pub fn search(theme: Theme, plan: Plan, searched: &Searched, elapsed: Duration) -> String {
    let repeat = format!("(--seed {} --runs {})", plan.seed, plan.runs);
    match searched {
        Searched::Failed(found) => {
            let (verdict, GeneratorArgs { seed, size }) =
                (found.example.result.verdict, found.args);
            let (verdict, run) = (theme.in_color_of(verdict, verdict), found.run);
            let tokens = counted(found.example.token_count(), "token");
            format!("{verdict} on run {run}, `gen {seed} {size}`, an input of {tokens} {repeat}")
        }
        Searched::Passed { distinct } => {
            let (passed, runs) =
                (theme.in_color_of(Verdict::Accepted, "passed:"), counted(plan.runs, "run"));
            let mut text = format!("{passed} no failure in {runs} in {} {repeat}", Time(elapsed));
            if *distinct == 1 && plan.runs > 1 {
                let doubt = "the generator printed the same input every time; does it use SEED?";
                text += &format!("\n{}", theme.warning(doubt));
            }
            text
        }
    }
}

/// The failure screen, with the whole input if it is as small as it should be by now.
pub fn result(theme: Theme, problem: &str, shrunk: &Shrunk, saved: &Path, rerun: &Rerun) -> String {
    const LINES: usize = 12;
    let example = &shrunk.example;
    let (tokens, candidates) =
        (counted(example.token_count(), "token"), counted(shrunk.candidates, "candidate"));
    let mut text = match &shrunk.ending {
        Ending::Minimal if shrunk.candidates == 0 => {
            "not shrunk: no change is known to be safe\n".to_owned()
        }
        Ending::Minimal => format!("shrunk to {tokens} after {candidates}\n"),
        Ending::OutOfBudget => format!(
            "shrunk to {tokens}, and gave up after {candidates}; a smaller input may exist\n"
        ),
        Ending::CutShort(why) => {
            format!("{} after {candidates}; the best so far has {tokens}\n", why.message())
        }
    };
    let with_answer = if example.answer.is_some() { ", with the brute force's answer" } else { "" };
    text += &format!("saved as {}{with_answer}\n\n", shown(saved));

    let lines: Vec<&[u8]> =
        example.input.split_inclusive(|&byte| byte == b'\n').take(LINES + 1).collect();
    let mut input: Vec<String> =
        lines.iter().take(LINES).map(|line| content(theme, &printable(line))).collect();
    input.extend((lines.len() > LINES).then(|| content(theme, "…")));
    text + &screen::case_with_input(theme, problem, &example.result, input, rerun)
}
