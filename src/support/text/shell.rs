//! Words as this system's shells read them.

use super::without_controls;

/// `None` if a quote is not closed. On Windows a backslash belongs to a path, and escapes nothing.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_without_escapes(line) } else { shlex::split(line) }
}

fn split_without_escapes(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in line.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            None if c.is_whitespace() => words.extend(word.take()),
            None if c == '"' || c == '\'' => {
                word.get_or_insert_default();
                quote = Some(c);
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// One word of a command that the user can paste into a shell.
pub fn shell_word(word: &str) -> String {
    let safe_punctuation = if cfg!(windows) { r"-_./+:=\" } else { "-_./+,:@=" };
    let is_plain = |c: char| c.is_alphanumeric() || safe_punctuation.contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return word.to_owned();
    }
    if cfg!(windows) {
        quoted_for_windows(&without_controls(word))
    } else if word.contains('\n') || without_controls(word) != word {
        quoted_with_escapes(word)
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// In the `$'…'` of bash and zsh, which can spell out what cannot be shown.
fn quoted_with_escapes(word: &str) -> String {
    let spelled = |byte: u8| match byte {
        b' '..=b'~' if !b"\\'".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    format!("$'{}'", word.bytes().map(spelled).collect::<String>())
}

/// Double quotes suit both cmd and PowerShell, but PowerShell expands `$` and backticks in them.
fn quoted_for_windows(word: &str) -> String {
    if word.contains(['$', '`']) {
        return format!("'{}'", word.replace('\'', "''"));
    }
    // A backslash before the closing quote would escape it, so `dir\` becomes `dir\.`.
    let dot = if word.ends_with('\\') { "." } else { "" };
    format!("\"{}{dot}\"", word.replace('"', "\"\""))
}

/// Turns backslashes into slashes on Windows, as problem and case names use slashes everywhere.
pub fn with_slashes(text: &str) -> String {
    if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_backslashes() {
        let words = split_without_escapes(r#"C:\gcc\g++ -I"C:\my lib\" '' 'a"b'"#).unwrap();
        assert_eq!(words, [r"C:\gcc\g++", r"-IC:\my lib\", "", "a\"b"]);
        assert_eq!(split_without_escapes("\"open"), None);
        let quoted = [r"my tests\", "a$linux.zip", r#"s[n]:"a-z""#].map(quoted_for_windows);
        assert_eq!(quoted, [r#""my tests\.""#, "'a$linux.zip'", r#""s[n]:""a-z""""#]);
    }
}
