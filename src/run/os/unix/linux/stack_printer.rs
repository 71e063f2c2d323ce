//! No part of the judge: a library that is preloaded into the debug build of a Rust solution. It
//! prints the stack on SIGQUIT and exits.

use std::alloc::{GlobalAlloc, Layout};
use std::backtrace::Backtrace;
use std::sync::atomic::{AtomicUsize, Ordering};

const SIGQUIT: i32 = 3;
const STDERR: i32 = 2;
/// A deep recursion has far more frames than anyone reads.
const MAX_LINES: usize = 120;
const ARENA_BYTES: usize = 256 << 20;

extern "C" {
    fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    fn write(descriptor: i32, bytes: *const u8, length: usize) -> isize;
    fn _exit(status: i32) -> !;
}

/// The signal may arrive within `malloc`, so this library has its own memory, and never frees it.
struct Arena(AtomicUsize);

static mut MEMORY: [u8; ARENA_BYTES] = [0; ARENA_BYTES];

#[global_allocator]
static ARENA: Arena = Arena(AtomicUsize::new(0));

// SAFETY: each call hands out an aligned part of `MEMORY` that no other call does, or else null.
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let room = layout.size() + layout.align();
        let start = self.0.fetch_add(room, Ordering::Relaxed);
        if start + room > ARENA_BYTES {
            return std::ptr::null_mut();
        }
        let block = std::ptr::addr_of_mut!(MEMORY).cast::<u8>().add(start);
        block.add(block.align_offset(layout.align()))
    }

    unsafe fn dealloc(&self, _block: *mut u8, _layout: Layout) {}
}

#[used]
#[link_section = ".init_array"]
static ON_LOAD: extern "C" fn() = install;

extern "C" fn install() {
    // SAFETY: the handler has the signature that `signal` expects.
    unsafe { signal(SIGQUIT, print_stack) };
}

extern "C" fn print_stack(_signal: i32) {
    let stack = Backtrace::force_capture().to_string();
    let frames: String = stack.split_inclusive('\n').take(MAX_LINES).collect();
    let report = format!("\nSIGQUIT: stack\n{frames}");
    // SAFETY: the pointer and the length are `report`'s, and both calls are async-signal-safe.
    unsafe {
        write(STDERR, report.as_ptr(), report.len());
        _exit(1)
    }
}
