//! The two conventions for calling a checker or an interactor and reading its decision.

use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;

use crate::error::Result;
use crate::files::{self, TextFile};
use crate::process::{End, HeadAndTail, Program, Run, RunFile, RunFolder, Runner};
use crate::settings::Protocol;
use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Accepted,
    Rejected,
    /// The program failed, or does not follow the protocol.
    Broken,
}

impl Decision {
    pub fn of(end: End, protocol: Protocol) -> Self {
        match (protocol, end) {
            (Protocol::Testlib, End::Exited(0)) | (Protocol::Kattis, End::Exited(42)) => {
                Self::Accepted
            }
            // 2, 4 and 8 are presentation errors and 7 is partial points: none is a pass.
            (Protocol::Testlib, End::Exited(1 | 2 | 4 | 7 | 8))
            | (Protocol::Kattis, End::Exited(43)) => Self::Rejected,
            _ => Self::Broken,
        }
    }
}

/// The files with which a checker or an interactor is called on one case.
pub struct Call {
    protocol: Protocol,
    input: PathBuf,
    /// An empty file if the case has no expected file.
    answer: PathBuf,
    /// Under testlib, a checker reads this and an interactor writes it.
    output: PathBuf,
    feedback: PathBuf,
}

impl Call {
    pub fn prepare(
        folder: &RunFolder,
        protocol: Protocol,
        input: &TextFile,
        answer: Option<&TextFile>,
    ) -> Result<Self> {
        let feedback = folder.path(RunFile::Feedback);
        if protocol == Protocol::Kattis {
            let _ = fs::remove_dir_all(&feedback);
            files::create_folder(&feedback)?;
        }
        let spare = folder.path(RunFile::CleanAnswer);
        let answer = match answer {
            Some(answer) => answer.on_disk(spare)?,
            None => files::recreate(&spare).map(|_| spare)?,
        };
        let input = input.on_disk(folder.path(RunFile::CleanInput))?;
        // The program runs in another folder.
        let (input, answer) = (std::path::absolute(input)?, std::path::absolute(answer)?);
        Ok(Self { protocol, input, answer, output: folder.path(RunFile::Output), feedback })
    }

    /// `program` with its arguments.
    pub fn command(&self, program: &Program) -> Program {
        match self.protocol {
            Protocol::Testlib => program.with_args([&self.input, &self.output, &self.answer]),
            Protocol::Kattis => program.with_args([&self.input, &self.answer, &self.feedback]),
        }
    }

    /// Runs a checker, and returns the run with the checker's message.
    pub fn check(&self, runner: &mut Runner, checker: &Program) -> Result<(Run, String)> {
        let stdin = (self.protocol == Protocol::Kattis).then_some(self.output.as_path());
        let mut stdout = HeadAndTail::default();
        let run = runner.run(&self.command(checker), stdin, &mut stdout)?;
        let message = Some(self.message(&run)).filter(|message| !message.is_empty());
        Ok((run, message.unwrap_or_else(|| printable(&stdout.into_bytes()))))
    }

    pub fn message(&self, run: &Run) -> String {
        let mut message = Vec::new();
        if self.protocol == Protocol::Kattis
            && let Ok(file) = File::open(self.feedback.join("judgemessage.txt"))
        {
            let _ = file.take(16 * 1024).read_to_end(&mut message);
        }
        printable(if message.is_empty() { &run.stderr } else { &message })
    }
}
