//! Inspecting a running job through /proc. Any process may vanish between two reads.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

use crate::run::os::Activity;
use crate::run::os::platform::tree::UsageSample;
use crate::support::files;
use crate::support::limits::Bytes;
use crate::support::text::matches_any;

pub fn children(parent: Pid) -> Vec<Pid> {
    static HAS_CHILDREN_FILE: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*HAS_CHILDREN_FILE {
        let all_processes = files::children(Path::new("/proc")).into_iter();
        return all_processes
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
pub fn sample(root: Pid) -> UsageSample {
    /// Up to this total, the processes beside the largest are taken for wrappers. They are not
    /// counted, since their memory is mostly shared libraries.
    const WRAPPER_ALLOWANCE: Bytes = Bytes::mib(8);

    let processes: Vec<(Pid, Stat)> = descendants(root)
        .into_iter()
        .filter_map(|pid| Some((pid, Stat::read(&folder(pid))?)))
        .collect();
    let resident = || processes.iter().map(|(_, stat)| stat.resident.0);
    let largest = resident().max().unwrap_or(0);
    let mut memory = largest;
    if resident().sum::<u64>() - largest > WRAPPER_ALLOWANCE.0 {
        // A parent waiting in vfork shares its memory with the child, and must not count twice.
        let is_in_vfork = |(pid, stat): &&(Pid, Stat)| {
            let shares_memory = |child: &Stat| child.parent == *pid && child.name == stat.name;
            stat.state == 'D' && processes.iter().any(|(_, child)| shares_memory(child))
        };
        let owners = processes.iter().filter(|member| !is_in_vfork(member));
        memory = memory.max(owners.filter_map(|(pid, _)| proportional_size(*pid)).sum());
    }
    UsageSample {
        cpu: processes.iter().map(|(_, stat)| stat.own_cpu + stat.reaped_cpu).sum(),
        memory: Bytes(memory),
        own_cpu: processes.iter().map(|(pid, stat)| (*pid, stat.own_cpu)).collect(),
    }
}

/// What the descendants of `root` are doing.
pub fn activity(root: Pid) -> Activity {
    let all_threads = descendants(root).into_iter().flat_map(threads);
    let live_threads: Vec<(char, PathBuf)> = all_threads
        .filter_map(|thread| Some((Stat::read(&thread)?.state, thread)))
        .filter(|(state, _)| *state != 'Z')
        .collect();
    // With no live thread, the launcher has yet to start the program or to report its exit.
    if live_threads.is_empty() || live_threads.iter().any(|(state, _)| matches!(state, 'R' | 'D')) {
        return Activity::Working;
    }
    // The name of the kernel function in which a thread sleeps, or 0 if the kernel hides it.
    let may_read = |(state, thread): &(char, PathBuf)| {
        let function = fs::read_to_string(thread.join("wchan")).unwrap_or_else(|_| "0".into());
        *state == 'S' && matches_any("*pipe_read* pipe_wait* *poll* *select* 0", &function)
    };
    if live_threads.iter().any(may_read) { Activity::Reading } else { Activity::Waiting }
}

/// A thread of this process that is running, or waiting for a core.
pub fn running_thread(process: Pid) -> Option<Pid> {
    let is_running = |thread: &PathBuf| Stat::read(thread).is_some_and(|stat| stat.state == 'R');
    parse_pid(threads(process).find(is_running)?.file_name()?.to_str()?)
}

/// The bytes written by `parent` and by the children that it has waited for.
pub fn bytes_written(parent: Pid) -> Option<u64> {
    read_counter(&folder(parent).join("io"), "wchar:")
}

fn read_counter(file: &Path, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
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
    Some(read_counter(&folder(pid).join("smaps_rollup"), "Pss:")? * 1024)
}

struct Stat {
    name: String,
    state: char,
    parent: Pid,
    own_cpu: Duration,
    /// The CPU time of the children that the process has waited for.
    reaped_cpu: Duration,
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
        let cpu = |user: usize, system: usize| {
            let ticks = count(user)? + count(system)?;
            Some(Duration::from_millis(ticks * 1000 / system_constant(libc::_SC_CLK_TCK)))
        };
        Some(Self {
            name: name.to_owned(),
            state: field(3)?.chars().next()?,
            parent: parse_pid(field(4)?)?,
            own_cpu: cpu(14, 15)?,
            reaped_cpu: cpu(16, 17)?,
            resident: Bytes(count(24)? * system_constant(libc::_SC_PAGESIZE)),
        })
    }
}

fn system_constant(name: libc::c_int) -> u64 {
    // SAFETY: the call takes only an integer.
    (unsafe { libc::sysconf(name) }) as u64
}
