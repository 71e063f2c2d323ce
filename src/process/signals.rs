//! Signals: turning Ctrl-C into an orderly stop, and naming the one that killed a program.

use std::sync::atomic::{AtomicI32, Ordering};

use libc::c_int;

pub(super) const INTERRUPTS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

static INTERRUPT: AtomicI32 = AtomicI32::new(0);

/// From now on an interrupt cancels work instead of ending the judge on the spot.
pub fn catch_interrupts() {
    extern "C" fn on_interrupt(signal: c_int) {
        const GRACE_SECONDS: u32 = 3;
        if INTERRUPT.swap(signal, Ordering::SeqCst) == 0 {
            // SAFETY: `alarm` is async-signal-safe. SIGALRM ends a judge that cannot reach its
            // next look at the flag, such as one blocked on a full pipe.
            unsafe { libc::alarm(GRACE_SECONDS) };
        }
    }
    for signal in INTERRUPTS {
        // `nohup` ignores SIGHUP on purpose.
        if handle(signal, on_interrupt) == libc::SIG_IGN && signal == libc::SIGHUP {
            set_disposition(signal, libc::SIG_IGN);
        }
    }
}

/// Nobody reads stdout any more, so stop as if SIGPIPE had arrived.
pub fn note_broken_pipe() {
    note_interrupt(libc::SIGPIPE);
}

pub(super) fn note_interrupt(signal: c_int) {
    let _ = INTERRUPT.compare_exchange(0, signal, Ordering::SeqCst, Ordering::SeqCst);
}

pub fn interrupted() -> bool {
    INTERRUPT.load(Ordering::SeqCst) != 0
}

/// Dies of the signal that was caught, if any, so that the calling shell knows to stop too.
pub fn resume_interrupt() {
    let signal = INTERRUPT.load(Ordering::SeqCst);
    if signal != 0 {
        set_disposition(signal, libc::SIG_DFL);
        // SAFETY: raising a signal touches no memory.
        unsafe { libc::raise(signal) };
        std::process::exit(128 + signal);
    }
}

/// Installs a handler, which must be async-signal-safe, and returns the previous disposition.
pub(super) fn handle(signal: c_int, handler: extern "C" fn(c_int)) -> libc::sighandler_t {
    set_disposition(signal, handler as libc::sighandler_t)
}

pub(super) fn set_disposition(signal: c_int, action: libc::sighandler_t) -> libc::sighandler_t {
    // SAFETY: every caller passes SIG_DFL, SIG_IGN or an async-signal-safe handler.
    unsafe { libc::signal(signal, action) }
}

pub(super) fn describe(signal: c_int) -> String {
    let known = match signal {
        libc::SIGSEGV => "SIGSEGV (segmentation fault)",
        libc::SIGABRT => "SIGABRT (aborted)",
        libc::SIGFPE => "SIGFPE (arithmetic error, such as division by zero)",
        libc::SIGBUS => "SIGBUS (bad memory access)",
        libc::SIGILL => "SIGILL (illegal instruction)",
        libc::SIGTRAP => "SIGTRAP (trap)",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGINT => "SIGINT",
        libc::SIGHUP => "SIGHUP",
        libc::SIGPIPE => "SIGPIPE (broken pipe)",
        libc::SIGALRM => "SIGALRM (alarm)",
        _ => return format!("signal {signal}"),
    };
    known.to_owned()
}
