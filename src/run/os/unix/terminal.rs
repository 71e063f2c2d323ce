//! The user's terminal.

use std::io;

use rustix::termios::{tcdrain, tcgetwinsize};

/// A terminal drops whatever is typed or pasted beyond this many bytes of a line.
pub const LONGEST_TYPED_LINE: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };

pub const END_OF_INPUT: &str = "Ctrl-D";

pub fn supports_ansi() -> bool {
    true
}

/// The width of the terminal on stdout or else on stderr, if either is a terminal.
pub fn terminal_width() -> Option<usize> {
    let sizes = [tcgetwinsize(io::stdout()), tcgetwinsize(io::stderr())];
    sizes.into_iter().flatten().map(|size| usize::from(size.ws_col)).find(|&width| width > 0)
}

/// Keeps the judge in the foreground from now on, if stdin is a terminal. Job control does not
/// reach a program, which would otherwise go on reading what is typed for the shell.
pub fn hold_foreground() {
    // In the background, this stops the judge until `fg`.
    if tcdrain(io::stdin()).is_ok() {
        // SAFETY: ignoring a signal runs none of our code.
        unsafe { libc::signal(libc::SIGTSTP, libc::SIG_IGN) };
    }
}
