//! The tools of AtCoder's heuristic contests: `vis` scores an output, and `tester` runs an interactive
//! solution. Both exit with 0 on an invalid output, so only what they print counts.

use std::io;

use super::compare::number;
use super::decision::Talk;
use super::referee::{CaseFiles, Pass};
use super::ruling::Ruling;
use super::{Helper, Points, Referee, Solution};
use crate::run::{End, Hosted, Run, RunFile, Runner, Side};
use crate::support::error::Result;
use crate::support::files;
use crate::support::limits::Limit;
use crate::support::text::printable;

/// What a tool has printed.
#[derive(Debug, Default, PartialEq)]
pub struct Said {
    /// From each line such as `Score = 5`, in order.
    scores: Vec<f64>,
    /// The other lines, apart from figures such as `Moves = 3`.
    reason: String,
}

impl Said {
    pub fn read(streams: &[&[u8]]) -> Self {
        let text = printable(&streams.join(&b'\n'));
        let mut said = Self::default();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let figure =
                line.split_once('=').and_then(|(name, it)| Some((name.trim(), number_in(it)?)));
            match figure {
                Some(("Score", score)) => said.scores.push(score),
                Some((name, _))
                    if name.chars().all(|c| c.is_alphanumeric() || " _".contains(c))
                        && !said.scores.is_empty() => {}
                _ => said.reason.extend([line, "\n"]),
            }
        }
        said
    }

    pub fn score(&self) -> Option<f64> {
        self.scores.last().copied()
    }

    /// A score of 0 with a reason, which is how `vis` rejects. Some testers go on to print the score
    /// of what came before the bad move. testlib's `ok` is no reason.
    pub fn is_objection(&self) -> bool {
        self.scores.contains(&0.0) && !self.reason.is_empty() && !self.reason.starts_with("ok")
    }
}

fn number_in(text: &str) -> Option<f64> {
    number::real(text.trim().as_bytes())
}

/// The ruling of `vis`, or that of `tester` with an empty `stdout`.
pub(super) fn ruling(tool: &Helper, run: &Run, stdout: &[u8]) -> Ruling {
    if !matches!(run.end, End::Exited(_)) {
        return Ruling::HelperFailed(tool.failure(run));
    }
    // The first contest's `vis` prints a bare number.
    let said = match number_in(&String::from_utf8_lossy(stdout)) {
        Some(score) => Said { scores: vec![score], ..Said::read(&[&run.stderr.kept]) },
        None => Said::read(&[stdout, &run.stderr.kept]),
    };
    let (noun, reason) = (files::stem_of(&tool.source.path), said.reason.trim_end());
    match said.score().filter(|_| run.succeeded()) {
        Some(score) if !said.is_objection() => Ruling::Accepted(
            format!("{}Score = {score}", said.reason),
            Some(Points::Absolute(score)),
        ),
        _ if reason.is_empty() => Ruling::Rejected(format!("{noun} gave no score, and {run}")),
        _ => Ruling::Rejected(format!("{noun} says: {reason}")),
    }
}

/// Whether a tester is called as `tester INPUT COMMAND`, as in the first contests. Its usage says so.
pub(super) fn takes_input_as_argument(runner: &mut Runner, tester: &Helper) -> Result<bool> {
    let run = runner.run(&tester.program, None, &mut io::sink())?;
    Ok(printable(&run.stderr.kept).contains("<input> <command>"))
}

impl Referee {
    pub(super) fn test(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        tester: &Helper,
        case: &CaseFiles,
    ) -> Result<Pass> {
        let input = case.input.on_disk(runner.folder.path(RunFile::CleanInput))?;
        let mut program = tester.program.with_args(&tester.source.args);
        program.argv.extend(self.tester_takes_input.then(|| input.clone().into()));
        // It copies what the solution prints.
        program.limits.output = solution.program.limits.output;
        let mut output = files::recreate(&runner.folder.path(RunFile::Output))?;
        let hosted = runner.host(&solution.program, &program, &input, &mut output)?;
        let Hosted { tester: its_run, solution: Some(mut run), left_first, is_deadlock } = hosted
        else {
            let help = "it never started the solution; it has to work as `tester COMMAND < INPUT`";
            return Err(tester.failure(&hosted.tester).help(help));
        };
        let ruling = match ruling(tester, &its_run, b"") {
            _ if its_run.end == End::Exceeded(Limit::Output) => {
                run.end = its_run.end;
                Ruling::NotGiven
            }
            Ruling::Accepted(_, Some(Points::Absolute(0.0))) => match self.checker {
                Some(_) => self.check(runner, case)?,
                None => Ruling::Rejected("tester gave a score of 0".to_owned()),
            },
            ruling => ruling,
        };
        let talk = match left_first {
            _ if is_deadlock => Talk::Deadlock,
            Side::Interactor => Talk::InteractorLeftFirst,
            Side::Solution => Talk::Ordinary,
        };
        Ok(Pass { has_stored_output: true, ..self.pass(solution, run, ruling, talk) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_a_whole_line_and_the_last_one_counts() {
        let said =
            Said::read(&[b"Score=1\r\nbad token: Score = 9\n", b" Score = -2.5 \nMoves = 3\n"]);
        assert_eq!(said, Said { scores: vec![1.0, -2.5], reason: "bad token: Score = 9\n".into() });
        assert_eq!(Said::read(&[b"Score = NaN\nScore = 1e999\nTotal Score = 4"]).score(), None);
    }
}
