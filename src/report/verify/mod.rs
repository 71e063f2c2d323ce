//! What `judge verify` shows, for people here, and as JSON and JUnit XML in its two modules.

pub mod json;
pub mod junit;

use std::collections::BTreeSet;
use std::time::Duration;

use crate::judge::verify::{SubmissionResult, Verification, Violation};
use crate::judge::{Detail, ProblemResult};
use crate::problem::settings::Family;
use crate::problem::{Group, Package, Scoring, Source, Submission};
use crate::report::scores::{GroupSummary, points, seconds};
use crate::report::style::{BOLD, DIM, first_line};
use crate::report::table::{self, TableCell};
use crate::report::{Rerun, Theme, screen, setup_failure};
use crate::support::error::Error;
use crate::support::limits::Time;
use crate::support::text::{counted, escape, shell_word, shown};
use crate::support::verdict::{Status, Verdict};

/// One problem of `judge verify`.
pub struct VerifiedPackage {
    pub name: String,
    pub outcome: Result<(Package, Verification), Error>,
}

impl VerifiedPackage {
    fn submissions(&self) -> impl Iterator<Item = (&Submission, &SubmissionResult)> {
        self.outcome.iter().flat_map(|(package, verification)| {
            package.submissions.iter().zip(&verification.results)
        })
    }

    /// An error in the package itself, as opposed to one in a submission.
    fn fault(&self) -> Option<&Error> {
        match &self.outcome {
            Ok((_, verification)) => verification.input_error.as_ref(),
            Err(error) => Some(error),
        }
    }
}

/// The worst status of all the packages. If nothing was judged, that is `Broken`.
pub fn status(all: &[VerifiedPackage]) -> Status {
    let of_submissions = all
        .iter()
        .flat_map(VerifiedPackage::submissions)
        .filter_map(|(_, outcome)| outcome.status());
    let faults = all.iter().filter_map(VerifiedPackage::fault).map(|_| Status::Broken);
    of_submissions.chain(faults).max().unwrap_or(Status::Broken)
}

