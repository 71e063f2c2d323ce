//! `judge listen`: problems from the browser.

mod contest;
mod import;
mod listener;
mod name;
mod task;

use std::time::Duration;

use clap::Args;

use import::Imported;
use listener::Listener;
use task::Task;

use super::new::{Destination, DestinationFlags};
use crate::build::Profile;
use crate::report::Console;
use crate::run::signals;
use crate::support::error::Result;
use crate::support::text::{counted, shown};
use crate::support::verdict::Status;

#[derive(Args)]
pub struct Listen {
    /// A port that the extension posts to; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    pub port: u16,
    #[command(flatten)]
    pub destination: DestinationFlags,
}

/// Ends only by a signal.
pub fn run(args: &Listen, console: &Console) -> Result<Status> {
    let destination = Destination::choose(&args.destination)?;
    let listener = Listener::start(args.port)?;
    // Ctrl-C lets every task that has been answered with OK be written first.
    signals::catch_interrupts();
    console.eprintln(format!(
        "listening on 127.0.0.1:{} for Competitive Companion; problems go to {}; Ctrl-C stops",
        listener.port,
        shown(&destination.folder())
    ));
    let kinds = [
        (Profile::Judge, false),
        (Profile::Judge, true),
        (Profile::Debug, destination.settings.local),
    ];
    destination.warm_up(&kinds);
    loop {
        match listener.arrivals.recv_timeout(Duration::from_millis(100)) {
            Ok(arrival) => match arrival
                .and_then(|task| Ok(describe(&task, &import::import(&destination, &task)?)))
            {
                Ok(report) => console.println(report),
                Err(error) => console.eprintln(console.err.error(error)),
            },
            Err(_) if signals::interrupted() => return Ok(Status::Passed),
            Err(_) => {}
        }
    }
}

fn describe(task: &Task, imported: &Imported) -> String {
    let Imported { name, new_solution, new_samples, notes } = imported;
    let samples = counted(*new_samples, "sample");
    let Some(solution) = new_solution else {
        let added = if *new_samples > 0 { format!(", and added {samples}") } else { String::new() };
        return format!("{name} is already here: kept your files{added}");
    };
    let mut lines = vec![format!("imported {name} with {samples}: {}", shown(solution))];
    lines.extend(notes.iter().map(|note| format!("  note: {note}")));
    lines.extend(
        task.samples.is_empty().then(|| format!("  note: Add a case with `judge add {name}`.")),
    );
    lines.join("\n")
}
