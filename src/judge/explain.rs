//! Gathers the evidence for a failed attempt. A passing case pays for none of this.

use std::path::PathBuf;

use super::attempt::Finding;
use super::{Attempt, CaseResult, Failure, Preview, crash};
use crate::check::{Mismatch, looser_setting};
use crate::error::Result;
use crate::files::{self, TextFile};
use crate::limits::Limit;
use crate::problem::CaseName;
use crate::process::{End, RunFile};
use crate::settings::Rules;
use crate::text::{printable, shown};
use crate::verdict::Verdict;

impl Attempt<'_> {
    /// `save_at` is told the size of a failed output, and says where to keep it, if anywhere.
    pub fn into_result(
        self,
        rules: Rules,
        name: &CaseName,
        save_at: impl FnOnce(u64) -> Option<PathBuf>,
    ) -> Result<CaseResult> {
        let (verdict, usage) = (self.verdict(), Some(self.run.usage));
        let caveats = self.caveats.clone();
        let failure = match verdict {
            Verdict::Accepted => None,
            _ => Some(Box::new(self.explain(rules, save_at)?)),
        };
        Ok(CaseResult { name: name.clone(), verdict, usage, failure, caveats })
    }

    fn explain(
        self,
        rules: Rules,
        save_at: impl FnOnce(u64) -> Option<PathBuf>,
    ) -> Result<Failure> {
        let verdict = self.verdict();
        let Self { solution, finding, run, input, output_in, dialogue, .. } = self;
        let output = output_in.map(|folder| TextFile::raw(folder.path(RunFile::Output)));
        let mut stderr = printable(&run.stderr);
        if let Some(source) = &solution.source {
            stderr = stderr.replace(&*source.to_string_lossy(), &shown(source));
        }
        let mut failure = Failure {
            input: Some(Preview::of(&input)?),
            stderr: crash::without_sanitizer_noise(&stderr),
            dialogue,
            ..Failure::default()
        };
        match (finding, &output) {
            (Finding::Differs { expected, at }, Some(output)) => {
                let mismatch = Mismatch::new(&expected, output, at, rules)?;
                let looser = looser_setting(&expected, output, &mismatch)?;
                failure.hint = looser.map(|setting| {
                    format!("it would pass with {setting} in problem.toml, or as a flag")
                });
                failure.message = mismatch.to_string();
                failure.mismatch = Some(mismatch);
            }
            (Finding::Rejected(message), _) => {
                failure.message = message;
                failure.output = output.as_ref().map(Preview::of).transpose()?;
            }
            (Finding::Deadlock, _) => {
                let waiting = "the solution and the interactor are both waiting to read";
                let flush =
                    "flush stdout after each line: flush(), endl, fflush(stdout), flush=True";
                (failure.message, failure.hint) =
                    (format!("was blocked: {waiting}"), Some(flush.into()));
            }
            (Finding::HelperBroke(error), _) => {
                failure.message = error.message().to_owned();
                failure.hint = error.advice().map(str::to_owned);
            }
            _ => {
                let crashed = matches!(run.end, End::Exited(_) | End::Signalled(_));
                failure.message = match crash::cause(&stderr).filter(|_| crashed) {
                    Some(cause) => format!("{run}: {cause}"),
                    None => run.to_string(),
                };
                failure.hint = hint_for(run.end, verdict).map(str::to_owned);
                let source = solution.source.as_deref().filter(|_| crashed);
                failure.source_line = source.and_then(|source| crash::source_line(&stderr, source));
            }
        }
        if output.is_none() && failure.dialogue.is_none() {
            let unsteady =
                "it passed when it was run again to record the dialogue, so look for randomness";
            failure.hint = Some(unsteady.to_owned());
        }
        if let Some(file) = run.file_created.filter(|_| failure.hint.is_none()) {
            failure.hint =
                Some(format!("it wrote to the file {}, but only stdout is judged", shown(&file)));
        }
        failure.worth_debugging = solution.has_unused_checks
            && matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
            && failure.hint.is_none()
            && failure.source_line.is_none();
        if let Some(output) = output {
            failure.saved_output = save(&output, save_at)?;
        }
        Ok(failure)
    }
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

fn save(
    output: &TextFile,
    save_at: impl FnOnce(u64) -> Option<PathBuf>,
) -> Result<Option<PathBuf>> {
    let Some(path) = save_at(output.open()?.size()) else {
        return Ok(None);
    };
    files::relocate(&output.path, &path)?;
    Ok(Some(path))
}
