//! Checkers, by both conventions.

use crate::sandbox::*;

/// The checker runs each case's input as its script.
fn checked(protocol: &str, scripts: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.act", "echo printed");
    sandbox.write("problems/p/checker.act", "obey < $1");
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
            ("files", "load a < $2; load b < $3; if $a/$b != printed/jury { exit 1 }"),
            ("no-answer", "load jury < $3; if $jury != '' { exit 1 }"),
            ("wrong", "echo 'too few knights' >&2; exit 1"),
            ("presentation", "exit 2"),
            ("partial", "exit 7"),
            ("no-points", "echo 'partially correct (0) 1 of 5' >&2"),
            ("many-points", "echo 'partially correct (50) ' >&2; exit 50"),
            ("failed", "echo 'bad jury' >&2; exit 3"),
            ("kattis", "exit 42"),
            ("crashed", "crash"),
            ("endless", "spin"),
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
        .has("no-points", "WA", &["1 of 5"])
        .has("many-points", "WA", &[])
        .has("failed", "JE", &["problems/p/checker.act exited with status 3", "bad jury"])
        .has("kattis", "JE", &["protocol = \"kattis\""])
        .has("crashed", "JE", &[INVALID_ACCESS, "protocol = \"kattis\""])
        .has("endless", "JE", &["helper-time-limit"]);
    sandbox.judge("p/wrong").exits(1).says(&["too few knights", "│ printed"]);
}

#[test]
fn kattis() {
    let sandbox = checked(
        "kattis",
        &[
            ("1-wrong", "echo 'too few knights' > $3/judgemessage.txt; exit 43"),
            (
                "2-files",
                "list $3 > left; load a; load b < $2; load c < left; if $a/$b/$c = printed/jury/ { exit 42 }",
            ),
            ("3-zero", "exit 0"),
            ("4-passes", "echo 1 > $3/nextpass.in; exit 42"),
            ("5-error", "echo 'bad jury' > $3/judgeerror.txt; echo 'and more' >&2; exit 1"),
        ],
    );
    sandbox
        .write("testdata/p/2-files.ans", "jury")
        .report("-j 1")
        .has("1-wrong", "WA", &["too few knights"])
        .has("2-files", "AC", &[])
        .has("3-zero", "JE", &["42 to accept"])
        .has("4-passes", "JE", &["multi-pass"])
        .has("5-error", "JE", &["bad jury", "and more"]);
}

#[test]
fn a_checker_does_not_excuse_a_crash_and_decides_even_on_equal_files() {
    let sandbox = Sandbox::scripted();
    sandbox
        .case("crash", "exit 1", "")
        .case("equal", "echo 1", "1\n")
        .write("yes.act", "exit 0")
        .write("no.act", "exit 1");
    sandbox.report("--checker yes.act").has("crash", "RE", &[]).has("equal", "AC", &[]);
    sandbox.report("--checker no.act").has("equal", "WA", &[]);
}

#[test]
fn a_compiled_checker_finds_its_header_and_its_compile_error_is_not_the_solutions() {
    if !have("g++") {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("tests/a.in", "1").write("jury/testlib.h", "const int OK = 0;");
    sandbox.write("jury/check.cpp", "#include \"testlib.h\"\nint main(int, char **v) { return v[1][0] == '/' || v[1][1] == ':' ? OK : 1; }");
    let args = "--command 'actor -c cat' --tests tests --checker jury/check.cpp";
    sandbox.judge(args).exits(0);
    sandbox
        .write("jury/testlib.h", "")
        .judge(args)
        .exits(2)
        .says(&["JE", "the checker jury/check.cpp does not compile"]);
}

#[test]
fn a_python_checker_may_choke_on_an_output_but_not_on_its_own_code() {
    if !have(PYTHON) {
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

#[test]
fn a_helper_cannot_reach_the_real_files_and_takes_extra_arguments() {
    for role in ["checker", "interactor"] {
        let sandbox = Sandbox::echoing();
        let vandal = "if $4/$5 != '-a/b c' { exit 3 }; echo > $1; remove $3";
        sandbox.case("a", "in", "out").write(&format!("problems/p/{role}.act"), vandal);
        sandbox.judge("").exits(2);
        sandbox.judge(&format!("--{role}-args '-a \"b c\"'")).exits(0);
        sandbox
            .write("problems/p/problem.toml", format!("{role}-args = ['-a', 'b c']"))
            .judge("")
            .exits(0);
        assert_eq!(
            ["in", "out"].map(|kind| sandbox.read(&format!("testdata/p/a.{kind}"))),
            ["in", "out"]
        );
    }
}

#[test]
fn a_pass_without_an_expected_file_is_counted() {
    let sandbox = checked("testlib", &[("a", ""), ("b", ""), ("c", "")]);
    sandbox
        .write("testdata/p/c.out", "")
        .judge("")
        .exits(0)
        .says(&["2 cases had no expected file"]);
    assert!(!sandbox.judge("p/c").stdout.contains("no expected file"));
}
