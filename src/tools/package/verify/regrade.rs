//! The contest's result for cases that were judged as an ordinary problem's, as `--fail-fast` and
//! named cases are. Each of them may pass, and the total still fall short.

use std::collections::HashMap;

use super::score::{self, Grade, Grades, Results};
use super::scorer;
use crate::judge::{CaseResult, ContestResult, ProblemResult, Programs};
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::verdict::Verdict;
use crate::tools::package::Package;

struct FinishedCases<'a> {
    /// By the index of the case in the package.
    results: Vec<Option<&'a CaseResult>>,
    runner: &'a mut Runner,
    programs: &'a Programs<'a>,
}

impl<'a> Results<'a> for FinishedCases<'a> {
    fn case(&mut self, index: usize) -> Option<&'a CaseResult> {
        self.results[index]
    }

    fn custom(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)> {
        scorer::run(self.runner, self.programs, args, members)
    }
}

/// The contest's result, if every case but the samples has passed and that is still no full pass.
pub fn shortfall(
    runner: &mut Runner,
    programs: &Programs,
    package: &Package,
    judged: &ProblemResult,
) -> Result<Option<ContestResult>> {
    let by_name: HashMap<_, _> = judged.cases.iter().map(|case| (&case.name, case)).collect();
    let cases = &package.problem.cases.found;
    let is_whole = cases.iter().all(|case| case.is_sample() || by_name.contains_key(&case.name));
    if !is_whole || judged.verdict() != Verdict::Accepted {
        return Ok(None);
    }
    let results = cases.iter().map(|case| by_name.get(&case.name).copied()).collect();
    let mut grades = Grades::new();
    let grade = score::grade(
        &package.groups,
        &mut FinishedCases { results, runner, programs },
        &mut grades,
    )?;
    let is_partial = score::is_partial(package, &grades, &judged.cases);
    let result = ContestResult {
        verdict: grade.verdict,
        score: package.goal.map(|_| grade.score),
        is_partial,
    };
    Ok((is_partial || grade.verdict != Verdict::Accepted).then_some(result))
}
