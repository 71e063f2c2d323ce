//! Gathers the evidence for an attempt. A passing case pays for none of this unless it is shown.

use std::path::{Path, PathBuf};

use super::attempt::Finding;
use super::{Attempt, CaseResult, Detail, Evidence, Preview, Solution, crash};
use crate::check::{Mismatch, looser_setting};
use crate::error::Result;
use crate::files::{self, TextFile};
use crate::limits::{Bytes, Limit};
use crate::problem::CaseName;
use crate::process::{End, MOST_STDERR, Run, RunFile, Stderr};
use crate::text::{printable, shown};
use crate::verdict::Verdict;

impl Attempt<'_> {
    /// `save_at` is told the size of the output and stderr, and says where to keep the output, if
    /// anywhere. The stderr goes beside it.
    pub fn into_result(
        self,
        name: &CaseName,
        save_at: impl FnOnce(u64) -> Option<PathBuf>,
    ) -> Result<CaseResult> {
        let (verdict, usage, caveats) =
            (self.verdict(), Some(self.run.usage), self.caveats.clone());
        let (points, remark) = match &self.finding {
            Finding::Right(remark, points) => (*points, remark.clone()),
            Finding::Rejected(remark) => (None, remark.clone()),
            _ => (None, String::new()),
        };
        let is_wanted = verdict != Verdict::Accepted || self.grader.detail == Detail::Everything;
        let evidence = is_wanted.then(|| self.explain(save_at).map(Box::new)).transpose()?;
        Ok(CaseResult { name: name.clone(), verdict, usage, evidence, caveats, points, remark })
    }

    fn explain(self, save_at: impl FnOnce(u64) -> Option<PathBuf>) -> Result<Evidence> {
        let verdict = self.verdict();
        let Self { grader, solution, finding, run, input, output_in, dialogue, .. } = self;
        let output = output_in.map(|folder| TextFile::raw(folder.path(RunFile::Output)));
        let shows_output =
            grader.detail == Detail::Everything || matches!(finding, Finding::Rejected(_));
        let mut evidence = Evidence {
            input: Some(Preview::of(&input)?),
            input_file: Some((input.path.clone(), Bytes(input.open()?.size()))),
            output: output.as_ref().filter(|_| shows_output).map(Preview::of).transpose()?,
            stderr: Some(preview_of_stderr(solution, &run.stderr)),
            dialogue,
            ..Evidence::default()
        };
        match (finding, &output) {
            (Finding::Differs { expected, at }, Some(output)) => {
                let mismatch = Mismatch::new(&expected, output, at, grader.rules)?;
                let looser = looser_setting(&expected, output, &mismatch)?;
                evidence.hint = looser.zip(grader.settings_file.as_ref()).map(|(setting, file)| {
                    format!("it would pass with {setting} in {file}, or as a flag")
                });
                evidence.message = mismatch.to_string();
                evidence.mismatch = Some(mismatch);
            }
            (Finding::Right(message, _) | Finding::Rejected(message), _) => {
                evidence.message = message
            }
            (Finding::Deadlock, _) => {
                let waiting = "the solution and the interactor are both waiting to read";
                let flush =
                    "flush stdout after each line: flush(), endl, fflush(stdout), flush=True";
                (evidence.message, evidence.hint) =
                    (format!("was blocked: {waiting}"), Some(flush.into()));
            }
            (Finding::HelperBroke(error), _) => {
                evidence.message = error.message().to_owned();
                evidence.hint = error.advice().map(str::to_owned);
            }
            (Finding::BadRun(_) | Finding::Differs { .. } | Finding::AnotherPass, _) => {
                let stderr = printable(&run.stderr.kept);
                let crashed = matches!(run.end, End::Exited(_) | End::Signalled(_));
                let cause = crash::cause(&stderr).filter(|_| crashed);
                let ending = solution.describe(&run);
                evidence.message =
                    cause.map_or(ending.clone(), |cause| format!("{ending}: {cause}"));
                evidence.hint = hint_for(run.end, verdict).map(str::to_owned);
                let source = solution.source.as_deref().filter(|_| crashed);
                evidence.source_line =
                    source.and_then(|source| crash::source_line(&stderr, source));
            }
        }
        if self.pass > 1 {
            // That was a scratch file.
            evidence.input_file = None;
            evidence.message = format!("pass {}: {}", self.pass, evidence.message);
        }
        if output.is_none() && evidence.dialogue.is_none() {
            let unsteady =
                "it passed when it was run again to record the dialogue, so look for randomness";
            evidence.hint = Some(unsteady.to_owned());
        }
        evidence.hint = evidence.hint.or_else(|| hint_on_files(solution, &run));
        evidence.worth_debugging = solution.has_unused_checks
            && matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && evidence.hint.is_none()
            && evidence.source_line.is_none();

        let output_size =
            output.as_ref().map(|output| output.open().map(|file| file.size())).transpose()?;
        if let Some(path) = save_at(output_size.unwrap_or(0) + run.stderr.size.min(MOST_STDERR.0)) {
            evidence.saved_stderr = save_stderr(&run.stderr, &path.with_extension("err"))?;
            evidence.is_stderr_saved_in_part = run.stderr.size > MOST_STDERR.0;
            evidence.saved_output = output
                .map(|output| files::relocate(&output.path, &path).map(|()| path))
                .transpose()?;
        }
        Ok(evidence)
    }
}

fn preview_of_stderr(solution: &Solution, stderr: &Stderr) -> Preview {
    let mut text = printable(&stderr.kept);
    if let Some(source) = &solution.source {
        text = text.replace(&*source.to_string_lossy(), &shown(source));
    }
    let preview = Preview::of_text(crash::without_sanitizer_noise(&text).as_bytes());
    let line_count = stderr.line_breaks + usize::from(!stderr.kept.ends_with(b"\n"));
    if stderr.size == stderr.kept.len() as u64 {
        return preview;
    }
    Preview { is_whole: false, line_count: Some(line_count), ..preview }
}

fn save_stderr(stderr: &Stderr, path: &Path) -> Result<Option<PathBuf>> {
    match &stderr.whole {
        Some(file) => files::relocate(file.path(), path)?,
        None if stderr.size > 0 => files::replace(path, stderr.kept.as_slice())?,
        None => {
            // An earlier run's would mislead.
            files::remove(path);
            return Ok(None);
        }
    }
    Ok(Some(path.to_owned()))
}

fn hint_on_files(solution: &Solution, run: &Run) -> Option<String> {
    let files = &solution.program.files;
    let judged = files.output.as_deref().unwrap_or("stdout");
    let stray = run
        .file_created
        .as_ref()
        .map(|file| format!("it wrote to the file {}, but only {judged} is judged", shown(file)));
    stray.or_else(|| {
        Some(format!("its input is in the file {}, and stdin is empty", files.input.as_ref()?))
    })
}

fn hint_for(end: End, verdict: Verdict) -> Option<&'static str> {
    match (end, verdict) {
        (End::Exceeded(Limit::Idle), _) => {
            Some("look for a sleep, a deadlock between threads or a child that never ends")
        }
        (End::Exceeded(Limit::Memory), _) => {
            Some("the stack counts too, so endless recursion also ends here")
        }
        (_, Verdict::MemoryLimit) => Some("it asked for more memory than it could be given"),
        (_, Verdict::OutputLimit) => {
            Some("look for an endless loop; debugging output belongs on stderr")
        }
        _ => None,
    }
}
