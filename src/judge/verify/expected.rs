//! Checks a submission's results against its expectation, and warns about narrow margins.

use std::time::Duration;

use crate::judge::tally::Contest;
use crate::judge::{CaseResult, Caveat, Points, ProblemResult};
use crate::problem::{Case, Expectation, FullPoints, Goal, Problem, Requirement, Timing};
use crate::support::limits::Time;
use crate::support::verdict::Verdict;

pub struct Violation {
    pub message: String,
    /// The index among the result's cases of the one that shows the violation.
    pub case: Option<usize>,
}

impl From<String> for Violation {
    fn from(message: String) -> Self {
        Self { message, case: None }
    }
}

pub fn violation(
    problem: &Problem,
    contest: &Contest,
    result: &ProblemResult,
) -> Option<Violation> {
    let (expectation, limit) = (&contest.expectation, contest.time_limit);
    if let Some(failure) = &result.setup_failure {
        return Some(failure.error.to_string().into());
    }
    // Polygon has solutions that are meant to make the checker fail, which takes a run.
    let may_break_checker =
        expectation.requirements.iter().any(|it| it.required.contains(&Verdict::JudgeError));
    let is_unjudged = |case: &CaseResult| {
        case.verdict == Verdict::JudgeError && !(may_break_checker && case.usage.is_some())
    };
    if let Some(at) = result.cases.iter().position(is_unjudged) {
        return Some(Violation {
            message: format!("{} could not be judged", result.cases[at].name),
            case: Some(at),
        });
    }
    for requirement in &expectation.requirements {
        let check = RequirementCheck::new(requirement, expectation, result);
        let unmet = check.verdicts(limit).or_else(|| check.message()).or_else(|| check.score());
        if unmet.is_some() {
            return unmet;
        }
    }
    if expectation.is_partial { partial_score_violation(problem, result) } else { None }
}

/// Checks one requirement against one submission's results.
struct RequirementCheck<'a> {
    requirement: &'a Requirement,
    expectation: &'a Expectation,
    result: &'a ProblemResult,
    /// The results in the requirement's scope, each with its position in the result.
    covered: Vec<(usize, &'a CaseResult)>,
    /// " in secret/*", or nothing if it covers every case.
    scope: String,
}

impl<'a> RequirementCheck<'a> {
    fn new(
        requirement: &'a Requirement,
        expectation: &'a Expectation,
        result: &'a ProblemResult,
    ) -> Self {
        let positions: Vec<usize> = match &requirement.scope {
            Some(scope) => scope.cases.iter().filter_map(|&case| result.position(case)).collect(),
            None => (0..result.indices.len()).collect(),
        };
        let covered = positions.into_iter().map(|at| (at, &result.cases[at])).collect();
        let scope = requirement
            .scope
            .as_ref()
            .map_or_else(String::new, |scope| format!(" in {}", scope.pattern));
        Self { requirement, expectation, result, covered, scope }
    }

    fn first(&self, holds: impl Fn(&CaseResult) -> bool) -> Option<(usize, &'a CaseResult)> {
        self.covered.iter().copied().find(|(_, case)| holds(case))
    }

    fn verdicts(&self, limit: Duration) -> Option<Violation> {
        let is_met_by_contest = self.expectation.stops_with_contest
            && self.requirement.scope.is_none()
            && self.requirement.required.contains(&self.result.verdict());
        if is_met_by_contest { None } else { self.forbidden().or_else(|| self.required(limit)) }
    }

    fn forbidden(&self) -> Option<Violation> {
        let Self { requirement, scope, .. } = self;
        let unexpected = format!("which is not expected of {}{scope}", self.expectation.label);
        if let Some((at, case)) = self.first(|case| requirement.forbidden.contains(&case.verdict)) {
            let message = format!("got {} on {}, {unexpected}", case.verdict, case.name);
            return Some(Violation { message, case: Some(at) });
        }
        // A package's own grader can give a verdict that no case has.
        let verdict = self.result.verdict();
        let is_forbidden = verdict != Verdict::Accepted && requirement.forbidden.contains(&verdict);
        (requirement.scope.is_none() && is_forbidden)
            .then(|| format!("got {verdict} from the grader, {unexpected}").into())
    }

    fn required(&self, limit: Duration) -> Option<Violation> {
        let required = &self.requirement.required;
        let &verdict = required.first()?;
        if self.first(|case| required.contains(&case.verdict)).is_some() {
            return None;
        }
        let wanted = if required.len() > 3 { "fail".to_owned() } else { format!("get {verdict}") };
        let failure = self.first(|case| case.verdict != Verdict::Accepted);
        let instead = match failure {
            Some((_, case)) => format!("it got {} on {}", case.verdict, case.name),
            None => "it passed them all".to_owned(),
        };
        let mut message = format!("should {wanted} on some case{}, but {instead}", self.scope);
        if verdict == Verdict::TimeLimit
            && let Some((cpu, case)) = slowest(self.covered.iter().map(|&(_, case)| case))
        {
            message +=
                &format!("; its slowest is {}, at {} of {}", case.name, Time(cpu), Time(limit));
        }
        Some(Violation { message, case: failure.map(|(at, _)| at) })
    }

