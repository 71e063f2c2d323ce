//! `--format junit`: a test suite for each problem, and a test for each case or each submission.

use std::time::Duration;

use super::scores::points;
use super::style::first_line;
use super::{Rerun, Theme, screen};
use crate::judge::{CaseResult, Detail, Outcome, ProblemResult};
use crate::support::error::Error;
use crate::support::text::{shown, without_controls};
use crate::support::verdict::{Status, Verdict};

pub struct TestCase<'a> {
    pub name: &'a str,
    /// `None` if it was skipped.
    pub status: Option<Status>,
    pub verdict: Verdict,
    pub time: Duration,
    pub message: &'a str,
    pub details: String,
}

pub fn document(outcome: &Outcome, rerun: &Rerun) -> String {
    let suites =
        outcome.problems.iter().map(|problem| (problem.name.as_str(), cases(problem, rerun)));
    let texts = Vec::from_iter(
        outcome.not_judged.iter().map(|it| (shown(&it.path), it.reason.to_string())),
    );
    let skipped = Vec::from_iter(texts.iter().map(|(path, reason)| skipped(path, reason)));
    let not_judged = (!skipped.is_empty()).then_some(("(not judged)", skipped));
    suites_element(&suites.chain(not_judged).collect::<Vec<_>>(), outcome.elapsed)
}

fn skipped<'a>(name: &'a str, message: &'a str) -> TestCase<'a> {
    let (verdict, time) = (Verdict::JudgeError, Duration::ZERO);
    TestCase { name, status: None, verdict, time, message, details: String::new() }
}

/// A problem that could not run still has to show up as a test that did not pass.
pub fn setup(verdict: Verdict, error: &Error) -> TestCase<'_> {
    TestCase {
        name: "(setup)",
        status: Some(verdict.status()),
        verdict,
        time: Duration::ZERO,
        message: error.message(),
        details: error.to_string(),
    }
}

pub fn wall_time(case: &CaseResult) -> Duration {
    case.usage.unwrap_or_default().wall
}

fn cases<'a>(problem: &'a ProblemResult, rerun: &Rerun) -> Vec<TestCase<'a>> {
    let test = |case: &'a CaseResult| TestCase {
        name: case.name.as_str(),
        status: Some(case.verdict.status()),
        verdict: case.verdict,
        time: wall_time(case),
        message: case.evidence.as_ref().map_or("", |evidence| &evidence.message),
        details: screen::case(
            Theme::plain(),
            problem,
            case,
            rerun.command(&problem.handle, &case.name),
            Detail::Failures,
        ),
    };
    let setup = problem.setup_failure.iter().map(|failure| setup(failure.verdict, &failure.error));
    setup.chain(problem.cases.iter().map(test)).chain(score(problem)).collect()
}

/// A problem that fails although its cases pass also needs a test that did not pass.
fn score(problem: &ProblemResult) -> Option<TestCase<'_>> {
    let of_cases = problem.cases.iter().map(|case| case.verdict.status()).max()?;
    let status = problem.status_as_a_whole().filter(|&status| status > of_cases)?;
    Some(TestCase {
        name: "(score)",
        status: Some(status),
        verdict: problem.verdict(),
        time: Duration::ZERO,
        message: "less than full points",
        details: problem.score().map_or_else(String::new, |it| format!("score {}", points(it))),
    })
}

pub fn suites_element(suites: &[(&str, Vec<TestCase>)], elapsed: Duration) -> String {
    let suite = |(name, tests): &(&str, Vec<TestCase>)| {
        let name = xml_text(name);
        let totals = totals(tests.iter(), tests.iter().map(|test| test.time).sum());
        let body: String = tests.iter().map(|test| test.element(&name)).collect();
        format!("  <testsuite name=\"{name}\" {totals}>\n{body}  </testsuite>\n")
    };
    let totals = totals(suites.iter().flat_map(|(_, tests)| tests), elapsed);
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    let body: String = suites.iter().map(suite).collect();
    format!("{declaration}\n<testsuites name=\"judge\" {totals}>\n{body}</testsuites>\n")
}

impl TestCase<'_> {
    fn element(&self, class: &str) -> String {
        let verdict = self.verdict;
        let name = xml_text(self.name);
        let seconds = self.time.as_secs_f64();
        let open =
            format!("    <testcase classname=\"{class}\" name=\"{name}\" time=\"{seconds:.3}\"");
        let message = xml_text(first_line(self.message));
        let details = xml_text(&self.details);
        let fault =
            |tag| format!("<{tag} type=\"{verdict}\" message=\"{message}\">{details}</{tag}>");
        let inside = match self.status {
            Some(Status::Passed) => return open + "/>\n",
            Some(Status::Failed) => fault("failure"),
            Some(Status::Broken) => fault("error"),
            None => format!("<skipped message=\"{message}\"/>"),
        };
        format!("{open}>\n      {inside}\n    </testcase>\n")
    }
}

fn totals<'a>(tests: impl Iterator<Item = &'a TestCase<'a>> + Clone, time: Duration) -> String {
    let count = |status| tests.clone().filter(|test| test.status == Some(status)).count();
    format!(
        r#"tests="{}" failures="{}" errors="{}" time="{:.3}""#,
        tests.clone().count(),
        count(Status::Failed),
        count(Status::Broken),
        time.as_secs_f64()
    )
}

/// Markup becomes entities, and the characters that XML cannot hold at all are spelled out.
fn xml_text(raw: &str) -> String {
    without_controls(raw)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
