//! What `judge verify` shows to people, and the score of `judge --package`.

use std::collections::BTreeSet;
use std::time::Duration;

use super::style::{BOLD, DIM, cells};
use super::{Rerun, Theme, screen};
use crate::error::Error;
use crate::judge::Detail;
use crate::limits::Time;
use crate::problem::{Group, Package, Source, Submission};
use crate::settings::Family;
use crate::text::{counted, escape, shell_word, shown};
use crate::verdict::{Status, Verdict};
use crate::verify::{Complaint, Fate, Stage, Standing, Tally, Verification};

/// One problem of `judge verify`.
pub struct Verified {
    pub name: String,
    pub outcome: Result<(Package, Verification), Error>,
}

impl Verified {
    pub fn submissions(&self) -> impl Iterator<Item = (&Submission, &Fate)> {
        self.outcome
            .iter()
            .flat_map(|(package, verification)| package.submissions.iter().zip(&verification.fates))
    }

    /// What is wrong with the problem itself.
    pub fn fault(&self) -> Option<&Error> {
        self.outcome.as_ref().map_or_else(Some, |(_, verification)| verification.flaw.as_ref())
    }
}

/// Having run nothing is no pass.
pub fn status(all: &[Verified]) -> Status {
    let of_submissions =
        all.iter().flat_map(Verified::submissions).filter_map(|(_, fate)| fate.status());
    let faults = all.iter().filter_map(Verified::fault).map(|_| Status::Broken);
    of_submissions.chain(faults).max().unwrap_or(Status::Broken)
}

pub fn progress(problem: &str, stage: Stage, done: usize, total: usize) -> String {
    let work = match stage {
        Stage::Generating => "generating test files",
        Stage::Building => "compiling",
        Stage::Validating => "validating inputs",
        Stage::Timing => "timing the accepted submissions",
        Stage::Judging => "judging",
    };
    format!("{problem}: {work}, {done} of {total}")
}

/// The table of one problem, and then what has to be said of it.
pub fn problem(theme: Theme, verified: &Verified, rerun: &Rerun) -> String {
    let mut text = theme.paint(BOLD, escape(verified.name.as_bytes()));
    if let Ok((package, verification)) = &verified.outcome {
        let derived = verification
            .slowest
            .map(|slowest| format!(" (derived: {} × {})", Time(slowest), package.timing.factor));
        let judged = verified.submissions().filter(|(_, fate)| fate.status().is_some());
        let python = python(judged.flat_map(|(submission, _)| &submission.source));
        let facts = [
            counted(package.problem.cases.found.len(), "case"),
            format!("time limit {}{}", Time(verification.time_limit), derived.unwrap_or_default()),
        ];
        text += &format!(": {}\n", facts.into_iter().chain(python).collect::<Vec<_>>().join(", "));
        text += &table(theme, package, verified);
        for (submission, fate) in verified.submissions() {
            text += &remarks(theme, package, submission, fate, rerun);
        }
        text += &package.notes.iter().map(|note| theme.warning(note) + "\n").collect::<String>();
    }
    let fault = verified.fault().map(|error| {
        format!("\n{}", super::obstacle(theme, &verified.name, &error.clone().into()))
    });
    text + &fault.unwrap_or_default() + "\n"
}

/// Which interpreters these sources are run by, if any is Python.
pub fn python<'a>(sources: impl Iterator<Item = &'a Source>) -> Option<String> {
    let tools = sources
        .filter(|source| source.language.family == Family::Python)
        .map(|source| source.language.run[0].as_str());
    let named =
        |tool: &str| format!("{} ({tool})", if tool.contains("pypy") { "PyPy" } else { "CPython" });
    let tools: Vec<String> = BTreeSet::from_iter(tools).into_iter().map(named).collect();
    (!tools.is_empty()).then(|| format!("Python under {}", tools.join(" and ")))
}

/// A text, and the verdict whose colour it has.
type Cell = (String, Option<Verdict>);

fn table(theme: Theme, package: &Package, verified: &Verified) -> String {
    const MOST_COLUMNS: usize = 12;
    let mut groups = package.subtasks();
    if groups.len() > MOST_COLUMNS {
        groups = package.groups.subgroups().take(MOST_COLUMNS).collect();
    }
    let titles = ["", "", "verdict", "slowest"]
        .into_iter()
        .chain(groups.iter().map(|group| short_name(group)));
    let mut rows: Vec<Vec<Cell>> = vec![titles.map(|title| (title.to_owned(), None)).collect()];
    for (submission, fate) in verified.submissions() {
        let name = (submission.name.clone(), None);
        let Fate::Judged { standing, complaint, .. } = fate else {
            rows.push(vec![("-".to_owned(), None), name, ("skipped".to_owned(), None)]);
            continue;
        };
        let (whole, verdict) = (standing.tally(&package.groups), standing.result.verdict());
        let sign = if complaint.is_none() {
            ("ok", Verdict::Accepted)
        } else {
            ("BAD", Verdict::WrongAnswer)
        };
        let score = whole.score.map_or_else(String::new, |score| format!(" {}", points(score)));
        let slowest = whole.verdict.map_or_else(String::new, |_| seconds(whole.slowest));
        let start = [
            (sign.0.to_owned(), Some(sign.1)),
            name,
            (format!("{verdict}{score}"), Some(verdict)),
            (slowest, None),
        ];
        rows.push(
            start
                .into_iter()
                .chain(groups.iter().map(|group| cell(&standing.tally(group))))
                .collect(),
        );
    }
    columns(theme, &rows)
}

