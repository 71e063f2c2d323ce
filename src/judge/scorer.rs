//! A package's scorer, which Kattis calls a grader. It reads a verdict and a score for each member
//! of a group, and prints those of the group.

use std::io::Write;

use super::Programs;
use super::score::Grade;
use crate::problem::Role;
use crate::run::{RunFile, Runner};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::verdict::Verdict::{self, *};

/// The scorer's verdict codes. A code that is listed twice is parsed as its first verdict.
const CODES: [(Verdict, &str); 6] = [
    (Accepted, "AC"),
    (WrongAnswer, "WA"),
    (TimeLimit, "TLE"),
    (RuntimeError, "RTE"),
    // The protocol has no codes of their own for these two.
    (MemoryLimit, "RTE"),
    (OutputLimit, "WA"),
];

pub fn run(
    runner: &mut Runner,
    programs: &Programs,
    args: &[String],
    members: &[Grade],
) -> Result<(Verdict, f64)> {
    let scorer = programs.helper(runner, Role::Scorer)?.ok_or_else(|| {
        Error::new("a group has `grading: custom`, but there is no program in graders/")
            .help("the package is incomplete; get it again")
    })?;
    let input = runner.folder.path(RunFile::NewInput);
    let mut file = files::recreate(&input)?;
    for Grade { verdict, score, .. } in members {
        let code = CODES.iter().find(|(known, _)| known == verdict).map_or("JE", |(_, code)| code);
        writeln!(file, "{code} {score}")?;
    }
    let mut printed = Vec::new();
    let run = runner.run(&scorer.program.with_args(args), Some(&input), &mut printed)?;
    let printed = String::from_utf8_lossy(&printed);
    parse(&printed).filter(|_| run.succeeded()).ok_or_else(|| {
        let line = printed.lines().next().unwrap_or_default();
        let help = format!("it should print a verdict and a score, and printed {line:?}");
        scorer.failure(&run).help(help)
    })
}

fn parse(printed: &str) -> Option<(Verdict, f64)> {
    let (code, score) = printed.trim().split_once(char::is_whitespace)?;
    // The judge's own names for verdicts are accepted too.
    let (verdict, _) = CODES
        .iter()
        .find(|(verdict, known_code)| *known_code == code || verdict.to_string() == code)?;
    let score: f64 = score.trim().parse().ok()?;
    score.is_finite().then_some((*verdict, score))
}
