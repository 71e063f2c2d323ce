//! The verdict and the score of a group, from the results of its cases.

use std::collections::HashMap;

use super::{CaseResult, Caveat, Points};
use crate::problem::{
    CaseScoring, Goal, Grading, Group, Member, ScoreRule, Scoring, StandardGrading, VerdictRule,
};
use crate::support::error::{Error, Result};
use crate::support::verdict::Verdict::{self, *};

pub trait Results<'a> {
    /// `None` if the case has not run yet, in which case grading assumes that it passes.
    fn case(&mut self, index: usize) -> Option<&'a CaseResult>;

    /// Runs the package's own grader with `args` on the grades of a group's members.
    fn custom(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)>;
}

/// The verdict and the score of a case or a group.
#[derive(Clone, Copy, Debug)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
    /// The verdict of the first failing case. A group can be accepted despite such a case.
    failure: Option<Verdict>,
    /// Every case passed, and none scored less than it is worth.
    is_full: bool,
}

/// The grade of each group that the contest would reach, by its name. The root's is "".
pub type Grades = HashMap<String, Grade>;

/// Grades a group, asking `results` only for the cases that the contest would run.
pub fn grade<'a>(
    group: &Group,
    results: &mut dyn Results<'a>,
    grades: &mut Grades,
) -> Result<Grade> {
    let failure_of = |name: &String| match grades.get(name) {
        Some(grade) if grade.is_full => None,
        grade => Some(grade.and_then(|grade| grade.failure).unwrap_or(WrongAnswer)),
    };
    if let Some(verdict) = group.requires.iter().find_map(failure_of) {
        let skipped = Grade { verdict, score: 0.0, failure: Some(verdict), is_full: false };
        grades.insert(group.name.clone(), skipped);
        return Ok(skipped);
    }
    let mut members = Vec::new();
    for member in &group.members {
        let grade = match member {
            Member::Case(index, scoring) => of_case(results.case(*index), *scoring)?,
            Member::Group(inner) => grade(inner, results, grades)?,
        };
        members.push(grade);
        if grade.verdict == JudgeError || (grade.verdict != Accepted && group.stops_at_failure) {
            break;
        }
    }
    let (verdict, score) = match &group.grading {
        _ if members.last().is_some_and(|last| last.verdict == JudgeError) => (JudgeError, 0.0),
        Grading::Standard(rules) => standard(*rules, &members),
        Grading::Custom(args) => {
            let (verdict, score) = results.custom(args, &members)?;
            (verdict, if verdict == Accepted { score } else { 0.0 })
        }
    };
    let failure = members.iter().find_map(|member| member.failure);
    let grade =
        Grade { verdict, score, failure, is_full: members.iter().all(|member| member.is_full) };
    grades.insert(group.name.clone(), grade);
    Ok(grade)
}

fn of_case(result: Option<&CaseResult>, scoring: CaseScoring) -> Result<Grade> {
    let verdict = result.map_or(Accepted, |result| result.verdict);
    let score = match result {
        Some(result) if verdict == Accepted || result.points.is_some() => {
            score_of(result, scoring)?
        }
        Some(_) => scoring.failed,
        None => scoring.passed.unwrap_or(0.0),
    };
    let failure = (verdict != Accepted).then_some(verdict);
    let is_short =
        scoring.caps_points && scoring.passed.is_some_and(|most| score < most - Points::EPSILON);
    let is_full = failure.is_none() && !is_short;
    Ok(Grade { verdict, score, failure, is_full })
}

/// The score of a case that passed, or that failed with some of its points.
fn score_of(CaseResult { name, points, .. }: &CaseResult, scoring: CaseScoring) -> Result<f64> {
    let most = scoring.passed.unwrap_or(f64::INFINITY);
    if scoring.caps_points && points.is_some_and(|points| !is_within(points, most)) {
        let message = format!(
            "the output validator gave {name} a score that it cannot have: \
             it is worth {most} by itself"
        );
        let help = "check the `max_score` and the `score_aggregation` of its group";
        return Err(Error::new(message).help(help));
    }
    match (*points, scoring.passed) {
        (Some(Points::Absolute(points)), _) => Ok(points),
        (Some(Points::Share(share)), Some(most)) => Ok(share * most),
        (None, Some(most)) => Ok(most),
        (_, None) => {
            let message = format!("the output validator accepted {name}, but wrote no score.txt");
            let help =
                "the package leaves the score of this case to it, so one of the two is wrong";
            Err(Error::new(message).help(help))
        }
    }
}

