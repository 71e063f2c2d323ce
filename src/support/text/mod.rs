//! Plain functions on text: splitting, ordering, and showing it safely.

mod code;
mod escape;
mod order;
mod pattern;
mod shell;

use std::path::{Path, PathBuf, is_separator};
use std::sync::LazyLock;

pub use code::{
    Dialect, blank_comments_and_literals, comment_or_literal_length, logical_lines,
    without_comments,
};
pub use escape::{escape, printable, quote, without_controls};
pub use order::natural_order;
pub use pattern::{matches_any, matches_glob, matches_pattern};
pub use shell::{shell_word, split_words, with_slashes};

/// Whitespace as judges define it. `u8::is_ascii_whitespace` leaves out the vertical tab.
#[inline(always)]
pub const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// A path for a message: relative to the working directory where it lies below it. It has
/// forward slashes on Windows too, where every shell takes them in an argument.
pub fn shown(path: &Path) -> String {
    static CURRENT_DIR: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    match path.strip_prefix(&*CURRENT_DIR) {
        Ok(below) if below.as_os_str().is_empty() => ".".to_owned(),
        below => {
            let bytes = below.unwrap_or(path).as_os_str().as_encoded_bytes();
            let parts = bytes.split(|&byte| is_separator(byte.into()));
            parts.map(escape).collect::<Vec<_>>().join("/")
        }
    }
}

/// Replaces each name by its value, in one pass, so that no value is taken for a name.
pub fn fill_in(mut template: &str, values: &[(&str, String)]) -> String {
    let mut filled = String::new();
    let first =
        |text: &str| values.iter().filter_map(|pair| Some((text.find(pair.0)?, pair))).min();
    while let Some((at, (name, value))) = first(template) {
        filled.extend([&template[..at], value]);
        template = &template[at + name.len()..];
    }
    filled + template
}

/// "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
