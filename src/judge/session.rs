//! Judges each selected problem's own solution.

use std::ops::ControlFlow;
use std::time::Instant;

use super::entry::Entry;
use super::scheduler::{self, Event, Slot};
use super::{Detail, Outcome, ProblemResult, Programs, duplicates};
use crate::build::Profile;
use crate::problem::{Selected, Selection};
use crate::run::Pool;
use crate::support::cache::Cache;
use crate::support::error::Result;

/// How many failures are shown in full. The others have only their line in the list.
pub const SCREENS: usize = 3;

pub struct Session {
    pub profile: Profile,
    pub fail_fast: bool,
    pub detail: Detail,
}

impl Session {
    pub fn judge(
        &self,
        pool: &mut Pool,
        cache: &Cache,
        selected: &Selected,
        mut observe: impl FnMut(&Event) + Send,
    ) -> Result<Outcome> {
        let (selections, started) = (&selected.problems, Instant::now());
        let programs_of = |problem| {
            Programs::new(problem, cache).with_profile(self.profile).with_detail(self.detail)
        };
        let programs = Vec::from_iter(selections.iter().map(|it| it.problem().map(programs_of)));
        let entries =
            Vec::from_iter(selections.iter().zip(&programs).map(|(selection, programs)| {
                programs.as_ref().map(|programs| self.entry(selection, programs))
            }));
        let slots =
            Vec::from_iter(selections.iter().zip(&entries).map(|(selection, entry)| match entry {
                Ok(entry) => Slot::Entry(entry),
                Err(error) => Slot::Unloaded { name: &selection.name, error },
            }));
        let mut problems = scheduler::judge(pool, &slots, &mut |event| {
            observe(&event);
            let verdict = match event {
                Event::Problem { result, .. } => result.verdict(),
                Event::Case(case) => case.verdict,
            };
            let stops = self.fail_fast && !verdict.is_pass();
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        self.name_failing_tests(pool, &slots, &mut problems)?;

        let wanted: usize = selections.iter().map(|selection| selection.cases().count()).sum();
        let judged: usize = problems.iter().map(|problem| problem.cases.len()).sum();
        let (not_run, elapsed) = (wanted - judged, started.elapsed());
        let (not_judged, covers_folder) = (selected.not_judged.clone(), selected.covers_folder);
        Ok(Outcome { detail: self.detail, problems, not_run, not_judged, covers_folder, elapsed })
    }

    /// A problem's groups decide which cases run, unless the user has.
    fn entry<'a>(&self, selection: &Selection, programs: &'a Programs) -> Entry<'a> {
        let problem = programs.problem;
        if problem.scoring.has_groups() && !selection.is_filtered && !self.fail_fast {
            Entry::in_contest(programs, None, duplicates::originals(problem))
        } else {
            Entry::on_cases(programs, selection.indices.clone())
        }
    }

    /// That can take long, so it is done only for the failures that get a screen.
    fn name_failing_tests(
        &self,
        pool: &mut Pool,
        slots: &[Slot],
        problems: &mut [ProblemResult],
    ) -> Result<()> {
        let mut failures = Vec::new();
        for (&slot, problem) in slots.iter().zip(problems) {
            let Slot::Entry(entry) = slot else { continue };
            let cases = problem.indices.iter().zip(&mut problem.cases);
            let failed = cases.filter(|(_, case)| !case.verdict.is_pass());
            failures.extend(failed.map(|(&index, case)| (entry, index, case)));
        }
        failures.truncate(if self.detail == Detail::Everything { usize::MAX } else { SCREENS });
        let named = pool.map(&failures, |runner, (entry, index, case)| {
            entry.with_failing_test(runner, *index, case)
        })?;
        failures.into_iter().zip(named).for_each(|((_, _, case), named)| *case = named);
        Ok(())
    }
}
