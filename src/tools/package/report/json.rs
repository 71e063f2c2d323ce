//! `judge verify --format json`.

use super::human::Verified;
use crate::report::json::{Object, envelope, score};
use crate::tools::package::Submission;
use crate::tools::package::verify::Fate;

pub fn verification(all: &[Verified]) -> String {
    envelope(all.iter().map(|verified| {
        let outcome = verified.outcome.as_ref().ok();
        let limit = outcome.map(|(_, verification)| verification.time_limit.as_millis() as u64);
        Object::named(&verified.name)
            .with("time_limit_ms", limit)
            .with("message", verified.fault().map(ToString::to_string))
            .with_list("submissions", "\n ", verified.submissions().map(submission))
    }))
}

fn submission((submission, fate): (&Submission, &Fate)) -> Object {
    let (result, as_expected, message) = match fate {
        Fate::Skipped(why) => (None, None, Some(why.to_string())),
        Fate::Judged { standing, complaint, warning } => {
            let message =
                complaint.as_ref().map(|complaint| complaint.message.clone()).or(warning.clone());
            (Some(&standing.result), Some(complaint.is_none()), message)
        }
    };
    let tool = submission.runnable().ok().map(|source| source.language.run[0].as_str());
    Object::named(&submission.name)
        .with("expected", submission.expectation.label.as_str())
        .with("verdict", result.map(|result| result.verdict().to_string()))
        .with("score", result.and_then(score))
        .with("as_expected", as_expected)
        // `{binary}` is the submission itself.
        .with("run_by", tool.filter(|tool| !tool.contains('{')))
        .with("message", message)
        .with_cases(result.map_or(&[], |result| &result.cases))
}
