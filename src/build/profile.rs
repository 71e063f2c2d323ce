//! The two ways to build and run a solution.

use std::ffi::OsString;

use crate::support::limits::{Bytes, Limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// As an online judge builds.
    Judge,
    /// With run-time checks, and room for them in the limits.
    Debug,
}

impl Profile {
    pub fn relax(self, limits: Limits) -> Limits {
        match self {
            Self::Judge => limits,
            Self::Debug => Limits {
                time: limits.time * 10,
                memory: Bytes(limits.memory.0 * 4 + Bytes::mib(512).0),
                stack: Bytes(limits.stack.0 * 4),
                ..limits
            },
        }
    }

    pub(super) fn environment(self, macros: &[String]) -> Vec<(OsString, OsString)> {
        let variables: &[_] = match self {
            // Contest programs leak on purpose, also when the user's own flags have a sanitizer.
            Self::Judge => &[("RUST_BACKTRACE", "0"), ("ASAN_OPTIONS", "detect_leaks=0")],
            Self::Debug => &[
                ("RUST_BACKTRACE", "1"),
                // A failed library check aborts, and only the stack trace tells from which line.
                // A search or a comparison that ends early must not check its whole string.
                (
                    "ASAN_OPTIONS",
                    "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:\
                     strict_memcmp=0:intercept_strstr=0:intercept_memmem=0",
                ),
                ("UBSAN_OPTIONS", "print_stacktrace=1"),
                ("PYTHONFAULTHANDLER", "1"),
            ],
        };
        // NumPy would start a thread for each core, and the time of every thread counts.
        let one_thread = ("OMP_NUM_THREADS", "1");
        variables
            .iter()
            .copied()
            .chain(macros.iter().map(|name| (name.as_str(), "1")))
            .chain([one_thread])
            .map(|(name, value)| (name.into(), value.into()))
            .collect()
    }
}
