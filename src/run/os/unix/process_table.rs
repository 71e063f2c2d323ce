//! Following a program's processes on a system where the launcher cannot adopt orphans.
//!
//! A process belongs to the program if it is in the program's group, was seen at an earlier tick,
//! or descends from one that belongs. Only macOS uses this, but it makes no system call, so its
//! tests run on every Unix.

use std::time::Duration;

use rustix::process::Pid;

use super::tree::UsageSample;
use crate::run::os::Activity;
use crate::support::limits::Bytes;

/// What the system can be asked. The lists include zombies.
pub trait ProcessTable {
    fn children(&self, parent: Pid) -> Vec<Pid>;
    fn group(&self, leader: Pid) -> Vec<Pid>;
    /// `None` if the process is gone, or may not be inspected.
    fn process(&self, pid: Pid) -> Option<Process>;
    /// Whether the process is known to have no thread that runs or waits for a core.
    fn is_asleep(&self, pid: Pid) -> bool;
}

#[derive(Clone, Copy, Default)]
pub struct Process {
    /// The time of its start, in any unit, which tells it from a later process with the same pid.
    pub started: u64,
    pub has_ended: bool,
    pub own_cpu: Duration,
    /// The CPU time of the children that the process has waited for.
    pub reaped_cpu: Duration,
    /// With compressed pages, and without shared libraries or the blocks that malloc has freed.
    pub footprint: Bytes,
    /// It is still known once the process has ended, until that is reaped.
    pub peak_footprint: Bytes,
}

pub struct Descendants<T> {
    table: T,
    leader: Pid,
    /// As they were when last seen.
    members: Vec<(Pid, Process)>,
}

impl<T: ProcessTable + Default> Descendants<T> {
    pub fn of(leader: Pid) -> Self {
        let table = T::default();
        // The leader can leave its own group, so it is known from the start.
        let members = table.process(leader).map(|process| (leader, process)).into_iter().collect();
        Self { table, leader, members }
    }

    pub fn sample(&mut self) -> UsageSample {
        self.refresh();
        let largest = self
            .members
            .iter()
            .map(|(_, process)| process.peak_footprint)
            .max()
            .unwrap_or_default();
        let total = Bytes(self.alive().map(|(_, process)| process.footprint.0).sum());
        UsageSample {
            cpu: self.members.iter().map(|(_, process)| process.own_cpu + process.reaped_cpu).sum(),
            memory: largest.max(total),
            own_cpu: self.members.iter().map(|(pid, process)| (*pid, process.own_cpu)).collect(),
        }
    }

    /// Every live process, since the death of a parent would hide its children.
    pub fn next_to_kill(&mut self, _has_children: bool) -> Vec<Pid> {
        self.refresh();
        self.alive().map(|(pid, _)| *pid).collect()
    }

    fn alive(&self) -> impl Iterator<Item = &(Pid, Process)> {
        self.members.iter().filter(|(_, process)| !process.has_ended)
    }

    fn refresh(&mut self) {
        let is_same_process = |(pid, seen): &&(Pid, Process)| {
            self.table.process(*pid).is_some_and(|now| now.started == seen.started)
        };
        let known = self.members.iter().filter(is_same_process).map(|(pid, _)| *pid);
        self.members = with_descendants(&self.table, known.chain(self.table.group(self.leader)));
    }
}

/// What the program that the launcher `root` runs is doing. Waiting for stdin cannot be told from
/// any other sleep.
pub fn activity(table: &impl ProcessTable, root: Pid) -> Activity {
    let leaders = table.children(root);
    let groups = leaders.iter().flat_map(|&leader| table.group(leader));
    let mut members = with_descendants(table, leaders.iter().copied().chain(groups));
    members.retain(|(_, process)| !process.has_ended);
    if !members.is_empty() {
        let all_sleep = members.iter().all(|(pid, _)| table.is_asleep(*pid));
        return if all_sleep { Activity::Reading } else { Activity::Working };
    }
    // The launcher has yet to start the program or to report its exit, unless the system refuses to
    // answer, as it may in a sandbox.
    let is_hidden = |pid: &Pid| table.process(*pid).is_none();
    if is_hidden(&root) { Activity::Unknown } else { Activity::Working }
}

/// Each process once. Older ones come first, so a child reaped meanwhile is not counted twice.
fn with_descendants(
    table: &impl ProcessTable,
    roots: impl Iterator<Item = Pid>,
) -> Vec<(Pid, Process)> {
    let mut queue: std::collections::VecDeque<Pid> = roots.collect();
    let mut found: Vec<(Pid, Process)> = Vec::new();
    while let Some(pid) = queue.pop_front() {
        if found.iter().all(|(known, _)| *known != pid)
            && let Some(process) = table.process(pid)
        {
            found.push((pid, process));
            queue.extend(table.children(pid));
        }
    }
    found
}

