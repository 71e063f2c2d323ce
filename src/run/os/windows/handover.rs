//! A stand-in gives its stdin and stdout to the judge, by naming them in a file.

use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, process, ptr, thread};

use windows_sys::Win32::Foundation::{
    DUPLICATE_CLOSE_SOURCE, DUPLICATE_SAME_ACCESS, DuplicateHandle,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE};

use super::{StdioHandle, checked, owned};
use crate::support::files;

const PAUSE: Duration = Duration::from_millis(1);

/// The judge's side. The stand-in ends when this is dropped.
pub struct Handover(PathBuf);

impl Handover {
    pub fn open(scratch: &Path) -> io::Result<Self> {
        Ok(Self(scratch.join(files::unique_name())))
    }

    pub fn address(&self) -> &Path {
        &self.0
    }

    /// The stand-in's stdin and stdout, if it comes in time.
    pub fn take(&mut self, timeout: Duration) -> io::Result<Option<[StdioHandle; 2]>> {
        let text = fs::read_to_string(&self.0).unwrap_or_default();
        let numbers = Vec::from_iter(text.split_whitespace().flat_map(str::parse::<usize>));
        let (&[id, stdin, stdout], true) = (&numbers[..], text.ends_with('\n')) else {
            thread::sleep(timeout.min(PAUSE));
            return Ok(None);
        };
        // SAFETY: the call takes no pointers, and gives a new handle or null.
        let stand_in = unsafe { owned(OpenProcess(PROCESS_DUP_HANDLE, 0, id as u32)) }?;
        let moved = |theirs: usize| {
            let (mut ours, options) =
                (ptr::null_mut(), DUPLICATE_SAME_ACCESS | DUPLICATE_CLOSE_SOURCE);
            let (source, theirs) = (stand_in.as_raw_handle(), ptr::without_provenance_mut(theirs));
            // SAFETY: `ours` outlives the call, which makes it a new handle that nothing else owns.
            unsafe {
                checked(DuplicateHandle(
                    source,
                    theirs,
                    GetCurrentProcess(),
                    &mut ours,
                    0,
                    0,
                    options,
                ))?;
                owned(ours)
            }
        };
        Ok(Some([moved(stdin)?, moved(stdout)?]))
    }
}

impl Drop for Handover {
    fn drop(&mut self) {
        files::remove(&self.0);
    }
}

/// The stand-in's side. Returns when the judge has no more use for it.
pub fn hand_over(address: &Path) -> io::Result<()> {
    let [stdin, stdout] =
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle()].map(|it| it.addr());
    fs::write(address, format!("{} {stdin} {stdout}\n", process::id()))?;
    while address.exists() {
        thread::sleep(10 * PAUSE);
    }
    Ok(())
}
