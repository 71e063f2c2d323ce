//! How `stress` and `shrink` end once they have a failure: it is shrunk, saved and shown.

use std::path::PathBuf;

use super::trial::Counterexample;
use super::{report, shrinking};
use crate::context::Context;
use crate::judge::Programs;
use crate::problem::{CaseName, Problem, Role};
use crate::report::{Console, Stream};
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder};
use crate::support::verdict::Status;
use crate::tools::author::create_numbered_case;
use crate::tools::shape::{FormatKnowledge, Shape, failing_test};

#[derive(Clone, Copy, PartialEq)]
pub enum FoundIn {
    GeneratedInput,
    StoredCase,
}

pub fn shrink_and_save(
    context: &mut Context,
    programs: &Programs,
    example: Counterexample,
    found_in: FoundIn,
) -> Result<Status> {
    let (console, problem) = (context.console, programs.problem);
    let scratch = ScratchFolder::new_in(&context.cache().scratch())?;
    let mut on_progress = |tried, best: &Counterexample| {
        let size = best.input.len();
        console.progress(format!(
            "shrinking: {size} bytes after {tried} candidates; Ctrl-C keeps this"
        ));
    };
    let shape = Shape::of(problem)?;
    let format = format_of(console, problem, shape.as_ref(), &example);
    let shrunk = shrinking::shrink(
        &mut context.pool,
        programs,
        format,
        &example,
        scratch.path(),
        &mut on_progress,
    );
    console.end_progress();
    console.println(report::shrinking(&shrunk, &example));

    // Only an input that is known to be valid becomes a case.
    let (case, guess) = match shrunk.smaller {
        Some(smaller) if shrunk.is_valid => (Some(smaller), None),
        guess => ((found_in == FoundIn::GeneratedInput).then_some(example), guess),
    };
    let name = case.map(|case| save_case(context, programs, case)).transpose()?;
    if let Some(guess) = guess {
        keep_guess(console, programs, &guess, &name.unwrap_or_else(|| CaseName::new("shrunk")))?;
    }
    Ok(Status::Failed)
}

/// How the shrinker can tell valid inputs: by the shape, by the validator, or not at all.
fn format_of<'a>(
    console: &Console,
    problem: &Problem,
    shape: Option<&'a Shape>,
    example: &Counterexample,
) -> FormatKnowledge<'a> {
    match shape.map(|shape| (shape, shape.read(&example.input))) {
        Some((shape, Ok(_))) => return FormatKnowledge::Given(shape),
        Some((_, Err(error))) => {
            let warning =
                console.err.warning("the shape cannot shrink what the generator printed:");
            console.eprintln(format!("{warning} {}", error.message()));
        }
        None => {}
    }
    if problem.has_validator() {
        FormatKnowledge::KnownToValidator
    } else {
        FormatKnowledge::Unknown
    }
}

fn save_case(
    context: &mut Context,
    programs: &Programs,
    mut case: Counterexample,
) -> Result<CaseName> {
    let Context { console, rerun, .. } = *context;
    let problem = programs.problem;
    // A case with no answer would be a JE in every later run.
    let (name, path, rerun) = if case.answer.is_none() && problem.needs_expected() {
        let name = CaseName::new("shrunk");
        let path = keep_in_cache(programs, &case, &name)?;
        let rerun = rerun.on_input(problem, &path);
        (name, path, rerun)
    } else {
        let (name, path) =
            create_numbered_case(&problem.cases, "stress", &case.input, case.answer.as_deref())?;
        let rerun = rerun.command(&problem.handle, &name);
        (name, path, rerun)
    };
    case.move_files(&name.file_in(&programs.cache.failed_outputs(&problem.name), "out"))?;
    case.result.name = name.clone();
    let runner = context.pool.runner()?;
    // After Ctrl-C this fails, and the case is shown all the same.
    let _ = failing_test::identify_in_input(
        programs,
        runner,
        &case.input,
        case.answer.as_deref(),
        &mut case.result,
    );
    let heading = programs.empty_result(runner)?;
    console.write(Stream::Stdout, &report::saved(console.out, &heading, &case, &path, rerun));
    Ok(name)
}

/// Keeps a smaller input that nothing has validated.
fn keep_guess(
    console: &Console,
    programs: &Programs,
    guess: &Counterexample,
    name: &CaseName,
) -> Result<()> {
    let path = keep_in_cache(programs, guess, name)?;
    console.write(Stream::Stdout, &report::guess(console.out, guess, &path));
    let missing = programs.problem.required(Role::Validator).err();
    let help = missing.as_ref().and_then(|missing| missing.advice()).unwrap_or_default();
    let risk = "the guess is unvalidated and may break the problem's constraints, so it is no case";
    console.println(
        console.out.warning(&format!("{risk}; to save small cases, give a --shape, or {help}")),
    );
    Ok(())
}

fn keep_in_cache(
    programs: &Programs,
    example: &Counterexample,
    name: &CaseName,
) -> Result<PathBuf> {
    let path = programs.cache.unused_input(&format!("{}-{name}", programs.problem.name));
    files::replace(&path, example.input.as_slice()).map(|()| path)
}
