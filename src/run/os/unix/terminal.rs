//! The user's terminal, and the judge's own stdout.

use std::sync::atomic::{AtomicBool, Ordering};

/// A terminal drops whatever is typed or pasted beyond this many bytes of a line.
pub const LONGEST_TYPED_LINE: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

pub const END_OF_INPUT: &str = "Ctrl-D";

/// Keeps the judge in the foreground from now on, if stdin is a terminal. Job control does not
/// reach a program, which would otherwise go on reading what is typed for the shell.
pub fn hold_foreground() {
    // SAFETY: the call takes only a descriptor. In the background, it stops the judge until `fg`.
    if unsafe { libc::tcdrain(libc::STDIN_FILENO) } == 0 {
        // SAFETY: ignoring a signal runs none of our code.
        unsafe { libc::signal(libc::SIGTSTP, libc::SIG_IGN) };
    }
}

/// Before `main`, Rust's runtime opens the null device in place of a closed stdout, and every write
/// then succeeds. Only code that the loader runs even earlier can tell.
static WAS_CLOSED: AtomicBool = AtomicBool::new(false);

// SAFETY: the loader calls each function in this section once, and this one needs no runtime.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static AT_LOAD: extern "C" fn() = check_stdout;

extern "C" fn check_stdout() {
    // SAFETY: asking for a descriptor's flags touches no memory, whether or not it is open.
    let flags = unsafe { libc::fcntl(libc::STDOUT_FILENO, libc::F_GETFD) };
    WAS_CLOSED.store(flags == -1, Ordering::Relaxed);
}

pub fn stdout_is_closed() -> bool {
    WAS_CLOSED.load(Ordering::Relaxed)
}
