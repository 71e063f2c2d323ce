//! What the earlier runs of `--watch` found.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::judge::{Outcome, ProblemResult};
use crate::problem::{CaseName, Selection};
use crate::support::put_first;

/// Both maps are by a problem's name.
#[derive(Default)]
pub struct WatchHistory {
    failed_cases: HashMap<String, HashSet<CaseName>>,
    /// The result of each problem that has not changed since it was judged.
    results: HashMap<String, ProblemResult>,
}

impl WatchHistory {
    /// A case that did not run, as after a compile error, counts as failed if it did before.
    pub fn record(&mut self, outcome: Outcome) {
        for problem in outcome.problems {
            let failed = self.failed_cases.entry(problem.name.clone()).or_default();
            for case in &problem.cases {
                if case.verdict.is_pass() {
                    failed.remove(&case.name);
                } else {
                    failed.insert(case.name.clone());
                }
            }
            self.results.insert(problem.name.clone(), problem);
        }
    }

    pub fn forget_results_of(&mut self, changed: &BTreeSet<String>) {
        self.results.retain(|name, _| !changed.contains(name));
    }

    /// Leaves only the problems that need judging, if there are any, and returns the results of the
    /// others.
    pub fn set_aside_unchanged(&self, selections: &mut Vec<Selection>) -> Vec<ProblemResult> {
        let is_unchanged = |selection: &Selection| self.results.contains_key(&selection.name);
        if selections.iter().all(is_unchanged) {
            return Vec::new();
        }
        let unchanged = selections.extract_if(.., |selection| is_unchanged(selection));
        unchanged.map(|selection| self.results[&selection.name].clone()).collect()
    }

    pub fn put_failures_first(&self, selections: &mut Vec<Selection>) {
        let failed = |name: &str| self.failed_cases.get(name).filter(|cases| !cases.is_empty());
        for Selection { name, problem, indices, .. } in selections.iter_mut() {
            if let (Some(failed), Ok(problem)) = (failed(name), problem) {
                put_first(indices, |&index| failed.contains(&problem.cases.found[index].name));
            }
        }
        put_first(selections, |selection| failed(&selection.name).is_some());
    }
}
