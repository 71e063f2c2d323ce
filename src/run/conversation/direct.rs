//! A conversation over two plain pipes.

use std::io;
use std::time::Duration;

use super::{Conversation, DialogueFault, Participants, Side};
use crate::run::End;
use crate::run::idle::Ticker;
use crate::run::job::{Job, RunContext, Stdout, Streams};
use crate::run::os::{self, Activity, Launcher};
use crate::support::error::Result;
use crate::support::limits::Limit;

pub fn converse(
    launchers: [&Launcher; 2],
    participants: Participants,
    context: RunContext,
) -> Result<Option<Conversation>> {
    // The judge keeps the reading ends, so that neither side can get SIGPIPE.
    let ((questions, asking), (answers, answering)) = (os::pipe()?, os::pipe()?);
    let start = |launcher, program, stdin: &io::PipeReader, stdout: io::PipeWriter| {
        let (stdin, stdout) = (stdin.try_clone()?.into(), Stdout::Direct(stdout.into()));
        Job::start(launcher, program, context.folder, Streams { stdin, stdout, stderr: None })
    };
    let mut solution = start(launchers[0], participants.solution, &answers, asking)?;
    let mut interactor = start(launchers[1], participants.interactor, &questions, answering)?;

    let limits = participants.solution.limits;
    let (mut ticker, mut idleness) = (Ticker::start(), Idleness::default());
    let (mut fault, mut is_abandoned, mut is_ending) = (None, false, false);
    while !(solution.has_ended() && interactor.has_ended()) {
        let both = [solution.events(), interactor.events()];
        let events = std::array::from_fn::<_, 6, _>(|at| both[at / 3][at % 3]);
        let ready = os::wait_for(events, ticker.remaining())?;
        solution.advance([ready[0], ready[1], ready[2]], context.buffer, &mut io::sink())?;
        interactor.advance([ready[3], ready[4], ready[5]], context.buffer, &mut io::sink())?;
        context.cancel.check()?;
        if let Some(passed) = ticker.tick().filter(|_| !is_ending) {
            let activities = [solution.activity(), interactor.activity()];
            idleness.count(passed, activities);
            let is_stuck = idleness.unbroken > limits.idle();
            // Only a solution that is stuck by itself, or with an interactor that awaits it, is
            // surely to blame. The relay can tell the other cases apart.
            let is_to_blame =
                !solution.has_ended() && activities != [Activity::Reading, Activity::Waiting];
            if is_stuck && is_to_blame {
                fault = (activities == [Activity::Reading; 2]).then_some(DialogueFault::Deadlock);
                solution.stop(End::Exceeded(Limit::Idle));
            }
            is_ending = is_stuck || (idleness.total > limits.idle() && idleness.unbroken.is_zero());
            if is_ending {
                is_abandoned = !(is_stuck && is_to_blame)
                    && solution.end().is_none_or(|end| end == End::Exited(0));
                interactor.stop(End::Stopped);
            }
        }
        if interactor.end().is_some_and(|end| end != participants.accepting_end) {
            solution.stop(End::Stopped);
        }
    }
    let was_stopped = solution.end() == Some(End::Stopped);
    Ok((!is_abandoned).then(|| Conversation {
        solution: solution.into_run(),
        interactor: interactor.into_run(),
        left_first: if was_stopped { Side::Interactor } else { Side::Solution },
        fault,
        dialogue: None,
        unseen_output: 0,
    }))
}

/// How long both sides have been asleep.
#[derive(Default)]
struct Idleness {
    /// The sides are sampled one after the other, so both can look idle in mid-dialogue, and this
    /// can be too high.
    total: Duration,
    /// Since either was last seen at work, which chance cannot make long.
    unbroken: Duration,
}

impl Idleness {
    fn count(&mut self, passed: Duration, activities: [Activity; 2]) {
        if activities.contains(&Activity::Working) {
            self.unbroken = Duration::ZERO;
        } else {
            self.total += passed;
            self.unbroken += passed;
        }
    }
}
