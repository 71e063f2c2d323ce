//! Turns the line ends of Windows and of old Macs into LF, a chunk at a time.

pub struct LineEndCleaner {
    keeps_crlf: bool,
    /// Unknown until a chunk has a line break.
    style: Option<LineEnd>,
    /// The last chunk ended in a CR, which may be the first half of a CRLF.
    has_pending_cr: bool,
}

#[derive(Clone, Copy)]
enum LineEnd {
    /// With or without a CR before it. Any other CR is data.
    Lf,
    LoneCr,
}

impl LineEndCleaner {
    pub fn new(keeps_crlf: bool) -> Self {
        Self { keeps_crlf, style: None, has_pending_cr: false }
    }
    /// Returns whether any line end was changed.
    pub fn clean(&mut self, chunk: &mut Vec<u8>, is_last: bool) -> bool {
        if std::mem::take(&mut self.has_pending_cr) {
            chunk.insert(0, b'\r');
        }
        self.has_pending_cr = !is_last && chunk.pop_if(|last| *last == b'\r').is_some();
        if self.style.is_none() && chunk.contains(&b'\n') {
            self.style = Some(LineEnd::Lf);
        }
        if !chunk.contains(&b'\r') {
            return false;
        }
        match self.style.get_or_insert(LineEnd::LoneCr) {
            LineEnd::Lf => !self.keeps_crlf && crlf_to_lf(chunk),
            LineEnd::LoneCr => {
                chunk.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
                true
            }
        }
    }
}

/// Returns whether there were any. The loop uses no iterator, so that it is quick unoptimised too.
fn crlf_to_lf(chunk: &mut Vec<u8>) -> bool {
    let (length, bytes) = (chunk.len(), chunk.as_mut_slice());
    let (mut at, mut kept, mut previous) = (0, 0, 0);
    while at < length {
        let byte = bytes[at];
        kept -= ((byte == b'\n') & (previous == b'\r')) as usize;
        bytes[kept] = byte;
        (at, kept, previous) = (at + 1, kept + 1, byte);
    }
    chunk.truncate(kept);
    kept < length
}
