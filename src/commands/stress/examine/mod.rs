//! Cross-examining a failure before it becomes a case. A wrong expected file would fail a right
//! solution ever after, so any doubt of the brute force keeps the input out of the cases.

mod giving_up;
mod wrapping;

use std::fmt;

use super::inputs::DEFAULT_SIZE;
use super::reach::{Reach, Workload};
use super::shrinking::FoundIn;
use super::trial::Counterexample;
use crate::judge::{Checked, FailedCheck, Programs};
use crate::problem::Role;
use crate::run::{Pool, RunFile, Runner};
use crate::support::error::{Error, Result};
use crate::support::text::{printable, tokens};
use crate::support::verdict::Verdict;

/// Why a failing input is kept in the cache rather than as a case.
pub enum NotACase {
    BreaksShape,
    /// With no answer, a later run would be a JE, or a checker might reject the right output.
    NoAnswer,
    /// The failure needs no answer, and the brute force's is worthless for this reason.
    BruteIsWrong(Error),
    /// Ctrl-C came first.
    Unexamined,
    Large,
    /// Either program may be wrong, for this reason.
    Doubt(&'static str),
}

pub struct Examination<'a> {
    pub programs: &'a Programs<'a>,
    pub reach: &'a Reach,
    pub found_in: FoundIn,
    /// The input as it was found, before it was shrunk.
    pub original: &'a [u8],
    /// The smallest input that is known to fail, which need not be valid.
    pub smallest: &'a [u8],
}

