//! Which cases are run and which count, for solutions whose verdicts are written down.

use std::path::PathBuf;

use super::*;
use crate::problem::{CaseName, CaseScoring, Expected, Goal, Group, Member, Requirement};
use crate::shape::Random;
use crate::support::verdict::Verdict::*;

const GROUP_SIZE: usize = 3;

/// A solution's verdict on each case, and the cases that it has been run on.
struct Script<'a>(&'a [Verdict], Vec<usize>);

impl Live for Script<'_> {
    fn run_case(&mut self, index: usize) -> CaseResult {
        self.1.push(index);
        CaseResult::with_verdict(self.0[index])
    }

    fn run_scorer(&mut self, _: &[String], _: &[Grade]) -> Result<(Verdict, f64)> {
        unreachable!("no group here has a custom grader")
    }
}

/// Each case is worth a point, and each group stops at its first failure.
fn problem(count: usize) -> (Vec<Case>, Scoring) {
    let case = |index: usize| {
        Case::new(CaseName::new(index.to_string()), PathBuf::new(), Expected::At(PathBuf::new()))
    };
    let names = Vec::from_iter((0..count).map(|index| (index / GROUP_SIZE).to_string()));
    let groups = Group::by_name(names.iter().map(|name| (name.as_str(), CaseScoring::of(1.0))));
    let root = Group::new("", groups.into_iter().map(Member::Group).collect());
    let scoring =
        Scoring { root: Group { stops_at_failure: false, ..root }, goal: Some(Goal::HighScore) };
    ((0..count).map(case).collect(), scoring)
}

fn contest(count: usize, expectation: Expectation) -> Contest {
    Contest {
        expectation,
        originals: (0..count).collect(),
        time_limit: Duration::ZERO,
        margin: 1.0,
    }
}

/// Offers the cases in this order. Returns the result, and the cases that were run.
fn judge(
    verdicts: &[Verdict],
    contest: Option<Contest>,
    order: &[usize],
) -> (ProblemResult, Vec<usize>) {
    let (cases, scoring) = problem(verdicts.len());
    let (tally, mut script) = (Tally::new(&cases, &scoring, contest), Script(verdicts, Vec::new()));
    order.iter().for_each(|&index| tally.run_if_needed(index, &mut script));
    (tally.settle(ProblemResult::default(), order, &mut script).unwrap(), script.1)
}

const ALL: [usize; 6] = [0, 1, 2, 3, 4, 5];

#[test]
fn a_contest_skips_the_rest_of_a_group_and_named_cases_all_run() {
    let verdicts = [WrongAnswer, Accepted, Accepted, Accepted, Accepted, Accepted];
    let (result, run) = judge(&verdicts, Some(contest(6, Expectation::default())), &ALL);
    assert_eq!((result.verdict(), result.score()), (WrongAnswer, Some(3.0)));
    assert_eq!([result.indices, run], [[0, 3, 4, 5]; 2]);

    let (result, run) = judge(&verdicts, None, &[0, 1]);
    assert_eq!((result.verdict(), result.score()), (WrongAnswer, None));
    assert_eq!([result.indices, run], [[0, 1]; 2]);
}

#[test]
fn a_submission_runs_on_until_its_expectation_is_met_or_broken() {
    let verdicts = [WrongAnswer, Accepted, RuntimeError, WrongAnswer, TimeLimit, Accepted];
    let run_for = |required: &[Verdict], permitted: &[Verdict]| {
        let expectation = Expectation::new("", Requirement::new(required, permitted));
        judge(&verdicts, Some(contest(6, expectation)), &[]).1
    };
    assert_eq!(run_for(&[], &[]), [0, 3], "the contest's own cases break it");
    assert_eq!(run_for(&[WrongAnswer], &[]), [0, 3, 1, 2], "only a later case breaks it");
    assert_eq!(run_for(&[TimeLimit], &[WrongAnswer, RuntimeError]), [0, 3, 1, 2, 4]);
}

#[test]
fn a_duplicate_is_not_run_but_counts_under_its_own_name() {
    let originals = vec![0, 1, 2, 0, 4, 1];
    let contest = Contest { originals, ..contest(6, Expectation::default()) };
    let (result, run) = judge(&[Accepted; 6], Some(contest), &ALL);
    assert_eq!((run, result.score()), (vec![0, 1, 2, 4], Some(6.0)));
    assert_eq!(result.cases[5].name.as_str(), "5");
}

#[test]
fn the_result_does_not_depend_on_which_cases_ran_ahead() {
    for seed in 0..500 {
        let mut random = Random::new(seed);
        let kinds = [Accepted, Accepted, Accepted, Accepted, WrongAnswer, TimeLimit, RuntimeError];
        let verdicts = Vec::from_iter((0..12).map(|_| kinds[random.below(kinds.len())]));
        let requirement =
            Requirement::new(&[kinds[4 + random.below(3)]], &kinds[4..4 + random.below(3)]);
        let outcome = |order: &[usize]| {
            let contest = contest(12, Expectation::new("", requirement.clone()));
            let (result, mut run) = judge(&verdicts, Some(contest), order);
            run.sort_unstable();
            assert!(run.windows(2).all(|pair| pair[0] != pair[1]), "a case ran twice: {seed}");
            (result.verdict(), result.score(), result.indices)
        };
        let ahead = Vec::from_iter((0..random.below(24)).map(|_| random.below(12)));
        assert_eq!(outcome(&ahead), outcome(&[]), "{seed}");
    }
}
