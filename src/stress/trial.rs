//! One input through the validator, the brute force and the solution.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::GeneratorArgs;
use crate::build::Profile;
use crate::cache::Cache;
use crate::error::{Error, FileContext, Result};
use crate::files::{self, TextFile};
use crate::judge::{
    Answer, Attempt, CaseResult, Grader, Helper, Obstacle, Solution, Symptom, Validity,
};
use crate::problem::{CaseName, Problem, Role};
use crate::process::{Pool, RunFile, Runner};
use crate::text::{fill_in, shell_word, tokens};
use crate::verdict::Verdict;

pub struct StressPrograms {
    grader: Grader,
    pub solution: Solution,
    generator: Helper,
    /// An interactive problem needs none.
    brute: Option<Helper>,
    pub validator: Option<Helper>,
}

/// An input on which the solution fails.
pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub result: CaseResult,
    symptom: Symptom,
    brute_time: Duration,
}

impl Counterexample {
    pub fn token_count(&self) -> usize {
        tokens(&self.input).count()
    }
}

pub enum Generated {
    Passed { fingerprint: u64 },
    Failed(Box<Counterexample>),
}

/// The solution's attempt on an input that passed the validator and the brute force.
struct Trial<'a> {
    attempt: Attempt<'a>,
    input: PathBuf,
    answer: Option<PathBuf>,
    brute_time: Duration,
}

enum Tried<'a> {
    Attempted(Box<Trial<'a>>),
    /// The input tells nothing about the solution, for this reason.
    Unusable(Error),
}

impl StressPrograms {
    pub fn build(
        pool: &mut Pool,
        cache: &Cache,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, Obstacle> {
        // A missing file is reported before any time goes into compiling.
        problem.required(Role::Generator)?;
        if !problem.is_interactive() {
            problem.required(Role::Brute)?;
        }
        let (mut grader, mut solution) = (None, None);
        let [mut generator, mut brute, mut validator] = [const { Ok(None) }; 3];
        let helper = |runner: &mut Runner, role| Helper::build(runner, cache, problem, role);
        pool.run_all(&mut [
            &mut |runner| solution = Some(Solution::build(runner, cache, problem, profile)),
            &mut |runner| grader = Some(Grader::build(runner, cache, problem)),
            &mut |runner| generator = helper(runner, Role::Generator),
            &mut |runner| brute = helper(runner, Role::Brute),
            &mut |runner| validator = helper(runner, Role::Validator),
        ])?;
        Ok(Self {
            generator: generator?.ok_or(Error::Cancelled)?,
            brute: brute?,
            validator: validator?,
            grader: grader.ok_or(Error::Cancelled)??,
            solution: solution.ok_or(Error::Cancelled)??,
        })
    }

    fn generator_words(&self, GeneratorArgs { seed, size }: GeneratorArgs) -> Vec<String> {
        let values = [("{seed}", seed.to_string()), ("{size}", size.to_string())];
        self.generator.source.args.iter().map(|word| fill_in(word, &values)).collect()
    }

    /// "gen 7 1"
    pub(super) fn describe(&self, args: GeneratorArgs) -> String {
        let words = self.generator_words(args);
        words.iter().fold("gen".to_owned(), |line, word| format!("{line} {}", shell_word(word)))
    }

    /// Generates an input and tries it. Here, any failure of a helper is an error.
    pub(super) fn try_generated(
        &self,
        runner: &mut Runner,
        args: GeneratorArgs,
        output_path: &Path,
    ) -> Result<Generated> {
        let with_args = |error: Error| error.during(&format!("on `{}`,", self.describe(args)));
        let generated = runner.folder.path(RunFile::NewInput);
        let generator = self.generator.program.with_args(self.generator_words(args));
        let run = runner.run(&generator, None, &mut files::recreate(&generated)?)?;
        if !run.succeeded() {
            return Err(with_args(self.generator.failure(&run)));
        }
        let generated = TextFile::new(generated, self.grader.rules.form());
        let input = generated.on_disk(runner.folder.path(RunFile::CleanNewInput))?;
        let trial = match self.trial(runner, &input, None)? {
            Tried::Attempted(trial) => *trial,
            Tried::Unusable(why) => return Err(with_args(why)),
        };
        if trial.attempt.verdict() == Verdict::Accepted {
            let input = fs::read(&generated.path).on_file("read", &generated.path)?;
            return Ok(Generated::Passed { fingerprint: files::fingerprint(input) });
        }
        let example = self.keep(trial, output_path)?;
        match example.result.complaint().filter(|_| example.result.verdict == Verdict::JudgeError) {
            Some(broke) => Err(with_args(broke)),
            None => Ok(Generated::Failed(Box::new(example))),
        }
    }

    /// Tries a candidate, which counts only if it is usable and fails in the same way as `best`.
    pub(super) fn try_smaller(
        &self,
        runner: &mut Runner,
        candidate: &str,
        best: &Counterexample,
        output_path: &Path,
    ) -> Result<Option<Counterexample>> {
        let input = runner.folder.path(RunFile::NewInput);
        files::recreate(&input)?.write_all(candidate.as_bytes()).on_file("write", &input)?;
        // A smaller input that takes the brute force much longer has sent it into a loop.
        let patience = (best.brute_time * 4).max(Duration::from_secs(1));
        match self.trial(runner, &input, Some(patience))? {
            Tried::Attempted(trial) if trial.attempt.symptom() == best.symptom => {
                self.keep(*trial, output_path).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn trial<'a>(
        &'a self,
        runner: &'a mut Runner,
        input: &Path,
        patience: Option<Duration>,
    ) -> Result<Tried<'a>> {
        if let Some(validator) = &self.validator
            && let Validity::Invalid(why) = validator.validate(runner, input)?
        {
            let help =
                format!("either it is wrong, or {} prints invalid inputs", self.generator.title());
            return Ok(Tried::Unusable(why.help(help)));
        }
        let (mut answer, mut brute_time) = (None, Duration::ZERO);
        if let Some(brute) = self.brute.as_ref().filter(|_| self.grader.interactor.is_none()) {
            let mut program = brute.program.clone();
            program.limits.time = program.limits.time.min(patience.unwrap_or(Duration::MAX));
            let (run, path) = Answer::run(runner, &program, input)?;
            if !run.succeeded() {
                let why = brute.failure(&run).help("fix it, or generate smaller inputs");
                return Ok(Tried::Unusable(why));
            }
            (answer, brute_time) = (Some(path), run.usage.cpu);
        }
        let attempt = self.grader.attempt(runner, &self.solution, input, answer.as_deref())?;
        Ok(Tried::Attempted(Box::new(Trial {
            attempt,
            input: input.to_owned(),
            answer,
            brute_time,
        })))
    }

    fn keep(&self, trial: Trial, output_path: &Path) -> Result<Counterexample> {
        let read = |path: &Path| fs::read(path).on_file("read", path);
        let mut example = Counterexample {
            input: read(&trial.input)?,
            answer: trial.answer.as_deref().map(read).transpose()?,
            symptom: trial.attempt.symptom(),
            brute_time: trial.brute_time,
            result: trial
                .attempt
                .into_result(&CaseName::default(), |_| Some(output_path.to_owned()))?,
        };
        // That was a scratch file.
        example.result.evidence.iter_mut().for_each(|evidence| evidence.input_file = None);
        Ok(example)
    }
}
