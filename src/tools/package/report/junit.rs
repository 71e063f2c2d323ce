//! `judge verify --format junit`: a test for each submission.

use std::time::Duration;

use super::human::{Verified, explanation};
use crate::report::junit::{Test, setup, suites_element, wall_time};
use crate::report::{Rerun, Theme};
use crate::support::verdict::Verdict;
use crate::tools::package::verify::Fate;

pub fn verification(all: &[Verified], rerun: &Rerun, elapsed: Duration) -> String {
    let suites = all.iter().map(|verified| (verified.name.as_str(), submissions(verified, rerun)));
    suites_element(&suites.collect::<Vec<_>>(), elapsed)
}

fn submissions<'a>(verified: &'a Verified, rerun: &Rerun) -> Vec<Test<'a>> {
    let mut tests = Vec::from_iter(verified.fault().map(|error| setup(Verdict::JudgeError, error)));
    let Ok((package, _)) = &verified.outcome else { return tests };
    for (submission, fate) in verified.submissions() {
        let (name, status) = (submission.name.as_str(), fate.status());
        tests.push(match fate {
            Fate::Skipped(why) => Test { name, status, ..setup(Verdict::JudgeError, why) },
            Fate::Judged { standing, complaint, .. } => {
                let explain = |complaint| {
                    explanation(Theme::plain(), package, submission, standing, complaint, rerun)
                };
                Test {
                    name,
                    status,
                    verdict: standing.result.verdict(),
                    time: standing.result.cases.iter().map(wall_time).sum(),
                    message: complaint.as_ref().map_or("", |complaint| &complaint.message),
                    details: complaint.as_ref().map(explain).unwrap_or_default(),
                }
            }
        });
    }
    tests
}
