//! A pass in which the solution talks to an interactor, and which of the two is to blame.

use super::finding::Finding;
use super::grader::{CaseFiles, Pass};
use super::{Detail, Grader, Helper, Solution, verdict_of_run};
use crate::problem::settings::Protocol;
use crate::run::{Conversation, DialogueFault, End, Participants, PipeMode, RunFile, Runner, Side};
use crate::support::error::Result;
use crate::support::files;
use crate::support::limits::Limit;

impl Grader {
    /// A long dialogue is started again over plain pipes. If it fails there, it is run a third
    /// time to record it, and the failure stands even if that run passes.
    pub(super) fn interact(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        interactor: &Helper,
        case: &CaseFiles,
    ) -> Result<Pass> {
        let mut converse = |pipe_mode| self.converse(runner, solution, interactor, case, pipe_mode);
        // A pass of a multi-pass case cannot be rerun, since the interactor keeps state.
        let is_multi_pass = self.contest.unwrap_or_default().passes > 1;
        let must_run_once = self.detail == Detail::Everything || is_multi_pass;
        let pipe_mode = if must_run_once { PipeMode::Relayed } else { PipeMode::RelayedWhileShort };
        if let Some(pass) = converse(pipe_mode)? {
            return Ok(pass);
        }
        let direct = match converse(PipeMode::Direct)? {
            Some(pass) if pass.finding.is_accepted() => return Ok(pass),
            other => other,
        };
        let recorded = converse(PipeMode::Relayed)?.expect("the relay never gives up");
        // Over plain pipes, what a solution writes to files cannot be told from its output.
        let is_explained = |failed: &Pass| {
            failed.run.end == End::Exceeded(Limit::Output)
                && recorded.unseen_output > failed.run.limits.output.0 / 2
        };
        Ok(match direct {
            Some(failed) if recorded.finding.is_accepted() && !is_explained(&failed) => {
                Pass { is_flaky: true, ..failed }
            }
            _ => recorded,
        })
    }

    /// `None` if this wiring abandoned the run.
    fn converse(
        &self,
        runner: &mut Runner,
        solution: &Solution,
        interactor: &Helper,
        case: &CaseFiles,
        pipe_mode: PipeMode,
    ) -> Result<Option<Pass>> {
        let call = case.call(&runner.folder, interactor)?;
        files::recreate(&runner.folder.path(RunFile::Output))?;
        let participants = Participants {
            solution: &solution.program,
            interactor: &call.command(&interactor.program),
            accepting_end: call.accepting_end(),
        };
        let Some(conversation) = runner.converse(participants, pipe_mode)? else {
            return Ok(None);
        };
        let is_checked = self.checker.is_some() && interactor.source.protocol == Protocol::Testlib;
        let ruling = self.ruling(interactor, case, &call, &conversation.interactor, b"");
        let finding = match (ruling, verdict_of_run(&conversation.solution)) {
            _ if conversation.fault == Some(DialogueFault::Deadlock) => Finding::Deadlock,
            (_, Some(verdict)) if conversation.interactor.end == End::Stopped => {
                Finding::BadRun(verdict)
            }
            (failed @ Finding::HelperFailed(_), _) => failed,
            (Finding::Rejected(_), _)
                if conversation.fault == Some(DialogueFault::InteractorNeverStarted) =>
            {
                let failure = interactor.failure_saying(
                    &conversation.interactor,
                    &call.message(&conversation.interactor),
                );
                let help = "it ended before reading or printing anything: check `protocol`, \
                            `interactor-args` and the input file";
                Finding::HelperFailed(failure.help(help))
            }
            // Whatever the solution does after a rejection is only a consequence of it.
            (rejected @ Finding::Rejected(_), _) if conversation.left_first == Side::Interactor => {
                rejected
            }
            (_, Some(verdict)) => Finding::BadRun(verdict),
            (Finding::Accepted(..), None) if is_checked => self.check(runner, case)?,
            (ruling, None) => ruling,
        };
        let Conversation { solution: run, dialogue, unseen_output, .. } = conversation;
        Ok(Some(Pass { dialogue, unseen_output, ..Pass::new(finding, run) }))
    }
}
