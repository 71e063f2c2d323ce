//! The command that judges one case again, just as it was judged.

use std::env;
use std::path::Path;

use crate::build::Profile;
use crate::load::Overrides;
use crate::problem::CaseName;
use crate::text::shell_word;

pub struct Rerun {
    flags: Vec<String>,
}

impl Rerun {
    /// `settings` are the setting flags as they were typed.
    pub fn new(overrides: &Overrides, settings: &[String], profile: Profile) -> Self {
        let here = env::current_dir().unwrap_or_default();
        let path = |path: &Path| {
            let below = path.strip_prefix(&here).ok().filter(|below| !below.as_os_str().is_empty());
            below.unwrap_or(path).to_string_lossy().into_owned()
        };
        let mut options = vec![
            ("root", overrides.root.as_deref().map(path)),
            ("command", overrides.command.clone()),
        ];
        options.extend(overrides.files.iter().map(|(role, file)| (role.flag(), Some(path(file)))));
        options.push(("tests", overrides.tests.as_deref().map(path)));
        let mut flags: Vec<String> = options
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("--{flag} {}", shell_word(&value?))))
            .collect();
        flags.extend_from_slice(settings);
        flags.extend((profile == Profile::Debug).then(|| "--debug".to_owned()));
        Self { flags }
    }

    pub fn command(&self, problem: &str, case: &CaseName) -> String {
        [&[program(), shell_word(&format!("{problem}/{case}"))], &self.flags[..]].concat().join(" ")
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
