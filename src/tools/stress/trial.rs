//! One input through the brute force and the solution.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Supply;
use crate::build::Profile;
use crate::judge::{
    Answer, Attempt, CaseResult, Grader, Helper, Obstacle, Solution, Symptom, verdict_of_run,
};
use crate::problem::{CaseName, Problem, Role};
use crate::run::{End, Pool, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::limits::Limit;
use crate::support::text::tokens;
use crate::support::verdict::Verdict;

pub struct StressPrograms {
    pub grader: Grader,
    pub solution: Solution,
    pub supply: Supply,
    /// An interactive problem needs none.
    pub brute: Option<Helper>,
}

/// An input on which the solution fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    pub symptom: Symptom,
    /// Its answer came from the brute force, so it is not too large for that.
    pub(super) is_within_reach: bool,
}

/// What the brute force made of an input.
pub(super) enum Reply {
    /// `None` where no answer is needed. The time is the CPU time that it took.
    Answered(Option<PathBuf>, Duration),
    /// Out of time or memory.
    TooSlow(Error),
    Crashed(Error),
}

impl StressPrograms {
    /// With those of these helpers that the problem has, and its validator.
    pub fn build(
        pool: &mut Pool,
        cache: &Cache,
        problem: &Problem,
        profile: Profile,
        helpers: &[Role],
    ) -> Result<Self, Obstacle> {
        let (mut grader, mut solution) = (None, None);
        let [mut generator, mut brute, mut validator] = [const { Ok(None) }; 3];
        let helper = |runner: &mut Runner, role| {
            let is_wanted = role == Role::Validator || helpers.contains(&role);
            if is_wanted { Helper::build(runner, cache, problem, role) } else { Ok(None) }
        };
        pool.run_all(&mut [
            &mut |runner| solution = Some(Solution::build(runner, cache, problem, profile)),
            &mut |runner| grader = Some(Grader::build(runner, cache, problem)),
            &mut |runner| generator = helper(runner, Role::Generator),
            &mut |runner| brute = helper(runner, Role::Brute),
            &mut |runner| validator = helper(runner, Role::Validator),
        ])?;
        Ok(Self {
            supply: Supply::new(problem, generator?, validator?),
            brute: brute?.filter(|_| !problem.is_interactive()),
            grader: grader.ok_or(Error::cancelled())??,
            solution: solution.ok_or(Error::cancelled())??,
        })
    }

    /// Asks the brute force, and waits for it no longer than `patience`.
    pub(super) fn ask(
        &self,
        runner: &mut Runner,
        input: &Path,
        patience: Duration,
    ) -> Result<Reply> {
        let Some(brute) = &self.brute else {
            return Ok(Reply::Answered(None, Duration::ZERO));
        };
        let mut program = brute.program.clone();
        program.limits.time = program.limits.time.min(patience);
        let (run, path) = Answer::run(runner, &program, input)?;
        let failure = || brute.failure(&run).help("fix it, or generate smaller inputs");
        Ok(match run.end {
            End::Exited(0) => Reply::Answered(Some(path), run.usage.cpu),
            End::Exceeded(Limit::Time | Limit::Memory | Limit::Idle) => Reply::TooSlow(failure()),
            _ if verdict_of_run(&run) == Some(Verdict::MemoryLimit) => Reply::TooSlow(failure()),
            _ => Reply::Crashed(failure()),
        })
    }

    pub fn attempt<'a>(
        &'a self,
        runner: &'a mut Runner,
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<Attempt<'a>> {
        match answer {
            Some(_) => self.grader.attempt(runner, &self.solution, input, answer),
            None => self.grader.attempt_unchecked(runner, &self.solution, input),
        }
    }

    /// How long to wait for a brute force that has once answered in `usual`.
    pub(super) fn patience(&self, usual: Duration) -> Duration {
        let limit = self.brute.as_ref().map_or(Duration::ZERO, |brute| brute.program.limits.time);
        (limit / 10).max(usual * 10).max(Duration::from_secs(1))
    }
}

impl Counterexample {
    /// Keeps what a failed attempt left, with its output at `output_path`.
    pub fn of(
        attempt: Attempt,
        input: Vec<u8>,
        answer: Option<&Path>,
        output_path: &Path,
    ) -> Result<Self> {
        let answer = answer.map(|path| fs::read(path).on_file("read", path)).transpose()?;
        let symptom = attempt.symptom();
        let mut result =
            attempt.into_result(&CaseName::default(), |_| Some(output_path.to_owned()))?;
        // That was a scratch file.
        if let Some(evidence) = &mut result.evidence {
            evidence.input_file = None;
        }
        Ok(Self { input, answer, result, symptom, is_within_reach: false })
    }

    pub fn token_count(&self) -> usize {
        tokens(&self.input).count()
    }

    /// Moves its saved output to `path`, and its stderr beside that.
    pub fn move_files(&mut self, path: &Path) -> Result<()> {
        let Some(evidence) = &mut self.result.evidence else {
            return Ok(());
        };
        for (saved, extension) in
            [(&mut evidence.saved_output, "out"), (&mut evidence.saved_stderr, "err")]
        {
            let new = path.with_extension(extension);
            match saved.take() {
                Some(old) => files::relocate(&old, saved.insert(new))?,
                None => files::remove(&new),
            }
        }
        Ok(())
    }
}
