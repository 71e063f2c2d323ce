//! Turning Ctrl-C into an orderly stop, and naming the exception that ended a program.

use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};
use std::thread;
use std::time::Duration;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

/// The exit status for the interrupt that was received, or zero if there has been none.
static INTERRUPT: AtomicI32 = AtomicI32::new(0);

/// From now on Ctrl-C, Ctrl-Break and closing the window cancel work instead of ending this
/// process.
pub fn catch_interrupts() {
    /// Runs on a thread of its own.
    extern "system" fn handle(_event: u32) -> i32 {
        const GRACE: Duration = Duration::from_secs(3);
        note_interrupt(STATUS_CONTROL_C_EXIT);
        // Ends a process that never looks at the flag, as when a pipe is full.
        thread::sleep(GRACE);
        std::process::exit(STATUS_CONTROL_C_EXIT)
    }
    static CAUGHT: Once = Once::new();
    // SAFETY: the handler is a plain function, which lives as long as the process.
    CAUGHT.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(handle), 1) });
}

/// Nobody reads stdout any more, so stop.
pub fn note_broken_pipe() {
    note_interrupt(crate::support::verdict::Status::Broken as i32);
}

fn note_interrupt(status: i32) {
    let _ = INTERRUPT.compare_exchange(0, status, Ordering::SeqCst, Ordering::SeqCst);
}

pub fn interrupted() -> bool {
    INTERRUPT.load(Ordering::SeqCst) != 0
}

/// Exits with the status of the interrupt that was caught, if any, so that the shell stops too.
pub fn resume_interrupt() {
    if interrupted() {
        std::process::exit(INTERRUPT.load(Ordering::SeqCst));
    }
}

/// Whether a stack overflow can end a program with this exception.
pub fn may_be_stack_overflow(exception: i32) -> bool {
    matches!(exception as u32, 0xC000_0005 | 0xC000_00FD)
}

pub fn describe(exception: i32) -> String {
    let meaning = match exception as u32 {
        0x8000_0003 => " (breakpoint)",
        0xC000_0005 => " (access violation)",
        0xC000_001D | 0xC000_0096 => " (illegal instruction, or a failed check of --debug)",
        0xC000_008E..=0xC000_0093 | 0xC000_0095 => " (arithmetic error)",
        0xC000_0094 => " (integer division by zero)",
        0xC000_00FD => " (stack overflow)",
        0xC000_0135 | 0xC000_0139 => {
            " (a DLL is missing, or another compiler's comes first on PATH)"
        }
        0xC000_0374 => " (heap corruption)",
        0xC000_0409 => " (aborted)",
        0xE06D_7363 => " (uncaught C++ exception)",
        _ => "",
    };
    format!("exception {exception:#010X}{meaning}")
}
