//! Groups, graded from results that are only written down.

use super::*;

/// The results of the cases, and the indices that were asked for.
struct Written<'a>(&'a [CaseResult], Vec<usize>);

impl<'a> Results<'a> for Written<'a> {
    fn case(&mut self, index: usize) -> Option<&'a CaseResult> {
        self.1.push(index);
        self.0.get(index)
    }

    /// Accepts if most members were accepted, with a point for each member.
    fn custom(&mut self, _: &[String], members: &[Grade]) -> Result<(Verdict, f64)> {
        let passed = members.iter().filter(|member| member.verdict == Accepted).count();
        Ok((if 2 * passed > members.len() { Accepted } else { WrongAnswer }, members.len() as f64))
    }
}

/// A group of the cases in `indices`, each worth 10, that goes on after a failure.
fn group(name: &str, indices: std::ops::Range<usize>, score: ScoreRule) -> Group {
    let members = indices.map(|index| Member::Case(index, CaseScoring::of(10.0))).collect();
    Group { stops_at_failure: false, ..Group::new(name, members).scored_by(score) }
}

fn root(groups: impl IntoIterator<Item = Group>) -> Group {
    let members = groups.into_iter().map(Member::Group).collect();
    Group { stops_at_failure: false, ..Group::new("", members) }
}

/// The group's verdict and score, and the cases that it needed.
fn graded(group: &Group, verdicts: &[Verdict]) -> (Verdict, f64, Vec<usize>) {
    let results = Vec::from_iter(verdicts.iter().copied().map(CaseResult::with_verdict));
    let mut written = Written(&results, Vec::new());
    let Grade { verdict, score, .. } = grade(group, &mut written, &mut Grades::new()).unwrap();
    (verdict, score, written.1)
}

fn with_points(points: Points) -> CaseResult {
    CaseResult { points: Some(points), ..CaseResult::with_verdict(Accepted) }
}

#[test]
fn each_rule_adds_up_the_cases_in_its_own_way() {
    for (rule, all_pass, one_fails) in [
        (ScoreRule::Sum, 40.0, 30.0),
        (ScoreRule::Average, 10.0, 7.5),
        (ScoreRule::Min, 10.0, 0.0),
        (ScoreRule::Max, 10.0, 10.0),
        (ScoreRule::AllOrNothing(25.0), 25.0, 0.0),
    ] {
        let group = group("a", 0..4, rule);
        assert_eq!(graded(&group, &[Accepted; 4]).1, all_pass, "{rule:?}");
        assert_eq!(
            graded(&group, &[Accepted, TimeLimit, Accepted, Accepted]).1,
            one_fails,
            "{rule:?}"
        );
    }
}

#[test]
fn each_rule_picks_its_own_verdict() {
    for (verdict, accepts_any, expected) in [
        (VerdictRule::FirstError, false, WrongAnswer),
        (VerdictRule::WorstError, false, RuntimeError),
        (VerdictRule::AlwaysAccept, false, Accepted),
        (VerdictRule::FirstError, true, Accepted),
    ] {
        let rules = StandardGrading { verdict, accepts_any, ..StandardGrading::default() };
        let group = Group { grading: Grading::Standard(rules), ..group("a", 0..4, ScoreRule::Sum) };
        assert_eq!(graded(&group, &[Accepted, WrongAnswer, RuntimeError, TimeLimit]).0, expected);
        assert_eq!(graded(&group, &[Accepted, JudgeError]), (JudgeError, 0.0, vec![0, 1]));
    }
}

#[test]
fn a_failure_skips_the_rest_of_its_group_and_the_groups_that_require_it() {
    let first = Group { stops_at_failure: true, ..group("a", 0..3, ScoreRule::Sum) };
    let dependent = Group { requires: vec!["a".to_owned()], ..group("b", 3..4, ScoreRule::Sum) };
    let root = root([first, dependent, group("c", 4..5, ScoreRule::Sum)]);
    assert_eq!(graded(&root, &[Accepted; 5]), (Accepted, 50.0, vec![0, 1, 2, 3, 4]));
    let verdicts = [Accepted, TimeLimit, Accepted, Accepted, Accepted];
    assert_eq!(graded(&root, &verdicts), (TimeLimit, 20.0, vec![0, 1, 4]));
}

#[test]
fn a_custom_grader_decides_and_its_rejection_scores_nothing() {
    let group = Group { grading: Grading::Custom(Vec::new()), ..group("a", 0..3, ScoreRule::Sum) };
    assert_eq!(graded(&group, &[Accepted, TimeLimit, Accepted]), (Accepted, 3.0, vec![0, 1, 2]));
    assert_eq!(graded(&group, &[Accepted, TimeLimit, TimeLimit]).1, 0.0);
}

#[test]
fn a_checkers_points_count_and_those_that_a_case_cannot_have_are_an_error() {
    let capped = CaseScoring { caps_points: true, ..CaseScoring::of(10.0) };
    let score =
        |points| of_case(Some(&with_points(points)), capped).map(|it| (it.score, it.is_full));
    assert_eq!(score(Points::Absolute(4.0)).ok(), Some((4.0, false)));
    assert_eq!(score(Points::Share(1.0)).ok(), Some((10.0, true)));
    assert!(score(Points::Absolute(11.0)).is_err());
    let left_to_checker = CaseScoring { passed: None, ..CaseScoring::NOTHING };
    assert!(of_case(Some(&CaseResult::with_verdict(Accepted)), left_to_checker).is_err());
}

#[test]
fn a_total_is_held_against_its_range() {
    for (points, is_within_range, is_short) in
        [(100.0, true, false), (99.0, true, true), (101.0, false, false)]
    {
        let root = Group { range: 0.0..=100.0, ..group("", 0..1, ScoreRule::Sum) };
        let (results, mut grades) = ([with_points(Points::Absolute(points))], Grades::new());
        grade(&root, &mut Written(&results, Vec::new()), &mut grades).unwrap();
        assert_eq!(check_ranges(&root, &grades).is_ok(), is_within_range, "{points}");
        let scoring = Scoring { root, goal: Some(Goal::HighScore) };
        assert_eq!(is_partial(&scoring, &grades, &results), is_short, "{points}");
    }
}
