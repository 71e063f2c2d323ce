//! A failure on one screen. Every part has a fixed most lines, however large the files are.

use super::style::{CYAN, DIM, cells, clip};
use super::{Rerun, Theme, diff};
use crate::check::Mismatch;
use crate::judge::{CaseResult, Failure, Outcome, Preview};
use crate::process::{Dialogue, Side};
use crate::text::{counted, escape, printable, shown};
use crate::verdict::Verdict;

/// Failures beyond this many have only their line in the list.
const SCREENS: usize = 3;
const LABEL_WIDTH: usize = 8;
const MESSAGE_LINES: usize = 9;
const PREVIEW_LINES: usize = 3;
const STDERR_LINES: usize = 5;
const DIALOGUE_LINES: usize = 8;

/// Every obstacle, and the first few failed cases.
pub fn failures(theme: Theme, outcome: &Outcome, rerun: &Rerun) -> String {
    let mut text = String::new();
    let mut failed = 0;
    for problem in &outcome.problems {
        if let Some(obstacle) = &problem.obstacle {
            text += &format!("\n{}", super::obstacle(theme, &problem.name, obstacle));
        }
        for result in problem.cases.iter().filter(|case| case.failure.is_some()) {
            failed += 1;
            if failed <= SCREENS {
                text += &format!("\n{}", case(theme, &problem.name, result, rerun));
            }
        }
    }
    if failed > SCREENS {
        let rest = counted(failed - SCREENS, "more failure");
        text += &format!("\n{rest} in the list above; name a case to see it in full\n");
    }
    if text.is_empty() { text } else { text + "\n" }
}

pub(super) fn case(theme: Theme, problem: &str, result: &CaseResult, rerun: &Rerun) -> String {
    let input = result.failure.as_ref().and_then(|failure| failure.input.as_ref()).map(|input| {
        let title = format!("{} ({})", shown(&input.path), input.size);
        [vec![title], first_lines(theme, input)].concat()
    });
    case_with_input(theme, problem, result, input.unwrap_or_default(), rerun)
}

pub(super) fn case_with_input(
    theme: Theme,
    problem: &str,
    result: &CaseResult,
    input: Vec<String>,
    rerun: &Rerun,
) -> String {
    let Some(failure) = &result.failure else {
        return String::new();
    };
    let mut text = heading(theme, result.verdict, &format!("{problem}/{}", result.name));
    for line in failure.message.lines().take(MESSAGE_LINES) {
        text += &(clip(line, 3 * theme.width) + "\n");
    }
    text += &evidence(theme, failure, input);
    let debugging = "add --debug to look for overflow and bad indexing, with the source line";
    text += &hint(theme, failure.hint.as_deref().or(failure.worth_debugging.then_some(debugging)));
    text + &field(theme, "rerun", [rerun.command(problem, &result.name)])
}

fn evidence(theme: Theme, failure: &Failure, input: Vec<String>) -> String {
    let mut text = String::new();
    if let Some(mismatch) = &failure.mismatch {
        text += &diff::draw(theme, mismatch, ["expected", "output"]);
    }
    if let Some(line) = &failure.source_line {
        let place = format!("{}:{}", shown(&line.path), line.number);
        text += &field(theme, "source", [place, content(theme, &printable(line.code.as_bytes()))]);
    }
    if let Some(dialogue) = &failure.dialogue {
        text += &field(theme, "talk", last_words(theme, dialogue));
    }
    text += &field(theme, "input", input);
    let stderr: Vec<&str> = failure.stderr.lines().collect();
    text += &field(
        theme,
        "stderr",
        last(&stderr, STDERR_LINES).iter().map(|line| content(theme, line)),
    );

    let saved = failure.saved_output.iter().map(|path| format!("saved in {}", shown(path)));
    text + &field(
        theme,
        "output",
        saved.chain(failure.output.iter().flat_map(|output| first_lines(theme, output))),
    )
}

/// What `bless --overwrite` is about to change.
pub fn changes(theme: Theme, mismatch: &Mismatch) -> String {
    diff::draw(theme, mismatch, ["old", "new"])
}

pub(super) fn heading(theme: Theme, verdict: Verdict, name: &str) -> String {
    let title = format!("{verdict} {}", escape(name.as_bytes()));
    let rule = "─".repeat(theme.width.min(78).saturating_sub(cells(&title) + 4));
    format!(
        "{} {} {}\n",
        theme.paint(DIM, "──"),
        theme.in_color_of(verdict, title),
        theme.paint(DIM, rule)
    )
}

pub(super) fn hint(theme: Theme, hint: Option<&str>) -> String {
    field(theme, "hint", hint.into_iter().flat_map(|hint| theme.wrap(hint, LABEL_WIDTH)))
}

/// A label, with its lines in a column beside it. Nothing if there are no lines.
pub(super) fn field(theme: Theme, label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let mut margin = theme.paint(CYAN, format_args!("{label:LABEL_WIDTH$}"));
    let mut text = String::new();
    for line in lines {
        text += &format!("{}{line}\n", std::mem::replace(&mut margin, " ".repeat(LABEL_WIDTH)));
    }
    text
}

/// A line that comes from a file or a program, set off from our own words.
pub(super) fn content(theme: Theme, line: &str) -> String {
    format!("{} {}", theme.paint(DIM, "│"), clip(line, theme.width - LABEL_WIDTH - 2))
}

fn first_lines(theme: Theme, preview: &Preview) -> Vec<String> {
    let lines = preview.start.real_lines();
    let mut drawn: Vec<String> = lines
        .iter()
        .take(PREVIEW_LINES)
        .map(|line| content(theme, &printable(&line.text)))
        .collect();
    // An ellipsis would take the same room as one last line.
    match lines.get(PREVIEW_LINES..).unwrap_or_default() {
        [] => {}
        [only] => drawn.push(content(theme, &printable(&only.text))),
        _ => drawn.push(content(theme, "…")),
    }
    drawn
}

fn last_words(theme: Theme, dialogue: &Dialogue) -> Vec<String> {
    let mut lines = Vec::new();
    for (side, said) in dialogue.turns() {
        let speaker = if *side == Side::Solution { "solution  " } else { "interactor" };
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            let unfinished = if line.ends_with(b"\n") { "" } else { " (no line break)" };
            lines.push(content(theme, &format!("{speaker}  {}{unfinished}", printable(line))));
        }
    }
    if lines.is_empty() {
        vec!["neither side printed anything".to_owned()]
    } else {
        last(&lines, DIALOGUE_LINES).to_vec()
    }
}

fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}