fn is_within(points: Points, most: f64) -> bool {
    match points {
        // In a pass-fail group a score of zero would otherwise earn all of the group's points.
        Points::Absolute(points) => most > 0.0 && (0.0..=most + Points::EPSILON).contains(&points),
        Points::Share(share) => most > 0.0 || share == 1.0,
    }
}

pub fn standard(rules: StandardGrading, members: &[Grade]) -> (Verdict, f64) {
    const WORST_FIRST: [Verdict; 5] =
        [RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];
    // The samples come first, and the secret cases are the only other member.
    let members =
        if rules.ignores_sample { &members[members.len().saturating_sub(1)..] } else { members };
    let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
    let failure = match rules.verdict {
        _ if rules.accepts_any && has(&Accepted) => None,
        VerdictRule::AlwaysAccept => None,
        VerdictRule::FirstError => {
            members.iter().map(|member| member.verdict).find(|&verdict| verdict != Accepted)
        }
        VerdictRule::WorstError => WORST_FIRST.into_iter().find(has),
    };
    let scores = members.iter().map(|member| member.score);
    let score = match rules.score {
        ScoreRule::Sum => scores.reduce(|sum, score| sum + score),
        ScoreRule::Average => {
            scores.reduce(|sum, score| sum + score).map(|sum| sum / members.len() as f64)
        }
        ScoreRule::Min => scores.reduce(f64::min),
        ScoreRule::Max => scores.reduce(f64::max),
        ScoreRule::AllOrNothing(points) => {
            members.iter().all(|member| member.is_full).then_some(points)
        }
    };
    // Round away floating-point error, so that three thirds of 100 add up to 100.
    let rounded = score.map_or(0.0, |score| (score * 1e9).round() / 1e9);
    (failure.unwrap_or(Accepted), rounded)
}

/// An error if a group has a score outside its range.
pub fn check_ranges(group: &Group, grades: &Grades) -> Result<()> {
    group.subgroups().try_for_each(|inner| check_ranges(inner, grades))?;
    let Some(&Grade { score, verdict, .. }) = grades.get(&group.name) else { return Ok(()) };
    let (least, most) = (group.range.start(), group.range.end());
    if (score < least - Points::EPSILON && verdict == Accepted) || score > most + Points::EPSILON {
        let name = if group.name.is_empty() { "the whole problem" } else { &group.name };
        let message = format!("{name} scored {score}, outside its range of {least} to {most}");
        return Err(Error::new(message).help("the package's scores and ranges disagree"));
    }
    Ok(())
}

/// Whether the score is below the full one. With no best for the whole problem, the total has to be
/// above zero, and the groups and the cases have to reach whatever best they have.
pub fn is_partial(scoring: &Scoring, grades: &Grades, cases: &[CaseResult]) -> bool {
    let has_partial_case =
        || cases.iter().any(|case| case.caveats.contains(&Caveat::PartialPoints));
    if scoring.goal != Some(Goal::HighScore) {
        return has_partial_case();
    }
    let is_zero = || grades.get("").is_some_and(|grade| grade.score <= 0.0);
    falls_short(&scoring.root, grades)
        || (scoring.best_score().is_none() && (is_zero() || has_partial_case()))
}

/// Only the outermost range counts, since a legacy group inherits one that it may not be able to reach.
fn falls_short(group: &Group, grades: &Grades) -> bool {
    let best = *group.range.end();
    if best.is_finite() {
        return grades.get(&group.name).is_some_and(|grade| grade.score < best - Points::EPSILON);
    }
    group.subgroups().any(|inner| inner.name != "sample" && falls_short(inner, grades))
}

#[cfg(test)]
mod tests;
