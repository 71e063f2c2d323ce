//! Whether a submission did as expected, and whether it was a near thing.

use std::time::Duration;

use super::Standing;
use super::score::SLACK;
use crate::judge::CaseResult;
use crate::limits::Time;
use crate::problem::{Demand, Expectation, Package};
use crate::verdict::Verdict;

pub struct Complaint {
    pub message: String,
    /// The place among its results of the case that shows it.
    pub case: Option<usize>,
}

impl From<String> for Complaint {
    fn from(message: String) -> Self {
        Self { message, case: None }
    }
}

pub fn complaint(
    package: &Package,
    expectation: &Expectation,
    standing: &Standing,
    limit: Duration,
) -> Option<Complaint> {
    let result = &standing.result;
    if let Some(obstacle) = &result.obstacle {
        return Some(obstacle.error.to_string().into());
    }
    if let Some(at) = result.cases.iter().position(|case| case.verdict == Verdict::JudgeError) {
        return Some(Complaint {
            message: format!("{} could not be judged", result.cases[at].name),
            case: Some(at),
        });
    }
    let unmet =
        expectation.demands.iter().find_map(|demand| unmet(demand, expectation, standing, limit));
    unmet.or_else(|| not_partial(package, standing).filter(|_| expectation.is_partial))
}

fn unmet(
    demand: &Demand,
    expectation: &Expectation,
    standing: &Standing,
    limit: Duration,
) -> Option<Complaint> {
    let results = standing.indices.iter().zip(&standing.result.cases).enumerate();
    let covered = || {
        results
            .clone()
            .filter(|(_, (index, _))| demand.covers(**index))
            .map(|(at, (_, case))| (at, case))
    };
    let scope =
        demand.scope.as_ref().map_or_else(String::new, |scope| format!(" in {}", scope.pattern));
    let is_excused = expectation.goes_by_contest
        && demand.scope.is_none()
        && demand.required.contains(&standing.result.verdict());
    if let Some((at, case)) =
        covered().find(|(_, case)| demand.forbidden.contains(&case.verdict) && !is_excused)
    {
        let message = format!(
            "got {} on {}, which is not expected of {}{scope}",
            case.verdict, case.name, expectation.label
        );
        return Some(Complaint { message, case: Some(at) });
    }
    let verdict = standing.result.verdict();
    if demand.scope.is_none()
        && !is_excused
        && verdict != Verdict::Accepted
        && demand.forbidden.contains(&verdict)
    {
        return Some(
            format!(
                "got {verdict} from the grader, which is not expected of {}",
                expectation.label
            )
            .into(),
        );
    }
    if !demand.required.is_empty()
        && !is_excused
        && !covered().any(|(_, case)| demand.required.contains(&case.verdict))
    {
        let wanted = if demand.required.len() > 3 {
            "fail".to_owned()
        } else {
            format!("get {}", demand.required[0])
        };
        let slowest = slowest(covered().map(|(_, case)| case))
            .filter(|_| demand.required[0] == Verdict::TimeLimit);
        let time = slowest.map(|(cpu, case)| {
            format!("; its slowest is {}, at {} of {}", case.name, Time(cpu), Time(limit))
        });
        let failure = covered().find(|(_, case)| case.verdict != Verdict::Accepted);
        let instead = failure.map_or("it passed them all".to_owned(), |(_, case)| {
            format!("it got {} on {}", case.verdict, case.name)
        });
        let message = format!(
            "should {wanted} on some case{scope}, but {instead}{}",
            time.unwrap_or_default()
        );
        return Some(Complaint { message, case: failure.map(|(at, _)| at) });
    }
    if let Some(words) = demand
        .message
        .as_ref()
        .filter(|words| !covered().any(|(_, case)| case.remark.contains(*words)))
    {
        return Some(
            format!("the output validator should say {words:?} on some case{scope}, but never did")
                .into(),
        );
    }
    let range = demand.score.as_ref()?;
    let groups = demand.scope.as_ref().map_or(vec![String::new()], |scope| scope.groups.clone());
    let mut scores =
        groups.iter().map(|name| standing.grades.get(name).map_or(0.0, |grade| grade.score));
    let score =
        scores.find(|score| !(range.start() - SLACK..=range.end() + SLACK).contains(score))?;
    let wanted = if range.start() == range.end() {
        range.start().to_string()
    } else {
        format!("{} to {}", range.start(), range.end())
    };
    Some(format!("scored {score}{scope}, but should score {wanted}").into())
}

fn not_partial(package: &Package, standing: &Standing) -> Option<Complaint> {
    let result = &standing.result;
    let (verdict, score) = (result.verdict(), result.mark?.score);
    let failure = result.cases.iter().position(|case| case.verdict != Verdict::Accepted);
    if verdict != Verdict::Accepted && score.is_none_or(|score| score == 0.0) {
        return Some(Complaint {
            message: format!("should get a part of the score, but got {verdict}"),
            case: failure,
        });
    }
    let is_whole = package.best_score().map_or(score.is_none(), |best| score == Some(best));
    is_whole.then(|| "should get only a part of the score, but got all of it".to_owned().into())
}

/// For a submission that did as expected.
pub fn warning(
    package: &Package,
    expectation: &Expectation,
    standing: &Standing,
    limit: Duration,
) -> Option<String> {
    let (timing, result) = (package.timing, &standing.result);
    let (cpu, case) = slowest(result.cases.iter())?;
    let took = format!("takes {} on {}", Time(cpu), case.name);
    if expectation.is_accepted() {
        let is_near = cpu.mul_f64(timing.factor.clamp(1.25, 2.0)) > limit;
        let short =
            result.mark?.score.zip(package.best_score()).filter(|(score, best)| score != best);
        let near = is_near.then(|| format!("{took}, near the limit of {}", Time(limit)));
        return near
            .or(short.map(|(score, best)| format!("scores {score}, and the best is {best}")));
    }
    let results = standing.indices.iter().zip(&result.cases);
    let mut timeouts = results
        .filter(|(index, case)| {
            case.verdict == Verdict::TimeLimit && expectation.is_too_slow_on(**index)
        })
        .peekable();
    let is_barely_over = timeouts.peek().is_some()
        && !timeouts.any(|(_, case)| is_clearly_slow(case, limit, timing.margin));
    is_barely_over.then(|| {
        format!(
            "{took}, barely over the limit of {}; it should take {} times the limit",
            Time(limit),
            timing.margin
        )
    })
}

/// For a TLE that was allowed `margin` times the limit. One below the limit was blocked.
pub fn is_clearly_slow(case: &CaseResult, limit: Duration, margin: f64) -> bool {
    case.usage.is_none_or(|usage| usage.cpu <= limit || usage.cpu >= limit.mul_f64(margin))
}

fn slowest<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> Option<(Duration, &'a CaseResult)> {
    cases.filter_map(|case| Some((case.usage?.cpu, case))).max_by_key(|(cpu, _)| *cpu)
}
