//! Telling code from comments and literals in C, C++ and Java.

/// `source` with its comments and the insides of its literals blanked out, byte for byte, so that
/// whatever is found in the result is real code and has the same offset in `source`.
pub fn blank_comments_and_literals(source: &str) -> String {
    let mut code = source.as_bytes().to_vec();
    let mut at = 0;
    while at < source.len() {
        let Some(length) = source.get(at..).and_then(|rest| opaque_length(&source[..at], rest))
        else {
            at += 1;
            continue;
        };
        let opening_quote = usize::from(code[at] == b'"');
        let inside = code[at + opening_quote..at + length].iter_mut();
        inside.filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        at += length;
    }
    String::from_utf8_lossy(&code).into_owned()
}

/// The length of the comment or literal that `rest` starts with, if it does.
fn opaque_length(before: &str, rest: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
    };
    Some(match rest.as_bytes() {
        [b'/', b'/', ..] => until_unescaped(rest, b'\n'),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'"', b'"', b'"', b'\n', ..] => through(3, "\"\"\""),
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
        let code = blank_comments_and_literals(source);
        assert_eq!(code.len(), source.len());
        let words: Vec<&str> = code.split_whitespace().collect();
        assert_eq!(words, ["a", "b", "\"", "1'000", "c", "R\"", "d"]);
    }
}
