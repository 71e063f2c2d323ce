//! A conversation through the judge.
//!
//! A side sees the end of its input only once the judge has recorded that the other has left, so
//! "who left first" is never a race between an exit and its consequence. Neither can get SIGPIPE.

use std::collections::VecDeque;
use std::io::{PipeReader, PipeWriter};
use std::time::{Duration, Instant};

use super::{Conversation, Dialogue, DialogueFault, Participants, PipeMode, Side};
use crate::run::idle::{Ticker, counts_as_idle};
use crate::run::job::{Job, RunContext, Stdout, Streams};
use crate::run::os::{self, Activity, Launcher, PollEvent};
use crate::run::{End, Program};
use crate::support::error::Result;
use crate::support::limits::Limit;

/// One side, and what is on its way to that side's stdin.
struct Endpoint<'a> {
    side: Side,
    job: Job<'a>,
    /// `None` once closed.
    stdin: Option<PipeWriter>,
    /// The read end of the stdin pipe, kept to count the bytes that the program has not read.
    stdin_reader: PipeReader,
    sent: u64,
    unsent: VecDeque<u8>,
    /// The program has ended, or is still running with its stdout closed.
    has_left: bool,
    idle: Duration,
    idle_limit: Duration,
}

impl<'a> Endpoint<'a> {
    /// With this much unsent, the other side has to wait, as it would on a full pipe.
    const MAX_BACKLOG: usize = 1 << 20;

    fn start(
        side: Side,
        launcher: &'a Launcher,
        program: &'a Program,
        context: &RunContext<'a>,
    ) -> Result<Self> {
        let (stdin_reader, writer) = os::pipe()?;
        os::make_nonblocking(&writer)?;
        let streams = Streams {
            stdin: stdin_reader.try_clone()?.into(),
            stdout: Stdout::Relayed,
            stderr: None,
        };
        let job = Job::start(launcher, program, context.folder, streams)?;
        Ok(Self {
            side,
            job,
            stdin: Some(writer),
            stdin_reader,
            sent: 0,
            unsent: VecDeque::new(),
            has_left: false,
            idle: Duration::ZERO,
            idle_limit: program.limits.idle(),
        })
    }

    fn events(&self, other: &Self) -> [PollEvent<'_>; 4] {
        let [mut stdout, stderr, ended] = self.job.events();
        if other.unsent.len() > Self::MAX_BACKLOG {
            stdout = PollEvent::Never;
        }
        let stdin = self.stdin.as_ref().filter(|_| !self.unsent.is_empty());
        [stdout, stderr, ended, stdin.map_or(PollEvent::Never, PollEvent::Writable)]
    }

    fn deliver(&mut self, input_has_ended: bool) {
        if let Some(stdin) = self.stdin.as_mut().filter(|_| !self.unsent.is_empty()) {
            let count = os::write_some(stdin, self.unsent.as_slices().0);
            self.unsent.drain(..count);
            self.sent += count as u64;
        }
        if self.job.has_ended() || (input_has_ended && self.unsent.is_empty()) {
            self.stdin = None;
        }
        if self.stdin.is_none() {
            self.unsent.clear();
        }
    }

    /// Whether this side is blocked reading, with nothing left in its pipe.
    fn awaits_input(&self, activity: Activity) -> bool {
        activity == Activity::Reading && self.stdin.is_some() && self.unread().unwrap_or(0) == 0
    }

    fn unread(&self) -> Option<u64> {
        os::unread_bytes(&self.stdin_reader, !self.job.has_ended())
    }
}

struct Relay<'a> {
    solution: Endpoint<'a>,
    interactor: Endpoint<'a>,
    dialogue: Dialogue,
    left_first: Option<Side>,
    /// The interactor has printed, read or waited for something.
    interactor_has_begun: bool,
    deadlocked: bool,
    /// Time that passed while the system could not say which side was at work.
    unattributed: Duration,
}

pub fn converse(
    launchers: [&Launcher; 2],
    participants: Participants,
    pipe_mode: PipeMode,
    context: RunContext,
) -> Result<Option<Conversation>> {
    let mut relay = Relay {
        solution: Endpoint::start(Side::Solution, launchers[0], participants.solution, &context)?,
        interactor: Endpoint::start(
            Side::Interactor,
            launchers[1],
            participants.interactor,
            &context,
        )?,
        dialogue: Dialogue::default(),
        left_first: None,
        interactor_has_begun: false,
        deadlocked: false,
        unattributed: Duration::ZERO,
    };
    let (started, mut ticker) = (Instant::now(), Ticker::start());
    let mut is_abandoned = false;
    while !(relay.solution.job.has_ended() && relay.interactor.job.has_ended()) {
        let ready = os::wait_for(relay.events(), ticker.remaining())?;
        relay.read_ready(ready, context.buffer)?;
        context.cancel.check()?;
        // A solution that closed its stdout first is to blame, so how it ends still counts.
        if relay.interactor.job.end().is_some_and(|end| end != participants.accepting_end)
            && relay.left_first != Some(Side::Solution)
        {
            relay.solution.job.stop(End::Stopped);
        }
        if let Some(passed) = ticker.tick() {
            relay.charge_idle_time(passed)?;
            if pipe_mode == PipeMode::RelayedWhileShort && relay.is_the_bottleneck(started) {
                is_abandoned = true;
                relay.solution.job.stop(End::Stopped);
                relay.interactor.job.stop(End::Stopped);
            }
        }
        relay.solution.deliver(relay.interactor.has_left);
        // Delay end of file until the interactor has begun, so that its failure to start is never
        // blamed on the solution.
        relay.interactor.deliver(relay.solution.has_left && relay.interactor_has_begun);
    }
    Ok((!is_abandoned).then(|| relay.finish()))
}

