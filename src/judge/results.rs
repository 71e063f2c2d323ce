//! What judging produces. Every report format reads these same values.

use std::sync::Arc;
use std::time::Duration;

use super::heuristic::Scoreboard;
use super::score::Grades;
use super::{Evidence, Points, Solution};
use crate::problem::{Case, CaseName, NotJudged, Problem};
use crate::support::error::Error;
use crate::support::limits::Usage;
use crate::support::verdict::{Status, Verdict};

/// Which cases get their evidence gathered and shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Failures,
    Everything,
}

#[derive(Clone)]
pub struct Outcome {
    pub detail: Detail,
    pub problems: Vec<ProblemResult>,
    /// Cases that were selected but not reached.
    pub not_run: usize,
    /// What was in reach and was not selected.
    pub not_judged: Vec<NotJudged>,
    /// As in [`Selected`](crate::problem::Selected).
    pub covers_folder: bool,
    pub elapsed: Duration,
}

#[derive(Clone, Default)]
pub struct ProblemResult {
    pub name: String,
    /// The argument that selects this problem on the command line.
    pub handle: String,
    /// The compiler's warnings about the solution.
    pub warnings: Vec<String>,
    /// The solution was compiled just now, so nobody has seen its warnings yet.
    pub is_freshly_built: bool,
    pub setup_failure: Option<SetupFailure>,
    /// The cases that count, in the problem's own order.
    pub cases: Vec<CaseResult>,
    /// For each of those, its index among the problem's cases.
    pub indices: Vec<usize>,
    /// `None` unless the problem has groups, and they were graded.
    pub contest_result: Option<ContestResult>,
    /// `None` unless the problem has an objective.
    pub scoreboard: Option<Arc<Scoreboard>>,
}

/// Why none of a problem's cases could run: mostly a CE if the solution is to blame, or else a JE.
#[derive(Clone, Debug)]
pub struct SetupFailure {
    pub verdict: Verdict,
    pub error: Error,
}

impl From<Error> for SetupFailure {
    fn from(error: Error) -> Self {
        Self { verdict: Verdict::JudgeError, error }
    }
}

/// Drops the verdict, for callers that only report the error.
impl From<SetupFailure> for Error {
    fn from(failure: SetupFailure) -> Self {
        failure.error
    }
}

/// A verdict and a score, as a contest gives them.
#[derive(Clone, Debug)]
pub struct ContestResult {
    pub verdict: Verdict,
    /// `None` if the problem has no scores.
    pub score: Option<f64>,
    /// The score is below the full one, whatever the verdict.
    pub is_partial: bool,
    pub grades: Grades,
}

#[derive(Clone)]
pub struct CaseResult {
    pub name: CaseName,
    pub verdict: Verdict,
    /// `None` if the solution was not run.
    pub usage: Option<Usage>,
    /// `None` if it passed and is not to be shown.
    pub evidence: Option<Box<Evidence>>,
    pub caveats: Vec<Caveat>,
    pub points: Option<Points>,
    /// What the checker or the interactor said.
    pub checker_message: String,
}

/// A reason to doubt an accepted verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The case has no expected file, so the checker was given an empty one.
    NoExpectedFile,
    /// The interactor wrote to testlib's TOUT, but the problem has no checker to read it.
    UnreadInteractorResult,
    /// A Kattis validator accepted the output, but gave it less than full points.
    PartialPoints,
    /// The solution created a file, which its contest does not allow.
    WroteFile,
}

impl Outcome {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.problems.iter().flat_map(|problem| &problem.cases)
    }

    /// A verdict for each case, and for each problem that could not run.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        let setup_failures =
            self.problems.iter().filter_map(|problem| problem.setup_failure.as_ref());
        self.cases().map(|case| case.verdict).chain(setup_failures.map(|failure| failure.verdict))
    }

    pub fn count(&self, caveat: Caveat) -> usize {
        self.cases().filter(|case| case.caveats.contains(&caveat)).count()
    }

    /// Whether every case ran, and none had anything to be compared with.
    pub fn compared_nothing(&self) -> bool {
        self.status() == Status::Passed && self.verdicts().all(|verdict| verdict == Verdict::Ran)
    }

    /// The worst status of all. Judging nothing counts as [`Status::Broken`].
    pub fn status(&self) -> Status {
        let of_wholes = self.problems.iter().filter_map(ProblemResult::status_as_a_whole);
        self.verdicts().map(Verdict::status).chain(of_wholes).max().unwrap_or(Status::Broken)
    }
}

