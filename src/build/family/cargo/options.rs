//! What the judge's own settings become on Cargo's command line.

use std::path::Path;

use crate::build::{BuildTarget, Profile};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::shown;

/// The profile of `--debug`, in which every crate has its checks.
const CHECKED: [&str; 7] = [
    "inherits='release'",
    "opt-level=1",
    "debug=true",
    "strip='none'",
    "lto=false",
    "overflow-checks=true",
    "debug-assertions=true",
];

/// `cargo rustc`, its options, a `--`, and rustc's options for the solution's own crate.
pub fn words(target: &BuildTarget) -> Result<Vec<String>> {
    let mut for_rustc = [own_options(target)?, target.flags()].concat();
    let mut words = vec!["cargo".to_owned()];
    words.extend(for_rustc.extract_if(.., |word| word.starts_with('+')));
    words.push("rustc".to_owned());
    match target.profile {
        Profile::Judge => words.push("--release".to_owned()),
        Profile::Debug => {
            words.push("--profile=judge-debug".to_owned());
            words.extend(CHECKED.map(|setting| format!("--config=profile.judge-debug.{setting}")));
        }
    }
    words.extend(take(&mut for_rustc, "--target").map(|triple| format!("--target={triple}")));
    // Cargo gives these itself, and rustc refuses to have one twice.
    for option in ["--edition", "--crate-name", "--crate-type", "-o"] {
        take(&mut for_rustc, option);
    }
    // Cargo would warn of each use of ONLINE_JUDGE or LOCAL.
    words.extend(["--", "-Aunknown_lints", "-Aunexpected_cfgs"].map(str::to_owned));
    Ok([words, for_rustc].concat())
}

/// The options in `compile`. Of the built-in ones only the macros are left, as the rest are a profile's.
fn own_options(target: &BuildTarget) -> Result<Vec<String>> {
    let language = &target.source.language;
    if language.has_built_in_compile() {
        return Ok(vec!["--cfg={macro}".to_owned()]);
    }
    match language.compile.split_first() {
        Some((tool, options)) if tool == "rustc" => {
            Ok(options.iter().filter(|word| *word != "{source}").cloned().collect())
        }
        _ => Err(Error::new(format!(
            "{} has crates, so Cargo builds it, and cannot use `{}` from `compile`",
            shown(&target.source.path),
            language.compile.first().map(Path::new).map(files::name_of).unwrap_or_default()
        ))
        .help("start `compile` with `rustc`, and choose a compiler in rust-toolchain.toml")),
    }
}

/// Removes `OPTION VALUE` or `OPTION=VALUE`, and gives the value.
fn take(words: &mut Vec<String>, option: &str) -> Option<String> {
    let at = words.iter().position(|word| word.split('=').next() == Some(option))?;
    match words.remove(at).split_once('=') {
        Some((_, value)) => Some(value.to_owned()),
        None => (at < words.len()).then(|| words.remove(at)),
    }
}
