//! `--format json`. Fields may be added, never removed.

use std::time::Duration;

use serde_json::Value;

use crate::judge::{CaseResult, Outcome, ProblemResult};

/// The problems of a package have a score.
pub fn document(outcome: &Outcome, is_package: bool) -> String {
    envelope(outcome.problems.iter().map(|problem| {
        let mut object =
            Object::named(&problem.name).with("verdict", problem.verdict().to_string());
        if is_package {
            object = object.with("score", score(problem));
        }
        let message = problem.obstacle.as_ref().map(|obstacle| obstacle.error.to_string());
        object.with("message", message).with_cases(&problem.cases)
    }))
}

pub fn envelope(problems: impl Iterator<Item = Object>) -> String {
    let problems: Vec<String> = problems.map(Object::finish).collect();
    format!("{{\"version\": 1, \"problems\": [{}]}}\n", problems.join(",\n"))
}

pub fn score(result: &ProblemResult) -> Option<f64> {
    result.mark?.score
}

fn case(case: &CaseResult) -> Object {
    let usage = case.usage.unwrap_or_default();
    let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
    Object::named(case.name.as_str())
        .with("verdict", case.verdict.to_string())
        .with("cpu_ms", millis(usage.cpu))
        .with("wall_ms", millis(usage.wall))
        .with("memory_kib", usage.memory.whole_kib())
        .with("message", case.complaint().map(|complaint| complaint.to_string()))
}

/// Keeps its fields in order, and gives each item of a list a line, which `serde_json` cannot.
pub struct Object {
    fields: String,
}

impl Object {
    pub fn named(name: &str) -> Self {
        Self { fields: format!("\"name\": {}", Value::from(name)) }
    }

    pub fn with(self, key: &str, value: impl Into<Value>) -> Self {
        Self { fields: format!("{}, \"{key}\": {}", self.fields, value.into()) }
    }

    pub fn with_list(self, key: &str, line_start: &str, items: impl Iterator<Item = Self>) -> Self {
        let lines: Vec<_> = items.map(|item| line_start.to_owned() + &item.finish()).collect();
        Self { fields: format!("{}, \"{key}\": [{}]", self.fields, lines.join(",")) }
    }

    pub fn with_cases(self, cases: &[CaseResult]) -> Self {
        self.with_list("cases", "\n  ", cases.iter().map(case))
    }

    fn finish(self) -> String {
        format!("{{{}}}", self.fields)
    }
}
