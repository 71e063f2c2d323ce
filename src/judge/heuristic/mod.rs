//! Heuristic contests: what the scores of a run amount to, beside those of the earlier runs.

mod comparison;
mod history;
mod relative;

use std::collections::HashMap;
use std::path::{self, PathBuf};

pub use comparison::{Change, Comparison, Conclusion};
pub use history::{History, InputId, Record, Scores};
pub use relative::{Bests, Score};

use super::ProblemResult;
use crate::problem::settings::Objective;
use crate::problem::{CaseName, Problem, Role};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{self, TextFile};
use crate::support::verdict::Verdict;

/// The scores of one run.
pub struct Scoreboard {
    pub objective: Objective,
    /// As in a [`Record`].
    pub solution: String,
    /// Without the cases that could not be judged.
    pub scores: Scores,
    pub names: HashMap<InputId, CaseName>,
    /// `None` if a case that was asked for has no verdict, or as [`Objective::total`] says.
    pub total: Option<Score>,
    pub mean_relative: f64,
    pub rival: Option<Rival>,
    /// Every case of the problem has a verdict.
    pub is_whole: bool,
    pub outputs: PathBuf,
}

/// The earlier run that this one is compared with.
pub struct Rival {
    pub number: usize,
    pub label: String,
    pub solution: String,
    pub time: String,
    /// `None` if the two have no input in common.
    pub comparison: Option<Comparison>,
}

impl Scoreboard {
    /// `asked` is how many cases were to run. By default the rival is the last run on any of them.
    pub fn new(
        problem: &Problem,
        result: &ProblemResult,
        asked: usize,
        history: &History,
        against: Option<&str>,
        cache: &Cache,
    ) -> Result<Option<Self>> {
        let Some((objective, outputs)) = problem.objective().zip(outputs_folder(problem, cache))
        else {
            return Ok(None);
        };
        let (mut scores, mut names) = (Scores::new(), HashMap::new());
        let cases = result.indices.iter().zip(&result.cases);
        for (&index, case) in cases.filter(|(_, case)| case.verdict != Verdict::JudgeError) {
            let mut input =
                InputId::of(&TextFile::clean(&problem.cases.found[index].input).read_all()?);
            while scores.contains_key(&input) {
                input = input.next();
            }
            scores.insert(input, case.score().map(Score));
            names.insert(input, case.name.clone());
        }
        let runs = history.runs.iter().map(|(_, run)| &run.scores);
        let bests = Bests::of(objective, runs.chain([&scores]));
        let overlaps =
            |(_, run): &&(_, Record)| scores.keys().any(|it| run.scores.contains_key(it));
        let rival = match against {
            Some(label) => Some(history.find(label)?),
            None => history.runs.iter().rfind(overlaps),
        };
        let rival = rival.map(|(number, run)| Rival {
            number: *number,
            label: run.label.clone(),
            solution: run.solution.clone(),
            time: run.time.clone(),
            comparison: Comparison::of(&run.scores, &scores, &bests),
        });
        let source = problem.source(Role::Main).ok().flatten().map(|it| files::name_of(&it.path));
        Ok(Some(Self {
            objective,
            solution: problem.command.clone().or(source).unwrap_or_default(),
            total: objective.total(&scores).filter(|_| scores.len() == asked),
            mean_relative: bests.mean_relative(&scores),
            is_whole: !scores.is_empty() && scores.len() == problem.cases.found.len(),
            scores,
            names,
            rival,
            outputs,
        }))
    }
}

/// Where the outputs of a scored problem are kept, for the contest's visualiser.
pub fn outputs_folder(problem: &Problem, cache: &Cache) -> Option<PathBuf> {
    let folder = path::absolute(problem.folder.join(&problem.helper_prefix).join(".")).ok()?;
    problem.objective().map(|_| cache.scored_outputs(&problem.name, &folder))
}
