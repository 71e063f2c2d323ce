//! The stack that a program really gets.
//!
//! On Linux it comes from a resource limit. Windows has no such limit, and macOS caps it at 64 MiB,
//! so there the size is linked into each program that the judge can link.

use crate::run::stack_ceiling;
use crate::support::limits::Bytes;

pub const IS_LINKED: bool = cfg!(any(windows, target_os = "macos"));

/// What a compiler links with.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Linker {
    Apple,
    MinGw { is_32_bit: bool },
    Msvc { is_32_bit: bool },
}

impl Default for Linker {
    fn default() -> Self {
        Self::new(false, false)
    }
}

impl Linker {
    pub fn new(is_msvc: bool, is_32_bit: bool) -> Self {
        match (cfg!(target_os = "macos"), is_msvc) {
            (true, _) => Self::Apple,
            (false, true) => Self::Msvc { is_32_bit },
            (false, false) => Self::MinGw { is_32_bit },
        }
    }

    fn largest_stack(self) -> Bytes {
        Bytes::mib(match self {
            // It refuses more for Apple silicon.
            Self::Apple => 512,
            // Every thread reserves this much, and a 32-bit program has only 2 GiB of addresses.
            Self::MinGw { is_32_bit: true } | Self::Msvc { is_32_bit: true } => 256,
            Self::MinGw { .. } | Self::Msvc { .. } => 1024,
        })
    }

    /// `prefix` passes an option through the compiler to Microsoft's linker.
    pub fn stack_option(self, wanted: Bytes, prefix: &str) -> String {
        const APPLE_PAGE: u64 = 16 * 1024;
        let Bytes(bytes) = wanted.min(self.largest_stack());
        match self {
            Self::Apple => format!("-Wl,-stack_size,{:#x}", bytes.next_multiple_of(APPLE_PAGE)),
            Self::MinGw { .. } => format!("-Wl,--stack,{bytes}"),
            Self::Msvc { .. } => format!("{prefix}/STACK:{bytes}"),
        }
    }
}

/// A stack that is smaller than the limits promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SmallStack {
    CappedAt(Bytes),
    /// Whoever linked the executable chose its size.
    BuiltIn,
}

impl SmallStack {
    /// `None` if the program gets all the stack that is `wanted`. `judge_links` says whether the
    /// judge runs its linker, as it does for C, C++ and Rust.
    pub fn of(wanted: Bytes, judge_links: bool) -> Option<Self> {
        let ceiling = match judge_links && IS_LINKED {
            true => Some(Linker::default().largest_stack()),
            false => stack_ceiling(),
        };
        match ceiling {
            Some(ceiling) => (ceiling < wanted).then_some(Self::CappedAt(ceiling)),
            None => Some(Self::BuiltIn),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apples_linker_is_given_whole_pages_in_hex_and_no_more_than_it_takes() {
        for (wanted, size) in [
            (Bytes::mib(256), "0x10000000"),
            (Bytes::mib(2048), "0x20000000"),
            (Bytes(16 * 1024 + 1), "0x8000"),
        ] {
            assert_eq!(Linker::Apple.stack_option(wanted, ""), format!("-Wl,-stack_size,{size}"));
        }
    }
}
