//! Work that goes on in the background after the judge has ended.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::{env, thread};

use super::{descriptors, system};

/// Starts a copy of the judge that finds `task` by calling [`detached_task`] with the same name.
/// Failures are not reported.
pub fn detach(name: &str, task: &str) {
    let started = system::own_executable().and_then(|judge| {
        let mut copy = Command::new(judge);
        copy.arg0(name).arg(task).current_dir("/");
        copy.stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
    });
    if let Ok(mut child) = started {
        // A judge that runs for long would otherwise collect zombies.
        let _ = thread::Builder::new().spawn(move || child.wait());
    }
}

/// The task, if [`detach`] started this process under this name. Also lowers its priority.
/// `main` must call this before it opens anything.
pub fn detached_task(name: &str) -> Option<String> {
    let mut words = env::args_os();
    let task = words.next().filter(|own| own == name).and(words.next())?;
    // SAFETY: `main` has opened nothing yet, and has started no thread.
    unsafe { descriptors::close_inherited() };
    let _ = rustix::process::nice(19);
    task.into_string().ok()
}
