//! A conversation over two plain pipes.

use std::io;
use std::time::Duration;

use super::{Conversation, Participants, Side};
use crate::run::End;
use crate::run::idle::Ticker;
use crate::run::job::{Job, RunContext, Stdout, Streams};
use crate::run::os::{self, Activity, Launcher};
use crate::support::error::Result;

pub fn converse(
    launchers: [&Launcher; 2],
    participants: Participants,
    context: RunContext,
) -> Result<Option<Conversation>> {
    let Some(written_before) = launchers[0].bytes_written() else {
        return Ok(None);
    };
    // The judge keeps the reading ends, so that neither side can get SIGPIPE.
    let ((questions, asking), (answers, answering)) = (os::pipe()?, os::pipe()?);
    let start = |launcher, program, stdin: &io::PipeReader, stdout: io::PipeWriter| {
        let (stdin, stdout) = (stdin.try_clone()?.into(), Stdout::Direct(stdout.into()));
        Job::start(launcher, program, context.folder, Streams { stdin, stdout, stderr: None })
    };
    let mut solution = start(launchers[0], participants.solution, &answers, asking)?;
    let mut interactor = start(launchers[1], participants.interactor, &questions, answering)?;

    let limits = participants.solution.limits;
    let (mut ticker, mut idle) = (Ticker::start(), Duration::ZERO);
    while !(solution.has_ended() && interactor.has_ended()) {
        let both = [solution.events(), interactor.events()];
        let events = std::array::from_fn::<_, 6, _>(|at| both[at / 3][at % 3]);
        let ready = os::wait_for(events, ticker.remaining())?;
        solution.advance([ready[0], ready[1], ready[2]], context.buffer, &mut io::sink())?;
        interactor.advance([ready[3], ready[4], ready[5]], context.buffer, &mut io::sink())?;
        context.cancel.check()?;
        // The sides are sampled one after the other, so both can look idle in mid-dialogue. This
        // can overestimate the idle time, so an overrun is left for the relay to judge.
        if let Some(passed) = ticker.tick()
            && ![solution.activity(), interactor.activity()].contains(&Activity::Working)
        {
            idle += passed;
        }
        if idle > limits.idle() {
            interactor.stop(End::Stopped);
        }
        if interactor.end().is_some_and(|end| end != participants.accepting_end)
            || idle > limits.idle()
        {
            solution.stop(End::Stopped);
        }
    }
    // An upper bound on the output, since the count includes stderr and files.
    let written = launchers[0].bytes_written().map_or(u64::MAX, |total| total - written_before);
    let was_stopped = solution.end() == Some(End::Stopped);
    Ok((idle <= limits.idle() && written <= limits.output.0).then(|| Conversation {
        solution: solution.into_run(),
        interactor: interactor.into_run(),
        left_first: if was_stopped { Side::Interactor } else { Side::Solution },
        fault: None,
        dialogue: None,
    }))
}
