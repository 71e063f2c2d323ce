//! The command that judges one case again, just as it was judged.

use std::env;

use crate::problem::CaseName;
use crate::text::shell_word;

/// The flags that matter to a verdict, as words for a shell.
#[derive(Clone, Default)]
pub struct Rerun(pub Vec<String>);

impl Rerun {
    pub fn command(&self, problem: &str, case: &CaseName) -> String {
        [&[program(), shell_word(&format!("{problem}/{case}"))], &self.0[..]].concat().join(" ")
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
