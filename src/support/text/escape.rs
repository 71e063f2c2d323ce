//! Arbitrary bytes as text that cannot disturb a terminal or hide a difference.

use std::fmt::Write;

/// One line of text, with invalid UTF-8, control codes and invisible characters spelled out.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' => text.write_str("\\n"),
                '\r' => text.write_str("\\r"),
                '\t' => text.write_str("\\t"),
                _ if c.is_ascii_control() => write!(text, "\\x{:02x}", u32::from(c)),
                _ if is_invisible(c) => write!(text, "{}", c.escape_unicode()),
                _ => text.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Like [`escape`], for prose and logs: line breaks stay, and tabs become spaces.
pub fn printable(bytes: &[u8]) -> String {
    let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    let expand = |line: &[u8]| {
        let cells = line.trim_ascii_end().split(|&byte| byte == b'\t');
        cells.map(escape).collect::<Vec<_>>().join("    ")
    };
    lines.map(expand).collect::<Vec<_>>().join("\n")
}

/// A message that may quote names from anywhere, with its line breaks as the only control codes.
pub fn without_controls(text: &str) -> String {
    text.split('\n').map(|line| escape(line.as_bytes())).collect::<Vec<_>>().join("\n")
}

/// A token for a message: quoted, and cut down to the part around byte `focus` if it is long.
pub fn quote(token: &[u8], focus: usize) -> String {
    const SHOWN: usize = 24;
    let start = focus.saturating_sub(SHOWN / 2).min(token.len().saturating_sub(SHOWN));
    let end = token.len().min(start + SHOWN);
    let boundary = |at: usize| {
        let continues = |at: &usize| token.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
        (at.saturating_sub(3)..=at).rev().find(|at| !continues(at)).unwrap_or(at)
    };
    let (start, end) = (boundary(start), boundary(end));
    let before = if start > 0 { "…" } else { "" };
    let after = if end < token.len() { "…" } else { "" };
    format!("\"{before}{}{after}\"", escape(&token[start..end]))
}

fn is_invisible(c: char) -> bool {
    let formatting = matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
            | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    );
    formatting || c.is_control() || (c.is_whitespace() && c != ' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_reader_cannot_see_is_escaped() {
        assert_eq!(escape("é 加".as_bytes()), "é 加");
        assert_eq!(escape(b"\x1b[2J\xff\r\0"), r"\x1b[2J\xff\r\x00");
        assert_eq!(escape("\u{feff}1\u{a0}\u{9b}".as_bytes()), r"\u{feff}1\u{a0}\u{9b}");
    }

    #[test]
    fn a_long_token_is_cut_between_characters_around_the_focus() {
        let token = format!("{}x{}", "加".repeat(20), "加".repeat(20));
        assert_eq!(quote(token.as_bytes(), 60), "\"…加加加加x加加加…\"");
    }
}
