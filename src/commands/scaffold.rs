//! Creates cases, and checks new names. Nothing that exists is ever replaced.

use std::path::{Path, PathBuf};

use super::parse::is_command;
use crate::load::naming;
use crate::problem::{CaseName, Cases};
use crate::support::error::{Error, Result};
use crate::support::files;

/// Writes `NAME.in` and `NAME.out` below `folder`. Returns the input's path.
pub fn create_case(
    folder: &Path,
    name: &CaseName,
    input: &[u8],
    expected: Option<&[u8]>,
) -> Result<PathBuf> {
    let [input_path, expected_path] = ["in", "out"].map(|kind| name.file_in(folder, kind));
    files::create(&input_path, input)?;
    if let Some(expected) = expected {
        files::create(&expected_path, expected).inspect_err(|_| files::remove(&input_path))?;
    }
    Ok(input_path)
}

/// Like [`create_case`], under the first free name `WORD-N`. If a concurrent process takes that
/// name first, the next name is tried.
pub fn create_numbered_case(
    cases: &Cases,
    word: &str,
    input: &[u8],
    expected: Option<&[u8]>,
) -> Result<(CaseName, PathBuf)> {
    let is_taken = |name: &CaseName| {
        ["in", "out"]
            .iter()
            .any(|kind| name.file_in(&cases.folder, kind).symlink_metadata().is_ok())
    };
    let mut names = cases.free_names(word);
    loop {
        let name = names.next().unwrap_or_default();
        match create_case(&cases.folder, &name, input, expected) {
            Err(_) if is_taken(&name) => {}
            created => return created.map(|path| (name, path)),
        }
    }
}

/// Checks one level of the name of a new problem or case.
pub fn check_name(name: &str) -> Result<()> {
    let is_forbidden = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    if name.trim().is_empty()
        || name.starts_with('-')
        || naming::is_hidden_or_backup(name)
        || name.contains(is_forbidden)
        || (cfg!(windows) && files::is_reserved_on_windows(name))
    {
        return Err(Error::new(format!("{name:?} cannot be used as a name")).help(
            "use letters, digits, `-` and `_`, start with a letter or a digit, \
             and avoid devices such as `con`",
        ));
    }
    Ok(())
}

/// Checks the name of a new case, which may lie in folders.
pub fn check_case_name(name: &str) -> Result<CaseName> {
    name.split('/').try_for_each(check_name)?;
    if naming::classify(&format!("{name}.in")).is_none_or(|file| file.case != name) {
        return Err(Error::new(format!("{name:?} cannot be used as a name")).help(
            "a folder called in, out, input or output marks the kind of its files; choose another",
        ));
    }
    Ok(CaseName::new(name))
}

/// Whether a new problem should not have this name: `judge NAME` would run a command, and
/// problems/common is for shared code.
pub fn is_reserved(name: &str) -> bool {
    is_command(name) || name == "common"
}
