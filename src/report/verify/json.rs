//! `judge verify --format json`.

use serde::Serialize;

use super::VerifiedPackage;
use crate::judge::ProblemResult;
use crate::judge::verify::SubmissionResult;
use crate::problem::Submission;
use crate::report::json::{CaseJson, document};

#[derive(Serialize)]
struct PackageJson<'a> {
    name: &'a str,
    time_limit_ms: Option<u128>,
    message: Option<String>,
    submissions: Vec<SubmissionJson<'a>>,
}

#[derive(Serialize)]
struct SubmissionJson<'a> {
    name: &'a str,
    expected: &'a str,
    verdict: Option<String>,
    score: Option<f64>,
    as_expected: Option<bool>,
    run_by: Option<&'a str>,
    message: Option<String>,
    cases: Vec<CaseJson<'a>>,
}

pub fn verification(all: &[VerifiedPackage]) -> String {
    let packages = all.iter().map(|verified| {
        let outcome = verified.outcome.as_ref().ok();
        PackageJson {
            name: &verified.name,
            time_limit_ms: outcome.map(|(_, verification)| verification.time_limit.as_millis()),
            message: verified.fault().map(ToString::to_string),
            submissions: verified.submissions().map(submission).collect(),
        }
    });
    document(packages.collect())
}

fn submission<'a>(
    (submission, outcome): (&'a Submission, &'a SubmissionResult),
) -> SubmissionJson<'a> {
    let (result, as_expected, message) = match outcome {
        SubmissionResult::Skipped(why) => (None, None, Some(why.to_string())),
        SubmissionResult::Judged { result, violation, warning } => {
            let message =
                violation.as_ref().map(|violation| violation.message.clone()).or(warning.clone());
            (Some(&**result), Some(violation.is_none()), message)
        }
    };
    let tool = submission.source.as_ref().ok().map(|source| source.language.run[0].as_str());
    SubmissionJson {
        name: &submission.name,
        expected: &submission.expectation.label,
        verdict: result.map(|result| result.verdict().to_string()),
        score: result.and_then(ProblemResult::score),
        as_expected,
        // `{binary}` is the submission itself, and no interpreter.
        run_by: tool.filter(|tool| !tool.contains('{')),
        message,
        cases: result.iter().flat_map(|result| &result.cases).map(CaseJson::of).collect(),
    }
}
