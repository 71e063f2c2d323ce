//! Checkers, by both conventions.

use crate::sandbox::{Sandbox, have};

/// The checker runs each case's input as its script.
fn checked(protocol: &str, scripts: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.sh", "echo printed");
    sandbox.write("problems/p/checker.sh", ". \"$1\"");
    sandbox.write(
        "problems/p/problem.toml",
        format!("protocol = '{protocol}'\nhelper-time-limit = '300ms'"),
    );
    for (name, script) in scripts {
        sandbox.write(&format!("testdata/p/{name}.in"), script);
    }
    sandbox
}

#[test]
fn testlib() {
    let sandbox = checked(
        "testlib",
        &[
            ("files", "grep -q printed \"$2\" && test \"$(cat \"$3\")\" = jury"),
            ("no-answer", "test -f \"$3\" && ! test -s \"$3\""),
            ("wrong", "echo 'too few knights' >&2; exit 1"),
            ("presentation", "exit 2"),
            ("partial", "exit 7"),
            ("failed", "echo 'bad jury' >&2; exit 3"),
            ("kattis", "exit 42"),
            ("crashed", "kill -SEGV $$"),
            ("endless", "while :; do :; done"),
        ],
    );
    sandbox.write("testdata/p/files.out", "\u{feff}jury\r\n");
    sandbox
        .report("")
        .has("files", "AC", &[])
        .has("no-answer", "AC", &[])
        .has("wrong", "WA", &["too few knights"])
        .has("presentation", "WA", &[])
        .has("partial", "WA", &[])
        .has("failed", "JE", &["problems/p/checker.sh exited with status 3", "bad jury"])
        .has("kattis", "JE", &["protocol = \"kattis\""])
        .has("crashed", "JE", &["SIGSEGV"])
        .has("endless", "JE", &["helper-time-limit"]);
    sandbox.judge("p/wrong").exits(1).says(&["too few knights", "│ printed"]);
}

#[test]
fn kattis() {
    let sandbox = checked(
        "kattis",
        &[
            ("1-wrong", "echo 'too few knights' > \"$3\"judgemessage.txt; exit 43"),
            (
                "2-files",
                "grep -q printed && grep -q jury \"$2\" && test -z \"$(ls \"$3\")\" && exit 42",
            ),
            ("3-zero", "exit 0"),
        ],
    );
    sandbox
        .write("testdata/p/2-files.ans", "jury")
        .report("-j 1")
        .has("1-wrong", "WA", &["too few knights"])
        .has("2-files", "AC", &[])
        .has("3-zero", "JE", &["42 to accept"]);
}

#[test]
fn a_checker_does_not_excuse_a_crash_and_decides_even_on_equal_files() {
    let sandbox = Sandbox::scripted();
    sandbox
        .case("crash", "exit 1", "")
        .case("equal", "echo 1", "1\n")
        .write("yes.sh", "exit 0")
        .write("no.sh", "exit 1");
    sandbox.report("--checker yes.sh").has("crash", "RE", &[]).has("equal", "AC", &[]);
    sandbox.report("--checker no.sh").has("equal", "WA", &[]);
}

#[test]
fn a_compiled_checker_finds_its_header_and_its_compile_error_is_not_the_solutions() {
    if !have("g++") {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("tests/a.in", "1").write("jury/testlib.h", "const int OK = 0;");
    sandbox.write("jury/check.cpp", "#include \"testlib.h\"\nint main(int, char **v) { return __builtin_strlen(v[1]) && v[1][0] == '/' ? OK : 1; }");
    let args = "--command cat --tests tests --checker jury/check.cpp";
    sandbox.judge(args).exits(0);
    sandbox
        .write("jury/testlib.h", "")
        .judge(args)
        .exits(2)
        .says(&["JE", "the checker jury/check.cpp does not compile"]);
}

#[test]
fn a_python_checker_may_choke_on_an_output_but_not_on_its_own_code() {
    if !have("python3") {
        return;
    }
    let sandbox = Sandbox::echoing();
    sandbox
        .case("a", "x", "")
        .write("problems/p/checker.py", "import sys; int(open(sys.argv[2]).read())");
    sandbox.report("").has("a", "WA", &["the checker says: ValueError"]);
    sandbox.write("problems/p/checker.py", "import no_such").report("").has(
        "a",
        "JE",
        &["no_such"],
    );
}
