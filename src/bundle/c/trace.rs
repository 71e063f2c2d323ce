//! Which files the preprocessor really entered, and from which lines.

use std::path::{Path, PathBuf};

use crate::support::files::os::path_from_bytes;

/// The line number given to a header that `-include` or `-imacros` forced.
pub const FORCED: usize = 0;

/// One pass of the preprocessor through one file.
#[derive(Default)]
pub struct Visit {
    pub path: PathBuf,
    pub includes: Vec<Include>,
    /// The pass produced code or a macro, which a second pass through a guarded header does not.
    pub has_effect: bool,
}

/// An `#include` that the preprocessor followed.
pub struct Include {
    /// The line on which the directive ends, or [`FORCED`].
    pub line: usize,
    pub visit: Visit,
}

/// A line of the form `# LINE "FILE" FLAGS`.
struct Marker {
    line: usize,
    file: Vec<u8>,
    first_flag: Option<u8>,
}

const ENTERS: u8 = b'1';
const RETURNS: u8 = b'2';

/// Reads the line markers in the output of `-E -dD`.
pub fn parse(output: &[u8], source: &Path, base: &Path) -> Visit {
    let mut current = Visit { path: source.to_owned(), ..Visit::default() };
    let mut includers = Vec::new();
    for line in output.split(|&byte| byte == b'\n') {
        let Some(marker) = Marker::parse(line) else {
            current.has_effect |= !line.trim_ascii().is_empty();
            continue;
        };
        if marker.first_flag == Some(ENTERS) {
            includers.push(current);
            current = Visit { path: base.join(path_from_bytes(&marker.file)), ..Visit::default() };
        } else if marker.first_flag == Some(RETURNS)
            && let Some(includer) = includers.pop()
        {
            let finished = std::mem::replace(&mut current, includer);
            current.has_effect |= finished.has_effect;
            if is_pseudo_file(finished.path.file_name().unwrap_or_default().as_encoded_bytes()) {
                current.includes.extend(finished.includes);
            } else if is_pseudo_file(&marker.file) {
                current.includes.push(Include { line: FORCED, visit: finished });
            } else {
                current
                    .includes
                    .push(Include { line: marker.line.saturating_sub(1), visit: finished });
            }
        }
    }
    includers.into_iter().next().unwrap_or(current)
}

/// Whether a name is like `<built-in>` or `<command line>`, which Clang enters like real files.
fn is_pseudo_file(name: &[u8]) -> bool {
    name.starts_with(b"<")
}

impl Marker {
    fn parse(text: &[u8]) -> Option<Self> {
        let text = text.strip_prefix(b"# ")?;
        let (number, rest) = text.split_at(text.iter().position(|&byte| byte == b' ')?);
        let line = str::from_utf8(number).ok()?.parse().ok()?;
        let mut rest = rest.strip_prefix(b" \"")?;
        let mut file = Vec::new();
        loop {
            let (byte, after) = match rest {
                [b'"', flags @ ..] => {
                    return Some(Self { line, file, first_flag: flags.get(1).copied() });
                }
                [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                    ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
                }
                [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
                [] => return None,
            };
            file.push(byte);
            rest = after;
        }
    }
}
