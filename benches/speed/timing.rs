//! Times several ways of doing one job in alternation, so that noise hits them all alike.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

pub fn command(program: &str, args: &[&str], folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(args).current_dir(folder).stdout(Stdio::null());
    command
}

/// A run that fails would be timed doing the wrong work, so it ends the benchmark.
pub fn run(command: &mut Command) {
    let status = command.status().unwrap();
    assert!(status.success(), "{command:?} failed with {status}");
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

struct Competitor<'a> {
    title: &'a str,
    target: Option<f64>,
    work: Box<dyn FnMut() + 'a>,
}

/// The first competitor is the baseline.
pub struct Race<'a>(Vec<Competitor<'a>>);

impl<'a> Race<'a> {
    pub fn against(title: &'a str, baseline: impl FnMut() + 'a) -> Self {
        Self(Vec::new()).add(title, None, baseline)
    }

    pub fn add(mut self, title: &'a str, target: Option<f64>, work: impl FnMut() + 'a) -> Self {
        self.0.push(Competitor { title, target, work: Box::new(work) });
        self
    }

    pub fn command(self, title: &'a str, target: Option<f64>, mut command: Command) -> Self {
        self.add(title, target, move || run(&mut command))
    }

    pub fn peer(self, title: &'a str, command: Option<Command>) -> Self {
        match command {
            Some(command) => self.command(title, None, command),
            None => self,
        }
    }

    /// Prints each competitor's median time, and the median of its ratios to the baseline's time in
    /// the same round. One more round comes first, to warm the caches.
    pub fn report(mut self, rounds: usize) {
        let mut round =
            || self.0.iter_mut().map(|competitor| seconds(&mut competitor.work)).collect();
        let times: Vec<Vec<f64>> = (0..=rounds).map(|_| round()).collect();
        for (at, Competitor { title, target, .. }) in self.0.iter().enumerate() {
            let millis = median(times[1..].iter().map(|round| round[at] * 1000.0));
            let ratio = median(times[1..].iter().map(|round| round[at] / round[0]));
            match target {
                _ if at == 0 => println!("\n{title:<52}{millis:>7.0} ms"),
                None => println!("  {title:<50}{millis:>7.0} ms{ratio:>8.2}"),
                Some(target) => {
                    let miss = if ratio > *target { "  missed" } else { "" };
                    println!("  {title:<50}{millis:>7.0} ms{ratio:>8.2}{target:>8.2}{miss}");
                }
            }
        }
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
