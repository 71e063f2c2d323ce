//! A package's inputs: which are the same, and whether they are valid.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{Context, Stage};
use crate::build;
use crate::judge::Helper;
use crate::problem::{Case, Role};
use crate::run::{End, RunFile, Runner};
use crate::support::error::{Error, Result};
use crate::support::files::{self, RealPath, TextFile};
use crate::support::text::{counted, shown};
use crate::tools::package::Package;

/// For each case, the first with the same input, answer and arguments.
pub fn twins(cases: &[Case]) -> Vec<usize> {
    let size = |path: &Path| path.metadata().ok().map(|file| file.len());
    let mut by_sizes: HashMap<_, Vec<usize>> = HashMap::new();
    let mut contents = Contents::default();
    let mut twins = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        // A file is read only if another has its size.
        let firsts =
            by_sizes.entry((size(&case.input), case.expected.path().map(size))).or_default();
        let twin = firsts.iter().copied().find(|&first| contents.are_twins(case, &cases[first]));
        if twin.is_none() {
            firsts.push(index);
        }
        twins.push(twin.unwrap_or(index));
    }
    twins
}

/// The fingerprints of the files that have been read. `None` for one that could not be.
#[derive(Default)]
struct Contents(HashMap<PathBuf, Option<u64>>);

impl Contents {
    fn are_twins(&mut self, a: &Case, b: &Case) -> bool {
        let answers = a.expected.path().zip(b.expected.path());
        a.arguments.solution == b.arguments.solution
            && a.arguments.checker == b.arguments.checker
            && a.arguments.rules == b.arguments.rules
            && a.defect.is_none()
            && b.defect.is_none()
            && self.are_same(&a.input, &b.input)
            && answers.is_none_or(|(a, b)| self.are_same(a, b))
    }

    fn are_same(&mut self, a: &Path, b: &Path) -> bool {
        // Most twins are links, which need not be read.
        let [a, b] = [a, b].map(|path| path.real().unwrap_or(path.to_owned()));
        a == b || self.of(a).is_some_and(|first| Some(first) == self.of(b))
    }

    fn of(&mut self, path: PathBuf) -> Option<u64> {
        let read = |path: &PathBuf| TextFile::raw(path).read_all().ok().map(files::fingerprint);
        *self.0.entry(path).or_insert_with_key(read)
    }
}

impl Context<'_> {
    /// What is wrong with the first input that is rejected, or with a validator.
    pub(super) fn validate_inputs(
        &mut self,
        package: &Package,
        twins: &[usize],
    ) -> Result<Option<Error>> {
        let cache = self.cache;
        let problem = &package.problem;
        let cases = &problem.cases.found;
        let sources: Vec<_> = package
            .input_validators
            .iter()
            .filter(|(_, source)| build::check_installed(&source.language).is_ok())
            .collect();
        let built = self.each(Stage::Building, &sources, |runner, (name, source)| {
            Ok((name.as_str(), Helper::of(runner, cache, problem, source, Role::Validator)?))
        })?;
        let validators = match built.into_iter().collect::<Result<Vec<_>>>() {
            Ok(validators) => validators,
            Err(error) => return Ok(Some(error)),
        };
        let indices = Vec::from_iter(0..cases.len());
        let checked = self.each(Stage::Validating, &indices, |runner, &index| {
            let (case, twin) = (&cases[index], &cases[twins[index]]);
            let is_repeat =
                twins[index] != index && case.arguments.validators == twin.arguments.validators;
            if case.defect.is_some() || is_repeat {
                return Ok(());
            }
            validate(runner, package, &validators, case)
        })?;
        let mut rejected =
            checked.into_iter().zip(cases).filter_map(|(result, case)| Some((result.err()?, case)));
        let Some((why, case)) = rejected.next() else { return Ok(None) };
        let others = match rejected.count() {
            0 => String::new(),
            count => format!(", like {}", counted(count, "other")),
        };
        let why = why.during(&format!("{} is not valid{others}:", shown(&case.input)));
        Ok(Some(why.help("correct the input, or the validator")))
    }
}

/// By each of the named validators or, if there is none, by the shape.
fn validate(
    runner: &mut Runner,
    package: &Package,
    validators: &[(&str, Helper)],
    case: &Case,
) -> Result<()> {
    let settings = &package.problem.settings;
    let input = TextFile::new(&case.input, settings.rules.form());
    if validators.is_empty()
        && let Some(shape) = &settings.shape
    {
        shape.read(&input.read_all()?)?;
    }
    let stem = |name: &str| Path::new(name).with_extension("");
    for (name, validator) in validators {
        let is_meant =
            |only: &Option<String>| only.as_ref().is_none_or(|only| stem(only) == stem(name));
        let args = case.arguments.validators.iter().filter(|(only, _)| is_meant(only));
        let program = validator.program.with_args(args.flat_map(|(_, args)| args));
        let input = input.on_disk(runner.folder.path(RunFile::CleanInput))?;
        let run = runner.run(&program, Some(&input), &mut io::sink())?;
        if !matches!(run.end, End::Exited(status) if package.valid_statuses.contains(&status)) {
            return Err(validator.failure(&run));
        }
    }
    Ok(())
}
