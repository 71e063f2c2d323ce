//! The shims of pyenv, asdf and mise. A shim looks up the version each time it runs, which can take
//! longer than a solution does, and the solution would be charged for it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::run::{find_executable, is_executable};
use crate::support::error::{Error, FileContext, Result};
use crate::support::files::os::path_from_bytes;
use crate::support::files::{self, RealPath};
use crate::support::text::{printable, shown, split_words};

/// The program behind a shim, by the shim and the folder for which it was asked.
static RESOLVED: Mutex<BTreeMap<(PathBuf, PathBuf), Result<PathBuf>>> = Mutex::new(BTreeMap::new());

/// The program that `tool` starts when it is run in `folder`, if it is a shim. Anything else stays
/// as it is.
pub fn resolve(tool: PathBuf, folder: &Path) -> Result<PathBuf> {
    let Some(manager) = manager_of(&tool) else { return Ok(tool) };
    let mut resolved = RESOLVED.lock().unwrap_or_else(PoisonError::into_inner);
    let ask = || ask(&manager, &tool, folder);
    resolved.entry((tool.clone(), folder.to_owned())).or_insert_with(ask).clone()
}

/// Makes the next run ask again, in case the user has chosen another version.
pub fn forget_shims() {
    RESOLVED.lock().unwrap_or_else(PoisonError::into_inner).clear();
}

/// A shim of mise is a link to it. The others are scripts that end in `exec MANAGER exec`.
fn manager_of(tool: &Path) -> Option<PathBuf> {
    if !tool.parent()?.ends_with("shims") {
        return None;
    }
    let target = tool.real().ok()?;
    if target.ends_with("mise") {
        return Some(target);
    }
    let script = files::is_script(tool).then(|| fs::read_to_string(tool).ok())??;
    let words = split_words(script.lines().rfind(|line| line.starts_with("exec "))?)?;
    let manager = Path::new(words.get(1)?);
    let is_manager =
        (manager.ends_with("pyenv") || manager.ends_with("asdf")) && words.get(2)? == "exec";
    is_manager.then(|| find_executable(manager))?
}

fn ask(manager: &Path, shim: &Path, folder: &Path) -> Result<PathBuf> {
    let mut question = Command::new(manager);
    question.arg("which").args(shim.file_name()).current_dir(folder).stdin(Stdio::null());
    // pyenv's shims set its root. Its folder would otherwise be taken from the environment.
    let root = shim.ancestors().nth(2).unwrap_or(shim);
    question.env("PYENV_ROOT", root).env("PYENV_DIR", folder).env("PWD", folder);
    let answer = question.output().on_file("run", manager)?;
    let program = path_from_bytes(answer.stdout.trim_ascii_end());
    if answer.status.success() && program.is_absolute() && is_executable(&program) {
        return Ok(program);
    }
    // Where mise has no version for a tool, its shim goes on to the system's own.
    if answer.status.success() || manager.ends_with("mise") {
        return Ok(shim.to_owned());
    }
    let message = format!("{} has no program to run\n{}", shown(shim), printable(&answer.stderr));
    Err(Error::missing_tool(message.trim_end()).help("install that version, or choose another"))
}
