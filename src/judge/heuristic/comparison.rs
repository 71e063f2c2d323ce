//! Whether one run is better than another: a paired t-test on the relative scores of their cases.

use super::history::{InputId, Scores};
use super::{Bests, Score};

pub struct Comparison {
    /// One for each input that both runs have, the greatest loss first.
    pub changes: Vec<Change>,
    pub wins: usize,
    pub losses: usize,
    pub mean: f64,
    /// Half the width of the 95% interval around the mean. `None` for a single case.
    pub margin: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Change {
    pub input: InputId,
    pub before: Option<Score>,
    pub after: Option<Score>,
    /// Of the relative score, so that it is positive for a gain under either objective.
    pub size: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Better,
    Worse,
    Unclear,
}

impl Comparison {
    /// `None` if the runs have no input in common.
    pub fn of(before: &Scores, after: &Scores, bests: &Bests) -> Option<Self> {
        let change = |(&input, &after)| {
            let before = *before.get(&input)?;
            let size = bests.relative(input, after) - bests.relative(input, before);
            Some(Change { input, before, after, size })
        };
        let mut changes = Vec::from_iter(after.iter().filter_map(change));
        changes.sort_by(|a, b| a.size.total_cmp(&b.size));
        let (objective, count) = (bests.objective(), changes.len());
        let wins = changes.iter().filter(|it| objective.prefers(it.after, it.before)).count();
        let losses = changes.iter().filter(|it| objective.prefers(it.before, it.after)).count();
        let degrees = count.checked_sub(1)?;
        let mean = changes.iter().map(|it| it.size).sum::<f64>() / count as f64;
        let margin = (degrees > 0).then(|| {
            let squares: f64 = changes.iter().map(|it| (it.size - mean).powi(2)).sum();
            critical_t(degrees) * (squares / degrees as f64 / count as f64).sqrt()
        });
        Some(Self { changes, wins, losses, mean, margin })
    }

    pub fn ties(&self) -> usize {
        self.changes.len() - self.wins - self.losses
    }

    pub fn conclusion(&self) -> Conclusion {
        match self.margin {
            Some(margin) if self.mean > margin => Conclusion::Better,
            Some(margin) if self.mean < -margin => Conclusion::Worse,
            _ => Conclusion::Unclear,
        }
    }
}

/// The 97.5th percentile of Student's t. Past the table, Fisher's series is right to three digits.
fn critical_t(degrees: usize) -> f64 {
    const TABLE: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    let n = degrees as f64;
    TABLE.get(degrees - 1).copied().unwrap_or(1.96 + (2.3723 + (2.8225 + 2.5558 / n) / n) / n)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::settings::Objective;
    use crate::shape::Random;

    const NOISE: f64 = 0.02;

    /// A run whose scores are those of each case, of very different sizes, with normal noise.
    fn noisy_run(random: &mut Random, cases: usize, gain: f64) -> Scores {
        let score = |case: usize| {
            let normal = (0..12).map(|_| random.below(1_000_000) as f64 / 1e6).sum::<f64>() - 6.0;
            let score = 1.07_f64.powi(case as i32) * (gain + NOISE * normal).exp();
            (InputId::of(&case.to_le_bytes()), Some(Score(score)))
        };
        (0..cases).map(score).collect()
    }

    /// The share of 1,000 pairs of runs that end in each conclusion.
    fn simulate(
        objective: Objective,
        cases: usize,
        standard_errors: f64,
    ) -> impl Fn(Conclusion) -> f64 {
        let mut random = Random::new(1);
        let gain = standard_errors * NOISE * (2.0 / cases as f64).sqrt();
        let gain = if objective == Objective::Max { gain } else { -gain };
        let conclude = |_| {
            let runs = [0.0, gain].map(|gain| noisy_run(&mut random, cases, gain));
            Comparison::of(&runs[0], &runs[1], &Bests::of(objective, &runs)).unwrap().conclusion()
        };
        let all = Vec::from_iter((0..1000).map(conclude));
        move |wanted| all.iter().filter(|it| **it == wanted).count() as f64 / 1000.0
    }

    #[test]
    fn noise_is_called_a_difference_about_one_time_in_twenty() {
        for (objective, cases) in [(Objective::Max, 100), (Objective::Min, 10), (Objective::Max, 3)]
        {
            let different = 1.0 - simulate(objective, cases, 0.0)(Conclusion::Unclear);
            println!("{cases} cases: {different:.3}");
            assert!((0.03..0.07).contains(&different), "{different} on {cases} cases");
        }
    }

    #[test]
    fn a_gain_of_three_standard_errors_is_found_most_times() {
        for objective in [Objective::Max, Objective::Min] {
            let share = simulate(objective, 100, 3.0);
            println!("{objective:?}: {}", share(Conclusion::Better));
            assert!(share(Conclusion::Better) > 0.8 && share(Conclusion::Worse) == 0.0);
        }
    }
}
