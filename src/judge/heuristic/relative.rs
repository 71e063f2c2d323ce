//! Scores as shares of the best one so far, as AtCoder ranks them.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::history::{InputId, Scores};
use crate::problem::settings::Objective;

/// A finite number.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
pub struct Score(pub f64);

/// A whole number is written as one.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as i64 {
            whole if whole as f64 == self.0 => serializer.serialize_i64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

/// A sum of decimals has noise in its last digits, so only the first twelve are shown.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rounded = format!("{:.11e}", self.0).parse().ok().filter(|_| self.0.fract() != 0.0);
        rounded.unwrap_or(self.0).fmt(f)
    }
}

/// The best score of each input.
pub struct Bests {
    objective: Objective,
    scores: HashMap<InputId, Score>,
}

impl Objective {
    /// Any score is better than none.
    pub fn prefers(self, one: Option<Score>, other: Option<Score>) -> bool {
        match (self, one, other) {
            (Self::Max, Some(one), Some(other)) => one > other,
            (Self::Min, Some(one), Some(other)) => one < other,
            _ => one.is_some(),
        }
    }

    /// A failure counts as 0 where that is the worst score. Elsewhere it leaves no total, since it
    /// would improve it.
    pub fn total(self, scores: &Scores) -> Option<Score> {
        let numbers = || scores.values().flatten().map(|score| score.0);
        let has_failure = numbers().count() < scores.len();
        let is_zero_worst = self == Self::Max && numbers().all(|it| it >= 0.0);
        (!scores.is_empty() && (is_zero_worst || !has_failure))
            .then(|| Score(numbers().fold(0.0, |sum, it| sum + it)))
    }
}

impl Bests {
    pub fn of<'a>(objective: Objective, runs: impl IntoIterator<Item = &'a Scores>) -> Self {
        let mut scores = HashMap::new();
        for (&input, &score) in runs.into_iter().flatten() {
            let Some(score) = score else { continue };
            let best = scores.entry(input).or_insert(score);
            if objective.prefers(Some(score), Some(*best)) {
                *best = score;
            }
        }
        Self { objective, scores }
    }

    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// 1 for the best score, and 0 for a failure. That is `own / best` where high is better, and
    /// `best / own` where low is.
    pub fn relative(&self, input: InputId, score: Option<Score>) -> f64 {
        let (Some(Score(own)), Some(&Score(best))) = (score, self.scores.get(&input)) else {
            return 0.0;
        };
        match own == best {
            true => 1.0,
            false if own * best <= 0.0 => 0.0,
            false => (own / best).min(best / own),
        }
    }

    pub fn mean_relative(&self, scores: &Scores) -> f64 {
        let sum: f64 = scores.iter().map(|(&input, &score)| self.relative(input, score)).sum();
        sum / scores.len().max(1) as f64
    }
}
