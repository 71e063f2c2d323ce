//! `--max`: the solution on the largest inputs, whether or not anything can check its answers.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::coverage::PassedInput;
use super::inputs::{InputSource, InputSpec};
use super::probe::CheckerProbe;
use super::save::keep_in_folder;
use super::trial::{BruteOutcome, Trial, brute_timeout, run_brute, try_solution};
use crate::problem::CaseName;
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::limits::Bytes;

pub struct LargeRun {
    /// The pattern, or the generator as it was run.
    pub title: String,
    pub size: Bytes,
    /// An error if the validator rejected the input.
    pub trial: Result<Trial>,
    pub passed: Option<PassedInput>,
    /// Where the input is kept, if the solution failed on it.
    pub saved: Option<PathBuf>,
}

impl LargeRun {
    pub fn cpu(&self) -> Option<Duration> {
        Some(self.trial.as_ref().ok()?.usage().cpu)
    }
}

pub struct Largest<'a> {
    inputs: &'a InputSource<'a>,
    /// Where failing inputs and their outputs are kept.
    folder: &'a Path,
    scratch: &'a Path,
    probe: CheckerProbe,
    /// How many times the brute force has run out of time.
    timeouts: AtomicUsize,
}

impl<'a> Largest<'a> {
    pub fn new(inputs: &'a InputSource, folder: &'a Path, scratch: &'a Path) -> Self {
        Self {
            inputs,
            folder,
            scratch,
            probe: CheckerProbe::default(),
            timeouts: AtomicUsize::new(0),
        }
    }

    pub fn run(&self, runner: &mut Runner, spec: InputSpec) -> Result<LargeRun> {
        let title = |spec| self.inputs.describe(spec).replace('`', "");
        let input = match self.inputs.generate_valid(runner, spec, 1, |_| true)?.required() {
            Ok(input) => input,
            Err(why) => {
                let (title, trial) = (title(spec), Err(why));
                return Ok(LargeRun { title, size: Bytes(0), trial, passed: None, saved: None });
            }
        };
        let (title, size) = (title(input.spec), Bytes(input.text.len() as u64));
        let answer = self.answer(runner, &input.path);
        let (programs, answer) = (self.inputs.programs, answer.as_deref());
        let mut trial =
            try_solution(programs, runner, &input.path, &input.text, answer, self.scratch)?;
        self.probe.review(programs, runner, &input.path, answer, &mut trial)?;
        let (passed, saved) = match &mut trial {
            Trial::Passed { is_checked, .. } => {
                (Some(PassedInput::new(&input.text, *is_checked)), None)
            }
            Trial::Failed(example) => {
                let words =
                    title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
                let name =
                    CaseName::new(format!("{}-{}", Vec::from_iter(words).join("-"), spec.seed));
                example.fits_brute_force = answer.is_some();
                let path = keep_in_folder(self.folder, example, &name)?;
                example.keep_output(programs, &name)?;
                (None, Some(path))
            }
        };
        Ok(LargeRun { title, size, trial: Ok(trial), passed, saved })
    }

    /// The brute force's answer, if it has one soon. One that crashes or does not build has none.
    fn answer(&self, runner: &mut Runner, input: &Path) -> Option<PathBuf> {
        const MAX_TIMEOUTS: usize = 2;
        let programs = self.inputs.programs;
        if self.timeouts.load(Ordering::Relaxed) >= MAX_TIMEOUTS {
            return None;
        }
        let timeout = brute_timeout(programs.problem, Duration::ZERO);
        match run_brute(programs, runner, input, timeout).ok()? {
            BruteOutcome::Answered(answer, _) => answer,
            BruteOutcome::TooSlow(_) => {
                self.timeouts.fetch_add(1, Ordering::Relaxed);
                None
            }
            BruteOutcome::Crashed(_) => None,
        }
    }
}
