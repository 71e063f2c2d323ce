//! `--format json`. Fields may be added, never removed.

use std::time::Duration;

use serde::Serialize;

use crate::judge::heuristic::Score;
use crate::judge::{CaseResult, Outcome, ProblemResult};
use crate::support::text::shown;

#[derive(Serialize)]
struct Document<P> {
    version: u32,
    problems: Vec<P>,
    /// A run over a folder always has this field, and any other only if it lists something.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_judged: Option<Vec<NotJudgedJson>>,
}

#[derive(Serialize)]
struct NotJudgedJson {
    path: String,
    reason: String,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    name: &'a str,
    verdict: String,
    #[serde(flatten)]
    scoring: Option<ScoringJson>,
    message: Option<String>,
    cases: Vec<CaseJson<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ScoringJson {
    /// It is null if the package gives no scores.
    OfPackage {
        score: Option<f64>,
    },
    Heuristic {
        score: Option<Score>,
        relative: f64,
        whole: bool,
        outputs: String,
    },
}

#[derive(Serialize)]
pub struct CaseJson<'a> {
    name: &'a str,
    verdict: String,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    /// Only in a problem with an objective.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Option<Score>>,
    message: Option<String>,
}

impl<'a> CaseJson<'a> {
    pub fn of(case: &'a CaseResult) -> Self {
        let usage = case.usage.unwrap_or_default();
        let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
        Self {
            name: case.name.as_str(),
            verdict: case.verdict.to_string(),
            cpu_ms: millis(usage.cpu),
            wall_ms: millis(usage.wall),
            memory_kib: usage.memory.whole_kib(),
            score: None,
            message: case.failure_message().map(|message| message.to_string()),
        }
    }
}

pub fn outcome(outcome: &Outcome, has_scores: bool) -> String {
    let problems = outcome.problems.iter().map(|problem: &ProblemResult| ProblemJson {
        name: &problem.name,
        verdict: problem.verdict().to_string(),
        scoring: match &problem.scoreboard {
            Some(board) => Some(ScoringJson::Heuristic {
                score: board.total,
                relative: board.mean_relative,
                whole: board.is_whole,
                outputs: board.outputs.display().to_string(),
            }),
            None => has_scores.then(|| ScoringJson::OfPackage { score: problem.score() }),
        },
        message: problem.setup_failure.as_ref().map(|failure| failure.error.to_string()),
        cases: Vec::from_iter(problem.cases.iter().map(|case| CaseJson {
            score: problem.scoreboard.as_ref().map(|_| case.score().map(Score)),
            ..CaseJson::of(case)
        })),
    });
    let not_judged = outcome.not_judged.iter();
    let not_judged =
        not_judged.map(|it| NotJudgedJson { path: shown(&it.path), reason: it.reason.to_string() });
    let has_list = outcome.covers_folder || !outcome.not_judged.is_empty();
    let not_judged = has_list.then(|| not_judged.collect());
    text(Document { version: 1, problems: problems.collect(), not_judged })
}

pub fn document(problems: Vec<impl Serialize>) -> String {
    text(Document { version: 1, problems, not_judged: None })
}

fn text(document: Document<impl Serialize>) -> String {
    serde_json::to_string_pretty(&document).expect("all keys are strings") + "\n"
}
