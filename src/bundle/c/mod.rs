//! C and C++: each header that is neither the compiler's own nor provided is replaced by its text.
//!
//! The real preprocessor says which includes it followed, so macros, search paths and guards mean
//! what they meant to the judged program. It then reads the bundle, and must give the same tokens.

mod branches;
mod inline;
mod tokens;
mod trace;

use super::{
    Bundle, Minified, compiler_words, decode_latin1, encode_latin1, isolated, online_target,
    read_source, without_comments,
};
use crate::build::{self, Build, Preprocessed};
use crate::problem::{Problem, Role, Source};
use crate::run::Runner;
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::text::{Dialect, escape};

pub fn bundle(runner: &mut Runner, cache: &Cache, problem: &Problem) -> Result<Build<Bundle>> {
    let source = problem.required(Role::Main)?;
    let bare = isolated::without_library(source)?;
    // It finds the user's headers, but has only the macros that an online judge would.
    let mut searching = Source { variables: Vec::new(), ..bare.clone() };
    searching.language.flags.extend(search_options(&compiler_words(&source.language)));
    let traced = match preprocess(runner, cache, problem, searching)? {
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
    let bundle = match inline::inline(main, traced.include_folders, &system_folders, provided) {
        Ok(bundle) => bundle,
        Err(error) => return Ok(Build::Rejected(error.to_string())),
    };
    // Most solutions have no library, and their bundle is the very text.
    if bundle.sources.len() == 1 && bundle.code == read_source(&source.path)? {
        return Ok(Build::Ready(bundle));
    }
    let bundled = match preprocess_alone(runner, cache, problem, &bundle)? {
        Build::Ready(bundled) => bundled,
        Build::Rejected(message) => return Ok(Build::Rejected(message)),
    };
    Ok(match tokens::first_difference(&decode_latin1(&traced.output), &bundled) {
        None => Build::Ready(bundle),
        Some(lines) => {
            let [ours, theirs] = lines.map(|line| escape(&encode_latin1(line)));
            Build::Rejected(format!(
                "the bundle would be another program, since it preprocesses to other tokens\n\
                 the solution has: {ours}\nthe bundle has:   {theirs}\n\
                 look for code that depends on which file it is in, or on which files exist"
            ))
        }
    })
}

pub fn minify(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    bundle: &Bundle,
) -> Result<Minified> {
    let minified = Bundle { code: without_comments(&bundle.code, Dialect::C), ..bundle.clone() };
    let before = preprocess_alone(runner, cache, problem, bundle)?;
    Ok(match (before, preprocess_alone(runner, cache, problem, &minified)?) {
        (Build::Ready(before), Build::Ready(after))
            if tokens::first_difference(&before, &after).is_none() =>
        {
            Minified::Same(minified.code)
        }
        _ => Minified::Changes("tokens"),
    })
}

fn preprocess(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    mut source: Source,
) -> Result<Build<Preprocessed>> {
    source.language.flags.extend(tokens::FIXED_MACROS.map(str::to_owned));
    build::preprocess(runner, cache, &online_target(problem, &source))
}

fn preprocess_alone(
    runner: &mut Runner,
    cache: &Cache,
    problem: &Problem,
    bundle: &Bundle,
) -> Result<Build<String>> {
    let problem = isolated::problem(problem, bundle, cache)?;
    Ok(match preprocess(runner, cache, &problem, problem.required(Role::Main)?.clone())? {
        Build::Ready(preprocessed) => Build::Ready(decode_latin1(&preprocessed.output)),
        Build::Rejected(message) => Build::Rejected(message),
    })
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
