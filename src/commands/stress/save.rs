//! How `stress` and `shrink` end once they have a failure: it is shrunk, saved and shown.

use std::path::PathBuf;

use super::examine::{Examination, NotACase};
use super::reach::Reach;
use super::shrinking::{FoundIn, Trials};
use super::trial::Counterexample;
use super::{report, shrinking};
use crate::commands::Context;
use crate::commands::scaffold::create_numbered_case;
use crate::judge::failing_test::{self, Failure};
use crate::judge::{Programs, Solution};
use crate::problem::{Arguments, CaseName, Problem, Role};
use crate::report::{Console, Stream};
use crate::shape::{FormatKnowledge, Shape};
use crate::support::error::Result;
use crate::support::files::{self, ScratchFolder};
use crate::support::verdict::{Status, Verdict};

pub fn shrink_and_save(
    context: &mut Context,
    programs: &Programs,
    reach: &Reach,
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
    let shape = problem.shape.as_deref();
    let format = format_of(console, problem, shape, &example);
    let shrunk = shrinking::shrink(
        &mut context.pool,
        Trials::new(programs, reach, &example, scratch.path()),
        format,
        found_in,
        &mut on_progress,
    );
    console.end_progress();
    console.println(report::shrinking(&shrunk, &example));

    let (original, smallest) =
        (example.input.clone(), shrunk.smaller.as_ref().unwrap_or(&example).input.clone());
    let examination =
        Examination { programs, reach, found_in, original: &original, smallest: &smallest };
    let is_over_limit = matches!(example.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    // Only an input that is known to be valid becomes a case.
    let (case, guess) = match shrunk.smaller {
        Some(smaller) if is_over_limit && examination.is_large(&smaller.input) => {
            console.println("that may be only just over the limit, so the input is kept as it was");
            (Some(example), None)
        }
        Some(smaller) if shrunk.is_valid => (Some(smaller), None),
        guess => ((found_in != FoundIn::StoredCase).then_some(example), guess),
    };
    let save = |mut case| {
        console.progress("running both programs again, with run-time checks".to_owned());
        let not_a_case = examination.examine(&mut context.pool, &mut case);
        console.end_progress();
        save_case(context, programs, case, not_a_case?)
    };
    let name = case.map(save).transpose()?;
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
    not_a_case: Option<NotACase>,
) -> Result<CaseName> {
    let Context { console, rerun, .. } = *context;
    let problem = programs.problem;
    let name = CaseName::new("shrunk");
    let (name, path) = match not_a_case {
        None => {
            create_numbered_case(&problem.cases, "stress", &case.input, case.answer.as_deref())?
        }
        Some(NotACase::NoAnswer) if problem.needs_expected() => {
            (name.clone(), keep_in_cache(programs, &case, &name)?)
        }
        Some(_) => (name.clone(), keep_in_folder(programs, &case, &name)?),
    };
    let rerun = match not_a_case {
        None => rerun.command(&problem.handle, &name),
        Some(_) => rerun.on_input(problem, &path),
    };
    let runner = context.pool.runner()?;
    let solution = programs.solution(runner)?;
    case.keep_output(programs, &name)?;
    case.note_kept_at(&path, solution);
    let failure = Failure {
        solution,
        arguments: &Arguments::default(),
        input: &case.input,
        expected: case.answer.as_deref(),
    };
    // After Ctrl-C this fails, and the case is shown all the same.
    let _ = failing_test::identify(programs, runner, failure, &mut case.result);
    let heading = programs.empty_result(runner)?;
    console.write(
        Stream::Stdout,
        &report::saved(console.out, &heading, &case, &path, not_a_case.as_ref(), rerun),
    );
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
    let help = programs.problem.how_to_add(Role::Validator);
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

/// Keeps one of the largest inputs as it is.
pub fn keep_whole(
    programs: &Programs,
    solution: &Solution,
    example: &mut Counterexample,
    name: &CaseName,
) -> Result<()> {
    example.note_kept_at(&keep_in_folder(programs, example, name)?, solution);
    example.keep_output(programs, name)
}

/// Keeps an input and its answer in a folder of their own, so that `--tests` can select them alone.
fn keep_in_folder(
    programs: &Programs,
    example: &Counterexample,
    name: &CaseName,
) -> Result<PathBuf> {
    let folder = programs.cache.large_inputs(&programs.problem.name).join(name.as_str());
    let path = name.file_in(&folder, "in");
    files::remove(&folder);
    files::replace(&path, example.input.as_slice())?;
    if let Some(answer) = &example.answer {
        files::replace(&name.file_in(&folder, "out"), answer.as_slice())?;
    }
    Ok(path)
}
