//! Where new inputs come from: the problem's generator, or its shape.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::judge::{Helper, Programs, Validity};
use crate::problem::{Arguments, CaseName, Role};
use crate::run::{RunFile, Runner};
use crate::shape::{Aim, Pattern, Random, Shape};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files;
use crate::support::text::{fill_in, shell_word};

/// The largest SIZE that a search reaches, unless `--size` says otherwise.
pub const DEFAULT_SIZE: usize = 100;

pub struct InputSource<'a> {
    pub programs: &'a Programs<'a>,
    pub generator: Option<&'a Helper>,
    pub shape: Option<&'a Shape>,
    /// How many of the shape's inputs the validator has rejected.
    rejected: AtomicUsize,
}

/// All that an input depends on.
#[derive(Clone, Copy, Debug)]
pub struct InputSpec {
    pub seed: u64,
    pub aim: Aim,
}

/// An input in a runner's folder.
pub struct NewInput {
    pub spec: InputSpec,
    pub path: PathBuf,
    pub text: Vec<u8>,
}

pub enum Generated {
    Valid(NewInput),
    /// Holds the validator's last error.
    AllInvalid(Error),
}

impl<'a> InputSource<'a> {
    pub fn new(runner: &mut Runner, programs: &'a Programs) -> Result<Self> {
        let generator = programs.helper(runner, Role::Generator)?;
        Ok(Self {
            programs,
            generator,
            shape: programs.problem.shape.as_deref(),
            rejected: AtomicUsize::new(0),
        })
    }

    pub fn has_brute(&self) -> bool {
        let problem = self.programs.problem;
        problem.sources.contains_key(&Role::Brute) && !problem.is_interactive()
    }

    /// A generator stands for rules that the shape lacks, and only a validator could uphold them.
    pub fn trusts_shape(&self) -> bool {
        self.generator.is_none() || self.programs.problem.has_validator()
    }

    pub fn rejected(&self) -> usize {
        self.rejected.load(Ordering::Relaxed)
    }

    /// The generator to use for `aim`, or `None` to use the shape. The generator is preferred for
    /// small inputs, and the shape for the largest, since it knows the bounds.
    fn generator_for(&self, aim: Aim) -> Option<&Helper> {
        self.generator.filter(|_| self.shape.is_none() || matches!(aim, Aim::Small(_)))
    }

    /// "`gen 7 1`", "`gen --seed 7 --size 1`" or "sorted".
    pub fn describe(&self, spec: InputSpec) -> String {
        match (self.generator_for(spec.aim), spec.aim) {
            (Some(generator), _) => {
                let words = arguments(generator, spec).into_iter().map(|word| shell_word(&word));
                format!("`{}`", words.fold("gen".to_owned(), |line, word| format!("{line} {word}")))
            }
            (None, Aim::Small(size)) => format!("`gen --seed {} --size {size}`", spec.seed),
            (None, Aim::Large(pattern, size)) => format!("{}, at size {size}", pattern.name),
            (None, Aim::Largest(pattern)) => pattern.name.to_owned(),
        }
    }

    /// The name under which an input is kept.
    pub fn file_name(&self, spec: InputSpec) -> CaseName {
        let title = self.describe(spec);
        let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        CaseName::new(format!("{}-{}", Vec::from_iter(words).join("-"), spec.seed))
    }

    /// Prefixes `error` with the input on which it arose.
    pub(super) fn with_input_context(&self, spec: InputSpec, error: Error) -> Error {
        error.during(&format!("on {},", self.describe(spec)))
    }

