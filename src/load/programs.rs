//! Choosing a problem's programs among the files that are named for their roles.

use std::path::{Path, PathBuf};

use crate::problem::settings::Settings;
use crate::problem::{Role, Source};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{matches_any, shown};

/// Picks the source for `role`. `None`, with a warning, if no candidate looks like a program.
pub fn choose(
    role: Role,
    candidates: &[PathBuf],
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Option<Result<Source>> {
    let is_known = |path: &&PathBuf| settings.languages.covers(path);
    let chosen = match Vec::from_iter(candidates.iter().filter(is_known))[..] {
        // Ignoring a checker in an unknown language would give verdicts without it.
        [] => candidates.iter().find(|path| may_be_program(path)),
        [only] => Some(only),
        [first, second, ..] => {
            let (first, second, noun) = (shown(first), shown(second), role.noun());
            let error = Error::new(format!("both {first} and {second} claim to be the {noun}"));
            return Some(Err(error.help("rename or delete one of them")));
        }
    };
    if chosen.is_none() {
        let ignored = candidates.iter().map(|path| shown(path));
        warnings
            .extend(ignored.map(|path| format!("ignored {path}, which is in no known language")));
    }
    chosen.map(|path| Source::new(path, role, settings))
}

/// Whether a file that no configured language covers is still likely to be source code.
pub fn may_be_program(path: &Path) -> bool {
    is_in_contest_language(path) || has_extension(path, "bash sh zsh") || files::is_script(path)
}

/// Whether people write solutions in the file's language, be it set up or not.
pub fn is_in_contest_language(path: &Path) -> bool {
    const EXTENSIONS: &str = "adb awk cbl clj cob cpp cr cs cu dart dpr el erl ex exs f f90 f95 fs \
        fsx groovy hs java jl kts lean lisp lua m mjs ml mojo nim odin pas php pl pp py py2 py3 \
        pyx r rb rkt rs scala scm sml swift tcl ts v vb zig";
    has_extension(path, EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &str) -> bool {
    matches_any(extensions, &path.extension().unwrap_or_default().to_string_lossy().to_lowercase())
}
