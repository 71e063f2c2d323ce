//! Noticing that the judge was started with its stdout closed.
//!
//! Before `main`, Rust's runtime opens the null device in place of a closed standard stream, and
//! every write then succeeds. Only code that the loader runs even earlier can tell.

use std::sync::atomic::{AtomicBool, Ordering};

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
