//! Format version 2: its settings, commands, flags, exit statuses and JSON fields, and the files
//! that users stored for it. The wording of a message is no promise, and nor is the input that a seed
//! gives.

mod commands;
mod json;
mod languages;
mod searching;
mod settings;
mod shapes;
mod stored;

use crate::sandbox::*;

const USER_SETTINGS: &str = "../config/knight-judge/judge.toml";
const PROBLEM_SETTINGS: &str = "problems/p/problem.toml";
const MAIN: &str = "problems/p/main.sh";

const SHELL_LANGUAGE: &str = "languages.sh = { extensions = ['sh'], run = 'sh {source}' }\n";

/// Paths, each with its content.
type Files<'a> = &'a [(&'a str, &'a str)];

/// A folder with these files, in which shell scripts are a language.
fn folder(files: Files) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(USER_SETTINGS, SHELL_LANGUAGE);
    for (path, content) in files {
        sandbox.write(path, content);
    }
    sandbox
}

/// A project whose problem `p` prints its input, and passes its one case `a`. The `changes` are
/// written over that.
fn project(changes: Files) -> Sandbox {
    let passing = [(MAIN, "cat\n"), ("testdata/p/a.in", "1\n"), ("testdata/p/a.out", "1\n")];
    folder(&[&passing, changes].concat())
}

/// Runs each command line in turn, and checks its exit status.
#[track_caller]
fn assert_statuses(sandbox: &Sandbox, commands: &[(&str, i32)]) {
    for (command, status) in commands {
        let ran = sandbox.judge(command);
        assert_eq!(ran.code, Some(*status), "{command}: {ran:?}");
    }
}
