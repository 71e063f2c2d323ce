//! The files with which each program of a Kattis package starts.

use super::*;

#[test]
fn each_run_has_fresh_copies_of_the_submitted_the_included_and_the_cases_files() {
    let sandbox = kattis(
        CURRENT,
        &[("secret/1", "1", "kept 1"), ("secret/2", "2", "own 2"), ("secret/3", "3", "kept 3")],
    );
    sandbox
        .write("k/include/default/note", "kept\n")
        .write("k/data/secret/2.files/note", "own\n")
        .write(
            "k/submissions/accepted/a.act",
            "load itself < a.act; cat >> log; cat note; cat log; echo spoilt > note",
        );
    sandbox.judge("verify k -j 1").exits(0).says(&["creates a file on secret/1"]);
    sandbox.judge("--package k").exits(0).says(&["created a file on 3 cases"]);
    sandbox.judge("--package k --command x").exits(2).says(&["2.files"]);
    let run = sandbox
        .write("k/problem.yaml", format!("{CURRENT}allow_file_writing: true"))
        .judge("--package k")
        .exits(0);
    assert!(!run.stdout.contains("a file"));
}

#[test]
fn validators_find_what_is_promised_to_them() {
    let sandbox = kattis(CURRENT, &[("secret/1", "1", "1")]);
    sandbox
        .write("k/submissions/accepted/a.act", "cat")
        .write("k/data/secret/1.files/extra", "")
        .write("k/input_validators/v/status", "42\n")
        .write("k/input_validators/v/v.act", "cat extra; read status < status; exit $status")
        .write(
            "k/output_validator/v.act",
            "read code < a.act; if $code = cat { exit 42 }; exit 43",
        );
    sandbox.judge("verify k").exits(0);
}

#[test]
#[cfg(unix)]
fn a_scripted_interactor_starts_afresh_and_apart_from_the_solution() {
    let sandbox = kattis(
        &format!("{CURRENT}type: interactive"),
        &[("secret/1", "1", ""), ("secret/2", "2", "")],
    );
    let script = "#!/bin/sh\nread said; [ \"$said\" = mine.sh ] && rm secret && exit 42; exit 43";
    sandbox
        .write("k/output_validator/run", script)
        .write("k/output_validator/secret", "")
        .write(
            "../config/knight-judge/judge.toml",
            "[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'",
        )
        .write("mine.sh", "echo *");
    sandbox.judge("--package k --solution mine.sh -j 1").exits(0);
}
