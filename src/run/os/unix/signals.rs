//! Signals: turning Ctrl-C into an orderly stop, and naming the one that killed a program.

use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};
use std::{mem, ptr};

use libc::c_int;
use signal_hook::low_level;

const INTERRUPTS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

/// The first signal that asked this process to stop, or zero.
static INTERRUPT: AtomicI32 = AtomicI32::new(0);

/// From now on an interrupt cancels work instead of ending this process on the spot.
pub fn catch_interrupts() {
    const GRACE_SECONDS: u32 = 3;
    static CAUGHT: Once = Once::new();
    // `nohup` ignores SIGHUP on purpose.
    let wanted = |&signal: &c_int| signal != libc::SIGHUP || !is_ignored(signal);
    CAUGHT.call_once(|| {
        for signal in INTERRUPTS.into_iter().filter(wanted) {
            // SAFETY: the handler only swaps an atomic and calls `alarm`, which are both
            // async-signal-safe.
            let _ = unsafe {
                low_level::register(signal, move || {
                    if note_interrupt(signal) {
                        // Ends a process that never looks at the flag, as when a pipe is full.
                        libc::alarm(GRACE_SECONDS);
                    }
                })
            };
        }
    });
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut current);
        current.sa_sigaction == libc::SIG_IGN
    }
}

/// Nobody reads stdout any more, so stop as if SIGPIPE had arrived.
pub fn note_broken_pipe() {
    note_interrupt(libc::SIGPIPE);
}

/// Returns whether this is the first interrupt.
fn note_interrupt(signal: c_int) -> bool {
    INTERRUPT.compare_exchange(0, signal, Ordering::SeqCst, Ordering::SeqCst).is_ok()
}

pub fn interrupted() -> bool {
    INTERRUPT.load(Ordering::SeqCst) != 0
}

/// Re-raises the signal that was caught, if any, so that the calling shell stops too.
pub fn resume_interrupt() {
    let signal = INTERRUPT.load(Ordering::SeqCst);
    if signal != 0 {
        restore_default(signal);
        let _ = low_level::raise(signal);
        std::process::exit(128 + signal);
    }
}

pub(super) fn restore_default(signal: c_int) {
    // SAFETY: the default action runs none of our code, and a bad number is only an error.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

#[derive(Clone, Copy)]
pub(super) enum Blocked {
    All,
    None,
}

/// Sets which signals this thread leaves pending.
pub(super) fn block(blocked: Blocked) {
    // SAFETY: the new mask is a valid set, and the old one is not asked for.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &set_of(blocked), ptr::null_mut()) };
}

pub(super) fn set_of(blocked: Blocked) -> libc::sigset_t {
    // SAFETY: all zeros is a valid `sigset_t`, and each call is given a pointer to that local.
    unsafe {
        let mut set: libc::sigset_t = mem::zeroed();
        match blocked {
            Blocked::All => libc::sigfillset(&mut set),
            Blocked::None => libc::sigemptyset(&mut set),
        };
        set
    }
}

/// Whether a stack overflow can end a program with this signal.
pub fn may_be_stack_overflow(signal: c_int) -> bool {
    matches!(signal, libc::SIGSEGV | libc::SIGBUS)
}

pub fn describe(signal: c_int) -> String {
    let meaning = match signal {
        libc::SIGSEGV => " (segmentation fault)",
        libc::SIGABRT => " (aborted)",
        libc::SIGFPE => " (arithmetic error, such as division by zero)",
        libc::SIGBUS => " (bad memory access)",
        libc::SIGILL => " (illegal instruction)",
        libc::SIGTRAP => " (trap)",
        libc::SIGPIPE => " (broken pipe)",
        libc::SIGALRM => " (alarm)",
        _ => "",
    };
    match low_level::signal_name(signal) {
        Some(name) => format!("{name}{meaning}"),
        None => format!("signal {signal}"),
    }
}
