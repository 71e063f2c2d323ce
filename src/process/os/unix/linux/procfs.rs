//! Looking at a running job through /proc. Any process may vanish between two reads.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::files;
use crate::limits::{Bytes, Usage};

pub fn children(parent: Pid) -> Vec<Pid> {
    static KERNEL_LISTS_THEM: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*KERNEL_LISTS_THEM {
        let everyone = files::children(Path::new("/proc")).into_iter();
        return everyone
            .filter(|folder| Stat::read(folder).is_some_and(|stat| stat.parent == parent))
            .filter_map(|folder| parse_pid(folder.file_name()?.to_str()?))
            .collect();
    }
    let lists =
        threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    lists.collect::<String>().split_whitespace().filter_map(parse_pid).collect()
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// What the descendants of `root` are using.
pub fn living_usage(root: Pid) -> Usage {
    /// Up to here the other processes of a job are wrappers, made mostly of shared libraries.
    const WRAPPERS: Bytes = Bytes::mib(8);

    let family: Vec<(Pid, Stat)> = descendants(root)
        .into_iter()
        .filter_map(|pid| Some((pid, Stat::read(&folder(pid))?)))
        .collect();
    let resident = || family.iter().map(|(_, stat)| stat.resident.0);
    let largest = resident().max().unwrap_or(0);
    let mut memory = largest;
    if resident().sum::<u64>() - largest > WRAPPERS.0 {
        // A parent waiting in vfork has lent its memory to the child, which shows it again.
        let lends = |(pid, stat): &&(Pid, Stat)| {
            let borrows = |child: &Stat| child.parent == *pid && child.name == stat.name;
            stat.state == 'D' && family.iter().any(|(_, child)| borrows(child))
        };
        let owners = family.iter().filter(|member| !lends(member));
        memory = memory.max(owners.filter_map(|(pid, _)| proportional_size(*pid)).sum());
    }
    let cpu = family.iter().map(|(_, stat)| stat.cpu).sum();
    Usage { cpu, wall: Duration::ZERO, memory: Bytes(memory) }
}

/// Whether any descendant of `root` is running, or waiting for a core or the disk.
pub fn is_working(root: Pid) -> bool {
    let mut all_threads = descendants(root).into_iter().flat_map(threads);
    all_threads
        .any(|thread| Stat::read(&thread).is_some_and(|stat| matches!(stat.state, 'R' | 'D')))
}

/// Parents come before their children, so a child reaped meanwhile is not counted twice.
fn descendants(root: Pid) -> Vec<Pid> {
    let mut found = children(root);
    let mut visited = 0;
    while let Some(&pid) = found.get(visited) {
        found.extend(children(pid));
        visited += 1;
    }
    found
}

fn folder(pid: Pid) -> PathBuf {
    PathBuf::from(format!("/proc/{pid}"))
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    files::children(&folder(pid).join("task")).into_iter()
}

/// Resident bytes, with each shared page divided among its users. Slow for a large process.
fn proportional_size(pid: Pid) -> Option<u64> {
    let rollup = fs::read_to_string(folder(pid).join("smaps_rollup")).ok()?;
    let amount = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    let kib: u64 = amount.split_whitespace().next()?.parse().ok()?;
    Some(kib * 1024)
}

struct Stat {
    name: String,
    state: char,
    parent: Pid,
    /// Its own CPU time and that of the children it has waited for.
    cpu: Duration,
    resident: Bytes,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The name may hold anything, parentheses included.
        let (name, rest) = text.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<&str> = rest.split_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3);
        let count = |number: usize| field(number)?.parse::<u64>().ok();
        let ticks = (14..=17).map(count).sum::<Option<u64>>()?;
        Some(Self {
            name: name.to_owned(),
            state: field(3)?.chars().next()?,
            parent: parse_pid(field(4)?)?,
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            resident: Bytes(count(24)? * page_size() as u64),
        })
    }
}