fn cell(tally: &Tally) -> Cell {
    (
        tally
            .verdict
            .map_or("-".to_owned(), |verdict| format!("{verdict:<3} {}", seconds(tally.slowest))),
        tally.verdict,
    )
}

fn columns(theme: Theme, rows: &[Vec<Cell>]) -> String {
    let width =
        |at: usize| rows.iter().filter_map(|row| Some(cells(&row.get(at)?.0))).max().unwrap_or(0);
    let draw = |(at, (text, verdict)): (usize, &Cell)| {
        let (padding, text) = (" ".repeat(width(at) - cells(text)), escape(text.as_bytes()));
        format!(
            "  {}{padding}",
            verdict.map_or(text.clone(), |verdict| theme.in_color_of(verdict, text))
        )
    };
    rows.iter()
        .map(|row| {
            row.iter().enumerate().map(draw).collect::<String>().trim_end().to_owned() + "\n"
        })
        .collect()
}

fn remarks(
    theme: Theme,
    package: &Package,
    submission: &Submission,
    fate: &Fate,
    rerun: &Rerun,
) -> String {
    let name = escape(submission.name.as_bytes());
    match fate {
        Fate::Skipped(why) => {
            theme.paint(
                DIM,
                format!("skipped {name}: {}", why.message().lines().next().unwrap_or_default()),
            ) + "\n"
        }
        Fate::Judged { complaint: None, warning, .. } => warning
            .iter()
            .map(|warning| theme.warning(&format!("{name} {warning}")) + "\n")
            .collect(),
        Fate::Judged { standing, complaint: Some(complaint), .. } => {
            format!("\n{}\n", explanation(theme, package, submission, standing, complaint, rerun))
        }
    }
}

/// Why a submission did not do as expected, with the screen of the case that shows it.
pub(super) fn explanation(
    theme: Theme,
    package: &Package,
    submission: &Submission,
    standing: &Standing,
    complaint: &Complaint,
    rerun: &Rerun,
) -> String {
    let result = &standing.result;
    if let Some(obstacle) = &result.obstacle {
        return super::obstacle(theme, &submission.name, obstacle);
    }
    let named = [("package", package.path.as_ref()), ("solution", Some(&submission.path))];
    let flags = named
        .into_iter()
        .filter_map(|(flag, path)| Some(format!("--{flag} {}", shell_word(&shown(path?)))));
    let rerun = Rerun(flags.chain(rerun.0.iter().cloned()).collect());
    let shown_case = complaint.case.map(|at| {
        let case = &result.cases[at];
        screen::case(
            theme,
            result,
            case,
            rerun.command(&result.handle, &case.name),
            Detail::Failures,
        )
    });
    let title = theme.in_color_of(Verdict::WrongAnswer, escape(submission.name.as_bytes()));
    format!("{title} {}\n{}", complaint.message, shown_case.unwrap_or_default())
}

pub fn summary(theme: Theme, all: &[Verified], elapsed: Duration) -> String {
    let statuses: Vec<Option<Status>> =
        all.iter().flat_map(Verified::submissions).map(|(_, fate)| fate.status()).collect();
    let count = |status| statuses.iter().filter(|other| **other == status).count();
    let mut text = format!("{} as expected", counted(count(Some(Status::Passed)), "submission"));
    for (status, words) in
        [(Some(Status::Failed), "not"), (Some(Status::Broken), "not judged"), (None, "skipped")]
    {
        text.extend((count(status) > 0).then(|| format!(", {} {words}", count(status))));
    }
    let faults = all.iter().filter_map(Verified::fault).count();
    text.extend((faults > 0).then(|| format!(", {} with a fault", counted(faults, "problem"))));
    format!("{} {text} in {}\n", super::human::title(theme, status(all)), Time(elapsed))
}

/// The end of `judge --package`: each subtask if there are scores, and what the contest would say.
pub fn standing(theme: Theme, package: &Package, standing: &Standing) -> String {
    let Some(mark) = standing.result.mark else { return String::new() };
    let out_of = |score: f64, most: Option<f64>| {
        points(score) + &most.map_or_else(String::new, |most| format!(" of {}", points(most)))
    };
    let row = |group: &Group| {
        let tally = standing.tally(group);
        let most =
            Some(*group.range.end()).filter(|most| most.is_finite() && package.goal.is_some());
        vec![
            (group.name.clone(), None),
            cell(&tally),
            (out_of(tally.score.unwrap_or(0.0), most), None),
        ]
    };
    let rows: Vec<_> =
        package.subtasks().into_iter().filter(|_| mark.score.is_some()).map(row).collect();
    let score = mark.score.map_or_else(String::new, |score| {
        format!(", score {}", out_of(score, package.best_score()))
    });
    let limit = Time(package.problem.settings.solution_limits.time);
    let origin = if package.timing.is_stated { "" } else { ", derived from its submissions" };
    let verdict = theme.in_color_of(mark.verdict, mark.verdict);
    format!(
        "{}verdict: {verdict}{score} {}\n",
        columns(theme, &rows),
        theme.paint(DIM, format!("(time limit {limit}{origin})"))
    )
}

fn short_name(group: &Group) -> &str {
    group.name.strip_prefix("secret/").unwrap_or(&group.name)
}

fn seconds(time: Duration) -> String {
    format!("{:.2}", time.as_secs_f64())
}

fn points(score: f64) -> String {
    ((score * 1000.0).round() / 1000.0).to_string()
}
