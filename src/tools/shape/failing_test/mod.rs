//! Finds the test to blame in an input that holds many.
//!
//! An answer may have any number of lines, so the place of a difference does not tell. Instead the
//! solution is run on ever fewer of the tests, always from the first, since it may keep state.

mod outputs;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Input, Shape};
use crate::judge::{Answer, CaseResult, Grader, Helper, Preview, Solution};
use crate::run::{RunFile, Runner};
use crate::support::error::{FileContext, Result};
use crate::support::files;
use crate::support::verdict::Verdict;

pub struct Inquiry<'a> {
    pub shape: &'a Shape,
    pub grader: &'a Grader,
    pub solution: &'a Solution,
    /// It settles any doubt, for as long as it is quick.
    pub brute: Option<&'a Helper>,
}

struct Culprit {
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

impl Inquiry<'_> {
    pub fn is_due(shape: &Shape, result: &CaseResult) -> bool {
        shape.has_tests() && matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
    }

    /// Adds the failing test to the evidence of a wrong answer or a crash, if it can be found.
    pub fn name_test(
        &self,
        runner: &mut Runner,
        result: &mut CaseResult,
        input: &[u8],
        expected: Option<&[u8]>,
    ) -> Result<()> {
        if !Self::is_due(self.shape, result) {
            return Ok(());
        }
        let Some(evidence) = &mut result.evidence else { return Ok(()) };
        let input = match self.shape.read(input) {
            Ok(input) => input,
            Err(misfit) => {
                let why = misfit.message().lines().next().unwrap_or_default();
                evidence.hint.get_or_insert(format!("the failing test is not named, since {why}"));
                return Ok(());
            }
        };
        let Some(count) = self.shape.test_count(&input).filter(|&count| count > 1) else {
            return Ok(());
        };
        let mut trials = Trials {
            inquiry: self,
            runner,
            input,
            count,
            expected,
            verdict: result.verdict,
            started: Instant::now(),
        };
        let Some(Culprit { index, passes_alone }) = trials.find()? else {
            return Ok(());
        };
        evidence.message = format!("test {} of {count}: {}", index + 1, evidence.message);
        let test = self.shape.with_tests(&trials.input, index..index + 1);
        evidence.test = test.map(|(_, text)| (index + 1, Preview::of_text(&text)));
        if passes_alone && index > 0 {
            let state =
                "this test passes alone, so state is probably left over from an earlier test";
            evidence.hint.get_or_insert(state.to_owned());
        }
        Ok(())
    }
}

/// The runs on parts of one failing input.
struct Trials<'a> {
    inquiry: &'a Inquiry<'a>,
    runner: &'a mut Runner,
    input: Input,
    count: usize,
    expected: Option<&'a [u8]>,
    verdict: Verdict,
    started: Instant,
}

impl Trials<'_> {
    fn find(&mut self) -> Result<Option<Culprit>> {
        let grader = self.inquiry.grader;
        let is_crash = self.verdict == Verdict::RuntimeError;
        if is_crash || self.expected.is_none() || grader.interactor.is_some() {
            return self.by_verdicts(Answers::NotNeeded);
        }
        if grader.checker.is_none() {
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
        let Inquiry { grader, solution, .. } = self.inquiry;
        let attempt = match self.verdict {
            Verdict::RuntimeError => grader.attempt_unchecked(self.runner, solution, &input)?,
            _ => grader.attempt(self.runner, solution, &input, answer.as_deref())?,
        };
        Ok(Some(attempt.verdict()).filter(|&verdict| verdict != Verdict::JudgeError))
    }

    fn by_verdicts(&mut self, answers: Answers) -> Result<Option<Culprit>> {
        let fails = |trials: &mut Self, tests| {
            Ok(trials.verdict_on(tests, answers)?.map(|verdict| verdict == trials.verdict))
        };
        let Some(index) = self.first_failing(fails)? else { return Ok(None) };
        let passes_alone = self.verdict_on(index..index + 1, answers)? == Some(Verdict::Accepted);
        Ok(Some(Culprit { index, passes_alone }))
    }

    fn brute_answer(&mut self, input: &Path) -> Result<Option<PathBuf>> {
        let Some(brute) = self.inquiry.brute else { return Ok(None) };
        let mut program = brute.program.clone();
        program.limits.time = program.limits.time.min(Duration::from_secs(1));
        let (run, path) = Answer::run(self.runner, &program, input)?;
        Ok(run.succeeded().then_some(path))
    }

    /// A checker reads only as many answers as its input has tests, so the whole expected file will
    /// do for the first few. It will not do for one test alone.
    fn by_checker(&mut self) -> Result<Option<Culprit>> {
        let path = self.runner.folder.path(RunFile::NewAnswer);
        write_file(&path, self.expected.unwrap_or_default())?;
        let found = self.by_verdicts(Answers::File(&path))?;
        // One that compares whole files rejects every start, and would blame the first test.
        let first = self.output(0..1)?;
        let is_sound = |found: &Culprit| {
            found.index > 0 || first.is_some_and(|output| !self.starts_expected(&output))
        };
        Ok(found.filter(is_sound).map(|found| Culprit { passes_alone: false, ..found }))
    }

    /// The first index at which the tests up to it fail. `fails` says `None` if it cannot tell.
    fn first_failing(
        &mut self,
        fails: impl Fn(&mut Self, Range<usize>) -> Result<Option<bool>>,
    ) -> Result<Option<usize>> {
        /// The verdict is known, and should not wait long for a detail.
        const PATIENCE: Duration = Duration::from_secs(20);
        let (mut passing, mut failing) = (0, self.count + 1);
        while failing - passing > 1 {
            let middle = passing.midpoint(failing);
            match fails(self, 0..middle)?.filter(|_| self.started.elapsed() < PATIENCE) {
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
        let run = self.runner.run(&self.inquiry.solution.program, Some(&input), &mut output)?;
        Ok(run.succeeded().then_some(output))
    }

    fn write(&mut self, tests: Range<usize>) -> Result<PathBuf> {
        let path = self.runner.folder.path(RunFile::NewInput);
        let (text, _) = self.inquiry.shape.with_tests(&self.input, tests).unwrap_or_default();
        write_file(&path, &text)?;
        Ok(path)
    }
}

fn write_file(path: &Path, text: &[u8]) -> Result<()> {
    files::recreate(path)?.write_all(text).on_file("write", path)
}
