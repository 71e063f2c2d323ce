//! What judging produces. Every report format reads these same values.

use std::path::PathBuf;
use std::time::Duration;

use super::Caveat;
use super::crash::SourceLine;
use crate::check::{Excerpt, Mismatch};
use crate::error::{Error, Result};
use crate::files::TextFile;
use crate::limits::{Bytes, Usage};
use crate::problem::CaseName;
use crate::process::Dialogue;
use crate::verdict::{Status, Verdict};

pub struct Outcome {
    pub problems: Vec<ProblemResult>,
    /// Cases that were selected but not reached.
    pub not_run: usize,
    pub elapsed: Duration,
}

pub struct ProblemResult {
    pub name: String,
    pub obstacle: Option<Obstacle>,
    pub cases: Vec<CaseResult>,
}

/// Why none of a problem's cases could run: a CE or a JE.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub verdict: Verdict,
    pub error: Error,
}

pub struct CaseResult {
    pub name: CaseName,
    pub verdict: Verdict,
    /// `None` if the solution was not run.
    pub usage: Option<Usage>,
    /// `None` if it passed.
    pub failure: Option<Box<Failure>>,
    pub caveats: Vec<Caveat>,
}

/// All that is known about a case that did not pass.
#[derive(Default)]
pub struct Failure {
    /// The first line stands on its own.
    pub message: String,
    pub hint: Option<String>,
    pub mismatch: Option<Mismatch>,
    pub dialogue: Option<Dialogue>,
    pub source_line: Option<SourceLine>,
    pub input: Option<Preview>,
    /// The start of the output, where a checker rather than a comparison rejected it.
    pub output: Option<Preview>,
    pub saved_output: Option<PathBuf>,
    pub stderr: String,
    /// A build with run-time checks might tell more.
    pub worth_debugging: bool,
}

/// The start of a file.
pub struct Preview {
    pub path: PathBuf,
    pub size: Bytes,
    pub start: Excerpt,
}

impl Preview {
    pub fn of(file: &TextFile) -> Result<Self> {
        Ok(Self {
            path: file.path.clone(),
            size: Bytes(file.open()?.size()),
            start: Excerpt::around(file, 0)?,
        })
    }
}

impl Outcome {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.problems.iter().flat_map(|problem| &problem.cases)
    }

    /// One for each case, and one for each problem that had an obstacle.
    pub fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        let obstacles = self.problems.iter().filter_map(|problem| problem.obstacle.as_ref());
        self.cases().map(|case| case.verdict).chain(obstacles.map(|obstacle| obstacle.verdict))
    }

    pub fn count(&self, caveat: Caveat) -> usize {
        self.cases().filter(|case| case.caveats.contains(&caveat)).count()
    }

    /// Having judged nothing is no pass.
    pub fn status(&self) -> Status {
        self.verdicts().map(Verdict::status).max().unwrap_or(Status::Broken)
    }
}

impl ProblemResult {
    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::Accepted)
    }

    pub fn verdict(&self) -> Verdict {
        match &self.obstacle {
            Some(obstacle) => obstacle.verdict,
            None => self.first_failure().map_or(Verdict::Accepted, |case| case.verdict),
        }
    }
}

impl CaseResult {
    pub fn unjudged(name: &CaseName, error: &Error) -> Self {
        let (message, hint) = (error.message().to_owned(), error.advice().map(str::to_owned));
        let failure = Some(Box::new(Failure { message, hint, ..Failure::default() }));
        Self {
            name: name.clone(),
            verdict: Verdict::JudgeError,
            usage: None,
            failure,
            caveats: Vec::new(),
        }
    }

    /// The message of a failure with its hint.
    pub fn complaint(&self) -> Option<Error> {
        let failure = self.failure.as_ref()?;
        Some(Error::Failed { message: failure.message.clone(), help: failure.hint.clone() })
    }
}

impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self { verdict: Verdict::JudgeError, error }
    }
}
