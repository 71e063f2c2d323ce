//! Which cases a submission has to be run on: those that the contest would run, and then those
//! that could still show whether it does as expected.

use std::collections::BTreeMap;

use super::score::{self, Grade, Grades, Results};
use crate::judge::CaseResult;
use crate::support::error::Result;
use crate::support::verdict::Verdict;
use crate::tools::package::{Expectation, Package, Requirement};

pub struct NeededCases<'a> {
    pub grades: Grades,
    /// Results by case index. `None` if the case has not run yet.
    pub cases: BTreeMap<usize, Option<&'a CaseResult>>,
}

struct Recorder<'a, 'b> {
    results: &'b mut dyn Results<'a>,
    cases: BTreeMap<usize, Option<&'a CaseResult>>,
}

impl<'a> Results<'a> for Recorder<'a, '_> {
    fn case(&mut self, index: usize) -> Option<&'a CaseResult> {
        *self.cases.entry(index).or_insert_with(|| self.results.case(index))
    }

    fn custom(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)> {
        self.results.custom(args, members)
    }
}

/// What the cases so far have shown of one requirement.
#[derive(Clone, Default)]
struct RequirementState {
    has_verdict: bool,
    has_message: bool,
    /// A case clearly timed out. Running more slow cases just to find a forbidden verdict costs too
    /// much.
    has_timed_out: bool,
}

/// `is_clearly_slow` tells a timeout from a case that was only barely over the limit.
pub fn needed_cases<'a>(
    package: &Package,
    expectation: &Expectation,
    results: &mut dyn Results<'a>,
    is_clearly_slow: impl Fn(usize, &CaseResult) -> bool,
) -> Result<NeededCases<'a>> {
    let mut recorder = Recorder { results, cases: BTreeMap::new() };
    let mut grades = Grades::new();
    score::grade(&package.groups, &mut recorder, &mut grades)?;

    let mut shown = vec![RequirementState::default(); expectation.requirements.len()];
    let run_by_contest: Vec<usize> = recorder.cases.keys().copied().collect();
    // The contest's cases come first, since they may settle the requirements at no extra cost.
    let case_count = package.problem.cases.found.len();
    let further_cases = if expectation.stops_with_contest { 0..0 } else { 0..case_count };
    'cases: for index in run_by_contest.into_iter().chain(further_cases) {
        let mut requirements: Vec<_> = expectation
            .requirements
            .iter()
            .zip(&mut shown)
            .filter(|(requirement, _)| requirement.covers(index))
            .collect();
        let is_needed = recorder.cases.contains_key(&index)
            || requirements.iter().any(|(requirement, shown)| is_undecided(requirement, shown));
        if !is_needed {
            continue;
        }
        let Some(result) = recorder.case(index) else { continue };
        for (requirement, shown) in &mut requirements {
            if result.verdict == Verdict::JudgeError
                || requirement.forbidden.contains(&result.verdict)
            {
                break 'cases;
            }
            shown.has_verdict |= requirement.required.contains(&result.verdict);
            shown.has_message |= requirement
                .message
                .as_ref()
                .is_some_and(|words| result.checker_message.contains(words));
            shown.has_timed_out |=
                result.verdict == Verdict::TimeLimit && is_clearly_slow(index, result);
        }
    }
    Ok(NeededCases { grades, cases: recorder.cases })
}

/// Whether running another case could change the requirement's outcome.
fn is_undecided(requirement: &Requirement, shown: &RequirementState) -> bool {
    (!requirement.required.is_empty() && !shown.has_verdict)
        || (requirement.message.is_some() && !shown.has_message)
        || (!requirement.forbidden.is_empty() && !shown.has_timed_out)
}
