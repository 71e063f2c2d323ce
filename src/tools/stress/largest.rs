//! The solution alone on the largest inputs, for time, memory and crashes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::inputs::{InputSource, InputSpec};
use super::trial::try_solution;
use crate::judge::CaseResult;
use crate::problem::CaseName;
use crate::run::Runner;
use crate::support::error::Result;
use crate::support::files;
use crate::support::limits::Bytes;
use crate::support::verdict::Verdict;

pub struct LargeRun {
    /// The pattern, or the generator as it was run.
    pub title: String,
    pub size: Bytes,
    /// An error if the validator rejected the input.
    pub result: Result<CaseResult>,
    /// Where the input is kept, if the solution failed on it.
    pub saved: Option<PathBuf>,
}

impl LargeRun {
    pub fn cpu(&self) -> Option<Duration> {
        Some(self.result.as_ref().ok()?.usage?.cpu)
    }
}

/// A failing input and its output are kept in `folder`.
pub fn run_largest(
    runner: &mut Runner,
    inputs: &InputSource,
    spec: InputSpec,
    folder: &Path,
) -> Result<LargeRun> {
    let title = |spec| inputs.describe(spec).replace('`', "");
    let input = match inputs.generate_valid(runner, spec, 1, |_| true)?.required() {
        Ok(input) => input,
        Err(why) => {
            let title = title(spec);
            return Ok(LargeRun { title, size: Bytes(0), result: Err(why), saved: None });
        }
    };
    let title = title(input.spec);
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = CaseName::new(format!("{}-{}", words.join("-"), spec.seed));
    // Each input gets its own folder, so that `--tests` can select it alone.
    let folder = &folder.join(name.as_str());
    let attempt = try_solution(inputs.programs, runner, &input.path, None)?;
    let saved = (attempt.verdict() != Verdict::Accepted).then(|| name.file_in(folder, "in"));
    let mut result = attempt.into_result(&name, |_| Some(name.file_in(folder, "printed")))?;
    let size = Bytes(input.text.len() as u64);
    if let (Some(path), Some(evidence)) = (&saved, &mut result.evidence) {
        files::replace(path, input.text.as_slice())?;
        evidence.input_file = Some((path.clone(), size));
    }
    Ok(LargeRun { title, size, result: Ok(result), saved })
}
