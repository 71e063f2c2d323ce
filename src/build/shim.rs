//! The shims of pyenv, asdf and mise. A shim looks up the version each time it runs, which can take
//! longer than a solution does, and the solution would be charged for it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use crate::run::{find_executable, is_executable};
use crate::support::files::os::path_from_bytes;
use crate::support::files::{self, RealPath};
use crate::support::text::split_words;

/// The program behind a shim, by the shim and the folder for which it was asked.
static RESOLVED: Mutex<BTreeMap<(PathBuf, PathBuf), PathBuf>> = Mutex::new(BTreeMap::new());

/// The program that `tool` starts when it is run in `folder`, if it is a shim. Anything else stays as
/// it is, and so does a shim whose manager fails, since running it gives the manager's own message.
pub fn resolve(tool: PathBuf, folder: &Path) -> PathBuf {
    let Some(manager) = manager_of(&tool) else { return tool };
    let mut resolved = RESOLVED.lock().unwrap_or_else(PoisonError::into_inner);
    let ask = || ask(&manager, &tool, folder).unwrap_or_else(|| tool.clone());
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

fn ask(manager: &Path, shim: &Path, folder: &Path) -> Option<PathBuf> {
    let mut question = Command::new(manager);
    question.arg("which").arg(shim.file_name()?).current_dir(folder).stdin(Stdio::null());
    // pyenv's shims set these. Its folder would otherwise be taken from the environment.
    question
        .env("PYENV_ROOT", shim.parent()?.parent()?)
        .env("PYENV_DIR", folder)
        .env("PWD", folder);
    let answer = question.output().ok().filter(|answer| answer.status.success())?;
    let program = path_from_bytes(answer.stdout.trim_ascii_end());
    (program.is_absolute() && is_executable(&program)).then_some(program)
}
