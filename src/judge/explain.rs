//! Gathers the evidence for an attempt. A passing case pays for none of this unless it is shown.

use std::path::{Path, PathBuf};

use super::compare::{Mismatch, hint};
use super::decision::{Decision, Fault};
use super::referee::{CaseFiles, Pass};
use super::ruling::Ruling;
use super::{Attempt, CaseResult, Detail, Evidence, Preview, Solution, crash, debugger};
use crate::build::SmallStack;
use crate::problem::CaseName;
use crate::run::{End, MAX_STDERR, Run, RunFile, Stderr};
use crate::support::error::Result;
use crate::support::files::{self, TextFile};
use crate::support::limits::{Bytes, Limit, Limits};
use crate::support::text::{printable, shown};
use crate::support::verdict::Verdict;

impl Attempt<'_> {
    /// `save_at` is told the size of the output and stderr, and says where to keep the output, if
    /// anywhere. The stderr goes beside it.
    pub fn into_result(
        self,
        name: &CaseName,
        save_at: impl FnOnce(u64) -> Option<PathBuf>,
    ) -> Result<CaseResult> {
        let verdict = self.verdict();
        let usage = Some(self.usage());
        let caveats = self.caveats.clone();
        let (points, checker_message) = match &self.last.ruling {
            _ if self.last.decision.fault.is_some() => (None, String::new()),
            Ruling::Accepted(message, points) => (*points, message.clone()),
            Ruling::Partial(message, points) => (Some(*points), message.clone()),
            Ruling::Rejected(message) => (None, message.clone()),
            _ => (None, String::new()),
        };
        let evidence =
            if self.is_explained() { Some(Box::new(self.explain(save_at)?)) } else { None };
        Ok(CaseResult {
            name: name.clone(),
            verdict,
            usage,
            evidence,
            caveats,
            points,
            checker_message,
        })
    }

    fn explain(self, save_at: impl FnOnce(u64) -> Option<PathBuf>) -> Result<Evidence> {
        let Self {
            referee,
            solution,
            last,
            files: CaseFiles { input, expected, pass },
            folder,
            ..
        } = self;
        let Pass { run, ruling, decision: Decision { verdict, fault }, dialogue, .. } = last;
        let output = last.has_stored_output.then(|| TextFile::raw(folder.path(RunFile::Output)));
        let shows_output = referee.detail == Detail::Everything
            || matches!(
                (fault, &ruling),
                (None, Ruling::Rejected(_) | Ruling::Partial(..) | Ruling::NotCompared)
            );
        let mut evidence = Evidence {
            input: Some(Preview::of(&input)?),
            input_file: Some((input.path.clone(), Bytes(input.open()?.size()))),
            output: output.as_ref().filter(|_| shows_output).map(Preview::of).transpose()?,
            stderr: Some(preview_of_stderr(solution, &run.stderr)),
            dialogue,
            site_rule: solution.site_rules.on_failure(verdict, &run).cloned(),
            ..Evidence::default()
        };
        match (fault, ruling, &output) {
            (Some(fault), ..) => add_fault(&mut evidence, fault, solution, &run),
            (None, Ruling::Differs { expected, at }, Some(output)) => {
                let mismatch = Mismatch::new(&expected, output, at, referee.rules)?;
                evidence.hint =
                    hint(&expected, output, &mismatch, referee.settings_file.as_deref())?;
                evidence.message = mismatch.to_string();
                evidence.mismatch = Some(mismatch);
            }
            (
                None,
                Ruling::Accepted(said, _) | Ruling::Rejected(said) | Ruling::Partial(said, _),
                _,
            ) => {
                evidence.message = said;
            }
            (None, Ruling::NotCompared, _) => {
                evidence.expected = expected.as_ref().map(Preview::of).transpose()?;
            }
            (None, Ruling::HelperFailed(error), _) => {
                evidence.message = error.message().to_owned();
                evidence.hint = error.advice().map(str::to_owned);
            }
            (None, Ruling::Differs { .. } | Ruling::AnotherPass | Ruling::NotGiven, _) => {
                evidence.message = format!("{run}, but nothing ruled on its output");
            }
        }
        if pass > 1 {
            // The input of a later pass is a scratch file, so its path is of no use.
            evidence.input_file = None;
            evidence.message = format!("pass {pass}: {}", evidence.message);
        }
        if last.is_flaky {
            let flaky =
                "it passed when it was run again to record the dialogue, so look for randomness";
            evidence.hint = Some(flaky.to_owned());
        }
        evidence.hint = evidence
            .hint
            .or_else(|| hint_on_files(solution, &run).or_else(|| hint_on_time(solution, fault)));
        evidence.worth_debugging =
            solution.has_unused_checks && debugger::could_tell_more(&evidence, verdict, run.end);
        if evidence.dialogue.is_none() && pass == 1 {
            evidence.debugger = debugger::command(solution, &input.path);
        }
        // A small stack is only one possible cause, so `--debug` is still worth offering.
        if verdict == Verdict::RuntimeError {
            evidence.hint = hint_on_stack(solution, &run).or(evidence.hint);
        }

        let output_size = match &output {
            Some(output) => output.open()?.size(),
            None => 0,
        };
        if let Some(path) = save_at(output_size + run.stderr.size.min(MAX_STDERR.0)) {
            evidence.saved_stderr = save_stderr(&run.stderr, &path.with_extension("err"))?;
            evidence.is_stderr_saved_in_part = run.stderr.size > MAX_STDERR.0;
            if let Some(output) = output {
                files::relocate(&output.path, &path)?;
                evidence.saved_output = Some(path);
            }
        }
        Ok(evidence)
    }
}

