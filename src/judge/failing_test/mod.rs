//! Finds the test to blame in an input that holds many.
//!
//! An answer may have any number of lines, so the position of a difference does not identify the
//! test. Instead this bisects over prefixes of the tests, since a solution may carry state over.

mod outputs;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{CaseResult, Helper, Preview, Programs, Referee, Solution};
use crate::problem::{Arguments, Case, Problem, Role};
use crate::run::{RunFile, Runner};
use crate::shape::{Input, Shape};
use crate::support::error::Result;
use crate::support::files::TextFile;
use crate::support::verdict::Verdict;

/// A solution, and an input on which it has failed.
pub struct Failure<'a> {
    pub solution: &'a Solution,
    pub arguments: &'a Arguments,
    pub input: &'a [u8],
    pub expected: Option<&'a [u8]>,
}

struct FailingTest {
    /// Counted from 0.
    index: usize,
    passes_alone: bool,
}

/// Where the expected file for some of the tests comes from.
#[derive(Clone, Copy)]
enum Answers<'a> {
    NotNeeded,
    BruteForce,
    File(&'a Path),
}

/// [`identify`], for a stored case.
pub fn find_within_case(
    programs: &Programs,
    runner: &mut Runner,
    solution: &Solution,
    case: &Case,
    result: &mut CaseResult,
) -> Result<()> {
    if shape_with_tests(programs.problem, result).is_none() {
        return Ok(());
    }
    let read = |path: &Path| TextFile::new(path, programs.problem.form()).read_all();
    let expected = case.expected.path().map(read).transpose()?;
    let failure = Failure {
        solution,
        arguments: &case.arguments,
        input: &read(&case.input)?,
        expected: expected.as_deref(),
    };
    identify(programs, runner, failure, result)
}

/// The problem's shape, if its inputs hold several tests and this failure can be traced to one.
fn shape_with_tests<'a>(problem: &'a Problem, result: &CaseResult) -> Option<&'a Shape> {
    let is_traceable = matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    problem.shape.as_deref().filter(|shape| is_traceable && shape.has_tests())
}

/// Adds the failing test to the evidence of a wrong answer or a crash, if it can be found.
pub fn identify(
    programs: &Programs,
    runner: &mut Runner,
    Failure { solution, arguments, input, expected }: Failure,
    result: &mut CaseResult,
) -> Result<()> {
    let Some(shape) = shape_with_tests(programs.problem, result) else { return Ok(()) };
    let Some(evidence) = &mut result.evidence else { return Ok(()) };
    let input = match shape.read(input) {
        Ok(input) => input,
        Err(error) => {
            let why = error.message().lines().next().unwrap_or_default();
            evidence.hint.get_or_insert(format!("the failing test is not named, since {why}"));
            return Ok(());
        }
    };
    let Some(count) = shape.test_count(&input).filter(|&count| count > 1) else {
        return Ok(());
    };
    let mut bisection = Bisection {
        shape,
        referee: &programs.referee(runner)?.for_case(arguments, &solution.program.working_files),
        solution: &solution.for_case(arguments),
        // A brute force that does not build only makes the search less sure.
        brute: programs.helper(runner, Role::Brute).ok().flatten(),
        runner,
        input,
        count,
        expected,
        verdict: result.verdict,
        started: Instant::now(),
    };
    let Some(FailingTest { index, passes_alone }) = bisection.find()? else {
        return Ok(());
    };
    evidence.message = format!("test {} of {count}: {}", index + 1, evidence.message);
    let test = shape.with_tests(&bisection.input, index..index + 1);
    evidence.test = test.map(|(_, text)| (index + 1, Preview::of_text(&text)));
    if passes_alone && index > 0 {
        let state = "this test passes alone, so state is probably left over from an earlier test";
        evidence.hint.get_or_insert(state.to_owned());
    }
    Ok(())
}

/// The runs on parts of one failing input.
struct Bisection<'a> {
    shape: &'a Shape,
    referee: &'a Referee,
    solution: &'a Solution,
    /// Used to tell which test an answer belongs to, as long as it answers quickly.
    brute: Option<&'a Helper>,
    runner: &'a mut Runner,
    input: Input,
    count: usize,
    expected: Option<&'a [u8]>,
    verdict: Verdict,
    started: Instant,
}