/// One problem's table of submissions, followed by its warnings and errors.
pub fn problem(theme: Theme, verified: &VerifiedPackage, rerun: &Rerun) -> String {
    let mut text = theme.paint(BOLD, escape(verified.name.as_bytes()));
    if let Ok((package, verification)) = &verified.outcome {
        let derived = verification.slowest.map(|slowest| {
            format!(" (derived: {} × {})", Time(slowest), package.problem.rules.timing.factor)
        });
        let judged = verified.submissions().filter(|(_, outcome)| outcome.status().is_some());
        let python = python(judged.flat_map(|(submission, _)| &submission.source));
        let facts = [
            counted(package.problem.cases.found.len(), "case"),
            format!("time limit {}{}", Time(verification.time_limit), derived.unwrap_or_default()),
        ];
        text += &format!(": {}\n", facts.into_iter().chain(python).collect::<Vec<_>>().join(", "));
        text += &submission_table(theme, &package.problem.scoring, verified);
        for (submission, outcome) in verified.submissions() {
            text += &remarks(theme, package, submission, outcome, rerun);
        }
        text.extend(package.notes.iter().map(|note| theme.warning(note) + "\n"));
    }
    if let Some(error) = verified.fault() {
        text += &format!("\n{}", setup_failure(theme, &verified.name, &error.clone().into()));
    }
    text + "\n"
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

fn submission_table(theme: Theme, scoring: &Scoring, verified: &VerifiedPackage) -> String {
    const MAX_COLUMNS: usize = 12;
    let mut groups = scoring.subtasks();
    if groups.len() > MAX_COLUMNS {
        groups = scoring.root.subgroups().take(MAX_COLUMNS).collect();
    }
    let mut titles = Vec::from(["", "", "verdict", "slowest"].map(TableCell::plain));
    titles.extend(groups.iter().map(|group| TableCell::plain(short_name(group))));
    let mut rows = vec![titles];
    for (submission, outcome) in verified.submissions() {
        let name = TableCell::plain(&submission.name);
        let SubmissionResult::Judged { result, violation, .. } = outcome else {
            rows.push(vec![TableCell::plain("-"), name, TableCell::plain("skipped")]);
            continue;
        };
        let sign = match violation {
            None => TableCell::colored(Verdict::Accepted, "ok"),
            Some(_) => TableCell::colored(Verdict::WrongAnswer, "BAD"),
        };
        let whole = GroupSummary::of(result, &scoring.root);
        let verdict = result.verdict();
        let score = result.score().map_or_else(String::new, |score| format!(" {}", points(score)));
        let total = TableCell::colored(verdict, format!("{verdict}{score}"));
        let slowest = whole.verdict.map_or_else(String::new, |_| seconds(whole.slowest));
        let mut row = vec![sign, name, total, TableCell::plain(slowest)];
        row.extend(groups.iter().map(|group| GroupSummary::of(result, group).cell()));
        rows.push(row);
    }
    table::draw(theme, &rows)
}

fn remarks(
    theme: Theme,
    package: &Package,
    submission: &Submission,
    outcome: &SubmissionResult,
    rerun: &Rerun,
) -> String {
    let name = escape(submission.name.as_bytes());
    match outcome {
        SubmissionResult::Skipped(why) => {
            theme.paint(DIM, format!("skipped {name}: {}", first_line(why.message()))) + "\n"
        }
        SubmissionResult::Judged { violation: None, warning, .. } => warning
            .iter()
            .map(|warning| theme.warning(&format!("{name} {warning}")) + "\n")
            .collect(),
        SubmissionResult::Judged { result, violation: Some(violation), .. } => {
            format!("\n{}\n", explanation(theme, package, submission, result, violation, rerun))
        }
    }
}

/// Why a submission did not do as expected, with the screen of the case that shows it.
fn explanation(
    theme: Theme,
    package: &Package,
    submission: &Submission,
    result: &ProblemResult,
    violation: &Violation,
    rerun: &Rerun,
) -> String {
    if let Some(failure) = &result.setup_failure {
        return setup_failure(theme, &submission.name, failure);
    }
    let named = [("package", package.path.as_ref()), ("solution", Some(&submission.path))];
    let flags = named
        .into_iter()
        .filter_map(|(flag, path)| Some(format!("--{flag} {}", shell_word(&shown(path?)))));
    let rerun = Rerun(flags.chain(rerun.0.iter().cloned()).collect());
    let shown_case = violation.case.map(|at| {
        let case = &result.cases[at];
        let rerun = rerun.command(&result.handle, &case.name);
        screen::case(theme, result, case, rerun, Detail::Failures)
    });
    let title = theme.in_color_of(Verdict::WrongAnswer, escape(submission.name.as_bytes()));
    format!("{title} {}\n{}", violation.message, shown_case.unwrap_or_default())
}

pub fn summary(theme: Theme, all: &[VerifiedPackage], elapsed: Duration) -> String {
    let statuses: Vec<Option<Status>> = all
        .iter()
        .flat_map(VerifiedPackage::submissions)
        .map(|(_, outcome)| outcome.status())
        .collect();
    let count = |status| statuses.iter().filter(|other| **other == status).count();
    let mut text = format!("{} as expected", counted(count(Some(Status::Passed)), "submission"));
    for (status, words) in
        [(Some(Status::Failed), "not"), (Some(Status::Broken), "not judged"), (None, "skipped")]
    {
        if count(status) > 0 {
            text += &format!(", {} {words}", count(status));
        }
    }
    let faults = all.iter().filter_map(VerifiedPackage::fault).count();
    if faults > 0 {
        text += &format!(", {} with a fault", counted(faults, "problem"));
    }
    format!("{} {text} in {}\n", theme.status(status(all)), Time(elapsed))
}

fn short_name(group: &Group) -> &str {
    group.name.strip_prefix("secret/").unwrap_or(&group.name)
}
