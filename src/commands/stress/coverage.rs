//! What a search that found no failure has and has not shown.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use super::inputs::InputSpec;
use crate::judge::{CaseResult, Programs};
use crate::problem::Case;
use crate::run::{Pool, Runner};
use crate::support::error::Result;
use crate::support::files::fingerprint;
use crate::support::limits::Usage;
use crate::support::put_first;
use crate::support::text::{printable, tokens};

#[derive(Default)]
pub struct Coverage {
    /// The runs that passed.
    pub runs: usize,
    /// Those of them whose output nothing decided on.
    pub unchecked: usize,
    /// The runs that had no valid input.
    pub skipped: usize,
    pub largest_checked: Option<PassedInput>,
    pub slowest: Option<(InputSpec, Duration)>,
    /// The first input that the brute force failed on, and how.
    pub brute_limit: Option<String>,
    /// The first large input that could not be made or judged, and why.
    pub unjudged: Option<String>,
    fingerprints: HashSet<u64>,
}

/// What is remembered of an input on which the solution passed.
#[derive(Clone)]
pub struct PassedInput {
    pub tokens: usize,
    /// The start of its first line, which most often has the counts.
    pub start: String,
    bytes: usize,
    fingerprint: u64,
    pub is_checked: bool,
}

impl PassedInput {
    pub fn new(text: &[u8], is_checked: bool) -> Self {
        const SHOWN_BYTES: usize = 100;
        let start = text.iter().take(SHOWN_BYTES).take_while(|&&byte| byte != b'\n').count();
        Self {
            tokens: tokens(text).count(),
            start: printable(&text[..start]),
            bytes: text.len(),
            fingerprint: fingerprint(text),
            is_checked,
        }
    }
}

impl Coverage {
    pub fn add(&mut self, input: PassedInput, spec: InputSpec, usage: Usage) {
        self.runs += 1;
        if self.slowest.is_none_or(|(_, time)| time < usage.cpu) {
            self.slowest = Some((spec, usage.cpu));
        }
        self.fingerprints.insert(input.fingerprint);
        let size = |input: &PassedInput| (input.tokens, input.bytes);
        if !input.is_checked {
            self.unchecked += 1;
        } else if self.largest_checked.as_ref().is_none_or(|other| size(other) < size(&input)) {
            self.largest_checked = Some(input);
        }
    }

    pub fn distinct(&self) -> usize {
        self.fingerprints.len()
    }
}

#[derive(Default)]
pub struct SavedCases {
    /// The first that does not pass.
    pub failure: Option<CaseResult>,
    /// How many are still waiting for an expected file.
    pub unanswered: usize,
}

/// Judges the problem's cases, starting with those that a search has saved.
pub fn check_saved_cases(pool: &mut Pool, programs: &Programs) -> Result<SavedCases> {
    let is_unanswered = |case: &&Case| {
        case.expected.path().is_none()
            && case.defect.is_none()
            && case.arguments.rules.is_none()
            && programs.problem.needs_expected()
    };
    let (unanswered, mut cases): (Vec<_>, Vec<_>) =
        programs.problem.cases.found.iter().partition(is_unanswered);
    put_first(&mut cases, |case| case.is_counterexample());
    let solution = programs.solution(pool.runner()?)?;
    let mut failure = None;
    let work = |runner: &mut Runner, at: usize| programs.run_case(runner, solution, cases[at]);
    pool.run_in_order(cases.len(), work, |_, result| {
        failure = Some(result).filter(|result| !result.verdict.is_pass());
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(SavedCases { failure, unanswered: unanswered.len() })
}
