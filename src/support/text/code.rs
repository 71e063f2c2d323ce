//! Telling code from comments and literals in C, C++ and Java.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// C and C++, where a backslash joins two lines, even in a comment.
    C,
    Java,
}

/// Where the comments and the literals are. A line comment does not include its line break.
fn comments_and_literals(source: &str, dialect: Dialect) -> Vec<Range<usize>> {
    let (mut parts, mut at) = (Vec::new(), 0);
    while at < source.len() {
        let parted = source.split_at_checked(at);
        match parted.and_then(|(before, rest)| comment_or_literal_length(before, rest, dialect)) {
            Some(length) => {
                let length =
                    length - usize::from(source[..at + length].ends_with('\n') && length > 1);
                parts.push(at..at + length);
                at += length;
            }
            None => at += 1,
        }
    }
    parts
}

/// `source` with its comments and the insides of its literals blanked out, byte for byte, so that
/// whatever is found in the result is real code and has the same offset in `source`.
pub fn blank_comments_and_literals(source: &str, dialect: Dialect) -> String {
    let mut code = source.as_bytes().to_vec();
    for part in comments_and_literals(source, dialect) {
        let opening_quote = usize::from(code[part.start] == b'"');
        let inside = code[part.start + opening_quote..part.end].iter_mut();
        inside.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    String::from_utf8_lossy(&code).into_owned()
}

/// Lines as a preprocessor sees them: none ends inside a comment or a literal, or after a
/// backslash.
pub fn logical_lines(source: &str, dialect: Dialect) -> Vec<&str> {
    let parts = comments_and_literals(source, dialect);
    let is_inside = |at: usize| {
        parts
            .get(parts.partition_point(|part| part.end <= at))
            .is_some_and(|part| part.contains(&at))
    };
    let breaks = source.match_indices('\n').map(|(at, _)| at);
    let ends =
        breaks.filter(|&at| !is_inside(at) && !source[..at].ends_with('\\')).map(|at| at + 1);
    let mut start = 0;
    let lines =
        ends.chain([source.len()]).map(|end| &source[std::mem::replace(&mut start, end)..end]);
    lines.filter(|line| !line.is_empty()).collect()
}

/// `source` without comments, blank lines and indentation.
pub fn without_comments(source: &str, dialect: Dialect) -> String {
    let mut code = source.to_owned();
    for comment in comments_and_literals(source, dialect)
        .into_iter()
        .rev()
        .filter(|part| source[part.start..].starts_with('/'))
    {
        code.replace_range(comment, " ");
    }
    let lines =
        logical_lines(&code, dialect).into_iter().map(|line| line.trim_matches([' ', '\t', '\n']));
    // After a trailing backslash, keep an empty line, or the next line of code would be joined.
    lines
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, if line.ends_with('\\') { "\n\n" } else { "\n" }])
        .collect()
}

/// The length of the comment or literal that `rest` starts with, if it does.
pub fn comment_or_literal_length(before: &str, rest: &str, dialect: Dialect) -> Option<usize> {
    let through = |from: usize, end: &str| {
        rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
    };
    Some(match rest.as_bytes() {
        [b'/', b'/', ..] if dialect == Dialect::Java => through(2, "\n"),
        [b'/', b'/', ..] => until_unescaped(rest, b'\n'),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'"', b'"', b'"', ..] if dialect == Dialect::Java => text_block_length(rest),
        [b'"', ..] if matches!(last_word(before), "R" | "LR" | "uR" | "UR" | "u8R") => {
            let delimiter = &rest[1..rest.find('(')?];
            through(1, &format!("){delimiter}\""))
        }
        // 1'000'000 holds no character literal.
        [b'\'', ..] if last_word(before).starts_with(|c: char| c.is_ascii_digit()) => return None,
        [quote @ (b'"' | b'\''), ..] => until_unescaped(rest, *quote),
        _ => return None,
    })
}

/// Up to and including `end` or the end of the line, whichever comes first without a backslash.
fn until_unescaped(text: &str, end: u8) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' {
            bytes.next();
        } else if byte == end || byte == b'\n' {
            return at + 1;
        }
    }
    text.len()
}

fn text_block_length(text: &str) -> usize {
    const QUOTES: &[u8] = b"\"\"\"";
    let mut at = QUOTES.len();
    while let Some(rest) = text.as_bytes().get(at..).filter(|rest| !rest.starts_with(QUOTES)) {
        at += if rest.starts_with(b"\\") { 2 } else { 1 };
    }
    text.len().min(at + QUOTES.len())
}

fn last_word(text: &str) -> &str {
    let rest = text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '\'');
    text[rest.len()..].trim_start_matches('\'')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_is_left() {
        let source = "a // é \\\nno\nb /* no\n*/ \"n\\\"o\" '\"' 1'000 c R\"x(no)\"\nno)x\" d";
        let code = blank_comments_and_literals(source, Dialect::C);
        assert_eq!(code.len(), source.len());
        let words: Vec<&str> = code.split_whitespace().collect();
        assert_eq!(words, ["a", "b", "\"", "1'000", "c", "R\"", "d"]);
    }
}
