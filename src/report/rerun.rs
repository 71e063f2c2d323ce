//! The command that judges one case again, just as it was judged.

use std::env;
use std::path::Path;

use crate::problem::{CaseName, Problem};
use crate::text::{shell_word, shown};

/// The flags that matter to a verdict, as words for a shell.
#[derive(Clone, Default)]
pub struct Rerun(pub Vec<String>);

impl Rerun {
    pub fn command(&self, problem: &str, case: &CaseName) -> String {
        [&[program(), shell_word(&format!("{problem}/{case}"))], &self.0[..]].concat().join(" ")
    }

    /// For an input that is no case and has no expected file.
    pub fn on_input(&self, problem: &Problem, input: &Path) -> String {
        let [handle, folder, file] =
            [problem.handle.clone(), shown(input.parent().unwrap_or(input)), shown(input)]
                .map(|word| shell_word(&word));
        let (mut words, mut flags) = (vec![program()], self.0.clone());
        if problem.is_interactive() {
            words.extend([handle, format!("--tests {folder}")]);
        } else {
            flags.retain(|flag| !flag.starts_with("--checker "));
            words.push(format!("run {handle} --input {file}"));
        }
        flags.retain(|flag| !flag.starts_with("--shape "));
        [words, flags].concat().join(" ")
    }

    /// The whole command as it was typed.
    pub fn as_typed() -> String {
        let words = env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy()));
        [program()].into_iter().chain(words).collect::<Vec<_>>().join(" ")
    }
}

/// The judge, in the way that it was started.
fn program() -> String {
    let is_here = |package| env::current_dir().is_ok_and(|here| here.starts_with(package));
    let by_cargo = env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"))
        && env::var_os("CARGO_MANIFEST_DIR").is_some_and(is_here);
    match env::args_os().next() {
        _ if by_cargo => "cargo run --bin judge --".to_owned(),
        name => shell_word(&name.unwrap_or_else(|| "judge".into()).to_string_lossy()),
    }
}
