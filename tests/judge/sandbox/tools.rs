//! The programs that tests rely on.

use std::env::consts::EXE_SUFFIX;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use super::Ran;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Windows has no `python3` of its own.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A folder that `fill` has filled, which all tests share until `key` changes.
fn made_once(name: &str, key: impl Hash, fill: impl FnOnce(&Path)) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let folder = kept.join(format!("{name}-{:x}", hasher.finish()));
    if !folder.exists() {
        fs::create_dir_all(kept).unwrap();
        let draft = tempfile::tempdir_in(kept).unwrap();
        fill(draft.path());
        // This fails if a test in another process was quicker.
        let _ = fs::rename(&draft, &folder);
    }
    folder
}

/// `fixtures/actor.rs`, built once and alone in its folder.
pub static ACTOR: LazyLock<PathBuf> = LazyLock::new(|| {
    let code = include_str!("../fixtures/actor.rs");
    let folder = made_once("actor", code, |draft| {
        fs::write(draft.join("actor.rs"), code).unwrap();
        let args = ["--edition=2024", "-Copt-level=1", "-Cstrip=symbols", "-Dwarnings", "actor.rs"];
        Ran::of(Command::new("rustc").args(args).current_dir(draft)).exits(0);
    });
    folder.join(format!("actor{EXE_SUFFIX}"))
});

/// The `bin` of an empty virtual environment. The `python3` on PATH takes several times as long to
/// start if it is a version manager's script, or if installed packages hook into its start.
#[cfg(unix)]
pub static PYTHON_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = made_once("python", env::var_os("PATH"), |draft| {
        // If this fails, the tests use the `python3` that comes later on PATH, if any.
        let _ = Command::new(PYTHON).args(["-m", "venv", "--without-pip"]).arg(draft).output();
    });
    folder.join("bin")
});

/// Settings for a GCC that is too old for the judge's standard, as many on Windows are.
pub static OLDER_STANDARD: LazyLock<&str> = LazyLock::new(|| {
    let mut question = Command::new("g++");
    let answer = question.args(["-std=gnu++20", "-E", "-xc++", "-"]).stdin(Stdio::null()).output();
    match answer.is_ok_and(|answer| !answer.status.success()) {
        true => "languages.cpp.standard = 'gnu++14'\n",
        false => "",
    }
});

pub fn skip(reason: &str) {
    // Written directly, since the test harness hides what a passing test prints.
    let test = std::thread::current();
    let _ = writeln!(std::io::stderr(), "skipped {}: {reason}", test.name().unwrap_or("a test"));
}

/// Whether a test can use `tool`. If not, it says that it is skipped, or fails under CI.
pub fn have(tool: &str) -> bool {
    let path = env::var_os("PATH").unwrap();
    let is_in = |folder: PathBuf| {
        ["", EXE_SUFFIX, ".bat"].iter().any(|end| folder.join(format!("{tool}{end}")).is_file())
    };
    // The Microsoft Store leaves a `python` on PATH that is none.
    let works = || Command::new(tool).arg("-V").stdout(Stdio::null()).status().unwrap().success();
    let found = env::split_paths(&path).any(is_in) && (tool != "python" || works());
    assert!(
        found || env::var_os("CI").unwrap_or_default().is_empty(),
        "{tool} is missing, and CI is set"
    );
    if !found {
        skip(&format!("{tool} is not installed"));
    }
    found
}

/// Whether this is Wine, which gets `what` wrong. If so, the test says that it is skipped.
pub fn wine_lacks(what: &str) -> bool {
    let is_wine = cfg!(windows) && env::var_os("WINEPREFIX").is_some();
    if is_wine {
        skip(&format!("Wine lacks {what}"));
    }
    is_wine
}
