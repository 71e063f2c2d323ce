//! One input through the validator, the brute force and the solution.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::Draw;
use crate::build::{Builder, Profile};
use crate::error::{Error, FileContext, Result};
use crate::files::{self, TextFile};
use crate::judge::{Answer, Attempt, CaseResult, Harness, Helper, Obstacle, Symptom, Validity};
use crate::process::{Pool, Runner};
use crate::project::{Problem, Role};
use crate::text::tokens;
use crate::verdict::Verdict;

pub struct Programs {
    harness: Harness,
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
struct Trial {
    attempt: Attempt,
    input: PathBuf,
    answer: Option<PathBuf>,
    brute_time: Duration,
}

/// Why an input tells nothing about the solution.
struct Unusable(Error);

impl Programs {
    pub fn build(
        pool: &mut Pool,
        builder: &Builder,
        problem: &Problem,
        profile: Profile,
    ) -> Result<Self, Obstacle> {
        // A missing file is reported before any time goes into compiling.
        problem.required_source(Role::Generator)?;
        if !problem.is_interactive()? {
            problem.required_source(Role::Brute)?;
        }
        // Each is built once, and all at the same time.
        let harness = OnceLock::new();
        let roles = [Role::Main, Role::Generator, Role::Brute, Role::Validator];
        let built = pool.map(&roles, |runner, &role| match role {
            Role::Main => {
                harness.get_or_init(|| Harness::build(runner, builder, problem, profile));
                Ok(None)
            }
            _ => Helper::build(runner, builder, problem, role),
        })?;
        let mut helpers: Vec<Helper> =
            built.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        let mut take = |role| helpers.extract_if(.., |helper| helper.role == role).next();
        Ok(Self {
            generator: take(Role::Generator).ok_or_else(|| problem.missing(Role::Generator))?,
            brute: take(Role::Brute),
            validator: take(Role::Validator),
            harness: harness.into_inner().ok_or_else(|| problem.missing(Role::Main))??,
        })
    }

    /// Generates an input and tries it. Here, any failure of a helper is an error.
    pub(super) fn try_generated(
        &self,
        runner: &mut Runner,
        draw: Draw,
        output_path: &Path,
    ) -> Result<Generated> {
        let Draw { seed, size } = draw;
        let on_draw = |error: Error| Error {
            message: format!("on `gen {seed} {size}`, {}", error.message),
            ..error
        };
        let generated = runner.scratch_path("generated");
        let generator = self.generator.program.with_args([seed.to_string(), size.to_string()]);
        let run = runner.run(&generator, None, &mut files::recreate(&generated)?)?;
        if !run.succeeded() {
            return Err(on_draw(self.generator.failure(&run)));
        }
        let spare = runner.scratch_path("generated-clean");
        let generated = TextFile::new(generated, self.harness.rules.form());
        let trial = self
            .trial(runner, generated.on_disk(&spare)?, None)?
            .map_err(|Unusable(why)| on_draw(why))?;
        if trial.attempt.verdict() == Verdict::Accepted {
            let input = fs::read(&generated.path).on_file("read", &generated.path)?;
            return Ok(Generated::Passed { fingerprint: files::fingerprint(input) });
        }
        let example = self.keep(trial, output_path)?;
        match example
            .result
            .failure
            .as_ref()
            .filter(|_| example.result.verdict == Verdict::JudgeError)
        {
            Some(broke) => {
                Err(on_draw(Error { message: broke.message.clone(), help: broke.hint.clone() }))
            }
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
        let input = runner.scratch_path("candidate");
        files::recreate(&input)?.write_all(candidate.as_bytes()).on_file("write", &input)?;
        // A smaller input that takes the brute force much longer has sent it into a loop.
        let patience = (best.brute_time * 4).max(Duration::from_secs(1));
        match self.trial(runner, &input, Some(patience))? {
            Ok(trial) if trial.attempt.symptom(&self.harness) == best.symptom => {
                self.keep(trial, output_path).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn trial(
        &self,
        runner: &mut Runner,
        input: &Path,
        patience: Option<Duration>,
    ) -> Result<Result<Trial, Unusable>> {
        if let Some(validator) = &self.validator
            && let Validity::Invalid(why) = validator.validate(runner, input)?
        {
            let help =
                format!("either it is wrong, or {} prints invalid inputs", self.generator.title());
            return Ok(Err(Unusable(why.help(help))));
        }
        let (mut answer, mut brute_time) = (None, Duration::ZERO);
        if let Some(brute) = self.brute.as_ref().filter(|_| self.harness.interactor.is_none()) {
            let mut program = brute.program.clone();
            program.limits.time = program.limits.time.min(patience.unwrap_or(Duration::MAX));
            let (run, path) = Answer::run(runner, &program, input)?;
            if !run.succeeded() {
                return Ok(Err(Unusable(
                    brute.failure(&run).help("fix it, or generate smaller inputs"),
                )));
            }
            (answer, brute_time) = (Some(path), run.usage.cpu);
        }
        let attempt = self.harness.attempt(runner, input, answer.as_deref())?;
        Ok(Ok(Trial { attempt, input: input.to_owned(), answer, brute_time }))
    }

    fn keep(&self, trial: Trial, output_path: &Path) -> Result<Counterexample> {
        let read = |path: &Path| fs::read(path).on_file("read", path);
        Ok(Counterexample {
            input: read(&trial.input)?,
            answer: trial.answer.as_deref().map(read).transpose()?,
            symptom: trial.attempt.symptom(&self.harness),
            brute_time: trial.brute_time,
            result: trial
                .attempt
                .into_result(&self.harness, "", |_| Some(output_path.to_owned()))?,
        })
    }
}
