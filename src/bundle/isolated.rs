//! Building as an online judge would: with the user's compiler and standard, and nothing else of
//! theirs.

use std::path::{self, Path};

use walkdir::WalkDir;

use super::{Bundle, compiler_words};
use crate::problem::settings::{Family, Language, Languages};
use crate::problem::{Problem, Role, Source};
use crate::support::cache::Cache;
use crate::support::error::Result;
use crate::support::files::{self, TextFile};
use crate::support::text::matches_any;

/// Environment variables to clear, since they could expose the user's libraries.
const SEARCH_PATHS: [&str; 7] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "PYTHONPATH",
    "CLASSPATH",
    "NODE_PATH",
];

/// The problem with the bundle as its solution, alone in a folder.
pub fn problem(problem: &Problem, bundle: &Bundle, cache: &Cache) -> Result<Problem> {
    let original = problem.required(Role::Main)?;
    let folder = cache.bundle(&original.path);
    files::remove(&folder);
    let path = folder.join("solution").join(original.path.file_name().unwrap_or_default());
    files::replace(&path, bundle.code.as_slice())?;
    let (crates, grader) = (bundle.crates.clone(), original.grader.clone());
    let mut source = Source { path, crates, grader, ..without_library(original)? };
    // A command of the user's own could reach their library from that folder.
    source.original = (source.language.family != Family::Other).then(|| original.path.clone());
    let provided = folder.join("provided");
    for library in &bundle.provided {
        copy_into(library, &provided)?;
    }
    match source.language.family {
        Family::C if !bundle.provided.is_empty() => {
            source.language.flags.extend(["-I".to_owned(), provided.display().to_string()]);
        }
        // Cargo's settings could define a condition. Without them, every crate is built anew.
        Family::Rust if String::from_utf8_lossy(&bundle.code).contains("cfg") => {
            source.variables.push(("CARGO_ENCODED_RUSTFLAGS".into(), "".into()));
        }
        Family::Python => {
            let guard = include_bytes!("sitecustomize.py");
            files::replace(&provided.join("sitecustomize.py"), &guard[..])?;
            source.variables.retain(|(name, _)| name != "PYTHONPATH");
            source.variables.push(("PYTHONPATH".into(), provided.into()));
        }
        _ => {}
    }
    let mut problem = problem.clone();
    problem.sources.insert(Role::Main, Ok(source));
    Ok(problem)
}

fn copy_into(library: &Path, folder: &Path) -> Result<()> {
    let parent = library.with_file_name("");
    for entry in WalkDir::new(library).follow_links(true).into_iter().flatten() {
        if entry.file_type().is_file() {
            let file = entry.path();
            let copy = folder.join(file.strip_prefix(&parent).unwrap_or(file));
            files::replace(&copy, TextFile::raw(file).open()?)?;
        }
    }
    Ok(())
}

/// The source alone, with its language's built-in commands, if any, and no library search paths.
pub fn without_library(source: &Source) -> Result<Source> {
    let own = &source.language;
    let built_in = Languages::built_in();
    let named = built_in.named(&own.name).ok().filter(|plain| plain.family == own.family);
    let language = match named.or(built_in.for_source(&source.path).ok()) {
        Some(plain)
            if matches!(own.family, Family::C | Family::Rust | Family::Java | Family::Python) =>
        {
            with_own_tools(plain.clone(), own)
        }
        _ => own.clone(),
    };
    let variables = SEARCH_PATHS.iter().map(|name| (name.into(), "".into())).collect();
    Ok(Source { language, variables, grader: None, ..source.clone() })
}

/// A built-in language with the user's compiler, interpreter and standard.
fn with_own_tools(mut plain: Language, own: &Language) -> Language {
    for (plain, own) in [(&mut plain.compile, &own.compile), (&mut plain.run, &own.run)] {
        if let Some(tool) = tool_in(own) {
            plain[0].clone_from(tool);
        }
    }
    if !own.effective_standard().is_empty() {
        own.effective_standard().clone_into(&mut plain.standard);
    }
    let words = compiler_words(own);
    // rustup's choice of a toolchain, as in `rustc +nightly`.
    plain.compile.splice(1..1, words.iter().filter(|word| word.starts_with('+')).cloned());
    plain.flags =
        words.into_iter().filter(|word| matches_any("-pthread -stdlib=*", word)).collect();
    plain.precompile.clone_from(&own.precompile);
    plain.compile_folder.clone_from(&own.compile_folder);
    plain.macros.clone_from(&own.macros);
    plain.stack = own.stack;
    plain.warning_flags.clear();
    plain
}

/// The compiler or interpreter of a command. A wrapper such as `env` may come before it.
fn tool_in(command: &[String]) -> Option<&String> {
    const TOOLS: &str = "*g++* *gcc* *clang* c++ cc rustc javac java python* pypy*";
    command.iter().take_while(|word| !word.starts_with('-')).find(|word| {
        let name = word.rsplit(path::is_separator).next().unwrap_or(word);
        matches_any(TOOLS, name.trim_end_matches(".exe")) && !word.contains(['=', ' ', '{'])
    })
}

/// The user's compiler options that verification omits and that could affect the program.
pub fn options_left_out(source: &Source) -> Result<Vec<String>> {
    let kept = compiler_words(&without_library(source)?.language);
    let is_harmless = |word: &str| matches_any("-W* -O* -g* -std=* --edition*", word);
    let mut options = compiler_words(&source.language);
    options.retain(|word| !kept.contains(word) && !is_harmless(word));
    Ok(options)
}
