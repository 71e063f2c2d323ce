//! The stages of the work on a package, each of which shows its progress.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::context::Context;
use crate::run::Runner;
use crate::support::error::Result;
use crate::tools::package::Package;

#[derive(Clone, Copy)]
pub enum Stage {
    Generating,
    Building,
    Validating,
    Timing,
    Judging,
}

impl Stage {
    /// The results of `work` on each step, in order.
    pub fn run<'s, S: Sync, T: Send>(
        self,
        context: &mut Context,
        package: &Package,
        steps: &'s [S],
        work: impl Fn(&mut Runner, &'s S) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (console, name, total) = (context.console, &package.problem.name, steps.len());
        let show =
            |done| console.progress(format!("{name}: {}, {done} of {total}", self.activity()));
        let done = AtomicUsize::new(0);
        show(0);
        context.pool.map(steps, |runner, step| {
            let result = work(runner, step);
            show(done.fetch_add(1, Ordering::Relaxed) + 1);
            result
        })
    }

    fn activity(self) -> &'static str {
        match self {
            Self::Generating => "generating test files",
            Self::Building => "compiling",
            Self::Validating => "validating inputs",
            Self::Timing => "timing the accepted submissions",
            Self::Judging => "judging",
        }
    }
}
