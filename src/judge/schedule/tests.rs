//! The schedule, with workers that are only imagined.

use super::Task::{BuildHelpers, BuildSolution, Run};
use super::*;
use crate::shape::Random;

fn schedule(cases: &[usize], may_skip: bool) -> Schedule {
    Schedule::new(cases.iter().map(|&cases| Workload { cases, may_skip }))
}

impl Schedule {
    #[track_caller]
    fn expect(&mut self, entry: usize, task: Task) -> Step {
        let step = self.take().unwrap();
        assert_eq!((step.entry, step.task()), (entry, task));
        step
    }

    #[track_caller]
    fn expect_and_finish(&mut self, entry: usize, tasks: &[Task]) {
        for &task in tasks {
            let step = self.expect(entry, task);
            self.finish(step);
        }
    }

    fn reports(&mut self) -> Vec<(usize, Task)> {
        std::iter::from_fn(|| self.next_to_report()).map(|it| (it.entry, it.task())).collect()
    }
}

#[test]
fn one_worker_judges_each_problem_before_it_builds_the_next() {
    let mut schedule = schedule(&[2, 0, 1], false);
    schedule.expect_and_finish(0, &[BuildHelpers, BuildSolution, Run(0), Run(1)]);
    assert_eq!(schedule.reports().len(), 4);
    schedule.expect_and_finish(1, &[BuildHelpers, BuildSolution]);
    schedule.expect_and_finish(2, &[BuildHelpers, BuildSolution, Run(0)]);
    assert_eq!(schedule.take(), None);
}

#[test]
fn a_worker_builds_ahead_rather_than_wait_and_a_slow_later_build_delays_no_verdict() {
    let mut schedule = schedule(&[1, 1, 1], false);
    schedule.expect_and_finish(0, &[BuildHelpers]);
    let first_build = schedule.expect(0, BuildSolution);
    schedule.expect_and_finish(1, &[BuildHelpers]);
    let _never_finished = schedule.expect(1, BuildSolution);
    schedule.finish(first_build);
    schedule.expect_and_finish(0, &[Run(0)]);
    assert_eq!(
        schedule.reports(),
        [(0, BuildHelpers), (0, BuildSolution), (0, Run(0)), (1, BuildHelpers)]
    );
}

#[test]
fn workers_share_a_solution_whose_cases_may_be_skipped_only_when_nothing_else_is_left() {
    for (may_skip, second_worker) in [(false, (0, Run(1))), (true, (1, BuildHelpers))] {
        let mut schedule = schedule(&[3, 1], may_skip);
        schedule.expect_and_finish(0, &[BuildHelpers, BuildSolution]);
        schedule.expect(0, Run(0));
        schedule.expect(second_worker.0, second_worker.1);
    }
    let mut alone = schedule(&[2], true);
    alone.expect_and_finish(0, &[BuildHelpers, BuildSolution]);
    alone.expect(0, Run(0));
    alone.expect(0, Run(1));
}

#[test]
fn every_step_is_reported_once_and_in_order_however_the_workers_finish() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let cases = Vec::from_iter((0..random.below(6)).map(|_| random.below(5)));
        let (mut schedule, workers) = (schedule(&cases, seed % 2 == 0), 1 + random.below(4));
        let (mut running, mut reported) = (Vec::new(), Vec::new());
        loop {
            let free = workers - running.len();
            running.extend(std::iter::from_fn(|| schedule.take()).take(free));
            if running.is_empty() {
                break;
            }
            schedule.finish(running.swap_remove(random.below(running.len())));
            let reports = schedule.reports();
            assert!(running.iter().all(|step| !reports.contains(&(step.entry, step.task()))));
            reported.extend(reports);
        }
        let steps = |(entry, &count): (usize, &usize)| {
            BUILDS.into_iter().chain((0..count).map(Run)).map(move |task| (entry, task))
        };
        assert_eq!(reported, Vec::from_iter(cases.iter().enumerate().flat_map(steps)), "{seed}");
    }
}
