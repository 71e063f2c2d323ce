//! Keeps a launcher small. Its peak memory is the least that Linux reports for any child of it,
//! and nearly all of that is code of the judge that a launcher never runs.

use std::fs::File;
use std::io::Write;

use libc::{c_int, c_void, dl_phdr_info};

pub fn shed_memory() {
    // Opened first, or the code that opens a file would be mapped in again.
    let Ok(mut peak) = File::options().write(true).open("/proc/self/clear_refs") else {
        return;
    };
    // SAFETY: the callback has the required signature, and ignores the null argument.
    unsafe { libc::dl_iterate_phdr(Some(shed_object), std::ptr::null_mut()) };
    // 5 asks for the peak to be reset to the current size.
    let _ = peak.write_all(b"5");
}

/// Called for the executable and for each shared library.
extern "C" fn shed_object(object: *mut dl_phdr_info, _size: usize, _data: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid description, with as many headers as it says.
    let (base, segments) = unsafe {
        let object = &*object;
        (object.dlpi_addr, std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()))
    };
    for segment in segments {
        if segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0 {
            let start = base.wrapping_add(segment.p_vaddr) as usize;
            shed_segment(start, start + segment.p_memsz as usize);
        }
    }
    0
}

fn shed_segment(start: usize, end: usize) {
    const PIECE: usize = 16 * 1024;
    // SAFETY: `sysconf` only returns a number.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let (start, end) = (start.next_multiple_of(page), end / page * page);
    let advise = |from: usize, to: usize, advice| {
        // SAFETY: the range lies in a segment that was never writable. It equals its file, so a
        // dropped page is read back when it is next needed.
        unsafe { libc::madvise(from as *mut c_void, to.saturating_sub(from), advice) };
    };
    // One page fault can map megabytes around it, but never beyond its own mapping. Giving every
    // other piece a harmless flag makes each piece a mapping.
    let piece = PIECE.max(page);
    for from in (start..end).step_by(2 * piece) {
        advise(from, end.min(from + piece), libc::MADV_DONTDUMP);
    }
    advise(start, end, libc::MADV_DONTNEED);
}
