//! A solution and a tester that insists on starting it, as AtCoder's does.
//!
//! The tester is told to start a stand-in, which is a copy of the judge that only hands its stdin and
//! stdout over. The judge starts the real solution on those pipes. So it has its own limits, figures
//! and stderr, and nothing comes between the two.
//!
//! ```text
//! tester ── starts ──▶ stand-in ── its pipes ──▶ judge ── starts ──▶ solution
//!   ▲                                                                   ▲
//!   └───────────────────────────── the pipes ───────────────────────────┘
//! ```

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, process};

use super::idle::{Ticker, counts_as_idle};
use super::job::{Job, RunContext, Stdout, Streams};
use super::os::{self, Activity, Handover, Launcher, StdioHandle};
use super::{End, Program, Run, Side};
use crate::support::error::Result;
use crate::support::limits::Limit;

const STAND_IN_FLAG: &str = "--stand-in-for-solution";

/// Serves as a stand-in and exits, if this process was started as one.
pub fn serve_if_stand_in() {
    let mut words = env::args_os().skip(1);
    if let Some(address) = words.next().filter(|word| word == STAND_IN_FLAG).and(words.next()) {
        process::exit(i32::from(os::hand_over(Path::new(&address)).is_err()));
    }
}

pub struct Hosted {
    pub tester: Run,
    /// `None` if the tester never started it.
    pub solution: Option<Run>,
    /// The tester counts as first if it ended without having seen the solution end.
    pub left_first: Side,
    /// Each was waiting for the other.
    pub is_deadlock: bool,
}

/// `input` is the tester's stdin, and `output` gets its stdout.
pub(super) fn host(
    launchers: [&Launcher; 2],
    [solution, tester]: [&Program; 2],
    input: StdioHandle,
    output: &mut dyn Write,
    mut context: RunContext,
) -> Result<Hosted> {
    let mut handover = Handover::open(context.folder.scratch.path())?;
    let stand_in = [env::current_exe()?, STAND_IN_FLAG.into(), handover.address().to_owned()];
    let tester_program = &tester.with_args(stand_in);
    let streams = Streams { stdin: input, stdout: Stdout::Captured, stderr: None };
    let mut tester = Job::start(launchers[1], tester_program, context.folder, streams)?;
    let deadline = Instant::now() + tester_program.limits.idle();
    let Some([stdin, stdout]) =
        await_stand_in(&mut tester, &mut handover, deadline, output, &mut context)?
    else {
        let (tester, left_first) = (tester.into_run(), Side::Interactor);
        return Ok(Hosted { tester, solution: None, left_first, is_deadlock: false });
    };

    // While the judge holds these, the tester cannot tell that the solution has ended. If it then
    // rejects, a crash was the result of that, and not its cause.
    let (mut held_stdin, mut held_stdout) =
        (Some(stdin.try_clone()?), Some((stdout.try_clone()?, handover)));
    let streams = Streams { stdin, stdout: Stdout::Direct(stdout), stderr: None };
    let idle_limit = solution.limits.idle();
    let mut solution = Job::start(launchers[0], solution, context.folder, streams)?;
    let (mut ticker, mut idle) = (Ticker::start(), Duration::ZERO);
    let (mut left_first, mut is_deadlock) = (Side::Interactor, false);
    while !(solution.has_ended() && tester.has_ended()) {
        let ready = os::wait_for(both(&solution, &tester), ticker.remaining())?;
        solution.advance([ready[0], ready[1], ready[2]], context.buffer, &mut io::sink())?;
        tester.advance([ready[3], ready[4], ready[5]], context.buffer, output)?;
        context.cancel.check()?;
        if let Some(passed) = ticker.tick() {
            let activities = [solution.activity(), tester.activity()];
            let is_idle = counts_as_idle(&activities, both(&solution, &tester))?;
            // The two are sampled in turn, so both can look idle in mid-dialogue.
            idle = if is_idle { idle + passed } else { idle.saturating_sub(passed / 2) };
            if is_idle && solution.has_ended() && !tester.has_ended() && held_stdin.take().is_some()
            {
                (left_first, held_stdout, idle) = (Side::Solution, None, Duration::ZERO);
            } else if idle > idle_limit && solution.has_ended() {
                tester.stop(End::Exceeded(Limit::Idle));
            } else if idle > idle_limit {
                is_deadlock |= activities[0] == Activity::Reading && !tester.has_ended();
                solution.stop(End::Exceeded(Limit::Idle));
            }
        }
        if solution.end() == Some(End::Exited(0)) {
            drop(held_stdout.take());
        }
    }
    Ok(Hosted {
        tester: tester.into_run(),
        solution: Some(solution.into_run()),
        left_first,
        is_deadlock,
    })
}

/// `None` if the tester has ended without starting it.
fn await_stand_in(
    tester: &mut Job,
    handover: &mut Handover,
    deadline: Instant,
    output: &mut dyn Write,
    context: &mut RunContext,
) -> Result<Option<[StdioHandle; 2]>> {
    while !tester.has_ended() {
        if let Some(streams) = handover.take(Duration::from_millis(5))? {
            return Ok(Some(streams));
        }
        tester.advance(os::wait_for(tester.events(), Duration::ZERO)?, context.buffer, output)?;
        context.cancel.check()?;
        if Instant::now() > deadline {
            tester.stop(End::Exceeded(Limit::Idle));
        }
    }
    Ok(None)
}

fn both<'a>(solution: &'a Job, tester: &'a Job) -> [os::PollEvent<'a>; 6] {
    let events = [solution.events(), tester.events()];
    std::array::from_fn(|at| events[at / 3][at % 3])
}