    fn message(&self) -> Option<Violation> {
        let words = self.requirement.message.as_ref()?;
        if self.first(|case| case.checker_message.contains(words)).is_some() {
            return None;
        }
        let should = format!("the output validator should say {words:?}");
        Some(format!("{should} on some case{}, but never did", self.scope).into())
    }

    fn score(&self) -> Option<Violation> {
        let Self { requirement, result, scope, .. } = self;
        let range = requirement.score.as_ref()?;
        let groups =
            requirement.scope.as_ref().map_or(vec![String::new()], |scope| scope.groups.clone());
        let mut scores = groups.iter().map(|name| result.score_of(name).unwrap_or(0.0));
        let score = scores.find(|score| {
            !(range.start() - Points::EPSILON..=range.end() + Points::EPSILON).contains(score)
        })?;
        let wanted = if range.start() == range.end() {
            range.start().to_string()
        } else {
            format!("{} to {}", range.start(), range.end())
        };
        Some(format!("scored {score}{scope}, but should score {wanted}").into())
    }
}

fn partial_score_violation(problem: &Problem, result: &ProblemResult) -> Option<Violation> {
    let verdict = result.verdict();
    let score = result.contest_result.as_ref()?.score;
    let failure = result.cases.iter().position(|case| case.verdict != Verdict::Accepted);
    if verdict != Verdict::Accepted && score.is_none_or(|score| score == 0.0) {
        return Some(Violation {
            message: format!("should get a part of the score, but got {verdict}"),
            case: failure,
        });
    }
    let is_whole = match problem.scoring.best_score() {
        Some(best) => score == Some(best),
        None => score.is_none() || (failure.is_none() && has_all_known_points(problem, result)),
    };
    is_whole.then(|| "should get only a part of the score, but got all of it".to_owned().into())
}

/// With no best score for the whole problem, the worth of each case may still be known.
fn has_all_known_points(problem: &Problem, result: &ProblemResult) -> bool {
    let is_known = |case: &Case| case.arguments.full_points != FullPoints::AboveZero;
    problem.scoring.goal == Some(Goal::HighScore)
        && problem.cases.found.iter().all(is_known)
        && !result.has_partial_score()
}

/// A warning for a submission that met its expectation, but in a doubtful way.
pub fn warning(problem: &Problem, contest: &Contest, result: &ProblemResult) -> Option<String> {
    let score = result.score().filter(|_| contest.expectation.is_accepted());
    let short = score.and_then(|score| match problem.scoring.best_score() {
        Some(best) => (score != best).then(|| format!("scores {score}, and the best is {best}")),
        None => result.has_partial_score().then(|| format!("scores {score}, short of full points")),
    });
    let writer = result.cases.iter().find(|case| case.caveats.contains(&Caveat::WroteFile));
    let warnings = [
        short,
        writer.map(|case| format!("creates a file on {}, without allow_file_writing", case.name)),
        narrow_margin(problem.rules.timing, contest, result),
    ];
    warnings.into_iter().flatten().reduce(|all, next| format!("{all}; it {next}"))
}

fn narrow_margin(timing: Timing, contest: &Contest, result: &ProblemResult) -> Option<String> {
    let (expectation, limit) = (&contest.expectation, contest.time_limit);
    let Timing { factor, margin, .. } = timing;
    let (cpu, case) = slowest(result.cases.iter())?;
    let took = format!("takes {} on {}", Time(cpu), case.name);
    if expectation.is_accepted() {
        let is_near = cpu.mul_f64(factor.clamp(1.25, 2.0)) > limit;
        return is_near.then(|| format!("{took}, near the limit of {}", Time(limit)));
    }
    let mut timeouts = result
        .indices
        .iter()
        .copied()
        .zip(&result.cases)
        .filter(|&(index, case)| {
            case.verdict == Verdict::TimeLimit && expectation.is_too_slow_on(index)
        })
        .peekable();
    if timeouts.peek().is_none() || timeouts.any(|(_, case)| contest.is_clearly_slow(case)) {
        return None;
    }
    let over = format!("barely over the limit of {}", Time(limit));
    Some(format!("{took}, {over}; it should take {margin} times the limit"))
}

fn slowest<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> Option<(Duration, &'a CaseResult)> {
    cases.filter_map(|case| Some((case.usage?.cpu, case))).max_by_key(|(cpu, _)| *cpu)
}
