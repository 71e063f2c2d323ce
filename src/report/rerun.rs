//! The command that judges one case again, just as it was judged.

use std::env;
use std::path::Path;

use crate::problem::{CaseName, Problem};
use crate::run::find_executable;
use crate::support::text::{shell_word, shown};

/// The flags that matter to a verdict, as words for a shell.
#[derive(Clone, Default)]
pub struct Rerun(pub Vec<String>);

impl Rerun {
    pub fn command(&self, problem: &str, case: &CaseName) -> String {
        [&[program(), shell_word(&format!("{problem}/{case}"))], &self.0[..]].concat().join(" ")
    }

    /// The command for an input that is not a saved case. One that can be judged has its own folder.
    pub fn on_input(&self, problem: &Problem, input: &Path) -> String {
        let handle = shell_word(&problem.handle);
        let mut flags = self.0.clone();
        let target = if !problem.needs_expected() || input.with_extension("out").is_file() {
            format!("test {handle} --tests {}", shell_word(&shown(input.parent().unwrap_or(input))))
        } else {
            format!("run {handle} --input {}", shell_word(&shown(input)))
        };
        flags.retain(|flag| !flag.starts_with("--shape "));
        [vec![program(), target], flags].concat().join(" ")
    }

    /// The whole command as it was typed.
    pub fn as_typed() -> String {
        let words = env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy()));
        [program()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }
}

/// The command that starts the judge, as the user typed it.
fn program() -> String {
    let is_here = |package| env::current_dir().is_ok_and(|here| here.starts_with(package));
    let by_cargo = env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"))
        && env::var_os("CARGO_MANIFEST_DIR").is_some_and(is_here);
    if by_cargo {
        return "cargo run --bin judge --".to_owned();
    }
    // PowerShell passes the whole path of a command, and would not run that again in quotes.
    let is_on_path = || find_executable(Path::new("judge")) == env::current_exe().ok();
    match env::args_os().next() {
        Some(name) if !(cfg!(windows) && is_on_path()) => shell_word(&name.to_string_lossy()),
        _ => "judge".to_owned(),
    }
}
