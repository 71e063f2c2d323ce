//! Runs the brute force and the solution on one input.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::judge::{
    Answer, Attempt, CaseResult, FailureSignature, Programs, Solution, verdict_of_run,
};
use crate::problem::{CaseName, Problem, Role};
use crate::run::Runner;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::limits::{Bytes, Usage};
use crate::support::text::tokens;
use crate::support::verdict::Verdict;

pub enum Trial {
    Passed {
        usage: Usage,
        /// Something decided that the output is right.
        is_checked: bool,
    },
    Failed(Box<Counterexample>),
}

/// An input on which the solution fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    pub signature: FailureSignature,
    /// The brute force answered this input, so its size is known to be manageable.
    pub(super) fits_brute_force: bool,
}

/// The outcome of running the brute force on an input.
pub enum BruteOutcome {
    /// The answer file (`None` if no brute force was run) and the CPU time used.
    Answered(Option<PathBuf>, Duration),
    /// Out of time or memory.
    TooSlow(Error),
    Crashed(Error),
}

/// Runs the brute force for at most `timeout` of CPU time. A problem may have none.
pub fn run_brute(
    programs: &Programs,
    runner: &mut Runner,
    input: &Path,
    timeout: Duration,
) -> Result<BruteOutcome> {
    let brute = programs.helper(runner, Role::Brute)?;
    let Some(brute) = brute.filter(|_| !programs.problem.is_interactive()) else {
        return Ok(BruteOutcome::Answered(None, Duration::ZERO));
    };
    let (run, path) = brute.answer_within(runner, input, timeout)?;
    let failure = || {
        brute.failure(&run).help(
            "fix it; if it is meant for small inputs only, add --size with the most that it takes",
        )
    };
    Ok(match verdict_of_run(&run) {
        Verdict::Accepted => BruteOutcome::Answered(Some(path), run.usage.cpu),
        Verdict::TimeLimit | Verdict::MemoryLimit => BruteOutcome::TooSlow(failure()),
        _ => BruteOutcome::Crashed(failure()),
    })
}

/// How long to wait for a brute force that has once answered in `quickest`.
pub fn brute_timeout(problem: &Problem, quickest: Duration) -> Duration {
    let limit = problem.settings.helper_limits().time;
    (limit / 10).max(quickest * 10).max(Duration::from_secs(1))
}

/// Judges the solution on the input at `path`, whose text is `text`. With no `answer`, a checker or
/// an interactor still decides, and otherwise any output passes. A failure's output is kept in
/// `scratch`.
pub fn try_solution(
    programs: &Programs,
    runner: &mut Runner,
    path: &Path,
    text: &[u8],
    answer: Option<&Path>,
    scratch: &Path,
) -> Result<Trial> {
    let (referee, solution) = (programs.referee(runner)?, programs.solution(runner)?);
    let conclude = |attempt: Attempt, is_checked| -> Result<Trial> {
        if attempt.verdict().is_pass() {
            let is_checked = is_checked && attempt.verdict() == Verdict::Accepted;
            return Ok(Trial::Passed { usage: attempt.usage(), is_checked });
        }
        let output = scratch.join(format!("{}.out", files::unique_name()));
        Ok(Trial::Failed(Box::new(Counterexample::of(attempt, text.to_vec(), answer, &output)?)))
    };
    if answer.is_none() && programs.problem.needs_expected() {
        return conclude(referee.attempt_unchecked(runner, solution, path)?, false);
    }
    let trial = conclude(referee.attempt(runner, solution, path, answer)?, true)?;
    let is_doubtful = answer.is_none()
        && referee.interactor.is_none()
        && matches!(trial.verdict(), Verdict::WrongAnswer | Verdict::JudgeError);
    if !is_doubtful {
        return Ok(trial);
    }
    // The checker may have objected only to the missing answer. If so, it accepts an output that is
    // its own answer, which shows that the output is well formed but not that it is right.
    let (_, own_answer) = Answer::run(runner, &solution.program, path)?;
    let second = conclude(referee.attempt(runner, solution, path, Some(&own_answer))?, false)?;
    Ok(if second.verdict() == Verdict::JudgeError { trial } else { second })
}

impl Trial {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Passed { .. } => Verdict::Accepted,
            Self::Failed(example) => example.result.verdict,
        }
    }

    /// Turns a JE, which says nothing about the solution, into an error.
    pub fn judged(self) -> Result<Self> {
        match &self {
            Self::Failed(example) if self.verdict() == Verdict::JudgeError => {
                example.result.failure_message().map_or(Ok(self), Err)
            }
            _ => Ok(self),
        }
    }
}

impl Counterexample {
    /// Keeps what a failed attempt left, with its output at `output_path`.
    fn of(
        attempt: Attempt,
        input: Vec<u8>,
        answer: Option<&Path>,
        output_path: &Path,
    ) -> Result<Self> {
        let answer = answer.map(|path| fs::read(path).on_file("read", path)).transpose()?;
        let signature = attempt.signature();
        let mut result =
            attempt.into_result(&CaseName::default(), |_| Some(output_path.to_owned()))?;
        // The input was a scratch file, so its path must not appear in reports.
        if let Some(evidence) = &mut result.evidence {
            evidence.input_file = None;
        }
        Ok(Self { input, answer, result, signature, fits_brute_force: false })
    }

    pub fn token_count(&self) -> usize {
        tokens(&self.input).count()
    }

    /// Makes the screen name this file as the input, also in the command for a debugger.
    pub fn note_kept_at(&mut self, path: &Path, solution: &Solution) {
        if let Some(evidence) = &mut self.result.evidence {
            evidence.input_file = Some((path.to_owned(), Bytes(self.input.len() as u64)));
            evidence.debugger = evidence.debugger.take().and(solution.debugger_command(path));
        }
    }

    pub fn has_blank_answer(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.trim_ascii().is_empty())
    }

    /// Whether the failure rests on a blank answer, which may only mean that the brute force gave up.
    pub fn differs_from_blank(&self) -> bool {
        self.signature.needs_answer() && self.has_blank_answer()
    }

    /// Gives it a name, under which its output and stderr go to the problem's failed outputs.
    pub fn keep_output(&mut self, programs: &Programs, name: &CaseName) -> Result<()> {
        self.result.name = name.clone();
        let path = name.file_in(&programs.cache.failed_outputs(&programs.problem.name), "out");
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
