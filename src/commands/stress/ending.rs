//! What follows a search: its summary, and then the saved cases or the shrinking of a failure.

use std::time::Duration;

use super::coverage::{Coverage, check_saved_cases};
use super::inputs::InputSource;
use super::plan::{Extent, Plan, Stage};
use super::reach::Reach;
use super::report;
use super::save::shrink_and_save;
use super::search::{Findings, Outcome, Tried};
use super::shrinking::FoundIn;
use crate::commands::Context;
use crate::judge::ProblemResult;
use crate::report::Stream;
use crate::support::error::Result;
use crate::support::verdict::{Status, Verdict};

pub struct Ending<'a> {
    pub inputs: &'a InputSource<'a>,
    pub plan: Plan,
    pub reach: &'a Reach,
    pub heading: ProblemResult,
    pub elapsed: Duration,
}

impl Ending<'_> {
    pub fn conclude(&self, context: &mut Context, findings: Findings) -> Result<Status> {
        let Context { console, rerun, .. } = *context;
        if findings.failures.is_empty() {
            return self.conclude_without_failure(context, &findings.coverage);
        }
        // One of the largest inputs that is over a limit is most useful as it is.
        let is_shrunk = |tried: &Tried| {
            self.plan.extent != Extent::Largest
                || matches!(&tried.outcome, Outcome::Failed(it) if matches!(it.result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError))
        };
        let has_screen = !findings.failures.iter().any(is_shrunk);
        console.write(
            Stream::Stdout,
            &report::failed(console.out, self, &findings, has_screen, rerun),
        );
        match findings.failures.into_iter().find(is_shrunk) {
            Some(Tried { outcome: Outcome::Failed(example), stage, .. }) => {
                let found_in =
                    if stage == Stage::Small { FoundIn::SmallInput } else { FoundIn::LargeInput };
                shrink_and_save(context, self.inputs.programs, self.reach, *example, found_in)
            }
            _ => Ok(Status::Failed),
        }
    }

    fn conclude_without_failure(
        &self,
        context: &mut Context,
        coverage: &Coverage,
    ) -> Result<Status> {
        let Context { console, rerun, .. } = *context;
        console.progress("judging the saved cases".to_owned());
        let cases = check_saved_cases(&mut context.pool, self.inputs.programs);
        console.end_progress();
        let cases = cases.inspect_err(|_| {
            console.write(Stream::Stdout, &report::interrupted(console.out, self, coverage))
        })?;
        console
            .write(Stream::Stdout, &report::no_failure(console.out, self, coverage, &cases, rerun));
        Ok(cases.failure.map_or(Status::Passed, |case| case.verdict.status()))
    }

    /// After Ctrl-C.
    pub fn show_so_far(&self, context: &Context, findings: &Findings) {
        let Context { console, rerun, .. } = *context;
        let text = match findings.failures.is_empty() {
            true => report::interrupted(console.out, self, &findings.coverage),
            false => report::failed(console.out, self, findings, true, rerun),
        };
        console.write(Stream::Stdout, &text);
    }
}
