//! Compares what the preprocessor made of two sources.

use std::collections::HashSet;

use crate::support::text::{Dialect, comment_or_literal_length};

/// Options that fix the macros whose values differ between two runs, or between two layouts of the
/// same code. `__FILE__` has to stay, since a source may include it.
pub const FIXED_MACROS: [&str; 5] = [
    "-D__LINE__=1",
    "-D__DATE__=\"\"",
    "-D__TIME__=\"\"",
    "-D__TIMESTAMP__=\"\"",
    "-D__BASE_FILE__=\"\"",
];

/// The first places that differ in a token other than a file's name. Both texts are from `-E -dD`.
pub fn first_difference<'a>(ours: &'a str, theirs: &'a str) -> Option<[&'a str; 2]> {
    let [mut ours, mut theirs] = [ours, theirs].map(Tokens::new);
    loop {
        let lines = [ours.next_line(), theirs.next_line()];
        // Most lines are the system's, and need not be split. A raw string may go on past its line.
        let may_be_raw = lines[0].contains("R\"") || lines[0].starts_with('"');
        if lines[0] == lines[1] && !may_be_raw {
            if lines[0].is_empty() {
                return None;
            }
            ours.at += lines[0].len();
            theirs.at += lines[1].len();
            continue;
        }
        let starts = [&ours, &theirs].map(|tokens| (tokens.text, tokens.at));
        let (a, b) = (ours.next_token(), theirs.next_token());
        if a != b && !(ours.is_file_name(a) && theirs.is_file_name(b)) {
            return Some(starts.map(|(text, at)| surroundings(text, at)));
        }
    }
}

/// A piece of the line around this offset.
fn surroundings(text: &str, at: usize) -> &str {
    const REACH: usize = 30;
    let (before, after) = text.split_at(at);
    let is_on_line = |&(_, c): &(usize, char)| c != '\n';
    let start = before.char_indices().rev().take_while(is_on_line).take(REACH).last();
    let end = after.char_indices().take_while(is_on_line).take(REACH).last();
    &text[start.map_or(at, |(start, _)| start)..at + end.map_or(0, |(end, c)| end + c.len_utf8())]
}

struct Tokens<'a> {
    text: &'a str,
    at: usize,
    /// The files that line markers have named so far, with and without their folders.
    files: HashSet<&'a str>,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, at: 0, files: HashSet::new() }
    }

    /// Moves to the next token, past line markers and macros, and returns the rest of its line.
    fn next_line(&mut self) -> &'a str {
        loop {
            let rest = self.text[self.at..].trim_ascii_start();
            self.at = self.text.len() - rest.len();
            let line = rest.split_once('\n').map_or(rest, |(line, _)| line);
            let starts_line = self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n';
            let is_skipped = |start: &&str| line.starts_with(start);
            if !starts_line || !["# ", "#define ", "#undef "].iter().any(is_skipped) {
                return line;
            }
            if let Some(file) = line.strip_prefix("# ").and_then(|marker| marker.split('"').nth(1))
            {
                self.files.extend(file.rsplit(['/', '\\']).take(1).chain([file]));
            }
            self.at += line.len();
        }
    }

    fn next_token(&mut self) -> &'a str {
        const OPERATORS: &str =
            "<<= >>= <=> ->* ... :: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= .*";
        let (before, rest) = self.text.split_at(self.at);
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii();
        let word = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
        let operator = || OPERATORS.split(' ').find(|operator| rest.starts_with(operator));
        let length = match word {
            0 => comment_or_literal_length(before, rest, Dialect::C)
                .or_else(|| operator().map(str::len))
                .unwrap_or(rest.len().min(1)),
            _ => word,
        };
        self.at += length;
        &rest[..length]
    }

    fn is_file_name(&self, token: &str) -> bool {
        token.starts_with('"') && self.files.contains(token.trim_matches('"'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_layout_and_file_names_may_differ() {
        let ours = "# 1 \"lib/a.h\"\n#define G\nf(a+ +b,\n \"lib/a.h\", R\"(\n# 1\n\n)\");\n";
        let same = "# 1 \"b.c\"\nf ( a + + b, \"b.c\",\n# 7 \"b.c\"\nR\"(\n# 1\n\n)\");";
        assert_eq!(first_difference(ours, same), None);
        for (old, new) in [("+ +", "++"), (" \"b.c\",", "\"c\","), ("1\n\n", "1\n"), (";", "")] {
            assert!(first_difference(ours, &same.replace(old, new)).is_some(), "{new}");
        }
    }
}
