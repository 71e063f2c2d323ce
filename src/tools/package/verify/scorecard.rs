//! How one solution did on a package, and on each of the groups that a report shows.

use std::time::Duration;

use super::score::Grades;
use crate::judge::{CaseResult, ProblemResult, SetupFailure};
use crate::support::limits::Usage;
use crate::support::verdict::Verdict;
use crate::tools::package::{Group, Package};

#[derive(Default)]
pub struct Scorecard {
    pub result: ProblemResult,
    /// For each entry of `result.cases`, the index of that case in the problem. They ascend.
    pub(super) indices: Vec<usize>,
    pub(super) grades: Grades,
}

pub struct GroupSummary {
    /// The first failing verdict, or else AC. `None` if none of the group's cases ran.
    pub verdict: Option<Verdict>,
    pub slowest: Duration,
    pub score: Option<f64>,
}

impl Package {
    /// The groups at the top, with the secret cases split into their subtasks.
    pub fn subtasks(&self) -> Vec<&Group> {
        let is_split = |group: &Group| {
            group.name == "secret" && group.subgroups().count() == group.members.len()
        };
        let parts =
            |group| if is_split(group) { Group::subgroups(group).collect() } else { vec![group] };
        self.groups.subgroups().filter(|group| !group.members.is_empty()).flat_map(parts).collect()
    }
}

impl Scorecard {
    pub fn not_run(package: &Package, failure: SetupFailure) -> Self {
        Self { result: ProblemResult::not_run(&package.problem.name, failure), ..Self::default() }
    }

    /// Each result, with the index of its case.
    pub(super) fn indexed_cases(&self) -> impl Iterator<Item = (usize, &CaseResult)> {
        self.indices.iter().copied().zip(&self.result.cases)
    }

    /// Where the result of a case is in `result.cases`, if it was run.
    pub(super) fn position(&self, case: usize) -> Option<usize> {
        self.indices.binary_search(&case).ok()
    }

    pub fn summarise(&self, group: &Group) -> GroupSummary {
        let mut positions =
            Vec::from_iter(group.cases().into_iter().filter_map(|case| self.position(case)));
        positions.sort_unstable();
        let cases: Vec<&CaseResult> = positions.iter().map(|&at| &self.result.cases[at]).collect();
        let failure = cases.iter().find(|case| case.verdict != Verdict::Accepted);
        let is_scored = self.result.contest_result.is_some_and(|mark| mark.score.is_some());
        GroupSummary {
            verdict: failure.or(cases.first()).map(|case| case.verdict),
            slowest: cases.into_iter().filter_map(time_of).max().unwrap_or_default(),
            score: self.grades.get(&group.name).map(|grade| grade.score).filter(|_| is_scored),
        }
    }
}

/// A run that was blocked used next to no CPU time, so its time is how long it waited.
fn time_of(case: &CaseResult) -> Option<Duration> {
    let Usage { cpu, wall, .. } = case.usage?;
    Some(if case.verdict == Verdict::TimeLimit && cpu < wall / 10 { wall } else { cpu })
}
