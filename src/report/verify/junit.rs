//! `judge verify --format junit`: a test for each submission.

use std::time::Duration;

use super::{VerifiedPackage, explanation};
use crate::judge::verify::SubmissionResult;
use crate::report::junit::{TestCase, setup, suites_element, wall_time};
use crate::report::{Rerun, Theme};
use crate::support::verdict::Verdict;

pub fn verification(all: &[VerifiedPackage], rerun: &Rerun, elapsed: Duration) -> String {
    let suites = all.iter().map(|verified| (verified.name.as_str(), submissions(verified, rerun)));
    suites_element(&suites.collect::<Vec<_>>(), elapsed)
}

fn submissions<'a>(verified: &'a VerifiedPackage, rerun: &Rerun) -> Vec<TestCase<'a>> {
    let mut tests = Vec::from_iter(verified.fault().map(|error| setup(Verdict::JudgeError, error)));
    let Ok((package, _)) = &verified.outcome else { return tests };
    for (submission, outcome) in verified.submissions() {
        let (name, status) = (submission.name.as_str(), outcome.status());
        tests.push(match outcome {
            SubmissionResult::Skipped(why) => {
                TestCase { name, status, ..setup(Verdict::JudgeError, why) }
            }
            SubmissionResult::Judged { result, violation, .. } => {
                let explain = |violation| {
                    explanation(Theme::plain(), package, submission, result, violation, rerun)
                };
                TestCase {
                    name,
                    status,
                    verdict: result.verdict(),
                    time: result.cases.iter().map(wall_time).sum(),
                    message: violation.as_ref().map_or("", |violation| &violation.message),
                    details: violation.as_ref().map(explain).unwrap_or_default(),
                }
            }
        });
    }
    tests
}
