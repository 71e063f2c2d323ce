//! The scores of a problem's runs, as a file with one line of JSON for each.
//!
//! A run is appended in a single write, so two judges never mix their lines, and nothing that is there
//! is ever written again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Score;
use crate::problem::settings::Objective;
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::{self, TextFile};
use crate::support::text::shown;

const VERSION: u32 = 1;

/// An input, by its content, so that it may be renamed or generated again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InputId(u64);

/// `None` is a case that failed.
pub type Scores = BTreeMap<InputId, Option<Score>>;

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// In UTC, as `2026-01-31T23:59:59Z`.
    pub time: String,
    pub label: String,
    /// The name of the source file, or the command.
    #[serde(default)]
    pub solution: String,
    pub objective: Objective,
    pub scores: Scores,
}

pub struct History {
    pub path: PathBuf,
    /// Each with the number of its line, by which it is known.
    pub runs: Vec<(usize, Record)>,
    /// A warning for the lines that could not be read.
    pub warning: Option<String>,
}

impl InputId {
    /// The 64-bit FNV-1a hash, which is part of the format.
    pub fn of(text: &[u8]) -> Self {
        let add = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(text.iter().fold(0xcbf2_9ce4_8422_2325, add))
    }

    /// That of a further case with the same input.
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

impl Serialize for InputId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{:016x}", self.0))
    }
}

impl<'de> Deserialize<'de> for InputId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::from_str_radix(<&str>::deserialize(deserializer)?, 16)
            .map(Self)
            .map_err(de::Error::custom)
    }
}

impl Record {
    pub fn new(label: &str, solution: String, objective: Objective, scores: Scores) -> Self {
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        Self { version: VERSION, time, label: label.to_owned(), solution, objective, scores }
    }
}

impl History {
    /// A file that does not exist has no runs.
    pub fn read(path: &Path) -> Result<Self> {
        let text =
            if path.exists() { TextFile::clean(path).read_to_string()? } else { String::new() };
        let (mut runs, mut broken) = (Vec::new(), Vec::new());
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            match serde_json::from_str::<Record>(line) {
                Ok(record) if record.version == VERSION => runs.push((number, record)),
                _ => broken.push(number.to_string()),
            }
        }
        let warning = (!broken.is_empty()).then(|| {
            let more = if broken.len() > 10 { " and more" } else { "" };
            broken.truncate(10);
            format!(
                "{}, line {}{more}: left out, as broken or from a newer judge; mend or delete it",
                shown(path),
                broken.join(", ")
            )
        });
        Ok(Self { path: path.to_owned(), runs, warning })
    }

    /// The latest run with this label, or else the run of this number.
    pub fn find(&self, label: &str) -> Result<&(usize, Record)> {
        let labelled = self.runs.iter().rfind(|(_, run)| run.label == label && !label.is_empty());
        let numbered = || self.runs.iter().find(|(number, _)| label.parse() == Ok(*number));
        labelled.or_else(numbered).ok_or_else(|| {
            Error::new(format!("no run in {} has the label `{label}`", shown(&self.path)))
                .help("--history lists the runs, and --label names a new one")
        })
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        files::create_parent(&self.path)?;
        let append = || {
            let mut file = File::options().read(true).append(true).create(true).open(&self.path)?;
            // A line that was cut short must not take this one with it.
            let start = if ends_in_line_break(&mut file)? { "" } else { "\n" };
            let line = format!("{start}{}\n", serde_json::to_string(record)?);
            let written = file.write(line.as_bytes())?;
            if written == line.len() {
                return Ok(());
            }
            let end = file.stream_position()?;
            if file.metadata()?.len() == end {
                File::options().write(true).open(&self.path)?.set_len(end - written as u64)?;
            }
            Err(io::ErrorKind::StorageFull.into())
        };
        append().on_file("record this run in", &self.path)
    }
}

fn ends_in_line_break(file: &mut File) -> io::Result<bool> {
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    Ok(last == [b'\n'])
}
