//! How a debug build is made to print its stack when it reaches the time limit.
//!
//! Rust's printer is preloaded, since linking it in could fail under the solution's own flags.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use super::{Build, BuildTarget, Profile, build};
use crate::problem::settings::{Family, Language};
use crate::problem::{Crates, Source};
use crate::run::{Program, Runner, StackSignal};
use crate::support::cache::Cache;
use crate::support::files;

const RUST_PRINTER: &str = include_str!("../run/os/unix/linux/stack_printer.rs");

/// `None` if programs in this language cannot be asked for their stack on this system.
pub fn stack_signal(language: &Language) -> Option<StackSignal> {
    match language.family {
        Family::Rust if cfg!(target_os = "linux") => Some(StackSignal::Quit),
        // The address sanitizer, Python's `faulthandler` and Go's runtime all handle an abort.
        Family::C | Family::Python | Family::Go if cfg!(unix) => Some(StackSignal::Abort),
        _ => None,
    }
}

/// Makes `program` print its stack at the time limit. That is only a detail of a TLE, so whatever
/// goes wrong here is ignored.
pub fn enable(runner: &mut Runner, cache: &Cache, target: &BuildTarget, program: &mut Program) {
    program.stack_signal = stack_signal(&target.source.language);
    if program.stack_signal == Some(StackSignal::Quit) {
        program.env.extend(preload_rust_printer(runner, cache, target).into_iter().flatten());
    }
}

/// Builds the library that prints a Rust program's stack, and returns the variables that load it.
/// It is not linked in, since the solution's own flags could then make the build fail.
fn preload_rust_printer(
    runner: &mut Runner,
    cache: &Cache,
    target: &BuildTarget,
) -> Option<[(OsString, OsString); 2]> {
    let path = cache.assembled().join("stack_printer.rs");
    files::write_if_different(&path, RUST_PRINTER.as_bytes()).ok()?;
    let mut language = target.source.language.clone();
    language.standard = "2021".to_owned();
    language.flags = vec!["--crate-type=cdylib".to_owned()];
    language.run = vec!["{binary}".to_owned()];
    let source = Source { path, language, crates: Crates::default(), ..target.source.clone() };
    let printer =
        BuildTarget { source: &source, profile: Profile::Judge, is_local: false, ..*target };
    let Build::Ready(built) = build(runner, cache, &printer).ok()? else { return None };
    // LD_PRELOAD cannot hold a path with a space, but the search path can.
    let library = Path::new(&built.program.argv[0]);
    let inherited = env::var_os("LD_LIBRARY_PATH");
    let folders = inherited.iter().flat_map(env::split_paths).chain([library.parent()?.to_owned()]);
    Some([
        ("LD_LIBRARY_PATH".into(), env::join_paths(folders).ok()?),
        ("LD_PRELOAD".into(), library.file_name()?.to_owned()),
    ])
}
