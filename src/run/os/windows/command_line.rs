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
pub fn command_line(argv: &[OsString]) -> io::Result<(PathBuf, OsString)> {
    let joined = |quote: fn(&str) -> String| {
        argv.iter().map(|word| quote(&word.to_string_lossy())).collect::<Vec<_>>().join(" ")
    };
    let extension = Path::new(&argv[0]).extension().unwrap_or_default().to_ascii_lowercase();
    let for_shell = match argv {
        [shell, flag, line] if [shell, flag] == SHELL => line.to_string_lossy().into_owned(),
        _ if extension == "bat" || extension == "cmd" => {
            let line = joined(quoted_for_batch_file);
            // The shell would end the command there.
            if line.contains(['\r', '\n']) {
                return Err(io::Error::other("a batch file cannot be given a line break"));
            }
            line
        }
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
        _ => return Ok((argv[0].clone().into(), joined(quoted).into())),
    };
    let windows = std::env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into());
    // With /s, the shell strips the outer quotes and leaves the rest as it is. The registry could
    // otherwise turn on the expansion of `!NAME!`, or turn off the substrings that guard a `%`.
    let line = format!("cmd.exe /e:ON /v:OFF /d /s /c \"{for_shell}\"");
    Ok((Path::new(&windows).join(r"System32\cmd.exe"), line.into()))
}

fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && !word.contains([' ', '\t', '\n', '"', '*', '?']);
    if is_plain { word.to_owned() } else { in_quotes(word, '\\') }
}

/// The rules are those of Rust's std, which cannot be called: it gives no handle to resume a process.
fn quoted_for_batch_file(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"-_.:\/+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) && !word.ends_with('\\') {
        return word.to_owned();
    }
    // The shell expands `%NAME%` even in quotes. An empty substring of `%cd%` breaks up each pair.
    in_quotes(word, '"').replace('%', "%%cd:~,%")
}

/// Quotes an argument for the C runtime's parser, with `escape` before each quote in it. Backslashes
/// are doubled only before a quote.
fn in_quotes(word: &str, escape: char) -> String {
    let (mut text, mut backslashes) = (String::from('"'), 0);
    for c in word.chars() {
        if c == '"' {
            text.extend(std::iter::repeat_n('\\', backslashes).chain([escape]));
        }
        text.push(c);
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    text + &"\\".repeat(backslashes) + "\""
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_file_gets_its_arguments_as_text_or_not_at_all() {
        let line = |word: &str| command_line(&["a.bat".into(), word.into()]).map(|(_, line)| line);
        for (word, quoted) in
            [(r"b\", r#""b\\""#), (r#"\"&"#, r#""\\""&""#), ("%X%", "\"%%cd:~,%X%%cd:~,%\"")]
        {
            assert_eq!(
                line(word).unwrap(),
                *format!("cmd.exe /e:ON /v:OFF /d /s /c \"a.bat {quoted}\"")
            );
        }
        assert!(line("a\nb").is_err());
    }
}
