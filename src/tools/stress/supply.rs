//! Where new inputs come from, and what says that they are valid.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Plan;
use crate::judge::{Helper, Validity};
use crate::problem::{Problem, Role};
use crate::run::{RunFile, Runner};
use crate::support::cache::Cache;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, Form, TextFile};
use crate::support::text::{fill_in, shell_word};
use crate::tools::shape::{Aim, Pattern, Random, Shape};

pub struct Supply {
    pub generator: Option<Helper>,
    pub validator: Option<Helper>,
    pub shape: Option<Arc<Shape>>,
    form: Form,
}

/// All that an input depends on.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub seed: u64,
    pub aim: Aim,
}

/// An input in a runner's folder.
pub struct NewInput {
    pub recipe: Recipe,
    pub path: PathBuf,
    pub text: Vec<u8>,
}

pub enum Offer {
    Made(NewInput),
    /// By the validator, with its last complaint, or else by the caller.
    AllRejected(Option<Error>),
}

impl Supply {
    pub fn new(problem: &Problem, generator: Option<Helper>, validator: Option<Helper>) -> Self {
        Self {
            generator,
            validator,
            shape: problem.settings.shape.clone(),
            form: problem.settings.rules.form(),
        }
    }

    pub fn build(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Self> {
        let generator = Helper::build(runner, cache, problem, Role::Generator)?;
        Ok(Self::new(problem, generator, Helper::build(runner, cache, problem, Role::Validator)?))
    }

    /// The generator, unless the shape makes such inputs. Only a shape knows the largest ones.
    fn generator_for(&self, aim: Aim) -> Option<&Helper> {
        self.generator.as_ref().filter(|_| self.shape.is_none() || matches!(aim, Aim::Small(_)))
    }

    /// "`gen 7 1`", "`gen --seed 7 --size 1`" or "sorted".
    pub fn describe(&self, recipe: Recipe) -> String {
        match (self.generator_for(recipe.aim), recipe.aim) {
            (Some(generator), _) => {
                let words = arguments(generator, recipe).into_iter().map(|word| shell_word(&word));
                format!("`{}`", words.fold("gen".to_owned(), |line, word| format!("{line} {word}")))
            }
            (None, Aim::Small(size)) => format!("`gen --seed {} --size {size}`", recipe.seed),
            (None, Aim::Largest(pattern)) => pattern.to_string(),
        }
    }

    /// Says on which input an error arose.
    pub(super) fn blame(&self, recipe: Recipe, error: Error) -> Error {
        error.during(&format!("on {},", self.describe(recipe)))
    }

    /// The kinds of largest input that are worth a run. A generator just gets ten seeds.
    pub fn patterns(&self) -> Vec<Pattern> {
        self.shape.as_ref().map_or_else(|| vec![Pattern::Random; 10], |shape| shape.patterns())
    }

    /// Seeds in a row take the patterns in turn.
    pub fn largest(&self, seed: u64) -> Recipe {
        let patterns = self.patterns();
        Recipe { seed, aim: Aim::Largest(patterns[(seed % patterns.len() as u64) as usize]) }
    }

    /// The input of this recipe. Where the validator rejects what a shape gives, or `is_wanted`
    /// does, other seeds follow, with sizes up to `spare_size`. A generator has only one chance,
    /// and stands in if none of the shape's largest inputs is valid.
    pub fn offer(
        &self,
        runner: &mut Runner,
        first: Recipe,
        spare_size: usize,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Offer> {
        let Some(shape) = self.shape.as_ref().filter(|_| self.generator_for(first.aim).is_none())
        else {
            let made = self.run_generator(runner, first);
            return made.map(Offer::Made).map_err(|error| self.blame(first, error));
        };
        let mut random = Random::new(first.seed);
        let mut recipe = first;
        let mut chances = if matches!(first.aim, Aim::Small(_)) { 25 } else { 3 };
        let mut complaint = None;
        // An input that is not wanted costs no run of the validator, and so uses up no chance.
        for _ in 0..200 {
            let text = shape.print(&shape.generate(recipe.seed, recipe.aim)?);
            if is_wanted(&text) {
                let path = write(runner, &text)?;
                match self.validate(runner, &path)? {
                    Validity::Valid => return Ok(Offer::Made(NewInput { recipe, path, text })),
                    Validity::Invalid(why) => complaint = Some(why),
                }
                chances -= 1;
            }
            if chances == 0 {
                break;
            }
            // Small inputs are the likeliest to be valid by chance, and the quickest to answer.
            let size = random.below(spare_size).min(random.below(spare_size)) + 1;
            recipe.seed = random.below(1_000_000_000) as u64;
            recipe.aim = if let Aim::Small(_) = first.aim { Aim::Small(size) } else { first.aim };
        }
        if self.generator.is_none() {
            return Ok(Offer::AllRejected(complaint));
        }
        let for_generator = Recipe { aim: Aim::Small(Plan::USUAL_SIZE), ..first };
        self.offer(runner, for_generator, spare_size, is_wanted)
    }

    fn run_generator(&self, runner: &mut Runner, recipe: Recipe) -> Result<NewInput> {
        let generator =
            self.generator.as_ref().ok_or_else(|| Error::new("there is no generator"))?;
        let printed = runner.folder.path(RunFile::NewInput);
        let program = generator.program.with_args(arguments(generator, recipe));
        let run = runner.run(&program, None, &mut files::recreate(&printed)?)?;
        if !run.succeeded() {
            return Err(generator.failure(&run));
        }
        let path = TextFile::new(printed, self.form)
            .on_disk(runner.folder.path(RunFile::CleanNewInput))?;
        if let Validity::Invalid(why) = self.validate(runner, &path)? {
            let help =
                format!("either it is wrong, or {} prints invalid inputs", generator.title());
            return Err(why.help(help));
        }
        Ok(NewInput { recipe, text: fs::read(&path).on_file("read", &path)?, path })
    }

    pub fn validate(&self, runner: &mut Runner, input: &Path) -> Result<Validity> {
        match &self.validator {
            Some(validator) => validator.validate(runner, input),
            None => Ok(Validity::Valid),
        }
    }
}

/// A short seed is easy to retype, and fits the `int` of any generator.
pub fn any_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000
}

impl Offer {
    pub fn required(self) -> Result<NewInput> {
        match self {
            Self::Made(input) => Ok(input),
            Self::AllRejected(complaint) => Err(none_accepted(complaint)),
        }
    }
}

pub(super) fn none_accepted(complaint: Option<Error>) -> Error {
    complaint
        .unwrap_or_else(|| Error::new("none was small enough"))
        .during("no input of the shape was accepted:")
        .help("make the shape say more of what the validator wants, or write a generator")
}

pub(super) fn write(runner: &Runner, text: &[u8]) -> Result<PathBuf> {
    let path = runner.folder.path(RunFile::NewInput);
    files::recreate(&path)?.write_all(text).on_file("write", &path)?;
    Ok(path)
}

fn arguments(generator: &Helper, Recipe { seed, aim }: Recipe) -> Vec<String> {
    let size = if let Aim::Small(size) = aim { size } else { Plan::USUAL_SIZE };
    let values = [("{seed}", seed.to_string()), ("{size}", size.to_string())];
    generator.source.args.iter().map(|word| fill_in(word, &values)).collect()
}
