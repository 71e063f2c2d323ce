//! A problem as its setters keep it: with solutions that are meant to pass or to fail.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::{Case, Problem, Source};
use crate::support::error::Result;
use crate::support::verdict::Verdict;

pub struct Package {
    pub problem: Problem,
    /// What `--package` would name. `None` for a problem of a project.
    pub path: Option<PathBuf>,
    pub submissions: Vec<Submission>,
    /// Test files that are still to be made.
    pub missing: MissingFiles,
    pub self_tests: Vec<SelfTest>,
    /// What the loader passed over, and `verify` therefore does not check.
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct MissingFiles {
    pub inputs: Vec<Generation>,
    /// The main solution, and the indices of the cases whose answers it must produce.
    pub answers: Option<(Source, Vec<usize>)>,
}

/// One run of a generator.
pub struct Generation {
    /// The generator, with this run's arguments.
    pub generator: Source,
    /// Pairs of a case's index and the number of its file, for a generator that writes files.
    pub cases: Vec<(usize, usize)>,
}

/// A test of the package's own programs: of its checker if it has an output, or else of its input
/// validators.
pub struct SelfTest {
    pub case: Case,
    pub output: Option<PathBuf>,
    pub should_pass: bool,
}

impl SelfTest {
    /// The file that is to be accepted or rejected.
    pub fn file(&self) -> &Path {
        self.output.as_ref().unwrap_or(&self.case.input)
    }
}

pub struct Submission {
    pub name: String,
    /// The file or the folder, as `--solution` would name it.
    pub path: PathBuf,
    /// An error if it cannot be run here, as when its compiler is not installed.
    pub source: Result<Source>,
    pub expectation: Expectation,
}

#[derive(Clone, Default)]
pub struct Expectation {
    /// The submission's Kattis folder or Polygon tag.
    pub label: String,
    pub requirements: Vec<Requirement>,
    /// The submission should get some points, but not the best score.
    pub is_partial: bool,
    /// Judging stops where the contest's would, and the overall verdict can satisfy `required`.
    pub stops_with_contest: bool,
}

/// What must hold of some or all of the cases.
#[derive(Clone, Default)]
pub struct Requirement {
    /// `None` for every case.
    pub scope: Option<CaseScope>,
    /// Verdicts that no case may have.
    pub forbidden: Vec<Verdict>,
    /// Some case must get one of these verdicts, unless the list is empty.
    pub required: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
    /// The checker must say this on some case.
    pub message: Option<String>,
    /// A derived time limit has to let these cases finish.
    pub sets_time_limit: bool,
}

#[derive(Clone)]
pub struct CaseScope {
    pub pattern: String,
    pub cases: BTreeSet<usize>,
    pub groups: Vec<String>,
}

impl Requirement {
    pub const FAILURES: [Verdict; 5] = {
        use Verdict::*;
        [WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]
    };

    /// Some case has a `required` verdict, and the others pass or have one `also_permitted`.
    pub fn new(required: &[Verdict], also_permitted: &[Verdict]) -> Self {
        let mut forbidden = Self::FAILURES.to_vec();
        forbidden
            .retain(|verdict| !required.contains(verdict) && !also_permitted.contains(verdict));
        Self { forbidden, required: required.to_vec(), ..Self::default() }
    }

    pub fn covers(&self, case: usize) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.cases.contains(&case))
    }
}

impl Expectation {
    pub fn new(label: &str, requirement: Requirement) -> Self {
        Self { label: label.to_owned(), requirements: vec![requirement], ..Self::default() }
    }

    pub fn is_accepted(&self) -> bool {
        let forbids_all = |requirement: &Requirement| {
            Requirement::FAILURES.iter().all(|failure| requirement.forbidden.contains(failure))
        };
        !self.is_partial
            && self
                .requirements
                .iter()
                .any(|requirement| requirement.scope.is_none() && forbids_all(requirement))
    }

    pub fn is_too_slow_on(&self, case: usize) -> bool {
        self.requirements.iter().any(|requirement| {
            requirement.covers(case) && requirement.required == [Verdict::TimeLimit]
        })
    }

    pub fn sets_time_limit_on(&self, case: usize) -> bool {
        self.requirements
            .iter()
            .any(|requirement| requirement.covers(case) && requirement.sets_time_limit)
    }
}