fn add_fault(evidence: &mut Evidence, fault: Fault, solution: &Solution, run: &Run) {
    let time = solution.time_limit.unwrap_or(run.limits.time);
    evidence.message = match fault {
        Fault::Exceeded(limit) => {
            End::Exceeded(limit).describe(run.usage, Limits { time, ..run.limits })
        }
        Fault::Deadlock => {
            "was blocked: the solution and the interactor are both waiting to read".to_owned()
        }
        Fault::Crashed | Fault::FailedAllocation if run.succeeded() => {
            "crashed in a thread".to_owned()
        }
        _ => solution.describe(run),
    };
    evidence.hint = hint_for(fault).map(str::to_owned);
    let stderr = printable(&run.stderr.kept);
    match fault {
        Fault::Crashed | Fault::FailedAllocation => add_crash(evidence, solution, &stderr),
        Fault::Exceeded(Limit::Time) => add_stack(evidence, solution, &stderr),
        _ => {}
    }
}

fn add_crash(evidence: &mut Evidence, solution: &Solution, stderr: &str) {
    if let Some(cause) = crash::cause(stderr) {
        evidence.message += &format!(": {cause}");
    }
    if let Some(source) = &solution.source {
        evidence.source_line = crash::source_line(stderr, source);
    }
}

/// Says where a busy solution was stopped, if it printed its stack.
fn add_stack(evidence: &mut Evidence, solution: &Solution, stderr: &str) {
    let (own, stack) = crash::split_off_stack(stderr);
    let mut lines = solution.lines_in_stack(stack).into_iter();
    let Some(innermost) = lines.next() else { return };
    evidence.message += &format!(", and was stopped at line {}", innermost.number);
    (evidence.source_line, evidence.callers) = (Some(innermost), lines.collect());
    evidence.stderr = Some(Preview::of_text(own.as_bytes()));
}

fn hint_on_time(solution: &Solution, fault: Option<Fault>) -> Option<String> {
    let hint = "add --debug to see the line at which it is stopped; that allows 10 times as long, \
                so lower --time-limit if it then passes";
    (solution.could_print_stack && fault == Some(Fault::Exceeded(Limit::Time)))
        .then(|| hint.to_owned())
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
        Some(whole) => files::relocate(whole.file.path(), path)?,
        None if stderr.size > 0 => files::replace(path, stderr.kept.as_slice())?,
        None => {
            // Remove the stderr of an earlier run, which would mislead.
            files::remove(path);
            return Ok(None);
        }
    }
    Ok(Some(path.to_owned()))
}

fn hint_on_stack(solution: &Solution, run: &Run) -> Option<String> {
    let size = match solution.small_stack.filter(|_| crash::may_be_stack_overflow(run))? {
        SmallStack::CappedAt(size) => format!("only {size}"),
        SmallStack::BuiltIn => "only what its executable was built with".to_owned(),
    };
    Some(format!("the stack here is {size}, so deep recursion fails before the memory limit"))
}

fn hint_on_files(solution: &Solution, run: &Run) -> Option<String> {
    let files = &solution.program.files;
    if let Some(stray) = &run.file_created {
        let judged = files.output.as_deref().unwrap_or("stdout");
        let stray = shown(stray);
        return Some(format!(
            "it wrote to the file {stray}, but only {judged} is judged; if the problem asks for \
             files, name them with `input-file` and `output-file`"
        ));
    }
    let input = files.input.as_ref()?;
    Some(format!("its input is in the file {input}, and stdin is empty"))
}

fn hint_for(fault: Fault) -> Option<&'static str> {
    Some(match fault {
        Fault::Exceeded(Limit::Idle) => {
            "look for a sleep, a deadlock between threads or a child that never ends"
        }
        Fault::Exceeded(Limit::Memory) => {
            "the stack counts too, so endless recursion also ends here"
        }
        Fault::Exceeded(Limit::Output) => {
            "look for an endless loop; debugging output belongs on stderr"
        }
        Fault::FailedAllocation => "it asked for more memory than it could be given",
        Fault::Deadlock => {
            "flush stdout after each line: flush(), endl, fflush(stdout), flush=True"
        }
        _ => return None,
    })
}