impl Examination<'_> {
    /// Whether the input was made to be large, and has stayed so.
    pub fn is_large(&self, input: &[u8]) -> bool {
        let count = || self.programs.problem.shape.as_ref()?.largest_count(input);
        self.found_in == FoundIn::LargeInput && count().is_some_and(|it| it > DEFAULT_SIZE as i128)
    }

    /// `None` if the example may become a case. It is an error if only the brute force is to blame.
    pub fn examine(
        &self,
        pool: &mut Pool,
        example: &mut Counterexample,
    ) -> Result<Option<NotACase>> {
        let problem = self.programs.problem;
        if problem.shape.as_ref().is_some_and(|shape| shape.read(&example.input).is_err()) {
            return Ok(Some(NotACase::BreaksShape));
        }
        match self
            .run_with_checks(pool, example)
            .and_then(|checked| self.weigh(pool, example, checked))
        {
            Err(error) if error.is_cancelled() => Ok(Some(NotACase::Unexamined)),
            verdict => verdict,
        }
    }

    /// The brute force's run and the solution's, which are built side by side.
    fn run_with_checks(&self, pool: &mut Pool, example: &Counterexample) -> Result<[Checked; 2]> {
        let programs = self.programs;
        let has_line = example.result.evidence.as_ref().is_some_and(|it| it.source_line.is_some());
        let is_due = |role: &Role| {
            let has_checks = programs
                .problem
                .source(*role)
                .ok()
                .flatten()
                .is_some_and(|it| !it.language.debug_flags.is_empty());
            has_checks
                && match role {
                    Role::Brute => example.answer.is_some(),
                    _ => {
                        matches!(
                            example.result.verdict,
                            Verdict::WrongAnswer | Verdict::RuntimeError
                        ) && !has_line
                    }
                }
        };
        let roles = Vec::from_iter([Role::Brute, Role::Main].into_iter().filter(is_due));
        let mut checked = [Checked::Unknown, Checked::Unknown];
        if roles.is_empty() {
            return Ok(checked);
        }
        let check = |runner: &mut Runner, role: &Role| match role {
            Role::Brute => self.check_brute(runner, &example.input),
            _ => {
                let input = runner.folder.write(RunFile::NewInput, &example.input)?;
                programs.check_solution(runner, &input)
            }
        };
        for (role, result) in roles.iter().zip(pool.map(&roles, check)?) {
            checked[usize::from(*role == Role::Main)] = result?;
        }
        Ok(checked)
    }

    /// Shrinking stops at the very edge of a fault, where a check may miss it: in C++, `1 << 31` is
    /// no error, and `1 << 32` is. So unless the input is tiny, the original is tried too.
    fn check_brute(&self, runner: &mut Runner, input: &[u8]) -> Result<Checked> {
        let mut check = |text: &[u8]| {
            let input = runner.folder.write(RunFile::NewInput, text)?;
            self.programs.check_brute(runner, &input)
        };
        let (checked, size) = (check(input)?, Workload::of(input));
        let is_tiny = size.length < 31 && size.largest_number < 31;
        let was_answered =
            self.found_in != FoundIn::StoredCase && self.reach.allows(Workload::of(self.original));
        if matches!(checked, Checked::Clean(_))
            && !is_tiny
            && was_answered
            && input != self.original
            && let failed @ Checked::Failed(_) = check(self.original)?
        {
            return Ok(failed);
        }
        Ok(checked)
    }

    fn weigh(
        &self,
        pool: &mut Pool,
        example: &mut Counterexample,
        [brute, solution]: [Checked; 2],
    ) -> Result<Option<NotACase>> {
        let problem = self.programs.problem;
        if let Checked::Failed(check) = &solution {
            show_failed_check(example, check);
        }
        // Whatever the answer is, the solution is wrong.
        let is_proved = matches!(solution, Checked::Failed(_)) || !example.signature.needs_answer();
        if let Checked::Failed(check) = &brute {
            if !is_proved {
                return Err(with_input(check.of_brute(), &example.input));
            }
            example.answer = None;
            return Ok(Some(NotACase::BruteIsWrong(check.of_brute())));
        }
        let Some(answer) = &example.answer else {
            let needs_none = problem.has_no_answers();
            return Ok(match self.is_large(&example.input) {
                true => Some(NotACase::Large),
                false => (!needs_none).then_some(NotACase::NoAnswer),
            });
        };
        let is_unsteady = |output: &[u8]| {
            problem.needs_expected()
                && !problem.settings.compare_rules().tolerance.is_set()
                && !tokens(output).eq(tokens(answer))
        };
        let doubt = match &brute {
            // A stored case shrinks to a blank answer only from a blank one, which is then plausible.
            _ if example.has_blank_answer() && self.found_in != FoundIn::StoredCase => {
                "the brute force printed nothing, so either may be wrong: if it gives up on such inputs, add --size"
            }
            Checked::Clean(output) if is_unsteady(output) => {
                "the brute force gave another answer when it was run again, so either may be wrong: look for a variable that it never sets"
            }
            _ if wrapping::is_suspected(problem, example, self.smallest, [&brute, &solution]) => {
                "no check rules out overflow, rounding or too small an infinity here, so either may be wrong: look for those in both"
            }
            _ if self.is_large(&example.input) && is_proved => return Ok(Some(NotACase::Large)),
            _ if self.is_large(&example.input) => {
                "the two were seen to disagree only on large inputs, so either may be wrong: check the brute force for overflow and short arrays too"
            }
            _ if giving_up::is_suspected(pool, self.programs, self.reach, example)? => {
                "the brute force gives this answer to every larger input too, so either may be wrong: if it gives up on such inputs, add --size"
            }
            _ => return Ok(None),
        };
        Ok(Some(NotACase::Doubt(doubt)))
    }
}

fn show_failed_check(example: &mut Counterexample, FailedCheck { cause, line }: &FailedCheck) {
    if let Some(evidence) = &mut example.result.evidence {
        evidence.hint = Some(format!("with run-time checks, the solution stops: {cause}"));
        evidence.source_line.clone_from(line);
    }
}

fn with_input(error: Error, input: &[u8]) -> Error {
    const LINES: usize = 6;
    let text = printable(&input[..input.len().min(1000)]);
    let lines: String = text.lines().take(LINES).map(|line| format!("\n  │ {line}")).collect();
    let message = format!(
        "{}\nso no case was saved; the two disagree on an input that starts{lines}",
        error.message()
    );
    Error::new(message).help(error.advice().unwrap_or_default())
}

impl fmt::Display for NotACase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BreaksShape => {
                "the input breaks the shape, so the generator or the shape is wrong"
            }
            Self::NoAnswer => "no brute force has given its answer",
            Self::BruteIsWrong(error) => error.message(),
            Self::Unexamined => "it was interrupted before the brute force's answer was examined",
            Self::Large => "it was seen to fail only on large inputs",
            Self::Doubt(reason) => reason,
        })
    }
}
