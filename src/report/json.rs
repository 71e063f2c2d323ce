//! `--format json`. Fields may be added, never removed.

use std::time::Duration;

use serde_json::Value;

use crate::judge::{CaseResult, Outcome, ProblemResult};

pub fn document(outcome: &Outcome) -> String {
    let problems: Vec<String> = outcome.problems.iter().map(problem).collect();
    format!("{{\"version\": 1, \"problems\": [{}]}}\n", problems.join(",\n"))
}

fn problem(problem: &ProblemResult) -> String {
    let message = problem.obstacle.as_ref().map(|obstacle| obstacle.error.to_string());
    let cases: Vec<String> = problem.cases.iter().map(case).collect();
    format!(
        r#"{{"name": {}, "verdict": "{}", "message": {}, "cases": [{}]}}"#,
        Value::from(problem.name.as_str()),
        problem.verdict(),
        Value::from(message),
        cases.join(","),
    )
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
