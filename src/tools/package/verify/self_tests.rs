//! Whether a package's validators and checker accept and reject what the package says they must.

use super::stage::Stage;
use crate::context::Context;
use crate::judge::{Programs, Validity};
use crate::run::Runner;
use crate::support::error::{Error, Result};
use crate::support::text::{counted, shown};
use crate::tools::package::{Package, SelfTest};

/// Returns the error for the first self-test that goes the wrong way.
pub fn run(context: &mut Context, package: &Package, programs: &Programs) -> Result<Option<Error>> {
    let check = |runner: &mut Runner, test| check(runner, programs, test);
    let results = Stage::Validating.run(context, package, &package.self_tests, check)?;
    let mut errors = results.into_iter().filter_map(Result::err);
    Ok(errors.next().map(|first| match errors.count() {
        0 => first,
        count => first.during(&format!("besides {} that failed,", counted(count, "other test"))),
    }))
}

fn check(runner: &mut Runner, programs: &Programs, test: &SelfTest) -> Result<()> {
    let SelfTest { case, output, should_pass } = test;
    let (passes, judge) = match output {
        Some(output) => {
            let passes = programs.grader(runner)?.accepts(runner, case, output);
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
