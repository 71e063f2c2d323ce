//! Whether a package's inputs are valid, and whether its validators and its checker accept and
//! reject what the package says they must.

use super::Verifier;
use crate::judge::{Programs, Validity};
use crate::problem::{Role, SelfTest};
use crate::run::Runner;
use crate::support::error::{Error, Result};
use crate::support::files::TextFile;
use crate::support::text::{counted, shown};

const ACTIVITY: &str = "validating inputs";

impl Verifier<'_> {
    /// Returns the package's first fault. An `Err` means that the judge could not go on.
    /// `originals[i]` is the first case that equals case i.
    pub(super) fn validate(
        &mut self,
        programs: &Programs,
        originals: &[usize],
    ) -> Result<Option<Error>> {
        if let Err(failure) = programs.build(self.pool.runner()?, Role::Validator) {
            return Ok(Some(failure.error));
        }
        match self.invalid_input(programs, originals)? {
            None => self.failed_self_test(programs),
            invalid => Ok(invalid),
        }
    }

    fn invalid_input(&mut self, programs: &Programs, originals: &[usize]) -> Result<Option<Error>> {
        let cases = &self.package.problem.cases.found;
        let indices = Vec::from_iter(0..cases.len());
        let checked = self.in_parallel(ACTIVITY, &indices, |runner, &index| {
            let (case, original) = (&cases[index], &cases[originals[index]]);
            let is_repeat = originals[index] != index
                && case.arguments.validators == original.arguments.validators;
            // A broken case is reported when it is judged.
            if case.defect.is_some() || is_repeat {
                return Ok(());
            }
            // An input that cannot be checked counts as invalid too.
            let input = programs.clean_input(runner, &case.input)?;
            match programs.validate(runner, &input, &case.arguments)? {
                Validity::Valid => match &programs.problem.shape {
                    Some(shape) if !programs.problem.has_validator() => {
                        shape.read_strictly(&TextFile::raw(&input).read_all()?).map(drop)
                    }
                    _ => Ok(()),
                },
                Validity::Invalid(why) => Err(why),
            }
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

    fn failed_self_test(&mut self, programs: &Programs) -> Result<Option<Error>> {
        let check = |runner: &mut Runner, test| self_test(runner, programs, test);
        let results = self.in_parallel(ACTIVITY, &self.package.self_tests, check)?;
        let mut errors = results.into_iter().filter_map(Result::err);
        Ok(errors.next().map(|first| match errors.count() {
            0 => first,
            count => {
                first.during(&format!("besides {} that failed,", counted(count, "other test")))
            }
        }))
    }
}

fn self_test(runner: &mut Runner, programs: &Programs, test: &SelfTest) -> Result<()> {
    let SelfTest { case, output, should_pass } = test;
    let (passes, judge) = match output {
        Some(output) => {
            let passes = programs.referee(runner)?.accepts(runner, case, output);
            let passes = passes.map_err(|why| why.during(&format!("on {},", shown(output))))?;
            (passes, "the checker")
        }
        None => {
            // An input may be invalid by its line ends alone, so that one is passed as it is.
            let input = match should_pass {
                true => programs.clean_input(runner, &case.input)?,
                false => case.input.clone(),
            };
            let validity = programs.validate(runner, &input, &case.arguments)?;
            (matches!(validity, Validity::Valid), "input validation")
        }
    };
    if passes == *should_pass {
        return Ok(());
    }
    let (does, should) = if passes { ("accepts", "reject") } else { ("rejects", "accept") };
    Err(Error::new(format!("{judge} {does} {}, which it must {should}", shown(test.file())))
        .help("correct the program, or that file"))
}
