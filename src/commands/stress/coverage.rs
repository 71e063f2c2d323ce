//! What a search that found no failure has and has not shown.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::judge::{CaseResult, Programs};
use crate::problem::Case;
use crate::run::{Pool, Runner};
use crate::support::error::Result;
use crate::support::files::fingerprint;
use crate::support::put_first;
use crate::support::text::{printable, tokens};
use crate::support::verdict::Status;

#[derive(Default)]
pub struct Coverage {
    /// The runs that passed.
    pub runs: usize,
    /// Those of them whose output nothing decided on.
    pub unchecked: usize,
    /// The runs that had no valid input that the brute force could answer.
    pub skipped: usize,
    pub skipped_patterns: usize,
    pub largest_checked: Option<PassedInput>,
    /// Why the inputs did not grow to the shape's bounds.
    pub limit: Option<String>,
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
    is_checked: bool,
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
    pub fn add(&mut self, input: PassedInput) {
        self.runs += 1;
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

pub enum SavedCases {
    NoneFails,
    Fails(Box<CaseResult>),
    /// This many were left when the time was up, and none of the others fails.
    NotRun(usize),
}

/// Judges the problem's cases for a few seconds, starting with those that a search has saved.
pub fn check_saved_cases(pool: &mut Pool, programs: &Programs) -> Result<SavedCases> {
    const TIME_BUDGET: Duration = Duration::from_secs(3);
    let mut cases: Vec<&Case> = programs.problem.cases.found.iter().collect();
    put_first(&mut cases, |case| case.is_counterexample());
    let (solution, started) = (programs.solution(pool.runner()?)?, Instant::now());
    let mut outcome = SavedCases::NoneFails;
    let work = |runner: &mut Runner, at: usize| programs.run_case(runner, solution, cases[at]);
    pool.run_in_order(cases.len(), work, |at, result| {
        outcome = match cases.len() - at - 1 {
            _ if result.verdict.status() == Status::Failed => SavedCases::Fails(Box::new(result)),
            left @ 1.. if started.elapsed() > TIME_BUDGET => SavedCases::NotRun(left),
            _ => return ControlFlow::Continue(()),
        };
        ControlFlow::Break(())
    })?;
    Ok(outcome)
}
