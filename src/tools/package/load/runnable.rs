//! Leaves out the validators and the self-tests that cannot run here. They change no verdict, so
//! each gets only a note.

use std::path::PathBuf;

use crate::build;
use crate::problem::{NamedValidator, Role};
use crate::support::text::{counted, shown};
use crate::tools::package::{Package, SelfTest};

/// A package's input validators. An error is the path of one in a language that is not set up.
pub type Validators = Vec<Result<NamedValidator, PathBuf>>;

pub fn without_what_cannot_run(mut package: Package, validators: Validators) -> Package {
    let count = validators.len();
    add_installed_validators(&mut package, validators);
    let has_all_validators = count > 0 && package.problem.validators.len() >= count;
    remove_undecidable_self_tests(&mut package, has_all_validators);
    if package.submissions.is_empty() {
        package.notes.push("the package has no submissions".to_owned());
    }
    package
}

fn add_installed_validators(Package { problem, notes, .. }: &mut Package, validators: Validators) {
    for validator in validators {
        let (path, why) = match validator {
            Err(path) => (path, "it needs another tool".to_owned()),
            Ok(validator) => match build::check_installed(&validator.source.language) {
                Err(error) => (validator.source.path, error.message().to_owned()),
                Ok(()) => {
                    problem.validators.push(validator);
                    continue;
                }
            },
        };
        notes.push(format!("the input validator {} was not run: {why}", shown(&path)));
    }
}

fn remove_undecidable_self_tests(package: &mut Package, has_all_validators: bool) {
    let Package { problem, self_tests, notes, .. } = package;
    let mut leave_out = |is_affected: fn(&SelfTest) -> bool, why: &str| {
        let affected: Vec<_> = self_tests.extract_if(.., |test| is_affected(test)).collect();
        if let Some(first) = affected.first() {
            let (count, file) = (counted(affected.len(), "file"), shown(first.file()));
            notes.push(format!("left out {count} such as {file}: {why}"));
        }
    };
    leave_out(|test| !test.file().exists(), "it is missing");
    if !has_all_validators {
        let is_invalid_input = |test: &SelfTest| test.output.is_none() && !test.should_pass;
        leave_out(is_invalid_input, "it takes a validator that is missing or was not run");
    }
    let has_interactor_only =
        problem.is_interactive() && !problem.sources.contains_key(&Role::Checker);
    if has_interactor_only || problem.contest.unwrap_or_default().passes > 1 {
        leave_out(|test| test.output.is_some(), "an output alone cannot be judged in this problem");
    }
}
