//! The list of files that a compiler read, in Makefile syntax.

use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::Inputs;
use crate::support::files::os::path_from_bytes;

/// Adds what the list at `depfile` names, and returns those files. They are relative to `base`.
pub fn read_into(inputs: &mut Inputs, depfile: &Path, base: &Path) -> Vec<PathBuf> {
    let makefile = fs::read(depfile).unwrap_or_default();
    let files: Vec<PathBuf> = prerequisites(&makefile).iter().map(|path| base.join(path)).collect();
    inputs.is_incomplete |= files.is_empty();
    files.iter().for_each(|file| inputs.add_reported(file.clone()));
    // rustc adds the variables that `env!` and `option_env!` asked for.
    let text = String::from_utf8_lossy(&makefile);
    let variables =
        text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    inputs.variables.extend(variables.map(str::to_owned));
    files
}

/// What the rules depend on.
fn prerequisites(makefile: &[u8]) -> Vec<PathBuf> {
    let (mut paths, mut word, mut is_after_colon) = (Vec::new(), Vec::new(), false);
    let mut text = [makefile, b"\n"].concat();
    text.retain(|&byte| byte != b'\r');
    let mut rest = text.as_slice();
    loop {
        rest = match rest {
            [] => return paths,
            [b'\\', byte @ (b' ' | b'\t' | b'#' | b':'), after @ ..]
            | [b'$', byte @ b'$', after @ ..] => {
                word.push(*byte);
                after
            }
            [b'#', ..] if !is_after_colon && word.is_empty() => {
                &rest[rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())..]
            }
            [b':', b' ', after @ ..] if !is_after_colon => {
                (word, is_after_colon) = (Vec::new(), true);
                after
            }
            [b'\\', b'\n', after @ ..] | [b' ' | b'\n', after @ ..] => {
                paths.extend((is_after_colon && !word.is_empty()).then(|| path_from_bytes(&word)));
                word.clear();
                is_after_colon &= rest[0] != b'\n';
                after
            }
            [byte, after @ ..] => {
                word.push(*byte);
                after
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_may_be_escaped_and_continued() {
        let makefile = b"/t/main: A.\\ Two\\ Sum.cpp \\\n ../x\\#$$.h\n\nx.h:\n\
              # a: b\nother: 1:\\ a.h \\\r\n C:\\b.h\r\n";
        assert_eq!(
            prerequisites(makefile),
            ["A. Two Sum.cpp", "../x#$.h", "1: a.h", "C:\\b.h"].map(Path::new)
        );
    }
}
