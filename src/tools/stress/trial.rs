//! Runs the brute force and the solution on one input.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::judge::{Answer, Attempt, CaseResult, FailureSignature, Programs, verdict_of_run};
use crate::problem::{CaseName, Problem, Role};
use crate::run::Runner;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::text::tokens;
use crate::support::verdict::Verdict;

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

/// Runs the brute force for at most `timeout` of CPU time. An interactive problem needs none.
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
    let mut program = brute.program.clone();
    program.limits.time = program.limits.time.min(timeout);
    let (run, path) = Answer::run(runner, &program, input)?;
    let failure = || brute.failure(&run).help("fix it, or generate smaller inputs");
    Ok(match verdict_of_run(&run) {
        None => BruteOutcome::Answered(Some(path), run.usage.cpu),
        Some(Verdict::TimeLimit | Verdict::MemoryLimit) => BruteOutcome::TooSlow(failure()),
        Some(_) => BruteOutcome::Crashed(failure()),
    })
}

/// How long to wait for a brute force that has once answered in `quickest`.
pub fn brute_timeout(problem: &Problem, quickest: Duration) -> Duration {
    let limit = problem.settings.helper_limits().time;
    (limit / 10).max(quickest * 10).max(Duration::from_secs(1))
}

/// Runs the solution. Without an `answer`, any output passes.
pub fn try_solution<'a>(
    programs: &'a Programs,
    runner: &'a mut Runner,
    input: &Path,
    answer: Option<&Path>,
) -> Result<Attempt<'a>> {
    let (grader, solution) = (programs.grader(runner)?, programs.solution(runner)?);
    match answer {
        Some(_) => grader.attempt(runner, solution, input, answer),
        None => grader.attempt_unchecked(runner, solution, input),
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

    /// Moves the saved output to `path`, and the saved stderr beside it.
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
