//! A package's programs: folders, scripts, included files, constants and Python.

use super::*;

const ONE: [(&str, &str, &str); 1] = [("secret/1", "1", "7")];

#[test]
#[cfg(unix)]
fn a_build_script_runs_once_and_in_a_copy() {
    let sandbox = kattis("validation: custom", &ONE);
    let build = "#!/bin/sh\r\necho built >> \"$BOX/builds\"; echo 42 > status; echo 'exit $(cat status)' > run";
    sandbox
        .write("k/output_validators/v/build", build)
        .gives("cat", "AC", None)
        .gives("cat", "AC", None);
    assert_eq!(
        (sandbox.read("builds").as_str(), sandbox.has("k/output_validators/v/run")),
        ("built\n", false)
    );
    sandbox.write("k/output_validators/v/build", "echo no compiler >&2; exit 1");
    sandbox.judge("--package k --solution cat.act").exits(2).says(&["no compiler"]);
}

#[test]
fn all_the_sources_of_a_folder_are_built_with_the_included_ones() {
    if have("gcc") {
        let sandbox = kattis("problem_format_version: 2025-09\nconstants: {four: 4}", &ONE);
        sandbox.write(
            "k/include/c/driver.c",
            "#include <stdio.h>\nint f(void); int main() { printf(\"%d\", f() + {{four}}); }",
        );
        sandbox.write("k/submissions/accepted/two/a.c", "int g(void); int f(void) { return g(); }");
        sandbox.write("k/submissions/accepted/two/b.c", "int g(void) { return 3; }");
        sandbox
            .write("k/include/default/table", "7")
            .write("k/submissions/accepted/reads.act", "cat table");
        sandbox.judge("verify k").exits(0).says(&["2 submissions as expected"]);
        sandbox
            .write("mine.c", "int f(void) { return 2; }")
            .judge("--package k --solution mine.c")
            .exits(1)
            .says(&["got \"6\""]);
        sandbox.write("lib.h", "#define four 3").write(
            "mine.c",
            "#include \"lib.h\"\nint a[1][1] = {{four}}; int f(void) { return **a; }",
        );
        sandbox.judge("--package k --solution mine.c").exits(0);
    }
}

#[test]
fn python_runs_under_pypy_where_there_is_one() {
    if have(PYTHON) {
        let sandbox = kattis("", &ONE);
        sandbox
            .write("k/.timelimit", "5")
            .tool("pypy3", &format!("echo > $BOX/used; hidden {PYTHON} $*"));
        sandbox
            .write("k/submissions/accepted/p/__main__.py", "import other")
            .write("k/submissions/accepted/p/other.py", "print(7)");
        sandbox
            .write("k/submissions/accepted/q.py3", "print(7)")
            .write("k/submissions/accepted/old.py", "#!/usr/bin/python2\nprint 7");
        sandbox.tool("pypy2", "exit 127");
        sandbox
            .judge("verify k")
            .exits(0)
            .says(&["Python under PyPy (pypy3)\n", "2 submissions as expected, 1 skipped"]);
        assert!(sandbox.has("used") && !sandbox.has("k/submissions/accepted/p/__pycache__"));
    }
}
