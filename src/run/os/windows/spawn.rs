//! Creating a process that is in its job from its first instruction, and that inherits its three
//! standard streams and no other handle.
//!
//! It starts suspended, and then joins the job. A packaged program, such as the Store's Python, first
//! gets a job of its package's, which fails if it has another already while a second copy runs.

use std::ffi::{OsString, c_void};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::sync::Once;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation, TRUE};
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::AssignProcessToJobObject;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, CREATE_UNICODE_ENVIRONMENT,
    CreateProcessW, DeleteProcThreadAttributeList, EXTENDED_STARTUPINFO_PRESENT,
    IDLE_PRIORITY_CLASS, InitializeProcThreadAttributeList, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
    PROCESS_INFORMATION, ResumeThread, STARTF_USESTDHANDLES, STARTUPINFOEXW, STARTUPINFOW,
    TerminateProcess, UpdateProcThreadAttribute,
};

use super::command_line::{command_line, environment, wide};
use super::{StdioHandle, checked, owned};

pub struct Child {
    pub id: u32,
    pub process: OwnedHandle,
    pub main_thread: OwnedHandle,
}

/// Without a `job`, the process runs in the background and outlives the judge.
pub fn spawn(
    argv: &[OsString],
    variables: &[(OsString, OsString)],
    folder: &Path,
    stdio: [&StdioHandle; 3],
    job: Option<&OwnedHandle>,
) -> io::Result<Child> {
    static NO_DIALOGS: Once = Once::new();
    NO_DIALOGS.call_once(|| {
        // SAFETY: this only sets a mode of the process, which its children inherit.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    });

    let (executable, line) = command_line(argv)?;
    let executable = wide(executable.as_os_str())?;
    let mut line = wide(&line)?;
    let environment = environment(variables)?;
    let folder = wide(std::path::absolute(folder)?.as_os_str())?;
    let [stdin, stdout, stderr] = stdio.map(inheritable_copy);
    let copies = [stdin?, stdout?, stderr?];
    let handles = copies.each_ref().map(AsRawHandle::as_raw_handle);
    let mut attributes = Attributes::inheriting(&handles)?;
    let startup = STARTUPINFOEXW {
        StartupInfo: STARTUPINFOW {
            cb: size_of::<STARTUPINFOEXW>() as u32,
            dwFlags: STARTF_USESTDHANDLES,
            hStdInput: handles[0],
            hStdOutput: handles[1],
            hStdError: handles[2],
            ..STARTUPINFOW::default()
        },
        lpAttributeList: attributes.as_pointer(),
    };
    // SAFETY: the call takes no argument, and returns zero if there is no console.
    let has_console = unsafe { GetConsoleCP() } != 0;
    // Sharing the judge's console is faster than a new one. A new process group blocks Ctrl-C.
    let console_flags = match job {
        Some(_) if has_console => CREATE_NEW_PROCESS_GROUP,
        Some(_) => CREATE_NO_WINDOW,
        None => CREATE_NO_WINDOW | IDLE_PRIORITY_CLASS,
    };
    let flags = console_flags
        | CREATE_SUSPENDED
        | EXTENDED_STARTUPINFO_PRESENT
        | CREATE_UNICODE_ENVIRONMENT;
    let mut created = PROCESS_INFORMATION::default();
    // SAFETY: every string ends in a zero, the command line may be written to, and all of them and
    // the attributes outlive the call. On success, both handles are open and ours.
    let child = unsafe {
        checked(CreateProcessW(
            executable.as_ptr(),
            line.as_mut_ptr(),
            ptr::null(),
            ptr::null(),
            TRUE,
            flags,
            environment.as_ptr().cast(),
            folder.as_ptr(),
            (&raw const startup).cast(),
            &mut created,
        ))?;
        Child {
            id: created.dwProcessId,
            process: owned(created.hProcess)?,
            main_thread: owned(created.hThread)?,
        }
    };
    resume_in(job, &child).map(|()| child)
}

/// A process that cannot be put in the job, or resumed, is ended.
fn resume_in(job: Option<&OwnedHandle>, child: &Child) -> io::Result<()> {
    let (process, thread) = (child.process.as_raw_handle(), child.main_thread.as_raw_handle());
    // SAFETY: all three handles are open, and the process has yet to run.
    unsafe {
        job.map_or(Ok(()), |job| checked(AssignProcessToJobObject(job.as_raw_handle(), process)))
            .and_then(|()| checked((ResumeThread(thread) != u32::MAX).into()))
            .inspect_err(|_| _ = TerminateProcess(process, 1))
    }
}

fn inheritable_copy(stream: &StdioHandle) -> io::Result<StdioHandle> {
    let copy = stream.try_clone()?;
    // SAFETY: the handle is open, and only its flag changes.
    checked(unsafe {
        SetHandleInformation(copy.as_raw_handle(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)
    })?;
    Ok(copy)
}

/// A list of attributes, which points into the handles that it was made from.
struct Attributes<'a> {
    memory: Vec<usize>,
    _handles: std::marker::PhantomData<&'a [HANDLE]>,
}

impl<'a> Attributes<'a> {
    fn inheriting(handles: &'a [HANDLE]) -> io::Result<Self> {
        let (count, mut size) = (1, 0);
        // SAFETY: with no list, the call only says how large one has to be.
        unsafe { InitializeProcThreadAttributeList(ptr::null_mut(), count, 0, &mut size) };
        let mut memory = vec![0_usize; size.div_ceil(size_of::<usize>())];
        // SAFETY: the memory is as large as was asked for.
        checked(unsafe {
            InitializeProcThreadAttributeList(memory.as_mut_ptr().cast(), count, 0, &mut size)
        })?;
        let mut attributes = Self { memory, _handles: std::marker::PhantomData };
        let (list, kind) = (attributes.as_pointer(), PROC_THREAD_ATTRIBUTE_HANDLE_LIST as usize);
        let (value, size) = (handles.as_ptr().cast(), size_of_val(handles));
        // SAFETY: the list has room for this attribute, and cannot outlive its handles.
        checked(unsafe {
            UpdateProcThreadAttribute(list, 0, kind, value, size, ptr::null_mut(), ptr::null())
        })?;
        Ok(attributes)
    }

    fn as_pointer(&mut self) -> *mut c_void {
        self.memory.as_mut_ptr().cast()
    }
}

impl Drop for Attributes<'_> {
    fn drop(&mut self) {
        // SAFETY: the list was initialised, and is not used again.
        unsafe { DeleteProcThreadAttributeList(self.as_pointer()) };
    }
}
