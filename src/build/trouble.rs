//! Telling a compiler that could not do its work from a source that does not compile.

use super::compilation::Compilation;
use crate::support::error::{Error, Result};
use crate::support::files::{TextFile, os};
use crate::support::limits::Bytes;
use crate::support::text::{matches_pattern, shown};

const DISK_FULL: &[&str] =
    &["*No space left on device*", "*Disk quota exceeded*", "*not enough space on the disk*"];

/// What rustup and compiler drivers say when a part of the toolchain is missing.
const INCOMPLETE_TOOLCHAIN: &[&str] = &[
    "error: toolchain * is not installed*",
    "error: override toolchain * is not installed*",
    "error: custom toolchain * is not installed*",
    "error: invalid toolchain name*",
    "error: could not download *",
    "error: rustup could not choose *",
    "error: '*' is not installed for the toolchain *",
    "error: linker `*` not found",
    "error[E0463]: can't find crate for `std`",
    "*: fatal error: cannot execute *",
    "collect2: fatal error: cannot find *",
    "mise ERROR *",
];

impl Compilation<'_> {
    /// An error if the machine is to blame for these messages of the compiler's.
    pub fn check_machine(&self, errors: &str) -> Result<()> {
        let path = shown(&self.target.source.path);
        // Compilers quote the source, which may have any words in it.
        let source = TextFile::clean(&self.target.source.path).read_to_string().unwrap_or_default();
        let says = |patterns: &[&str]| {
            let is_in =
                |text: &str, pattern: &str| text.lines().any(|line| matches_pattern(pattern, line));
            patterns
                .iter()
                .any(|pattern| is_in(errors, pattern) && !is_in(&source, &format!("*{pattern}*")))
        };
        if !self.staging().exists() {
            return Err(Error::new(format!(
                "the judge's cache was removed while {path} was compiled"
            ))
            .help("judge it again"));
        }
        // On a full disk, a linker that maps its output into memory dies of SIGBUS with no message.
        let is_nearly_full =
            os::free_space(self.staging()).is_some_and(|free| free < Bytes::mib(64).0);
        if says(DISK_FULL) || (is_nearly_full && says(&["*Bus error*"])) {
            return Err(Error::new(format!("the disk is too full to compile {path}\n{errors}"))
                .help(format!("free some space for {}", shown(&self.cache.builds()))));
        }
        if says(INCOMPLETE_TOOLCHAIN) {
            return Err(Error::missing_tool(format!(
                "the toolchain for {path} is not installed in full\n{errors}"
            ))
            .help("install what that message names"));
        }
        Ok(())
    }
}
