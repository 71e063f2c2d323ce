//! What judging produces. Every report format reads these same values.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use super::compare::Mismatch;
use super::crash::SourceLine;
use super::{Caveat, Points, SetupFailure, Solution};
use crate::problem::{Case, CaseName, Problem};
use crate::run::Dialogue;
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::limits::{Bytes, Usage};
use crate::support::verdict::{Status, Verdict};

/// Which cases get their evidence gathered and shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Failures,
    Everything,
}

pub struct Outcome {
    pub detail: Detail,
    pub problems: Vec<ProblemResult>,
    /// Cases that were selected but not reached.
    pub not_run: usize,
    pub elapsed: Duration,
}

#[derive(Default)]
pub struct ProblemResult {
    pub name: String,
    /// The argument that selects this problem on the command line.
    pub handle: String,
    /// The compiler's warnings about the solution.
    pub warnings: Vec<String>,
    /// The solution was compiled just now, so nobody has seen its warnings yet.
    pub is_freshly_built: bool,
    pub setup_failure: Option<SetupFailure>,
    pub cases: Vec<CaseResult>,
    /// The verdict under the contest's rules, if the problem is a package and was judged in full.
    pub contest_result: Option<ContestResult>,
}

/// A verdict and a score, as a contest gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContestResult {
    pub verdict: Verdict,
    /// `None` if the problem has no scores.
    pub score: Option<f64>,
    /// The score is below the full one, whatever the verdict.
    pub is_partial: bool,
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

/// All that is known about a case.
#[derive(Clone, Default)]
pub struct Evidence {
    /// The first line must make sense alone, as the list of cases shows no more.
    pub message: String,
    pub hint: Option<String>,
    pub mismatch: Option<Mismatch>,
    pub dialogue: Option<Dialogue>,
    pub source_line: Option<SourceLine>,
    /// The lines from which `source_line` was reached, the nearest first.
    pub callers: Vec<SourceLine>,
    pub input_file: Option<(PathBuf, Bytes)>,
    pub input: Option<Preview>,
    /// The number and the input of the failing test, where a case holds several.
    pub test: Option<(usize, Preview)>,
    /// Left out where the mismatch shows it.
    pub output: Option<Preview>,
    pub stderr: Option<Preview>,
    pub saved_output: Option<PathBuf>,
    pub saved_stderr: Option<PathBuf>,
    pub is_stderr_saved_in_part: bool,
    /// A build with run-time checks might tell more.
    pub worth_debugging: bool,
    /// The command that opens the case in a debugger.
    pub debugger: Option<String>,
}

/// As much of a text as a screen could need.
#[derive(Clone)]
pub struct Preview {
    pub text: Vec<u8>,
    pub is_whole: bool,
    /// The number of lines in the whole text, if known.
    pub line_count: Option<usize>,
}

impl Preview {
    pub(super) fn of(file: &TextFile) -> Result<Self> {
        const MAX_BYTES: u64 = 8 * 1024;
        let mut text = Vec::new();
        file.open()?.take(MAX_BYTES).read_to_end(&mut text)?;
        let is_whole = (text.len() as u64) < MAX_BYTES;
        Ok(if is_whole { Self::of_text(&text) } else { Self { text, is_whole, line_count: None } })
    }

    pub fn of_text(text: &[u8]) -> Self {
        let line_count = Some(text.split_inclusive(|&byte| byte == b'\n').count());
        Self { text: text.to_vec(), is_whole: true, line_count }
    }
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

    /// The worst status of all. Judging nothing counts as [`Status::Broken`].
    pub fn status(&self) -> Status {
        let of_contests =
            self.problems.iter().filter_map(|problem| Some(problem.contest_result?.verdict));
        let of_scores = self.has_partial_score().then_some(Status::Failed);
        let statuses = self.verdicts().chain(of_contests).map(Verdict::status);
        statuses.chain(of_scores).max().unwrap_or(Status::Broken)
    }

    /// Whether an accepted solution fell short of full points, overall or else on some case.
    pub fn has_partial_score(&self) -> bool {
        self.problems.iter().any(|problem| match problem.contest_result {
            Some(contest) => contest.is_partial && contest.verdict == Verdict::Accepted,
            None => problem.cases.iter().any(|case| case.caveats.contains(&Caveat::PartialPoints)),
        })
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

    pub fn score(&self) -> Option<f64> {
        self.contest_result?.score
    }

    pub fn verdict(&self) -> Verdict {
        match (&self.setup_failure, self.contest_result) {
            (Some(failure), _) => failure.verdict,
            (None, Some(contest)) => contest.verdict,
            (None, None) => {
                let mut verdicts = self.cases.iter().map(|case| case.verdict);
                verdicts.find(|&verdict| verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
            }
        }
    }
}

impl CaseResult {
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

    /// The message of a failure with its hint.
    pub fn failure_message(&self) -> Option<Error> {
        let failure = self.evidence.as_ref().filter(|_| self.verdict != Verdict::Accepted)?;
        let error = Error::new(&failure.message);
        Some(match &failure.hint {
            Some(hint) => error.help(hint),
            None => error,
        })
    }
}
