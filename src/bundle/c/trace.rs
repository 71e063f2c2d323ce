//! Which files the preprocessor really entered, and from which lines.

use std::path::{Path, PathBuf};

use crate::files::os::path_from_bytes;

/// One pass of the preprocessor through one file.
#[derive(Default)]
pub struct Visit {
    pub path: PathBuf,
    /// Each with the line on which its `#include` ends. Those that `-include` forced have line 0.
    pub entered: Vec<(usize, Visit)>,
    /// It gave code or a macro, which a second pass through a guarded header does not.
    pub has_effect: bool,
}

/// Reads the line markers in the output of `-E -dD`: `# LINE "FILE" FLAGS`, where the flag 1 enters
/// a file and 2 returns to one.
pub fn parse(output: &[u8], source: &Path, base: &Path) -> Visit {
    let mut open = vec![Visit { path: source.to_owned(), ..Visit::default() }];
    for line in output.split(|&byte| byte == b'\n') {
        match marker(line) {
            Some((_, name, Some(b'1'))) => {
                open.push(Visit { path: base.join(path_from_bytes(&name)), ..Visit::default() })
            }
            Some((number, name, Some(b'2'))) if open.len() > 1 => {
                let (Some(left), Some(includer)) = (open.pop(), open.last_mut()) else { break };
                includer.has_effect |= left.has_effect;
                // Clang treats its own definitions and the command line as files.
                if left
                    .path
                    .file_name()
                    .is_some_and(|name| name.as_encoded_bytes().starts_with(b"<"))
                {
                    includer.entered.extend(left.entered);
                } else {
                    includer.entered.push((
                        if name.starts_with(b"<") { 0 } else { number.saturating_sub(1) },
                        left,
                    ));
                }
            }
            Some(_) => {}
            None => open
                .last_mut()
                .into_iter()
                .for_each(|visit| visit.has_effect |= !line.trim_ascii().is_empty()),
        }
    }
    open.swap_remove(0)
}

fn marker(line: &[u8]) -> Option<(usize, Vec<u8>, Option<u8>)> {
    let line = line.strip_prefix(b"# ")?;
    let (number, rest) = line.split_at(line.iter().position(|&byte| byte == b' ')?);
    let (mut name, mut rest) = (Vec::new(), rest.strip_prefix(b" \"")?);
    loop {
        let (byte, after) = match rest {
            [b'"', flags @ ..] => {
                return Some((
                    str::from_utf8(number).ok()?.parse().ok()?,
                    name,
                    flags.get(1).copied(),
                ));
            }
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
            [] => return None,
        };
        name.push(byte);
        rest = after;
    }
}
