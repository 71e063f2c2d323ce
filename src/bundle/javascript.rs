//! JavaScript is submitted as it is. A module may be loaded on a path that no case takes, so the
//! text is searched for those of the user's own.

use std::path::Path;

use crate::support::error::{Error, Result};
use crate::support::text::{Dialect, matches_any, printable, shown, without_comments};

/// `provided` names the packages that the online judge has.
pub fn refuse_local_modules(path: &Path, code: &[u8], provided: &[String]) -> Result<()> {
    let code = without_comments(&String::from_utf8_lossy(code), Dialect::Java);
    let is_in_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let is_installed_nearby = |name: &str| {
        let package = name
            .split('/')
            .next()
            .filter(|it| !it.is_empty() && !provided.iter().any(|own| own == it));
        package.is_some_and(|it| {
            path.ancestors().any(|above| above.join("node_modules").join(it).is_dir())
        })
    };
    let is_local =
        |name: &str| matches_any("./* ../* /* file:*", name) || is_installed_nearby(name);
    for keyword in ["require", "import"] {
        for (at, _) in code.match_indices(keyword) {
            let rest = &code[at + keyword.len()..];
            let is_word = !code[..at].ends_with(is_in_name) && !rest.starts_with(is_in_name);
            let may_be_local = match rest.trim_start().strip_prefix('(') {
                Some(argument) => literal(argument.trim_start())
                    .is_none_or(|it| it.contains("${") || is_local(it)),
                // In a statement such as `import { f } from "./lib.js"`, the module is the first string.
                None if keyword == "import" && (at == 0 || code[..at].ends_with('\n')) => {
                    rest.find(['"', '\'']).and_then(|at| literal(&rest[at..])).is_some_and(is_local)
                }
                None => false,
            };
            if is_word && may_be_local {
                let statement = printable(code[at..].lines().next().unwrap_or_default().as_bytes());
                return Err(Error::new(format!(
                    "{} may load a module of yours, and JavaScript is not inlined: {statement}",
                    shown(path)
                ))
                .help(
                    "paste it into the file, or name it in `provided` if the online judge has it",
                ));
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
