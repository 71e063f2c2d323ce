//! What the earlier runs of `--watch` found.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::judge::Outcome;
use crate::problem::{CaseName, Selection};
use crate::report::{self, Theme};
use crate::support::put_first;
use crate::support::verdict::Verdict;

/// Both maps are by a problem's name.
#[derive(Default)]
pub struct WatchHistory {
    failed_cases: HashMap<String, HashSet<CaseName>>,
    /// A line for each problem that has not changed since it was judged.
    summaries: HashMap<String, String>,
}

impl WatchHistory {
    /// A case that did not run, as after a compile error, counts as failed if it did before.
    pub fn record(&mut self, theme: Theme, outcome: &Outcome) {
        for problem in &outcome.problems {
            self.summaries.remove(&problem.name);
        }
        for problem in &outcome.problems {
            let failed = self.failed_cases.entry(problem.name.clone()).or_default();
            for case in &problem.cases {
                if case.verdict == Verdict::Accepted {
                    failed.remove(&case.name);
                } else {
                    failed.insert(case.name.clone());
                }
            }
            // `--fail-fast` may have cut short a problem that had no failure so far.
            if outcome.not_run == 0 || problem.verdict() != Verdict::Accepted {
                let summary = self.summaries.entry(problem.name.clone()).or_default();
                *summary += &report::problem_summary(theme, problem);
            }
        }
    }

    pub fn forget_results_of(&mut self, changed: &BTreeSet<String>) {
        self.summaries.retain(|name, _| !changed.contains(name));
    }

    /// Leaves only the problems that need judging, if there are any, and sums up the others.
    pub fn set_aside_unchanged(&self, selections: &mut Vec<Selection>) -> String {
        let is_unchanged = |selection: &Selection| self.summaries.contains_key(&selection.name);
        if selections.iter().all(is_unchanged) {
            return String::new();
        }
        let unchanged = selections.extract_if(.., |selection| is_unchanged(selection));
        let mut lines: Vec<&str> = unchanged.map(|it| self.summaries[&it.name].as_str()).collect();
        lines.dedup();
        if lines.is_empty() { String::new() } else { lines.concat() + "\n" }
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
