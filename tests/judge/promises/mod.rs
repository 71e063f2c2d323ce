//! What users stored with a release still opens, and what its manual showed still works. There is a
//! module for each format version. A test here changes only with a step in CHANGELOG.md.

mod version_1;
mod version_2;
mod version_3;

use serde_json::Value;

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

type Field = (&'static str, fn(&Value) -> bool);

fn assert_has_fields(object: &Value, fields: &[Field]) {
    for (name, is_right_type) in fields {
        assert!(object.get(name).is_some_and(is_right_type), "{name} in {object}");
    }
}
