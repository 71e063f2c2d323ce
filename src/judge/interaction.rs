//! A pass in which the solution talks to an interactor.

use super::decision::Talk;
use super::referee::{CaseFiles, Pass};
use super::ruling::Ruling;
use super::{Detail, Helper, Referee, Solution};
use crate::problem::settings::Protocol;
use crate::run::{Conversation, DialogueFault, End, Participants, PipeMode, RunFile, Runner, Side};
use crate::support::error::Result;
use crate::support::files;
use crate::support::limits::Limit;

impl Referee {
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
        let is_multi_pass = self.problem_rules.passes > 1;
        let must_run_once = self.detail == Detail::Everything || is_multi_pass;
        let pipe_mode = if must_run_once { PipeMode::Relayed } else { PipeMode::RelayedWhileShort };
        if let Some(pass) = converse(pipe_mode)? {
            return Ok(pass);
        }
        let direct = match converse(PipeMode::Direct)? {
            Some(pass) if pass.is_accepted() => return Ok(pass),
            other => other,
        };
        let recorded = converse(PipeMode::Relayed)?.expect("the relay never gives up");
        // Over plain pipes, what a solution writes to files cannot be told from its output.
        let is_explained = |failed: &Pass| {
            failed.run.end == End::Exceeded(Limit::Output)
                && recorded.unseen_output > failed.run.limits.output.0 / 2
        };
        Ok(match direct {
            Some(failed) if recorded.is_accepted() && !is_explained(&failed) => {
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
        let Conversation { solution: run, interactor: its_run, fault, left_first, .. } =
            conversation;
        let ruling = match self.ruling(interactor, case, &call, &its_run, b"") {
            _ if its_run.end == End::Stopped => Ruling::NotGiven,
            Ruling::Rejected(_) if fault == Some(DialogueFault::InteractorNeverStarted) => {
                let help = "it ended before reading or printing anything: check `protocol`, \
                            `interactor-args` and the input file";
                let failure = interactor.failure_saying(&its_run, &call.message(&its_run));
                Ruling::HelperFailed(failure.help(help))
            }
            ruling => ruling,
        };
        let talk = match (fault, left_first) {
            (Some(DialogueFault::Deadlock), _) => Talk::Deadlock,
            (_, Side::Interactor) => Talk::InteractorLeftFirst,
            (_, Side::Solution) => Talk::Ordinary,
        };
        let mut pass = self.pass(solution, run, ruling, talk);
        // Under testlib, a checker has the last word on what the interactor wrote.
        let is_checked = self.checker.is_some() && interactor.source.protocol == Protocol::Testlib;
        if is_checked && pass.is_accepted() {
            pass = self.pass(solution, pass.run, self.check(runner, case)?, Talk::Ordinary);
        }
        let Conversation { dialogue, unseen_output, .. } = conversation;
        Ok(Some(Pass { dialogue, unseen_output, ..pass }))
    }
}