impl ProblemResult {
    /// The result for a problem whose solution has been built, with no cases yet.
    pub fn new(problem: &Problem, solution: &Solution) -> Self {
        let (name, handle) = (problem.name.clone(), problem.handle.clone());
        let (warnings, is_freshly_built) = (solution.warnings.clone(), solution.is_fresh);
        Self { name, handle, warnings, is_freshly_built, ..Self::default() }
    }

    pub fn not_run(name: &str, failure: SetupFailure) -> Self {
        Self { name: name.to_owned(), setup_failure: Some(failure), ..Self::default() }
    }

    /// Whether an accepted solution fell short of full points, overall or else on some case.
    pub fn has_partial_score(&self) -> bool {
        match &self.contest_result {
            Some(contest) => contest.is_partial && contest.verdict == Verdict::Accepted,
            None => self.cases.iter().any(|case| case.caveats.contains(&Caveat::PartialPoints)),
        }
    }

    /// What the score and the contest's verdict say, which may be worse than what any case says.
    pub fn status_as_a_whole(&self) -> Option<Status> {
        let of_contest = self.contest_result.as_ref().map(|contest| contest.verdict.status());
        if self.has_partial_score() { Some(Status::Failed) } else { of_contest }
    }

    pub fn score(&self) -> Option<f64> {
        self.contest_result.as_ref()?.score
    }

    /// The score of a group, if the problem has scores and the group was reached.
    pub fn score_of(&self, group: &str) -> Option<f64> {
        let contest = self.contest_result.as_ref()?;
        contest.score.and(contest.grades.get(group)).map(|grade| grade.score)
    }

    /// Where in `cases` the result of the problem's case `index` is, if that case counts.
    pub fn position(&self, index: usize) -> Option<usize> {
        self.indices.binary_search(&index).ok()
    }

    pub fn verdict(&self) -> Verdict {
        match (&self.setup_failure, &self.contest_result) {
            (Some(failure), _) => failure.verdict,
            (None, Some(contest)) => contest.verdict,
            (None, None) => {
                let verdicts = || self.cases.iter().map(|case| case.verdict);
                verdicts()
                    .find(|it| !it.is_pass())
                    .or(verdicts().max())
                    .unwrap_or(Verdict::Accepted)
            }
        }
    }
}

impl CaseResult {
    #[cfg(test)]
    pub fn with_verdict(verdict: Verdict) -> Self {
        Self { verdict, evidence: None, ..Self::unjudged(&CaseName::default(), &Error::new("")) }
    }

    pub fn unjudged(name: &CaseName, error: &Error) -> Self {
        let (message, hint) = (error.message().to_owned(), error.advice().map(str::to_owned));
        let evidence = Some(Box::new(Evidence { message, hint, ..Evidence::default() }));
        Self {
            name: name.clone(),
            verdict: Verdict::JudgeError,
            usage: None,
            evidence,
            caveats: Vec::new(),
            points: None,
            checker_message: String::new(),
        }
    }

    /// This result as that of `case`, which may be a duplicate that is worth other points.
    pub fn counted_as(mut self, case: &Case) -> Self {
        let is_short = |points: Points| points.fall_short_of(case.arguments.full_points);
        self.name.clone_from(&case.name);
        self.caveats.retain(|&caveat| caveat != Caveat::PartialPoints);
        if self.verdict == Verdict::Accepted && self.points.is_some_and(is_short) {
            self.caveats.push(Caveat::PartialPoints);
        }
        self
    }

    /// What the case counts for in a scored problem. `None` is the worst.
    pub fn score(&self) -> Option<f64> {
        let (Points::Absolute(score) | Points::Share(score)) = self.points?;
        (self.verdict == Verdict::Accepted).then_some(score)
    }

    /// The message of a failure with its hint.
    pub fn failure_message(&self) -> Option<Error> {
        let failure = self.evidence.as_ref().filter(|_| !self.verdict.is_pass())?;
        let error = Error::new(&failure.message);
        Some(match &failure.hint {
            Some(hint) => error.help(hint),
            None => error,
        })
    }
}
