//! C and C++: each header that is neither the compiler's own nor provided is replaced by its text.
//!
//! The real preprocessor says which includes it followed, so macros, search paths and guards mean
//! what they meant to the judged program. An include that it passed over, as under `#ifdef LOCAL`,
//! gets the header's text only if no other does.

mod inline;
mod trace;

use super::{Bundle, compiler_words, isolated, online_target};
use crate::build::{self, Build};
use crate::problem::{Problem, Role, Source};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::Result;

pub fn bundle(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Bundle>> {
    let source = problem.required(Role::Main)?;
    let bare = isolated::without_library(source)?;
    // It finds the user's headers, but has only the macros that an online judge would.
    let mut searching = Source { variables: Vec::new(), ..bare.clone() };
    searching.language.flags.extend(search_options(&compiler_words(&source.language)));
    let traced = match build::preprocess(runner, cache, &online_target(problem, &searching))? {
        Build::Ready(traced) => traced,
        Build::Rejected(message) => return Ok(Build::Rejected(message)),
    };
    let mut system_folders = build::include_folders(runner, cache, &online_target(problem, &bare))?;
    // The compiler looks there by itself, but it is the user who puts libraries there.
    system_folders.retain(|folder| {
        !folder.ends_with("local/include") && !folder.ends_with("homebrew/include")
    });

    let main = trace::parse(&traced.output, &source.path, &traced.base);
    let provided = &problem.settings.provided_libraries();
    inline::inline(main, traced.include_folders, &system_folders, provided).map(Build::Ready)
}

/// The words of a compile command that say where headers are.
fn search_options(words: &[String]) -> Vec<String> {
    const OPTIONS: [&str; 6] = ["-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"];
    let mut kept = Vec::new();
    let mut follows_option = false;
    for word in words {
        if follows_option || OPTIONS.iter().any(|option| word.starts_with(option)) {
            kept.push(word.clone());
        }
        follows_option = OPTIONS.contains(&word.as_str());
    }
    kept
}