impl Bisection<'_> {
    fn find(&mut self) -> Result<Option<FailingTest>> {
        let referee = self.referee;
        let is_crash = self.verdict == Verdict::RuntimeError;
        if is_crash || self.expected.is_none() || referee.interactor.is_some() {
            return self.by_verdicts(Answers::NotNeeded);
        }
        if referee.checker.is_none() {
            return self.by_outputs();
        }
        match self.by_verdicts(Answers::BruteForce)? {
            None => self.by_checker(),
            found => Ok(found),
        }
    }

    /// `None` if these tests cannot be judged.
    fn verdict_on(&mut self, tests: Range<usize>, answers: Answers) -> Result<Option<Verdict>> {
        let input = self.write(tests)?;
        let answer = match answers {
            Answers::NotNeeded => None,
            Answers::File(path) => Some(path.to_owned()),
            Answers::BruteForce => match self.brute_answer(&input)? {
                None => return Ok(None),
                answer => answer,
            },
        };
        let (referee, solution) = (self.referee, self.solution);
        let attempt = match self.verdict {
            Verdict::RuntimeError => referee.attempt_unchecked(self.runner, solution, &input)?,
            _ => referee.attempt(self.runner, solution, &input, answer.as_deref())?,
        };
        Ok(Some(attempt.verdict()).filter(|&verdict| verdict != Verdict::JudgeError))
    }

    fn by_verdicts(&mut self, answers: Answers) -> Result<Option<FailingTest>> {
        let fails = |bisection: &mut Self, tests| {
            Ok(bisection.verdict_on(tests, answers)?.map(|verdict| verdict == bisection.verdict))
        };
        let Some(index) = self.first_failing(fails)? else { return Ok(None) };
        let passes_alone =
            self.verdict_on(index..index + 1, answers)?.is_some_and(Verdict::is_pass);
        Ok(Some(FailingTest { index, passes_alone }))
    }

    fn brute_answer(&mut self, input: &Path) -> Result<Option<PathBuf>> {
        let Some(brute) = self.brute else { return Ok(None) };
        let (run, path) = brute.answer_within(self.runner, input, Duration::from_secs(1))?;
        Ok(run.succeeded().then_some(path))
    }

    /// Bisects with the checker and the whole expected file. A checker reads only as many answers
    /// as the input has tests, so that file works for any prefix, but not for a later test alone.
    fn by_checker(&mut self) -> Result<Option<FailingTest>> {
        let path =
            self.runner.folder.write(RunFile::NewAnswer, self.expected.unwrap_or_default())?;
        let found = self.by_verdicts(Answers::File(&path))?;
        // A checker that compares whole files rejects every prefix, and would blame the first test.
        let first = self.output(0..1)?;
        let is_sound = |found: &FailingTest| {
            found.index > 0 || first.is_some_and(|output| !self.starts_expected(&output))
        };
        Ok(found.filter(is_sound).map(|found| FailingTest { passes_alone: false, ..found }))
    }

    /// Binary search for the test that ends the shortest failing prefix. `fails` returns `None` if
    /// it cannot tell, which ends the search.
    fn first_failing(
        &mut self,
        fails: impl Fn(&mut Self, Range<usize>) -> Result<Option<bool>>,
    ) -> Result<Option<usize>> {
        /// The verdict is already known, so this detail must not delay the report for long.
        const TIME_BUDGET: Duration = Duration::from_secs(20);
        let (mut passing, mut failing) = (0, self.count + 1);
        while failing - passing > 1 {
            let middle = passing.midpoint(failing);
            match fails(self, 0..middle)?.filter(|_| self.started.elapsed() < TIME_BUDGET) {
                Some(true) => failing = middle,
                Some(false) => passing = middle,
                None => return Ok(None),
            }
        }
        Ok((failing <= self.count).then_some(passing))
    }

    /// `None` if the solution did not run to its end.
    fn output(&mut self, tests: Range<usize>) -> Result<Option<Vec<u8>>> {
        let input = self.write(tests)?;
        let mut output = Vec::new();
        let run = self.runner.run(&self.solution.program, Some(&input), &mut output)?;
        Ok(run.succeeded().then_some(output))
    }

    fn write(&mut self, tests: Range<usize>) -> Result<PathBuf> {
        let (text, _) = self.shape.with_tests(&self.input, tests).unwrap_or_default();
        self.runner.folder.write(RunFile::NewInput, &text)
    }
}