pub fn ticks_to_duration(ticks: u64, ticks_per_second: u64) -> Option<Duration> {
    let nanos = (u128::from(ticks) * 1_000_000_000).checked_div(ticks_per_second.into())?;
    Some(Duration::from_nanos(nanos.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const LAUNCHD: i32 = 1;
    const LAUNCHER: i32 = 5;
    const LEADER: i32 = 10;

    struct Row {
        parent: i32,
        group: i32,
        is_asleep: bool,
        process: Process,
    }

    struct Table(BTreeMap<i32, Row>);

    impl Default for Table {
        fn default() -> Self {
            let mut table = Self(BTreeMap::new());
            table.start(LAUNCHER, LAUNCHD, LAUNCHER);
            table.start(LEADER, LAUNCHER, LEADER);
            table
        }
    }

    impl Table {
        /// Each process has used a second, and has 10 MiB after a peak of 12.
        fn start(&mut self, pid: i32, parent: i32, group: i32) -> &mut Row {
            let process = Process {
                own_cpu: Duration::from_secs(1),
                peak_footprint: Bytes::mib(12),
                footprint: Bytes::mib(10),
                ..Process::default()
            };
            self.0.insert(pid, Row { parent, group, is_asleep: true, process });
            self.row(pid)
        }

        fn row(&mut self, pid: i32) -> &mut Row {
            self.0.get_mut(&pid).unwrap()
        }

        fn select(&self, is_wanted: impl Fn(&Row) -> bool) -> Vec<Pid> {
            self.0.iter().filter(|(_, row)| is_wanted(row)).map(|(&id, _)| pid(id)).collect()
        }
    }

    impl ProcessTable for Table {
        fn children(&self, parent: Pid) -> Vec<Pid> {
            self.select(|row| pid(row.parent) == parent)
        }

        fn group(&self, leader: Pid) -> Vec<Pid> {
            self.select(|row| pid(row.group) == leader)
        }

        fn process(&self, pid: Pid) -> Option<Process> {
            Some(self.0.get(&pid.as_raw_pid())?.process)
        }

        fn is_asleep(&self, pid: Pid) -> bool {
            self.0[&pid.as_raw_pid()].is_asleep
        }
    }

    fn pid(id: i32) -> Pid {
        Pid::from_raw(id).unwrap()
    }

    #[test]
    fn orphans_are_found_by_group_or_from_memory_and_a_reused_pid_is_spared() {
        let mut descendants = Descendants::<Table>::of(pid(LEADER));
        descendants.table.start(11, LAUNCHD, LEADER);
        descendants.table.start(12, LEADER, 12);
        descendants.table.start(13, LEADER, 13);
        descendants.table.start(99, LAUNCHD, 99);
        assert_eq!(descendants.next_to_kill(true), [10, 11, 12, 13].map(pid));

        descendants.table.0.remove(&LEADER);
        descendants.table.row(11).process.has_ended = true;
        descendants.table.row(12).parent = LAUNCHD;
        descendants.table.start(13, LAUNCHD, 13).process.started = 1;
        descendants.table.start(14, 12, 14);
        assert_eq!(descendants.next_to_kill(false), [12, 14].map(pid));
    }

    #[test]
    fn footprints_add_up_and_a_zombie_has_only_its_time_and_its_peak() {
        let mut descendants = Descendants::<Table>::of(pid(LEADER));
        assert_eq!(descendants.sample().memory, Bytes::mib(12));
        descendants.table.start(11, LEADER, LEADER).process.reaped_cpu = Duration::from_secs(4);
        descendants.table.start(12, LEADER, LEADER).process.has_ended = true;
        let sample = descendants.sample();
        assert_eq!((sample.cpu.as_secs(), sample.memory), (7, Bytes::mib(20)));
        descendants.table.row(12).process.peak_footprint = Bytes::mib(30);
        assert_eq!(descendants.sample().memory, Bytes::mib(30));
    }

    #[test]
    fn a_program_works_while_any_of_its_processes_does() {
        let mut table = Table::default();
        assert_eq!(activity(&table, pid(LAUNCHER)), Activity::Reading);
        table.start(11, LAUNCHD, LEADER).is_asleep = false;
        assert_eq!(activity(&table, pid(LAUNCHER)), Activity::Working);
        table.row(11).process.has_ended = true;
        assert_eq!(activity(&table, pid(LAUNCHER)), Activity::Reading);
        table.row(LEADER).process.has_ended = true;
        assert_eq!(activity(&table, pid(LAUNCHER)), Activity::Working);
        table.0.clear();
        assert_eq!(activity(&table, pid(LAUNCHER)), Activity::Unknown);
    }

    #[test]
    fn ticks_are_converted_at_the_machines_rate() {
        let day = Duration::from_secs(86_400);
        assert_eq!(ticks_to_duration(3, 24_000_000), Some(Duration::from_nanos(125)));
        assert_eq!(ticks_to_duration(86_400_000_000_000, 1_000_000_000), Some(day));
        assert_eq!(ticks_to_duration(1, 0), None);
    }
}
