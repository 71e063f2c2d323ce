//! Which cases a solution needs: those that the contest would run, and then those that could still
//! show whether it does as expected.

use std::collections::BTreeMap;

use super::{Contest, Live, Tally};
use crate::judge::CaseResult;
use crate::judge::score::{self, Grade, Grades, Results};
use crate::problem::{Requirement, StandardGrading};
use crate::support::error::Result;
use crate::support::verdict::Verdict;

/// One walk over a problem's groups, which notes the cases that it asks for.
pub struct Walk<'t, 'l> {
    tally: &'t Tally<'t>,
    /// `None` for a forecast, which runs nothing.
    live: Option<&'l mut dyn Live>,
    /// By the index of the case. `None` if it has not run yet.
    pub needed: BTreeMap<usize, Option<&'t CaseResult>>,
}

impl<'t> Results<'t> for Walk<'t, '_> {
    fn case(&mut self, index: usize) -> Option<&'t CaseResult> {
        let place = self.tally.place_of(index);
        *self.needed.entry(index).or_insert_with(|| match &mut self.live {
            Some(live) if self.tally.contest.is_some() => {
                Some(place.get_or_init(|| live.run_case(index)))
            }
            _ => place.get(),
        })
    }

    fn custom(&mut self, args: &[String], members: &[Grade]) -> Result<(Verdict, f64)> {
        match &mut self.live {
            Some(live) => live.run_scorer(args, members),
            None => Ok(score::standard(StandardGrading::default(), members)),
        }
    }
}

impl<'t, 'l> Walk<'t, 'l> {
    pub fn new(tally: &'t Tally, live: Option<&'l mut dyn Live>) -> Self {
        Self { tally, live, needed: BTreeMap::new() }
    }

    pub fn grade(&mut self) -> Result<Grades> {
        let mut grades = Grades::new();
        score::grade(&self.tally.scoring.root, self, &mut grades).map(|_| grades)
    }

    /// Grades the groups, and goes on until the expectation is met or broken.
    pub fn through(&mut self, contest: &Contest) -> Result<Grades> {
        let (grades, expectation) = (self.grade()?, &contest.expectation);
        let mut shown = vec![Shown::default(); expectation.requirements.len()];
        // The contest's cases come first, since they may settle the requirements at no extra cost.
        let run_by_contest = Vec::from_iter(self.needed.keys().copied());
        let further = if expectation.stops_with_contest { 0..0 } else { 0..self.tally.cases.len() };
        for index in run_by_contest.into_iter().chain(further) {
            let all = expectation.requirements.iter().zip(&mut shown);
            let covering = Vec::from_iter(all.filter(|(requirement, _)| requirement.covers(index)));
            let is_needed = self.needed.contains_key(&index)
                || covering.iter().any(|(requirement, shown)| shown.leaves_open(requirement));
            let Some(result) = is_needed.then(|| self.case(index)).flatten() else { continue };
            for (requirement, shown) in covering {
                let verdict = result.verdict;
                if verdict == Verdict::JudgeError || requirement.forbidden.contains(&verdict) {
                    return Ok(grades);
                }
                let message = requirement.message.as_ref();
                shown.has_verdict |= requirement.required.contains(&verdict);
                shown.has_message |= message.is_some_and(|it| result.checker_message.contains(it));
                shown.has_timed_out |= verdict == Verdict::TimeLimit
                    && (!expectation.is_too_slow_on(index) || contest.is_clearly_slow(result));
            }
        }
        Ok(grades)
    }
}

/// What the cases so far have shown of one requirement.
#[derive(Clone, Default)]
struct Shown {
    has_verdict: bool,
    has_message: bool,
    /// A case clearly timed out. Running more slow cases just to find a forbidden verdict costs too
    /// much.
    has_timed_out: bool,
}

impl Shown {
    /// Whether running another case could change the requirement's outcome.
    fn leaves_open(&self, requirement: &Requirement) -> bool {
        (!requirement.required.is_empty() && !self.has_verdict)
            || (requirement.message.is_some() && !self.has_message)
            || (!requirement.forbidden.is_empty() && !self.has_timed_out)
    }
}
