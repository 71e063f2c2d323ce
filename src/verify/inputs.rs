//! A package's inputs: which are the same, and whether they are valid.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::{Context, Stage};
use crate::build;
use crate::error::{Error, Result};
use crate::files::RealPath;
use crate::files::{self, TextFile};
use crate::judge::Helper;
use crate::problem::{Case, Package, Role};
use crate::process::{End, RunFile, Runner};
use crate::text::{counted, shown};

/// For each case, the first with the same input, answer and arguments.
pub fn twins(cases: &[Case]) -> Vec<usize> {
    let size = |path: &Path| path.metadata().ok().map(|file| file.len());
    let mut by_sizes: HashMap<_, Vec<usize>> = HashMap::new();
    // Most twins are links, and a file is read only if another has its size.
    let mut contents = HashMap::new();
    let mut are_same = |a: &Path, b: &Path| {
        let [a, b] = [a, b].map(|path| path.real().unwrap_or(path.to_owned()));
        let mut content = |path: std::path::PathBuf| {
            *contents.entry(path).or_insert_with_key(|path| {
                TextFile::raw(path).read_all().ok().map(files::fingerprint)
            })
        };
        a == b || content(a).is_some_and(|first| Some(first) == content(b))
    };
    let mut twin_of = |(index, case): (usize, &Case)| {
        let firsts =
            by_sizes.entry((size(&case.input), case.expected.path().map(size))).or_default();
        let twin = firsts.iter().copied().find(|&first| {
            let (other, ours, theirs) = (&cases[first], &case.arguments, &cases[first].arguments);
            (&ours.solution, &ours.checker, ours.rules)
                == (&theirs.solution, &theirs.checker, theirs.rules)
                && case.defect.is_none()
                && other.defect.is_none()
                && are_same(&case.input, &other.input)
                && case
                    .expected
                    .path()
                    .zip(other.expected.path())
                    .is_none_or(|(a, b)| are_same(a, b))
        });
        twin.unwrap_or_else(|| {
            firsts.push(index);
            index
        })
    };
    cases.iter().enumerate().map(&mut twin_of).collect()
}

impl Context<'_> {
    /// What is wrong with the first input that is rejected, or with a validator.
    pub(super) fn validate_inputs(
        &mut self,
        package: &Package,
        twins: &[usize],
    ) -> Result<Option<Error>> {
        let (cache, problem, cases) = (self.cache, &package.problem, &package.problem.cases.found);
        let sources: Vec<_> = package
            .input_validators
            .iter()
            .filter(|(_, source)| build::check_installed(&source.language).is_ok())
            .collect();
        let build = |runner: &mut Runner, at: usize| {
            let (name, source) = sources[at];
            Helper::of(runner, cache, problem, source, Role::Validator).map(|helper| (name, helper))
        };
        let validators = match self
            .each(Stage::Building, sources.len(), build)?
            .into_iter()
            .collect::<Result<Vec<_>>>()
        {
            Ok(validators) => validators,
            Err(error) => return Ok(Some(error)),
        };
        let check = |runner: &mut Runner, index: usize| {
            let (case, twin) = (&cases[index], &cases[twins[index]]);
            if case.defect.is_some()
                || (twins[index] != index && case.arguments.validators == twin.arguments.validators)
            {
                return Ok(());
            }
            let input = TextFile::new(&case.input, problem.settings.rules.form());
            if let Some(shape) = problem.settings.shape.as_ref().filter(|_| validators.is_empty()) {
                shape.read(&input.read_all()?)?;
            }
            validators.iter().try_for_each(|(name, validator)| {
                let is_meant = |own: &String| Path::new(name).with_extension("") == Path::new(own).with_extension("");
                let args = case.arguments.validators.iter().filter(|(own, _)| own.as_ref().is_none_or(is_meant));
                let program = validator.program.with_args(args.flat_map(|(_, args)| args));
                let input = input.on_disk(runner.folder.path(RunFile::CleanInput))?;
                let run = runner.run(&program, Some(&input), &mut io::sink())?;
                let passes = matches!(run.end, End::Exited(status) if package.valid_statuses.contains(&status));
                if passes { Ok(()) } else { Err(validator.failure(&run)) }
            })
        };
        let checked = self.each(Stage::Validating, cases.len(), check)?;
        let mut rejected =
            checked.into_iter().zip(cases).filter_map(|(result, case)| Some((result.err()?, case)));
        Ok(rejected.next().map(|(why, case)| {
            let others = Some(rejected.count()).filter(|&count| count > 0);
            let others = others
                .map_or_else(String::new, |count| format!(", like {}", counted(count, "other")));
            why.during(&format!("{} is not valid{others}:", shown(&case.input)))
                .help("correct the input, or the validator")
        }))
    }
}
