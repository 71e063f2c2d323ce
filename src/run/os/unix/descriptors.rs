//! The limit on open files, and descriptors that were inherited by accident.

use std::path::Path;
use std::sync::LazyLock;

use libc::c_int;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::support::files;

/// The soft limit with which the judge was started, and which programs get too.
pub static SHELL_LIMIT: LazyLock<Option<u64>> =
    LazyLock::new(|| getrlimit(Resource::Nofile).current);

/// A worker needs about 13 descriptors, and a shell on macOS allows only 256.
pub fn allow_more_open_files() {
    /// The most that every version of macOS accepts.
    const WANTED: u64 = 10_240;
    if SHELL_LIMIT.is_some_and(|limit| limit < WANTED) {
        limit_open_files(WANTED);
    }
}

/// Sets the soft limit, as far as the hard limit allows.
pub fn limit_open_files(wanted: u64) {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(wanted)));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
}

/// Closes every descriptor but the standard streams. macOS marks a new pipe close-on-exec in a
/// second call, so a copy of the judge can inherit another thread's pipe, whose reader would then
/// never see the end of file.
///
/// # Safety
///
/// The process must have one thread, and must not have opened anything that is still open.
pub unsafe fn close_inherited() {
    let entries = files::children(Path::new("/dev/fd"));
    let numbers = entries.iter().filter_map(|path| path.file_name()?.to_str()?.parse().ok());
    for descriptor in numbers.filter(|&descriptor: &c_int| descriptor > 2) {
        // SAFETY: nothing owns it. The listing's own descriptor is closed already, and so fails.
        unsafe { libc::close(descriptor) };
    }
}
