//! `--format junit`: a test suite for each problem, and a test case for each case.

use super::{Rerun, Theme, screen};
use crate::judge::{Detail, Outcome, ProblemResult};
use crate::text::without_controls;
use crate::verdict::{Status, Verdict};

pub fn document(outcome: &Outcome, rerun: &Rerun) -> String {
    let totals = totals(&outcome.verdicts().collect::<Vec<_>>());
    let time = outcome.elapsed.as_secs_f64();
    let suites: String = outcome.problems.iter().map(|problem| suite(problem, rerun)).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"judge\" {totals} time=\"{time:.3}\">\n{suites}</testsuites>\n"
    )
}

struct Test<'a> {
    name: &'a str,
    verdict: Verdict,
    seconds: f64,
    message: &'a str,
    details: String,
}

fn suite(problem: &ProblemResult, rerun: &Rerun) -> String {
    // A problem that could not run still has to show up as a test that did not pass.
    let setup = problem.obstacle.iter().map(|obstacle| Test {
        name: "(setup)",
        verdict: obstacle.verdict,
        seconds: 0.0,
        message: obstacle.error.message(),
        details: obstacle.error.to_string(),
    });
    let cases = problem.cases.iter().map(|case| Test {
        name: case.name.as_str(),
        verdict: case.verdict,
        seconds: case.usage.unwrap_or_default().wall.as_secs_f64(),
        message: case.evidence.as_ref().map_or("", |evidence| &evidence.message),
        details: screen::case(
            Theme::plain(),
            problem,
            case,
            rerun.command(&problem.handle, &case.name),
            Detail::Failures,
        ),
    });
    let tests: Vec<Test> = setup.chain(cases).collect();
    let totals = totals(&tests.iter().map(|test| test.verdict).collect::<Vec<_>>());
    let time = tests.iter().map(|test| test.seconds).fold(0.0, |sum, seconds| sum + seconds);
    let name = text(&problem.name);
    let body: String = tests.iter().map(|test| test.element(&name)).collect();
    format!("  <testsuite name=\"{name}\" {totals} time=\"{time:.3}\">\n{body}  </testsuite>\n")
}

impl Test<'_> {
    fn element(&self, class: &str) -> String {
        let Self { verdict, seconds, .. } = self;
        let open = format!(
            "    <testcase classname=\"{class}\" name=\"{}\" time=\"{seconds:.3}\"",
            text(self.name)
        );
        let tag = match verdict.status() {
            Status::Passed => return open + "/>\n",
            Status::Failed => "failure",
            Status::Broken => "error",
        };
        let (message, details) =
            (text(self.message.lines().next().unwrap_or_default()), text(&self.details));
        format!(
            "{open}>\n      <{tag} type=\"{verdict}\" message=\"{message}\">\
             {details}</{tag}>\n    </testcase>\n"
        )
    }
}

fn totals(verdicts: &[Verdict]) -> String {
    let count = |status| verdicts.iter().filter(|verdict| verdict.status() == status).count();
    let (tests, failures, errors) = (verdicts.len(), count(Status::Failed), count(Status::Broken));
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"")
}

/// Markup becomes entities, and the characters that XML cannot hold at all are spelled out.
fn text(raw: &str) -> String {
    without_controls(raw)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
