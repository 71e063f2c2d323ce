//! A case on one screen. Every part has a limit on its lines, however large the files are.

use super::excerpt::{self, LABEL_WIDTH, LineLimits, content};
use super::style::{CYAN, DIM, cells, clip};
use super::{HANDFUL, Rerun, Theme, diff};
use crate::judge::compare::Mismatch;
use crate::judge::{
    CaseResult, Detail, Evidence, Outcome, Preview, ProblemResult, SCREENS, SourceLine,
};
use crate::run::{Dialogue, Side};
use crate::support::text::{counted, escape, printable, shown};
use crate::support::verdict::Verdict;

const MESSAGE_LINES: usize = 9;
const MAX_WARNINGS: usize = 3;

/// How much of each part a screen has.
struct ScreenLimits {
    file: LineLimits,
    stderr: LineLimits,
    dialogue_lines: usize,
}

impl ScreenLimits {
    fn of(detail: Detail) -> Self {
        let room = |whole, head, tail| LineLimits { whole, head, tail };
        match detail {
            Detail::Failures => {
                Self { file: room(20, 3, 0), stderr: room(30, 5, 5), dialogue_lines: 8 }
            }
            Detail::Everything => {
                Self { file: room(100, 20, 0), stderr: room(100, 20, 20), dialogue_lines: 100 }
            }
        }
    }
}

/// The first few problems that could not run and the first few failed cases, or else all cases.
/// Outputs that were not compared are shown too, unless there are many problems.
pub fn screens(theme: Theme, outcome: &Outcome, rerun: &Rerun) -> String {
    let shows_all = outcome.detail == Detail::Everything;
    let shows_passes = shows_all || outcome.problems.len() <= HANDFUL;
    let (mut text, mut setups, mut failures) = (String::new(), 0, 0);
    for problem in &outcome.problems {
        if let Some(failure) = &problem.setup_failure {
            setups += 1;
            if shows_all || setups <= HANDFUL {
                text += &format!("\n{}", super::setup_failure(theme, &problem.name, failure));
            }
        }
        for result in problem.cases.iter().filter(|case| case.evidence.is_some()) {
            let is_pass = result.verdict.is_pass();
            failures += usize::from(!is_pass);
            let is_shown = if is_pass { shows_passes } else { shows_all || failures <= SCREENS };
            if is_shown {
                let rerun = rerun.command(&problem.handle, &result.name);
                text += &format!("\n{}", case(theme, problem, result, rerun, outcome.detail));
            }
        }
    }
    let unseen = setups.saturating_sub(HANDFUL) + failures.saturating_sub(SCREENS);
    if unseen > 0 && !shows_all {
        let rest = counted(unseen, "more failure");
        text += &format!("\n{rest} in the list above; name a case to see it in full\n");
    }
    if text.is_empty() { text } else { text + "\n" }
}

pub fn case(
    theme: Theme,
    problem: &ProblemResult,
    result: &CaseResult,
    rerun: String,
    detail: Detail,
) -> String {
    let Some(evidence) = &result.evidence else {
        return String::new();
    };
    let mut text = heading(theme, result.verdict, &format!("{}/{}", problem.name, result.name));
    text += &first_lines(theme, &evidence.message, MESSAGE_LINES);
    text += &fields(theme, evidence, &ScreenLimits::of(detail));
    if result.verdict.is_pass() {
        return text;
    }
    let room = 2 * (theme.width - LABEL_WIDTH);
    let warnings = few_warnings(&problem.warnings);
    text += &field(theme, "warning", warnings.iter().map(|line| clip(line, room)));
    let debugging = "add --debug to look for overflow and bad indexing, with the source line";
    let advice = evidence.hint.as_deref().or(evidence.worth_debugging.then_some(debugging));
    text +=
        &field(theme, "site", evidence.site_rule.iter().flat_map(|it| theme.wrap(it, LABEL_WIDTH)));
    text += &hint(theme, advice);
    text += &field(theme, "debug", evidence.debugger.clone());
    text + &field(theme, "rerun", [rerun])
}