impl Relay<'_> {
    fn events(&self) -> [PollEvent<'_>; 8] {
        let both = [self.solution.events(&self.interactor), self.interactor.events(&self.solution)];
        std::array::from_fn(|at| both[at / 4][at % 4])
    }

    fn read_ready(&mut self, ready: [bool; 8], buffer: &mut [u8]) -> Result<()> {
        let Self { solution, interactor, dialogue, .. } = self;
        let mut forward = |sender: &mut Endpoint, receiver: &mut Endpoint, ready: &[bool]| {
            let mut bytes = Vec::new();
            sender.job.advance([ready[0], ready[1], ready[2]], buffer, &mut bytes)?;
            if !bytes.is_empty() {
                dialogue.record(sender.side, &bytes);
                receiver.unsent.extend(&bytes);
            }
            sender.has_left |= sender.job.has_ended();
            Result::<bool>::Ok(!bytes.is_empty())
        };
        forward(solution, interactor, &ready[..4])?;
        self.interactor_has_begun |= forward(interactor, solution, &ready[4..])?;
        self.interactor_has_begun = self.interactor_has_begun
            || interactor.unread().is_some_and(|unread| unread < interactor.sent);
        self.update_left_first();
        Ok(())
    }

    fn update_left_first(&mut self) {
        let leaver =
            [&self.solution, &self.interactor].into_iter().find(|endpoint| endpoint.has_left);
        self.left_first = self.left_first.or(leaver.map(|endpoint| endpoint.side));
    }

    /// Charges idle time to the side that the other is waiting for, and stops it at its limit.
    fn charge_idle_time(&mut self, passed: Duration) -> Result<()> {
        let activities = [&mut self.solution, &mut self.interactor].map(|endpoint| {
            let activity = endpoint.job.activity();
            // A program that is about to exit closes its stdout too, but is not asleep.
            endpoint.has_left |= endpoint.job.has_closed_stdout() && activity != Activity::Working;
            (activity, endpoint.awaits_input(activity))
        });
        self.update_left_first();
        let [(solution, solution_awaits), (interactor, interactor_awaits)] = activities;
        let is_asleep = interactor != Activity::Working && !self.interactor.job.has_ended();
        self.interactor_has_begun |= interactor_awaits || (self.solution.has_left && is_asleep);
        if !counts_as_idle(&[solution, interactor], self.events())? {
            return Ok(());
        }
        let blames_interactor = self.solution.job.has_ended()
            || (solution_awaits && !interactor_awaits && !self.interactor.has_left);
        // With no live figures, any tick may be the interactor's, so its allowance is added.
        let is_shared = [solution, interactor] == [Activity::Unknown; 2];
        if is_shared && self.unattributed <= self.interactor.idle_limit {
            self.unattributed += passed;
            return Ok(());
        }
        let blamed = if blames_interactor { &mut self.interactor } else { &mut self.solution };
        blamed.idle += passed;
        if blamed.idle > blamed.idle_limit {
            blamed.job.stop(End::Exceeded(Limit::Idle));
            self.deadlocked |= solution_awaits && interactor_awaits;
            self.interactor.job.stop(End::Stopped);
        }
        Ok(())
    }

    /// Whether the turns are so many and so quick that relaying them takes much of the time.
    fn is_the_bottleneck(&self, started: Instant) -> bool {
        const MIN_TURNS: u32 = 1000;
        const MAX_MEAN_TURN: Duration = Duration::from_micros(100);
        let turns = self.dialogue.turn_count;
        self.left_first.is_none() && turns >= MIN_TURNS && started.elapsed() < MAX_MEAN_TURN * turns
    }

    fn finish(self) -> Conversation {
        let never_began =
            (!self.interactor_has_begun).then_some(DialogueFault::InteractorNeverStarted);
        Conversation {
            solution: self.solution.job.into_run(),
            interactor: self.interactor.job.into_run(),
            left_first: self.left_first.unwrap_or(Side::Solution),
            fault: self.deadlocked.then_some(DialogueFault::Deadlock).or(never_began),
            dialogue: Some(self.dialogue),
            unseen_output: 0,
        }
    }
}
