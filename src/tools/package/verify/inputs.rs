//! Whether a package's inputs are valid.

use super::stage::Stage;
use crate::context::Context;
use crate::judge::{Programs, Validity};
use crate::problem::Role;
use crate::support::error::{Error, Result};
use crate::support::text::{counted, shown};
use crate::tools::package::Package;

/// Returns the package's fault: its first invalid input, or a validator that does not build. An
/// `Err` means that the judge could not go on. `originals[i]` is the first case that equals case i.
pub fn validate(
    context: &mut Context,
    package: &Package,
    programs: &Programs,
    originals: &[usize],
) -> Result<Option<Error>> {
    if let Err(failure) = programs.build(context.pool.runner()?, Role::Validator) {
        return Ok(Some(failure.error));
    }
    let cases = &package.problem.cases.found;
    let indices = Vec::from_iter(0..cases.len());
    let checked = Stage::Validating.run(context, package, &indices, |runner, &index| {
        let (case, original) = (&cases[index], &cases[originals[index]]);
        let is_repeat =
            originals[index] != index && case.arguments.validators == original.arguments.validators;
        // A broken case is reported when it is judged.
        if case.defect.is_some() || is_repeat {
            return Ok(());
        }
        // An input that cannot be checked counts as invalid too.
        let input = programs.clean_input(runner, &case.input)?;
        match programs.validate(runner, &input, &case.arguments)? {
            Validity::Valid => Ok(()),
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
