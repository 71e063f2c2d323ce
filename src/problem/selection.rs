//! A problem, and those of its cases that a command was asked to work on.

use super::{Case, NotJudged, Problem};
use crate::support::error::{Error, Result};
use crate::support::text::counted;

/// What the arguments of a command reach.
pub struct Selected {
    pub problems: Vec<Selection>,
    pub not_judged: Vec<NotJudged>,
    /// Some argument is a whole folder.
    pub covers_folder: bool,
}

impl From<Selection> for Selected {
    fn from(selection: Selection) -> Self {
        let not_judged = selection.problem.iter().flat_map(|it| it.cases.not_judged()).collect();
        Self { problems: vec![selection], not_judged, covers_folder: false }
    }
}

pub struct Selection {
    pub name: String,
    /// A load error is kept here, so that one broken problem does not stop the others.
    pub problem: Result<Problem>,
    /// Indices into the problem's cases, in the order in which they are to run.
    pub indices: Vec<usize>,
    /// The cases were named, and did not merely come with the problem.
    pub is_filtered: bool,
}

impl Selection {
    pub fn whole(name: &str, problem: Result<Problem>) -> Self {
        let count = problem.as_ref().map_or(0, |problem| problem.cases.found.len());
        Self { name: name.to_owned(), problem, indices: (0..count).collect(), is_filtered: false }
    }

    pub fn problem(&self) -> Result<&Problem> {
        self.problem.as_ref().map_err(Clone::clone)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        let problem = self.problem.iter();
        problem.flat_map(|problem| self.indices.iter().map(|&index| &problem.cases.found[index]))
    }

    /// The case, for a command that takes only one. `argument` is what the user typed.
    pub fn only_case(&self, argument: &str) -> Result<&Case> {
        match Vec::from_iter(self.cases())[..] {
            [case] => case.defect.as_deref().map_or(Ok(case), |defect| Err(defect.clone())),
            ref cases => {
                Err(Error::new(format!("`{argument}` names {}", counted(cases.len(), "case")))
                    .help("name one, as PROBLEM/CASE; `judge --show` shows several"))
            }
        }
    }
}
