//! A brute force that gives up on a large input, and prints something such as -1 for it.

use crate::commands::stress::inputs::{DEFAULT_SIZE, run_validator};
use crate::commands::stress::reach::{Reach, Workload};
use crate::commands::stress::trial::{
    BruteOutcome, Counterexample, brute_timeout, run_brute, try_solution,
};
use crate::judge::{Programs, Validity};
use crate::run::{Pool, RunFile, Runner};
use crate::shape::Aim;
use crate::support::error::Result;
use crate::support::files::{ScratchFolder, TextFile};

const SAMPLES: usize = 10;

/// Whether the brute force gives the example's answer to every larger input, at times against the
/// solution, although it has other answers for small ones. Any other answer ends this at once.
pub fn is_suspected(
    pool: &mut Pool,
    programs: &Programs,
    reach: &Reach,
    example: &Counterexample,
) -> Result<bool> {
    let size = Workload::of(&example.input);
    let is_long = size.length >= Workload::SHORT;
    let Some(shape) =
        programs.problem.shape.as_ref().filter(|_| is_long || size.largest_number >= 100)
    else {
        return Ok(false);
    };
    let count = shape.largest_count(&example.input).unwrap_or(0);
    let drawn = |size: i128| {
        let inputs =
            (0..500).filter_map(move |seed| shape.generate(seed, Aim::Small(size as usize)).ok());
        inputs.map(|input| shape.print(&input)).filter(|text| reach.allows(Workload::of(text)))
    };
    let is_larger = |text: &Vec<u8>| match is_long {
        true => {
            shape.largest_count(text) >= Some(count) && Workload::of(text).length >= size.length
        }
        false => Workload::of(text).largest_number > size.largest_number,
    };
    let (runner, scratch) = (pool.runner()?, ScratchFolder::new_in(&programs.cache.scratch())?);
    let mut disagreements = 0;
    // At a small SIZE numbers lie close together, and may well have one answer.
    let larger_size = if is_long { count + count / 2 + 1 } else { DEFAULT_SIZE as i128 };
    // What it prints when it gives up, such as 0, may often be right by chance.
    for text in drawn(larger_size).filter(is_larger).take(10 * SAMPLES) {
        if disagreements == SAMPLES {
            break;
        }
        match compare(runner, programs, example, &text, &scratch)? {
            Reply::Same { solution_agrees } => disagreements += usize::from(!solution_agrees),
            Reply::Invalid => {}
            Reply::Other => return Ok(false),
        }
    }
    for text in drawn(3).take(3 * SAMPLES).filter(|_| disagreements >= SAMPLES / 3) {
        if let Reply::Other = compare(runner, programs, example, &text, &scratch)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// How the brute force's answer to an input compares with its answer to the example.
enum Reply {
    Same { solution_agrees: bool },
    Other,
    Invalid,
}

fn compare(
    runner: &mut Runner,
    programs: &Programs,
    example: &Counterexample,
    text: &[u8],
    scratch: &ScratchFolder,
) -> Result<Reply> {
    let input = runner.folder.write(RunFile::NewInput, text)?;
    if let Validity::Invalid(_) = run_validator(programs, runner, &input)? {
        return Ok(Reply::Invalid);
    }
    let timeout = brute_timeout(programs.problem, Default::default());
    let BruteOutcome::Answered(Some(answer), _) = run_brute(programs, runner, &input, timeout)?
    else {
        return Ok(Reply::Other);
    };
    if Some(TextFile::raw(&answer).read_all()?) != example.answer {
        return Ok(Reply::Other);
    }
    let trial = try_solution(programs, runner, &input, text, Some(&answer), scratch.path())?;
    Ok(Reply::Same { solution_agrees: trial.verdict().is_pass() })
}
