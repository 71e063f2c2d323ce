//! `--format json`. Fields may be added, never removed.

use std::time::Duration;

use serde_json::Value;

use super::verify::Verified;
use crate::judge::{CaseResult, Outcome, ProblemResult};
use crate::problem::Submission;
use crate::verify::Fate;

/// The problems of a package have a score.
pub fn document(outcome: &Outcome, is_package: bool) -> String {
    envelope(outcome.problems.iter().map(|result| problem(result, is_package)))
}

pub fn verification(all: &[Verified]) -> String {
    envelope(all.iter().map(|verified| {
        let limit = verified
            .outcome
            .as_ref()
            .ok()
            .map(|(_, verification)| verification.time_limit.as_millis() as u64);
        let submissions: Vec<String> = verified.submissions().map(submission).collect();
        format!(
            r#"{{"name": {}, "time_limit_ms": {}, "message": {}, "submissions": [{}]}}"#,
            Value::from(verified.name.as_str()),
            Value::from(limit),
            Value::from(verified.fault().map(ToString::to_string)),
            submissions.join(","),
        )
    }))
}

fn envelope(problems: impl Iterator<Item = String>) -> String {
    format!("{{\"version\": 1, \"problems\": [{}]}}\n", problems.collect::<Vec<_>>().join(",\n"))
}

fn problem(problem: &ProblemResult, has_score: bool) -> String {
    let message = problem.obstacle.as_ref().map(|obstacle| obstacle.error.to_string());
    let score = if has_score { format!(r#" "score": {},"#, score(problem)) } else { String::new() };
    format!(
        r#"{{"name": {}, "verdict": "{}",{score} "message": {}, "cases": [{}]}}"#,
        Value::from(problem.name.as_str()),
        problem.verdict(),
        Value::from(message),
        cases(problem),
    )
}

fn submission((submission, fate): (&Submission, &Fate)) -> String {
    let (result, as_expected, message) = match fate {
        Fate::Skipped(why) => (None, None, Some(why.to_string())),
        Fate::Judged { standing, complaint, warning } => {
            let message =
                complaint.as_ref().map(|complaint| complaint.message.clone()).or(warning.clone());
            (Some(&standing.result), Some(complaint.is_none()), message)
        }
    };
    let runner = submission
        .runnable()
        .ok()
        .map(|source| source.language.run[0].as_str())
        .filter(|tool| !tool.contains('{'));
    format!(
        r#"
 {{"name": {}, "expected": {}, "verdict": {}, "score": {}, "as_expected": {}, "run_by": {}, "message": {}, "cases": [{}]}}"#,
        Value::from(submission.name.as_str()),
        Value::from(submission.expectation.label.as_str()),
        Value::from(result.map(|result| result.verdict().to_string())),
        result.map_or(Value::Null, score),
        Value::from(as_expected),
        Value::from(runner),
        Value::from(message),
        result.map(cases).unwrap_or_default(),
    )
}

fn score(result: &ProblemResult) -> Value {
    Value::from(result.mark.and_then(|mark| mark.score))
}

fn cases(result: &ProblemResult) -> String {
    result.cases.iter().map(case).collect::<Vec<_>>().join(",")
}

fn case(case: &CaseResult) -> String {
    let usage = case.usage.unwrap_or_default();
    let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
    format!(
        r#"
  {{"name": {}, "verdict": "{}", "cpu_ms": {:?}, "wall_ms": {:?}, "memory_kib": {}, "message": {}}}"#,
        Value::from(case.name.as_str()),
        case.verdict,
        millis(usage.cpu),
        millis(usage.wall),
        usage.memory.whole_kib(),
        Value::from(case.complaint().map(|complaint| complaint.to_string())),
    )
}
