//! JavaScript is submitted as it is. A module may be loaded on a path that no case takes, so the
//! text is searched for those of the user's own.

use std::path::Path;

use crate::support::error::{Error, Result};
use crate::support::text::{Dialect, printable, shown, without_comments};

pub fn refuse_local_modules(path: &Path, code: &[u8]) -> Result<()> {
    let code = without_comments(&String::from_utf8_lossy(code), Dialect::Java);
    let is_in_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    for keyword in ["require", "import", "from"] {
        for (at, _) in code.match_indices(keyword) {
            let rest = &code[at + keyword.len()..];
            let is_word = !code[..at].ends_with(is_in_name) && !rest.starts_with(is_in_name);
            let argument = rest.trim_start().strip_prefix('(').filter(|_| keyword != "from");
            let is_local = match literal(argument.unwrap_or(rest).trim_start()) {
                Some(name) => {
                    ["./", "../", "/", "file:"].iter().any(|it| name.starts_with(it))
                        || name.contains("${")
                }
                None => argument.is_some(),
            };
            if is_word && is_local {
                let statement = printable(code[at..].lines().next().unwrap_or_default().as_bytes());
                return Err(Error::new(format!(
                    "{} may load a module of yours, and JavaScript is not inlined: {statement}",
                    shown(path)
                ))
                .help("paste that module into the file, and name any other in a plain string"));
            }
        }
    }
    Ok(())
}

/// The content of the string that a text starts with.
fn literal(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| "\"'`".contains(*c))?;
    text[1..].split(quote).next()
}
