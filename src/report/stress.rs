//! What `judge stress` shows of its search, and of the input that it ended with.

use std::path::Path;
use std::time::Duration;

use super::{Rerun, Theme, screen};
use crate::judge::{Detail, ProblemResult};
use crate::limits::Time;
use crate::stress::{Counterexample, Ending, Found, Plan, Searched, Shrunk};
use crate::text::{counted, shown};
use crate::verdict::Verdict;

pub fn search(theme: Theme, plan: Plan, searched: &Searched, elapsed: Duration) -> String {
    let repeat = format!("(--seed {} --runs {})", plan.seed, plan.runs);
    match searched {
        Searched::Failed(found) => {
            let Found { run, command, example } = &**found;
            let verdict = theme.in_color_of(example.result.verdict, example.result.verdict);
            let tokens = counted(example.token_count(), "token");
            format!("{verdict} on run {run}, `{command}`, an input of {tokens} {repeat}")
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

/// How the search for a smaller input went.
pub fn shrinking(shrunk: &Shrunk, original: &Counterexample) -> String {
    let best = shrunk.smaller.as_ref().unwrap_or(original);
    let (tokens, candidates) =
        (counted(best.token_count(), "token"), counted(shrunk.candidates, "candidate"));
    match &shrunk.ending {
        Ending::Minimal if shrunk.candidates == 0 => {
            "not shrunk: no change is known to be safe".to_owned()
        }
        Ending::Minimal => format!("shrunk to {tokens} after {candidates}"),
        Ending::OutOfBudget => {
            format!("shrunk to {tokens}, and gave up after {candidates}; a smaller input may exist")
        }
        Ending::CutShort(why) => {
            format!("{} after {candidates}; the best so far has {tokens}", why.message())
        }
    }
}

/// The failure screen of the new case at `path`.
pub fn saved(
    theme: Theme,
    problem: &ProblemResult,
    example: &Counterexample,
    path: &Path,
    rerun: &Rerun,
) -> String {
    let with_answer = if example.answer.is_some() { ", with the brute force's answer" } else { "" };
    let screen = screen::case(theme, problem, &example.result, rerun, Detail::Failures);
    format!("saved as {}{with_answer}\n\n{screen}", shown(path))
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
