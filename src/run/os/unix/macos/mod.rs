//! The calls that inspect processes on macOS. What is made of their answers is in
//! [`process_table`](super::process_table), which is tested on every Unix.
//!
//! None needs root for a process of the same user. Any process may vanish between two calls.

use std::ffi::CStr;
use std::io::{self, PipeReader};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{mem, ptr};

use libc::{c_int, c_void, pid_t};
use rustix::process::Pid;

pub use super::fork::spawn as spawn_vfork;

use super::process_table::{self, Process, ProcessTable, ticks_to_duration};
use crate::run::os::Activity;
use crate::support::limits::Bytes;

pub type Descendants = process_table::Descendants<Libproc>;

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn grow_pipe_buffer(_pipe: &PipeReader) {}

/// Opening `/dev/stdin` only copies the descriptor, which stays read-only.
pub fn protect_input(
    input: std::fs::File,
    _idle_limit: std::time::Duration,
) -> io::Result<std::fs::File> {
    Ok(input)
}

/// An orphan always goes to launchd, so [`Descendants`] has to remember it.
pub fn adopt_orphans() {}

pub fn activity(root: Pid) -> Activity {
    process_table::activity(&Libproc, root)
}

/// A thread has no pid of its own here.
pub fn running_thread(_process: Pid) -> Option<Pid> {
    None
}

/// Unknown, since the system counts only what goes to a disk.
pub fn bytes_written(_root: Pid) -> Option<u64> {
    None
}

pub fn performance_cores() -> Option<NonZeroUsize> {
    NonZeroUsize::new(sysctl_number(c"hw.perflevel0.logicalcpu")? as usize)
}

#[derive(Default)]
pub struct Libproc;

impl ProcessTable for Libproc {
    fn children(&self, parent: Pid) -> Vec<Pid> {
        list_pids(libc::proc_listchildpids, parent)
    }

    fn group(&self, leader: Pid) -> Vec<Pid> {
        list_pids(libc::proc_listpgrppids, leader)
    }

    fn process(&self, pid: Pid) -> Option<Process> {
        // Under Rosetta `mach_timebase_info` gives the wrong rate for these ticks.
        static TICKS_PER_SECOND: LazyLock<Option<u64>> =
            LazyLock::new(|| sysctl_number(c"hw.tbfrequency"));
        // SAFETY: all zeros is a valid `rusage_info_v4`, which is the struct of this flavour. In
        // spite of the parameter's type, the call takes the address of the struct itself.
        let (status, used) = unsafe {
            let mut used: libc::rusage_info_v4 = mem::zeroed();
            let address = (&raw mut used).cast();
            (libc::proc_pid_rusage(pid.as_raw_pid(), libc::RUSAGE_INFO_V4, address), used)
        };
        let cpu = |user: u64, system: u64| ticks_to_duration(user + system, (*TICKS_PER_SECOND)?);
        (status == 0).then_some(Process {
            started: used.ri_proc_start_abstime,
            has_ended: used.ri_proc_exit_abstime != 0,
            own_cpu: cpu(used.ri_user_time, used.ri_system_time)?,
            reaped_cpu: cpu(used.ri_child_user_time, used.ri_child_system_time)?,
            footprint: Bytes(used.ri_phys_footprint),
            peak_footprint: Bytes(used.ri_lifetime_max_phys_footprint),
        })
    }

    fn is_asleep(&self, pid: Pid) -> bool {
        const SIZE: c_int = size_of::<libc::proc_taskinfo>() as c_int;
        // SAFETY: all zeros is a valid `proc_taskinfo`, and the call writes at most SIZE bytes.
        let (written, task) = unsafe {
            let mut task: libc::proc_taskinfo = mem::zeroed();
            let address = (&raw mut task).cast();
            (libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, address, SIZE), task)
        };
        // A new executable waits for the malware scan before its first instruction. exec keeps every
        // count of calls and faults, but not the memory: until the loader has run, only the page
        // with the arguments is resident.
        let has_begun = task.pti_resident_size > 256 * 1024;
        // A thread that waits for a core counts as running.
        written == SIZE && has_begun && task.pti_numrunning == 0
    }
}

type ListPids = unsafe extern "C" fn(pid_t, *mut c_void, c_int) -> c_int;

fn list_pids(list: ListPids, of: Pid) -> Vec<Pid> {
    let mut pids: Vec<pid_t> = vec![0; 64];
    loop {
        let size = size_of_val(&pids[..]) as c_int;
        // SAFETY: both listing calls write at most `size` bytes. They return a count of pids.
        let count = unsafe { list(of.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
        match usize::try_from(count).unwrap_or(0) {
            count if count >= pids.len() => pids.resize(count * 4, 0),
            count => return pids[..count].iter().copied().filter_map(Pid::from_raw).collect(),
        }
    }
}

/// A value of 32 or 64 bits. Every Mac is little-endian, so either can be read into a `u64`.
fn sysctl_number(name: &CStr) -> Option<u64> {
    let (mut value, mut size) = (0_u64, size_of::<u64>());
    // SAFETY: the name ends in a NUL, at most `size` bytes are written, and no new value is given.
    let status = unsafe {
        libc::sysctlbyname(name.as_ptr(), (&raw mut value).cast(), &mut size, ptr::null_mut(), 0)
    };
    (status == 0).then_some(value)
}
