//! A solution and an interactor, each reading what the other prints.
//!
//! They are normally connected through the judge, which records what they say and knows who is
//! waiting for whom. That doubles the cost of each turn, so a long and quick dialogue may be
//! started again over two plain pipes, where all that the judge learns is how it ended.

mod direct;
mod relay;

use std::collections::VecDeque;

use super::job::RunContext;
use super::os::Launcher;
use super::{End, Program, Run};
use crate::support::error::Result;
use crate::support::limits::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PipeMode {
    /// Through the judge, to the end.
    Relayed,
    /// Through the judge, but abandoned once plain pipes would clearly be quicker.
    RelayedWhileShort,
    /// Over plain pipes. Abandoned if the sides are idle, and it is not clear which is to blame.
    Direct,
}

pub struct Conversation {
    pub solution: Run,
    pub interactor: Run,
    /// Who ended, or closed its stdout, first.
    pub left_first: Side,
    pub fault: Option<DialogueFault>,
    /// `None` over plain pipes.
    pub dialogue: Option<Dialogue>,
    /// The bytes that the solution wrote and the judge did not read: to files and, over plain pipes,
    /// to its stdout.
    pub unseen_output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogueFault {
    /// Both sides were waiting to read, with nothing on its way to either.
    Deadlock,
    /// The interactor ended without having read or printed anything.
    InteractorNeverStarted,
}

/// The last turns of the transcript.
#[derive(Clone, Debug, Default)]
pub struct Dialogue {
    turns: VecDeque<(Side, Vec<u8>)>,
    /// Including those that are no longer kept.
    turn_count: u32,
    pub is_cut: bool,
}

impl Dialogue {
    const MAX_TURNS: usize = 200;
    const MAX_TURN_BYTES: usize = 4096;

    pub fn turns(&self) -> impl Iterator<Item = &(Side, Vec<u8>)> {
        self.turns.iter()
    }

    fn record(&mut self, side: Side, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != side) {
            self.turns.push_back((side, Vec::new()));
            self.turn_count = self.turn_count.saturating_add(1);
        }
        if self.turns.len() > Self::MAX_TURNS {
            self.is_cut |= self.turns.pop_front().is_some();
        }
        if let Some((_, said)) = self.turns.back_mut() {
            said.extend_from_slice(bytes);
            self.is_cut |= said.len() > Self::MAX_TURN_BYTES;
            said.drain(..said.len().saturating_sub(Self::MAX_TURN_BYTES));
        }
    }
}

/// The two programs, and how to tell that the interactor has accepted.
#[derive(Clone, Copy)]
pub struct Participants<'a> {
    pub solution: &'a Program,
    pub interactor: &'a Program,
    /// The solution is stopped if the interactor ends first, and in any other way.
    pub accepting_end: End,
}

/// `None` if the run was abandoned (see [`PipeMode`]). Either way, no process is left.
pub(super) fn converse(
    launchers: [&Launcher; 2],
    participants: Participants,
    pipe_mode: PipeMode,
    context: RunContext,
) -> Result<Option<Conversation>> {
    let written_before = launchers[0].bytes_written();
    let conversation = match pipe_mode {
        PipeMode::Direct => direct::converse(launchers, participants, context),
        // Plain pipes need a count of what was printed, which not every system has.
        PipeMode::RelayedWhileShort if written_before.is_none() => {
            relay::converse(launchers, participants, PipeMode::Relayed, context)
        }
        _ => relay::converse(launchers, participants, pipe_mode, context),
    };
    let Some(mut conversation) = conversation? else { return Ok(None) };
    let run = &mut conversation.solution;
    let written =
        launchers[0].bytes_written().zip(written_before).map_or(0, |(now, before)| now - before);
    conversation.unseen_output = written.saturating_sub(run.printed + run.stderr.size);
    if pipe_mode == PipeMode::Direct
        && run.succeeded()
        && conversation.unseen_output > run.limits.output.0
    {
        run.end = End::Exceeded(Limit::Output);
    }
    Ok(Some(conversation))
}
