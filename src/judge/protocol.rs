//! How a checker or an interactor is called, and how testlib's and Kattis's replies are read.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::compare::number;
use crate::problem::settings::Protocol;
use crate::problem::{FullPoints, Source};
use crate::run::{End, Program, Run, RunFile, RunFolder};
use crate::support::error::Result;
use crate::support::files::{self, TextFile};
use crate::support::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Accepted,
    /// testlib's `quitp`, or its `_pc`.
    Partial,
    Rejected,
    /// The helper asks for the solution to be run again on another input.
    AnotherPass,
    /// The program failed, or does not follow the protocol.
    Broken,
}

/// The file in the feedback folder that holds the input of another pass.
pub const NEXT_PASS: &str = "nextpass.in";

/// What a checker gives a case that passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Points {
    Absolute(f64),
    /// A fraction of what the case is worth.
    Share(f64),
}

impl Points {
    /// Scores that differ by less than this count as equal.
    pub const EPSILON: f64 = 1e-6;

    pub fn fall_short_of(self, full: FullPoints) -> bool {
        match (self, full) {
            (_, FullPoints::Any) => false,
            (Self::Share(share), _) => share < 1.0 - Self::EPSILON,
            (Self::Absolute(points), FullPoints::AboveZero) => points <= 0.0,
            (Self::Absolute(points), FullPoints::AtLeast(full)) => {
                points <= 0.0 || points < full - Self::EPSILON
            }
        }
    }
}

/// The files passed to a checker or an interactor for one case. All are in the run folder, so a
/// helper that opens the wrong argument for writing cannot damage the test data.
pub struct Call<'a> {
    callee: &'a Source,
    input: PathBuf,
    /// An empty file if the case has no expected file.
    answer: PathBuf,
    /// Under testlib, a checker reads this and an interactor writes it.
    output: PathBuf,
    feedback: PathBuf,
}

impl<'a> Call<'a> {
    /// Passes count from 1.
    pub fn prepare(
        folder: &RunFolder,
        callee: &'a Source,
        input: &TextFile,
        answer: Option<&TextFile>,
        pass: usize,
    ) -> Result<Self> {
        let call = Self {
            callee,
            input: folder.path(RunFile::InputCopy),
            answer: folder.path(RunFile::AnswerCopy),
            output: folder.path(RunFile::Output),
            feedback: folder.path(RunFile::Feedback),
        };
        // The feedback folder is cleared only once a case, since it carries state between passes.
        if callee.protocol == Protocol::Kattis && pass == 1 {
            files::remove(&call.feedback);
            files::create_folder(&call.feedback)?;
        }
        input.copy_to(&call.input)?;
        match answer {
            Some(answer) => answer.copy_to(&call.answer)?,
            None if callee.protocol == Protocol::AtCoder => {}
            None => drop(files::recreate(&call.answer)?),
        }
        Ok(call)
    }

    /// `program` with its arguments.
    pub fn command(&self, program: &Program) -> Program {
        let files: &[&PathBuf] = match self.callee.protocol {
            Protocol::Testlib => &[&self.input, &self.output, &self.answer],
            Protocol::Kattis => &[&self.input, &self.answer, &self.feedback],
            Protocol::AtCoder => &[&self.input, &self.output],
        };
        program.with_args(files).with_args(&self.callee.args)
    }

    /// What a checker reads on stdin.
    pub fn stdin(&self) -> Option<&Path> {
        (self.callee.protocol == Protocol::Kattis).then_some(&self.output)
    }

    pub fn accepting_end(&self) -> End {
        End::Exited(if self.callee.protocol == Protocol::Kattis { 42 } else { 0 })
    }

    pub fn reply(&self, run: &Run) -> Reply {
        // testlib's `_pc(n)` can exit with any status, so only its message identifies it.
        let is_partial = || {
            let said = String::from_utf8_lossy(&run.stderr.kept);
            said.lines().any(|line| line.starts_with("partially correct ("))
        };
        match (self.callee.protocol, run.end) {
            (Protocol::Testlib, End::Exited(_)) if is_partial() => Reply::Partial,
            (Protocol::Testlib, End::Exited(0)) => Reply::Accepted,
            (Protocol::Testlib, End::Exited(7)) => Reply::Partial,
            // 2, 4 and 8 are presentation errors.
            (Protocol::Testlib, End::Exited(1 | 2 | 4 | 8)) => Reply::Rejected,
            (Protocol::Kattis, _) if self.feedback.join(NEXT_PASS).exists() => Reply::AnotherPass,
            (Protocol::Kattis, End::Exited(42)) => Reply::Accepted,
            (Protocol::Kattis, End::Exited(43)) => Reply::Rejected,
            _ => Reply::Broken,
        }
    }

    /// The points that the helper gave, if any. The error says what is wrong with them.
    pub fn points(&self, run: &Run) -> Result<Option<Points>, String> {
        match self.callee.protocol {
            Protocol::Testlib if self.reply(run) == Reply::Partial => {
                testlib_points(&String::from_utf8_lossy(&run.stderr.kept)).map(Some)
            }
            Protocol::Testlib | Protocol::AtCoder => Ok(None),
            Protocol::Kattis => self.kattis_points(),
        }
    }

    fn kattis_points(&self) -> Result<Option<Points>, String> {
        let read = |name| match fs::read_to_string(self.feedback.join(name)) {
            Ok(text) => number_in(&text, name).map(Some),
            Err(_) => Ok(None),
        };
        let misuse = "score_multiplier.txt has to be from 0 to 1, with no score.txt beside it";
        match (read("score.txt")?, read("score_multiplier.txt")?) {
            (points, None) => Ok(points.map(Points::Absolute)),
            (None, Some(share)) if (0.0..=1.0).contains(&share) => Ok(Some(Points::Share(share))),
            _ => Err(misuse.to_owned()),
        }
    }

    /// The helper's message: from the feedback folder, or else from stderr.
    pub fn message(&self, run: &Run) -> String {
        let read = |name: &str| {
            let mut message = Vec::new();
            let file = File::open(self.feedback.join(name)).ok()?;
            file.take(16 * 1024).read_to_end(&mut message).ok()?;
            Some(printable(&message)).filter(|message| !message.is_empty())
        };
        let names: &[&str] = match self.callee.protocol {
            Protocol::Testlib | Protocol::AtCoder => &[],
            Protocol::Kattis => &["judgemessage.txt", "teammessage.txt", "judgeerror.txt"],
        };
        let mut messages: Vec<String> = names.iter().copied().filter_map(read).collect();
        if messages.is_empty() || self.reply(run) == Reply::Broken {
            messages.push(printable(&run.stderr.kept));
        }
        messages.join("\n").trim_end().to_owned()
    }
}

fn testlib_points(stderr: &str) -> Result<Points, String> {
    let word = stderr.lines().find_map(|line| line.strip_prefix("points ")?.split(' ').next());
    let word = word.ok_or("partial credit is supported only as `quitp` gives it, not by `_pc`")?;
    number_in(word, "its message").map(Points::Absolute)
}

fn number_in(text: &str, place: &str) -> Result<f64, String> {
    number::real(text.trim().as_bytes()).ok_or_else(|| format!("there is no number in {place}"))
}