fn fields(theme: Theme, evidence: &Evidence, limits: &ScreenLimits) -> String {
    let mut text = String::new();
    if let Some(mismatch) = &evidence.mismatch {
        text += &diff::draw(theme, mismatch, ["expected", "output"]);
    }
    text += &source_lines(theme, evidence.source_line.as_ref(), &evidence.callers);
    if let Some(dialogue) = &evidence.dialogue {
        text += &field(theme, "talk", end_of_dialogue(theme, dialogue, limits.dialogue_lines));
    }
    let titled = |label, title: Option<String>, preview: Option<&Preview>, room| {
        let rows = preview.into_iter().flat_map(|preview| excerpt::draw(theme, preview, room));
        field(theme, label, title.into_iter().chain(rows))
    };
    let title =
        evidence.input_file.as_ref().map(|(path, size)| format!("{} ({size})", shown(path)));
    // When the failing test is known, show it instead of the start of a long input.
    let is_short =
        |input: &Preview| input.line_count.is_some_and(|count| count <= limits.file.whole / 2);
    let input = evidence.input.as_ref().filter(|input| evidence.test.is_none() || is_short(input));
    text += &titled("input", title, input, limits.file);
    if let Some((number, test)) = &evidence.test {
        let title = format!("number {number} of that input");
        text += &titled("test", Some(title), Some(test), limits.file);
    }
    let part = if evidence.is_stderr_saved_in_part { "its start is " } else { "" };
    let saved =
        evidence.saved_stderr.as_ref().map(|path| format!("{part}saved in {}", shown(path)));
    text += &titled("stderr", saved, evidence.stderr.as_ref(), limits.stderr);
    let saved = evidence.saved_output.as_ref().map(|path| format!("saved in {}", shown(path)));
    text += &titled("output", saved, evidence.output.as_ref(), limits.file);
    text + &titled("expected", None, evidence.expected.as_ref(), limits.file)
}

/// The start of a message, with a mark if there is more.
pub fn first_lines(theme: Theme, message: &str, limit: usize) -> String {
    let lines = message.lines().take(limit).map(|line| clip(line, 3 * theme.width) + "\n");
    let left_out = message.lines().count().saturating_sub(limit);
    let mark = theme.paint(DIM, format!("… and {}", counted(left_out, "more line"))) + "\n";
    lines.chain((left_out > 0).then_some(mark)).collect()
}

pub fn few_warnings(warnings: &[String]) -> Vec<String> {
    let (shown, rest) = warnings.split_at(warnings.len().min(MAX_WARNINGS));
    let mark = (!rest.is_empty()).then(|| format!("… and {}", counted(rest.len(), "more warning")));
    shown.iter().cloned().chain(mark).collect()
}

/// What `bless --overwrite` is about to change.
pub fn changes(theme: Theme, mismatch: &Mismatch) -> String {
    diff::draw(theme, mismatch, ["old", "new"])
}

/// A text that belongs to no case's screen.
pub fn quoted(theme: Theme, label: &str, text: &[u8]) -> String {
    let room = ScreenLimits::of(Detail::Failures).file;
    field(theme, label, excerpt::draw(theme, &Preview::of_text(text), room))
}

pub fn heading(theme: Theme, verdict: Verdict, name: &str) -> String {
    let title = format!("{verdict} {}", escape(name.as_bytes()));
    let rule = "─".repeat(theme.width.min(78).saturating_sub(cells(&title) + 4));
    let title = theme.in_color_of(verdict, title);
    format!("{} {title} {}\n", theme.paint(DIM, "──"), theme.paint(DIM, rule))
}

pub fn hint(theme: Theme, hint: Option<&str>) -> String {
    field(theme, "hint", hint.into_iter().flat_map(|hint| theme.wrap(hint, LABEL_WIDTH)))
}

/// A label, with its lines in a column beside it. Nothing if there are no lines.
pub fn field(theme: Theme, label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let mut margin = theme.paint(CYAN, format_args!("{label:LABEL_WIDTH$}"));
    let mut text = String::new();
    for line in lines {
        text += &format!("{}{line}\n", std::mem::replace(&mut margin, " ".repeat(LABEL_WIDTH)));
    }
    text
}

fn end_of_dialogue(theme: Theme, dialogue: &Dialogue, limit: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (side, said) in dialogue.turns() {
        let speaker = if *side == Side::Solution { "solution  " } else { "interactor" };
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            let unfinished = if line.ends_with(b"\n") { "" } else { " (no line break)" };
            lines.push(content(theme, &format!("{speaker}  {}{unfinished}", printable(line))));
        }
    }
    if lines.is_empty() {
        return vec!["neither side printed anything".to_owned()];
    }
    let left_out = lines.len().saturating_sub(limit);
    let mark = (left_out > 0 || dialogue.is_cut).then(|| theme.paint(DIM, "… earlier lines"));
    mark.into_iter().chain(lines.drain(left_out..)).collect()
}

/// The line at which a solution crashed or was stopped, and those that led there.
pub(super) fn source_lines(
    theme: Theme,
    innermost: Option<&SourceLine>,
    callers: &[SourceLine],
) -> String {
    let code = |line: &SourceLine| printable(line.code.as_bytes());
    let source = innermost.into_iter().flat_map(|line| {
        [format!("{}:{}", shown(&line.path), line.number), content(theme, &code(line))]
    });
    let callers =
        callers.iter().map(|line| content(theme, &format!("line {}: {}", line.number, code(line))));
    field(theme, "source", source) + &field(theme, "callers", callers)
}
