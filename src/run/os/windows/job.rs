//! A job object: the processes of one program, to be measured and killed together.

use std::collections::HashMap;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{FILETIME, WAIT_OBJECT_0};
use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetExitCodeProcess, GetThreadTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    PROCESS_SYNCHRONIZE, PROCESS_VM_READ, WaitForSingleObject,
};

use super::spawn::Child;
use super::{checked, owned};
use crate::run::End;
use crate::support::limits::{Bytes, Usage};

/// An empty job, which kills its processes when it is closed and lets none show a crash dialog.
pub fn create() -> io::Result<OwnedHandle> {
    // SAFETY: with no attributes the new handle is ours alone, and no child inherits it.
    let job = unsafe { owned(CreateJobObjectW(ptr::null(), ptr::null())) }?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the structure is the one that this class takes, and its size is given.
    checked(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
    })?;
    Ok(job)
}

pub struct ProcessTree {
    job: OwnedHandle,
    leader: Child,
    /// The other processes that were alive at the last check. An open handle prevents id reuse.
    others: HashMap<u32, OwnedHandle>,
    peak: Bytes,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; 256],
}

impl ProcessTree {
    pub fn new(job: OwnedHandle, leader: Child) -> Self {
        Self { job, leader, others: HashMap::new(), peak: Bytes(0) }
    }

    /// How the leader ended, if it does so within `timeout`.
    pub fn leader_end(&self, timeout: Duration) -> Option<End> {
        /// The exit codes that mean an exception. Those above them are small negative numbers.
        const EXCEPTIONS: std::ops::Range<u32> = 0x8000_0000..0xF000_0000;
        if !has_ended(&self.leader.process, timeout) {
            return None;
        }
        let mut code = 0;
        // SAFETY: the handle is open, and the pointer is to a local.
        unsafe { GetExitCodeProcess(self.leader.process.as_raw_handle(), &mut code) };
        Some(if EXCEPTIONS.contains(&code) {
            End::Signalled(code as i32)
        } else {
            End::Exited(code as i32)
        })
    }

    /// The CPU time and the peak memory so far. Both can still be read once the processes have
    /// ended.
    pub fn measure(&mut self) -> Usage {
        /// Up to this total, the processes beside the largest are taken for wrappers. They are not
        /// counted, since their memory is mostly shared libraries.
        const WRAPPER_ALLOWANCE: Bytes = Bytes::mib(16);
        self.find_others();
        let counters: Vec<_> =
            self.others.values().chain([&self.leader.process]).filter_map(memory_of).collect();
        let sizes = || counters.iter().map(|counters| counters.WorkingSetSize as u64);
        let (total, largest) = (sizes().sum::<u64>(), sizes().max().unwrap_or(0));
        let peaks = counters.iter().map(|counters| counters.PeakWorkingSetSize as u64);
        self.peak = Bytes(
            peaks
                .chain((total - largest > WRAPPER_ALLOWANCE.0).then_some(total))
                .fold(self.peak.0, u64::max),
        );
        self.others.retain(|_, process| !has_ended(process, Duration::ZERO));
        // Wine does no accounting for a job, so the main thread's time serves as a lower bound.
        let accounting = self.accounting();
        let ticks = ((accounting.TotalUserTime + accounting.TotalKernelTime) as u64)
            .max(cpu_ticks(&self.leader.main_thread));
        Usage { cpu: Duration::from_nanos(ticks * 100), memory: self.peak, wall: Duration::ZERO }
    }

    /// Returns when no process is left.
    pub fn kill(&mut self) {
        self.find_others();
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        self.find_others();
        // Termination is asynchronous, and a dying process still has its files open.
        for process in self.others.values().chain([&self.leader.process]) {
            has_ended(process, Duration::from_secs(10));
        }
    }

    fn find_others(&mut self) {
        const ACCESS: u32 =
            PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
        // SAFETY: this class fills in that structure, as far as there is room.
        let list = unsafe {
            self.query(
                JobObjectBasicProcessIdList,
                ProcessIds { assigned: 0, listed: 0, ids: [0; 256] },
            )
        };
        for id in list.ids.iter().take(list.listed as usize).map(|&id| id as u32) {
            if id != self.leader.id && !self.others.contains_key(&id) {
                // SAFETY: the result is null or a new handle.
                self.others.extend(
                    unsafe { owned(OpenProcess(ACCESS, 0, id)) }.map(|process| (id, process)),
                );
            }
        }
    }

    fn accounting(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: this class fills in that structure.
        unsafe {
            self.query(
                JobObjectBasicAccountingInformation,
                JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default(),
            )
        }
    }

    /// On failure, `info` is returned unchanged.
    ///
    /// # Safety
    ///
    /// `T` must be the plain structure that belongs to `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, mut info: T) -> T {
        // SAFETY: the handle is open, and no more is written than the size that is given.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut info).cast(),
                size_of::<T>() as u32,
                ptr::null_mut(),
            )
        };
        info
    }
}

fn has_ended(process: &OwnedHandle, timeout: Duration) -> bool {
    // SAFETY: the handle stays open while it is waited for.
    unsafe {
        WaitForSingleObject(process.as_raw_handle(), timeout.as_millis() as u32) == WAIT_OBJECT_0
    }
}

fn memory_of(process: &OwnedHandle) -> Option<PROCESS_MEMORY_COUNTERS> {
    let (mut counters, size) =
        (PROCESS_MEMORY_COUNTERS::default(), size_of::<PROCESS_MEMORY_COUNTERS>() as u32);
    // SAFETY: the handle is open, and the pointer is to a local of that size.
    checked(unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) })
        .ok()
        .map(|()| counters)
}

/// A thread's CPU time, in units of 100 ns.
fn cpu_ticks(thread: &OwnedHandle) -> u64 {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the pointers are to locals.
    unsafe {
        GetThreadTimes(thread.as_raw_handle(), &mut created, &mut ended, &mut kernel, &mut user)
    };
    [kernel, user]
        .iter()
        .map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime))
        .sum()
}
