//! The user's terminal.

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
