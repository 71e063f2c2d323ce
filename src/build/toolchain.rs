//! Telling one compiler from another without running it, which would take longer than a small
//! test suite does.

use std::env::consts::EXE_EXTENSION;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::run::inherited_variables;
use crate::support::files::{self, Stamp, fingerprint};
use crate::support::text::{matches_any, matches_pattern};

/// Variables that differ between terminals, or that `cargo run` adds, and affect no compiler.
const IGNORED_VARIABLES: &str = "_ PWD OLDPWD SHLVL COLUMNS LINES PS1 PS2 \
    *TERM* *COLOR* TMUX* STY WINDOW* \
    *DISPLAY SSH_* XDG_SESSION_* DBUS_* GPG_TTY VSCODE_* KITTY_* KONSOLE_* ALACRITTY_* WT_* \
    WSL_INTEROP *_PID INVOCATION_ID JOURNAL_STREAM CARGO CARGO_PKG_* CARGO_MANIFEST_* \
    RUSTUP_TOOLCHAIN* RUST_RECURSION_COUNT =* PROMPT SESSIONNAME";

/// Every Mac has a `javac`, a `g++` and a `python3`, which only fail if the real one is missing.
pub fn is_from_macos_stub(messages: &str) -> bool {
    const COMPLAINTS: [&str; 4] = [
        "The operation could*Unable to locate a Java Runtime*",
        "No Java runtime present*",
        "xcode-select: *o developer tools were found*",
        "xcrun: error: invalid active developer path*",
    ];
    COMPLAINTS.iter().any(|complaint| matches_pattern(complaint, messages.trim_start()))
}

pub fn variables_matching(patterns: &str) -> Vec<(&OsString, &OsString)> {
    let variables = inherited_variables().iter();
    variables.filter(|(name, _)| matches_any(patterns, &name.to_string_lossy())).collect()
}

/// A fingerprint of `compiler`, as run in `folder`, and of its environment. `relevant` has patterns
/// for the variables that it reads; with `None`, any variable may matter.
pub fn identity(compiler: &Path, folder: &Path, relevant: Option<&str>) -> u64 {
    let mut variables =
        variables_matching(relevant.filter(|_| !files::is_script(compiler)).unwrap_or("*"));
    variables.retain(|(name, _)| !matches_any(IGNORED_VARIABLES, &name.to_string_lossy()));
    let mut files = vec![compiler.to_owned()];
    let mut chosen_toolchain = None;
    // rustup's `rustc` is a proxy, which stays the same when the compiler behind it changes.
    if compiler.with_file_name("rustup").with_extension(EXE_EXTENSION).exists() {
        let below_home = || Some(env::home_dir()?.join(".rustup"));
        let rustup =
            env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(below_home).unwrap_or_default();
        let toolchains = files::children(&rustup.join("toolchains"));
        let rustc = Path::new("bin/rustc").with_extension(EXE_EXTENSION);
        files.extend(toolchains.iter().map(|toolchain| toolchain.join(&rustc)));
        let pins = folder.ancestors().flat_map(|above| {
            ["rust-toolchain", "rust-toolchain.toml"].map(|name| above.join(name))
        });
        let pins: Vec<PathBuf> = pins.filter(|pin| pin.exists()).collect();
        // `cargo run` spells out the default toolchain, which is no reason to build again.
        let settings = fs::read_to_string(rustup.join("settings.toml")).unwrap_or_default();
        let is_default = |name: &String| {
            pins.is_empty() && settings.contains(&format!("default_toolchain = \"{name}\""))
        };
        chosen_toolchain = env::var("RUSTUP_TOOLCHAIN").ok().filter(|name| !is_default(name));
        files.extend(pins.into_iter().chain([rustup.join("settings.toml")]));
    }
    let stamps: Vec<Stamp> = files.iter().filter_map(|path| Stamp::of(path)).collect();
    fingerprint((compiler, stamps, chosen_toolchain, variables))
}
