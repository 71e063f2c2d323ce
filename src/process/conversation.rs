//! Relays between a solution and an interactor, recording what they say.
//!
//! Neither side sees end of file before the other's end has been recorded, so "who ended first"
//! is never a race between an exit and its consequence. Neither can get SIGPIPE.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Write};
use std::time::Duration;

use super::job::{IdleClock, Job, TICK};
use super::os::{self, Event, Launcher};
use super::runner::RunContext;
use super::{End, Program, Run};
use crate::error::Result;
use crate::limits::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

pub struct Conversation {
    pub solution: Run,
    pub interactor: Run,
    pub ended_first: Side,
    /// Both sides were alive and waiting when the solution was stopped.
    pub deadlocked: bool,
    pub dialogue: Dialogue,
}

/// The end of what the two sides said, in turns.
#[derive(Debug, Default)]
pub struct Dialogue {
    turns: VecDeque<(Side, Vec<u8>)>,
}

impl Dialogue {
    const TURNS: usize = 16;
    const BYTES_A_TURN: usize = 4096;

    pub fn turns(&self) -> impl Iterator<Item = &(Side, Vec<u8>)> {
        self.turns.iter()
    }

    fn record(&mut self, side: Side, bytes: &[u8]) {
        let mut said = match self.turns.back() {
            Some((last, _)) if *last == side => self.turns.pop_back(),
            _ => None,
        }
        .map_or_else(Vec::new, |(_, said)| said);
        said.extend_from_slice(bytes);
        said.drain(..said.len().saturating_sub(Self::BYTES_A_TURN));
        self.turns.push_back((side, said));
        if self.turns.len() > Self::TURNS {
            self.turns.pop_front();
        }
    }
}

/// One side, and what is on its way to that side's stdin.
struct Party<'a> {
    side: Side,
    job: Job<'a>,
    /// `None` once closed.
    stdin: Option<PipeWriter>,
    unsent: VecDeque<u8>,
}

impl<'a> Party<'a> {
    /// With this much unsent, the other side has to wait, as it would on a full pipe.
    const BACKLOG: usize = 1 << 20;

    fn start(
        side: Side,
        launcher: &'a Launcher,
        program: &'a Program,
        context: &RunContext,
    ) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        os::make_nonblocking(&writer)?;
        Ok(Self {
            side,
            job: Job::start(launcher, program, context.folder, reader)?,
            stdin: Some(writer),
            unsent: VecDeque::new(),
        })
    }

    fn events(&self, other: &Self) -> [Event<'_>; 4] {
        let [mut stdout, stderr, ended] = self.job.events();
        if other.unsent.len() > Self::BACKLOG {
            stdout = Event::Never;
        }
        let stdin = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        let stdin = stdin.map_or(Event::Never, Event::Writable);
        [stdout, stderr, ended, stdin]
    }

    fn deliver(&mut self, other: &Self) {
        if let Some(stdin) = &mut self.stdin
            && !self.unsent.is_empty()
        {
            match stdin.write(self.unsent.as_slices().0) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => self.stdin = None,
            }
        }
        if self.job.has_ended() || (other.job.has_ended() && self.unsent.is_empty()) {
            self.stdin = None;
        }
        if self.stdin.is_none() {
            self.unsent.clear();
        }
    }
}

pub(super) fn relay(
    launchers: [&Launcher; 2],
    programs: [&Program; 2],
    context: RunContext,
    accepts: impl Fn(End) -> bool,
) -> Result<Conversation> {
    let mut solution = Party::start(Side::Solution, launchers[0], programs[0], &context)?;
    let mut interactor = Party::start(Side::Interactor, launchers[1], programs[1], &context)?;
    let mut dialogue = Dialogue::default();
    let mut heard = Vec::new();
    let mut ended_first = None;
    let mut deadlocked = false;
    let mut clock = IdleClock::start();

    while !(solution.job.has_ended() && interactor.job.has_ended()) {
        let events = [solution.events(&interactor), interactor.events(&solution)];
        let ready: [bool; 8] =
            os::wait_for(std::array::from_fn(|at| events[at / 4][at % 4]), TICK)?;

        let mut listen =
            |speaker: &mut Party, listener: &mut Party, ready: &[bool]| -> Result<()> {
                heard.clear();
                speaker.job.advance([ready[0], ready[1], ready[2]], context.buffer, &mut heard)?;
                if !heard.is_empty() {
                    dialogue.record(speaker.side, &heard);
                    listener.unsent.extend(&heard);
                }
                if speaker.job.has_ended() && ended_first.is_none() {
                    ended_first = Some(speaker.side);
                    clock = IdleClock::start();
                }
                Ok(())
            };
        listen(&mut solution, &mut interactor, &ready[..4])?;
        listen(&mut interactor, &mut solution, &ready[4..])?;
        context.cancel.check()?;

        if interactor.job.end().is_some_and(|end| !accepts(end)) {
            solution.job.stop(End::Stopped);
        }
        solution.deliver(&interactor);
        interactor.deliver(&solution);

        let idle: Duration =
            clock.read(|| solution.job.is_working() || interactor.job.is_working());
        if !solution.job.has_ended() && idle > programs[0].limits.idle() {
            deadlocked = !interactor.job.has_ended();
            solution.job.stop(End::Exceeded(Limit::Idle));
            interactor.job.stop(End::Stopped);
        } else if idle > programs[1].limits.idle() {
            interactor.job.stop(End::Exceeded(Limit::Idle));
        }
    }
    Ok(Conversation {
        solution: solution.job.into_run(),
        interactor: interactor.job.into_run(),
        ended_first: ended_first.unwrap_or(Side::Solution),
        deadlocked,
        dialogue,
    })
}