    /// The kinds of largest input that are worth a run. A generator just gets ten seeds.
    pub fn patterns(&self) -> Vec<&'static Pattern> {
        self.shape.map_or_else(|| vec![&Pattern::RANDOM; 10], |shape| shape.patterns())
    }

    /// The spec of a largest input. Consecutive seeds cycle through the patterns.
    pub fn largest(&self, seed: u64) -> InputSpec {
        let patterns = self.patterns();
        InputSpec { seed, aim: Aim::Largest(patterns[(seed % patterns.len() as u64) as usize]) }
    }

    /// Generates a valid input, starting from `first`. If the validator rejects a
    /// shape's input, retries with other seeds and sizes up to `max_retry_size`. A generator is
    /// never retried, and is the fallback when none of the shape's largest inputs is valid.
    pub fn generate_valid(
        &self,
        runner: &mut Runner,
        first: InputSpec,
        max_retry_size: usize,
    ) -> Result<Generated> {
        let Some(shape) = self.shape.filter(|_| self.generator_for(first.aim).is_none()) else {
            let made = self.run_generator(runner, first);
            return made
                .map(Generated::Valid)
                .map_err(|error| self.with_input_context(first, error));
        };
        let mut random = Random::new(first.seed);
        let mut spec = first;
        let mut attempts_left = if matches!(first.aim, Aim::Small(_)) { 25 } else { 3 };
        let rejection = loop {
            let text = shape.print(&shape.generate(spec.seed, spec.aim)?);
            let path = runner.folder.write(RunFile::NewInput, &text)?;
            let Validity::Invalid(why) = run_validator(self.programs, runner, &path)? else {
                return Ok(Generated::Valid(NewInput { spec, path, text }));
            };
            self.rejected.fetch_add(1, Ordering::Relaxed);
            attempts_left -= 1;
            if attempts_left == 0 {
                break why;
            }
            // Small inputs are the likeliest to be valid by chance, and the quickest to answer.
            let size = random.below(max_retry_size).min(random.below(max_retry_size)) + 1;
            spec.seed = random.below(1_000_000_000) as u64;
            spec.aim = if let Aim::Small(_) = first.aim { Aim::Small(size) } else { first.aim };
        };
        if self.generator.is_none() || matches!(first.aim, Aim::Large(..)) {
            return Ok(Generated::AllInvalid(rejection));
        }
        let for_generator = InputSpec { aim: Aim::Small(DEFAULT_SIZE), ..first };
        self.generate_valid(runner, for_generator, max_retry_size)
    }

    fn run_generator(&self, runner: &mut Runner, spec: InputSpec) -> Result<NewInput> {
        let generator = self.generator.ok_or_else(|| Error::new("there is no generator"))?;
        let printed = runner.folder.path(RunFile::NewInput);
        let program = generator.program.with_args(arguments(generator, spec));
        let run = runner.run(&program, None, &mut files::recreate(&printed)?)?;
        if !run.succeeded() {
            return Err(generator.failure(&run));
        }
        let path = self.programs.clean_input(runner, &printed)?;
        if let Validity::Invalid(why) = run_validator(self.programs, runner, &path)? {
            let help =
                format!("either it is wrong, or {} prints invalid inputs", generator.title());
            return Err(why.help(help));
        }
        Ok(NewInput { spec, text: fs::read(&path).on_file("read", &path)?, path })
    }
}

/// Runs the validator, if there is one. The shape is not used as a fallback check: its own inputs
/// always fit it, and a generator is allowed to exceed it.
pub fn run_validator(programs: &Programs, runner: &mut Runner, input: &Path) -> Result<Validity> {
    if !programs.problem.has_validator() {
        return Ok(Validity::Valid);
    }
    programs.validate(runner, input, &Arguments::default())
}

/// A short seed is easy to retype, and fits the `int` of any generator.
pub fn any_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

impl Generated {
    pub fn required(self) -> Result<NewInput> {
        match self {
            Self::Valid(input) => Ok(input),
            Self::AllInvalid(rejection) => Err(none_accepted(rejection)),
        }
    }
}

pub(super) fn none_accepted(rejection: Error) -> Error {
    rejection
        .during("no input of the shape was accepted:")
        .help("make the shape say more of what the validator wants, or write a generator")
}

fn arguments(generator: &Helper, InputSpec { seed, aim }: InputSpec) -> Vec<String> {
    let size = if let Aim::Small(size) = aim { size } else { DEFAULT_SIZE };
    let values = [("{seed}", seed.to_string()), ("{size}", size.to_string())];
    generator.source.args.iter().map(|word| fill_in(word, &values)).collect()
}
