//! Command lines and environments, in the forms that `CreateProcessW` takes.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::SHELL;
use crate::run::inherited_variables;
use crate::support::text::matches_any;

/// Encodes text as NUL-terminated UTF-16.
pub fn wide(text: &OsStr) -> io::Result<Vec<u16>> {
    let units: Vec<u16> = text.encode_wide().chain([0]).collect();
    match units.iter().filter(|&&unit| unit == 0).count() {
        1 => Ok(units),
        _ => Err(io::Error::other("its command line contains a NUL character")),
    }
}

/// The executable, and the whole command line. A batch file is run by the shell.
pub fn command_line(argv: &[OsString]) -> (PathBuf, OsString) {
    let joined = |quote: fn(&str) -> String| {
        argv.iter().map(|word| quote(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
    };
    let extension = Path::new(&argv[0]).extension().unwrap_or_default().to_ascii_lowercase();
    let for_shell = match argv {
        [shell, flag, line] if [shell, flag] == SHELL => line.to_string_lossy().into_owned(),
        _ if extension == "bat" || extension == "cmd" => joined(quoted_for_batch_file),
        // Python's launcher would obey a first line such as `#!/usr/bin/env python3`, and so find
        // the Microsoft Store's stub.
        [launcher, first, ..]
            if Path::new(launcher)
                .file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case("py.exe"))
                && !matches_any("-2* -3* -V:*", &first.to_string_lossy()) =>
        {
            return command_line(&[&argv[..1], &["-3".into()], &argv[1..]].concat());
        }
        _ => return (argv[0].clone().into(), joined(quoted).into()),
    };
    let windows = std::env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into());
    // With /s, the shell strips the outer quotes and leaves the rest as it is.
    (
        Path::new(&windows).join(r"System32\cmd.exe"),
        format!("cmd.exe /d /s /c \"{for_shell}\"").into(),
    )
}

/// Quotes an argument for the C runtime's parser: backslashes are doubled only before a quote.
fn quoted(word: &str) -> String {
    if !word.is_empty() && !word.contains([' ', '\t', '\n', '"', '*', '?']) {
        return word.to_owned();
    }
    let (mut text, mut backslashes) = (String::from('"'), 0);
    for c in word.chars() {
        text.extend(std::iter::repeat_n('\\', if c == '"' { backslashes + 1 } else { 0 }));
        text.push(c);
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    text + &"\\".repeat(backslashes) + "\""
}

/// The shell expands `%NAME%` even in quotes, so each percent sign is set outside them and escaped.
fn quoted_for_batch_file(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"-_.:\/+".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        format!("\"{}\"", word.replace('"', "\"\"").replace('%', "\"^%\""))
    }
}

/// The inherited variables with these added, sorted by their names in any letter case.
pub fn environment(added: &[(OsString, OsString)]) -> io::Result<Vec<u16>> {
    let all = inherited_variables().iter().chain(added.iter().map(|(name, value)| (name, value)));
    let by_name: BTreeMap<OsString, &OsString> =
        all.map(|(name, value)| (name.to_ascii_uppercase(), value)).collect();
    let entry = |(name, value): (OsString, &OsString)| {
        wide(&OsString::from_iter([&*name, "=".as_ref(), value]))
    };
    Ok(by_name
        .into_iter()
        .map(entry)
        .chain([Ok(vec![0])])
        .collect::<io::Result<Vec<_>>>()?
        .concat())
}
