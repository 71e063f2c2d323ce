//! `judge new`, `add` and `bless`.

use crate::sandbox::Sandbox;

/// The solution and the brute force sign their answers. The brute force loops on "big".
fn signed() -> Sandbox {
    let sandbox = Sandbox::with_solution("main.sh", "read a; [ $a != fatal ] && echo main $a");
    sandbox.write(
        "problems/p/brute.sh",
        "read a; while [ $a = big ]; do :; done; [ $a != fatal ] && echo brute $a",
    );
    sandbox.write(
        "problems/p/validator.sh",
        "if grep -q bad; then echo 'no bad words' >&2; exit 1; fi; exit 42",
    );
    sandbox.write("problems/p/problem.toml", "helper-time-limit = '300ms'");
    sandbox
}

#[test]
fn new_refuses_to_overwrite_or_escape() {
    let sandbox = Sandbox::empty();
    sandbox.judge("new p").exits(0);
    sandbox
        .write("problems/p/main.rs", "mine")
        .judge("new p --lang cpp")
        .exits(2)
        .says(&["problems/p/main.rs already exists"]);
    assert_eq!(sandbox.read("problems/p/main.rs"), "mine");
    for name in ["../x", "a/b", "''", ".hidden", "stress"] {
        sandbox.judge(&format!("new {name}")).exits(2);
    }
    sandbox.judge("new q --lang pyton").exits(2).says(&["did you mean `python`?"]);
    sandbox.shell("cd problems/p && judge new q && cd .. && ls").exits(0).says(&["\np\nq\n"]);
}

#[test]
fn add_says_where_the_answer_came_from() {
    let sandbox = signed();
    sandbox
        .shell("printf 'x\\r\\n' | judge add p")
        .exits(0)
        .says(&["testdata/p/case-1.in", "from the brute force"]);
    assert_eq!(
        (sandbox.read("testdata/p/case-1.in"), sandbox.read("testdata/p/case-1.out")),
        ("x\r\n".into(), "brute x\n".into())
    );
    sandbox
        .shell("echo big | judge add p")
        .exits(0)
        .says(&["from the solution", "brute.sh was busy"]);
    assert_eq!(sandbox.read("testdata/p/case-2.out"), "main big\n");
    sandbox
        .write("i", "y")
        .write("e", "mine")
        .judge("add p group/own --input i --expected e")
        .exits(0);
    assert_eq!(sandbox.read("testdata/p/group/own.out"), "mine");
    sandbox
        .shell("rm problems/p/brute.sh; echo z | judge add p z")
        .exits(0)
        .says(&["there is no brute force"]);
}

#[test]
fn a_refused_case_changes_nothing_and_loses_nothing() {
    let sandbox = signed();
    sandbox.write("testdata/p/taken.ans", "mine");
    sandbox.shell("echo x | judge add p taken").exits(2).says(&["already exists"]);
    sandbox.shell("echo x | judge add p ../out").exits(2);
    sandbox.judge("add p").exits(2).says(&["stdin was empty"]);
    sandbox.shell("echo fatal | judge add p").exits(1).says(&["nothing can answer"]);
    sandbox
        .shell("echo bad | judge add p")
        .exits(2)
        .says(&["no bad words", "kept in target/judge/unused/p.in"]);
    assert_eq!(sandbox.read("target/judge/unused/p.in"), "bad\n");
    assert_eq!(sandbox.shell("find testdata -type f").stdout, "testdata/p/taken.ans\n");
}

#[test]
fn bless_writes_what_is_missing_in_each_cases_own_scheme() {
    let sandbox = signed();
    sandbox
        .case("mine", "m", "by hand")
        .write("testdata/p/a.in", "a")
        .write("testdata/p/in/b.txt", "big")
        .write("testdata/p/01", "c");
    sandbox
        .judge("bless")
        .exits(0)
        .says(&["3 expected files written", "out/b.txt from the solution"]);
    let written = ["a.out", "out/b.txt", "01.a", "mine.out"]
        .map(|file| sandbox.read(&format!("testdata/p/{file}")));
    assert_eq!(written, ["brute a\n", "main big\n", "brute c\n", "by hand"]);
    sandbox.judge("bless").exits(0).says(&["no expected file is missing"]);
    sandbox
        .write("testdata/p/invalid.in", "bad")
        .judge("bless p")
        .exits(2)
        .says(&["p/invalid", "no bad words"]);
    assert!(!sandbox.has("testdata/p/invalid.out"));
}

#[test]
fn a_crashing_brute_force_does_not_let_the_solution_overwrite_an_answer() {
    let sandbox = signed();
    sandbox.case("a", "x", "right").write("problems/p/brute.sh", "echo typo >&2; exit 1");
    sandbox.judge("bless --overwrite").exits(2).says(&["kept testdata/p/a.out", "status 1: typo"]);
    assert_eq!(sandbox.read("testdata/p/a.out"), "right");
}

#[test]
fn bless_overwrites_only_when_asked_and_shows_the_change() {
    let sandbox = signed();
    sandbox.case("old", "m", "by hand\n").case("same", "s", "brute s\r\n").case(
        "unanswered",
        "fatal",
        "kept",
    );
    sandbox.judge("bless p/old").exits(2).says(&["--overwrite"]);
    assert_eq!(sandbox.read("testdata/p/old.out"), "by hand\n");
    sandbox.judge("bless --overwrite").exits(1).says(&[
        "changed testdata/p/old.out",
        "- by hand",
        "+ brute m",
    ]);
    let files =
        ["old", "same", "unanswered"].map(|name| sandbox.read(&format!("testdata/p/{name}.out")));
    assert_eq!(files, ["brute m\n", "brute s\r\n", "kept"]);
}

#[test]
fn bless_keeps_a_file_that_is_more_likely_right_than_the_new_answer() {
    let sandbox = signed();
    sandbox
        .case("slow", "big", "right")
        .judge("bless --overwrite")
        .exits(2)
        .says(&["kept testdata/p/slow.out"]);
    assert_eq!(sandbox.read("testdata/p/slow.out"), "right");

    sandbox.case("any", "x", "another").write("problems/p/checker.sh", "grep -q another \"$3\"");
    sandbox.judge("bless p/any --overwrite").exits(0);
    assert_eq!(sandbox.read("testdata/p/any.out"), "another");

    sandbox.shell("rm problems/p/checker.sh problems/p/brute.sh").exits(0);
    for target in ["p", "'p/sample-*'"] {
        sandbox
            .case("sample-1", "s", "printed")
            .judge(&format!("bless {target} --overwrite"))
            .exits(2)
            .says(&["name it"]);
        assert_eq!(sandbox.read("testdata/p/sample-1.out"), "printed");
    }
    sandbox.judge("bless p/sample-1 --overwrite").exits(0);
    assert_eq!(sandbox.read("testdata/p/sample-1.out"), "main s\n");
}

#[test]
fn several_adds_at_once_each_get_their_own_case() {
    let sandbox = Sandbox::echoing();
    // Each brute force waits until all three have begun.
    let together = "touch \"$BOX/began-$$\"; until [ $(ls \"$BOX\" | grep -c began) = 3 ]; do sleep 0.01; done; cat";
    sandbox.write("problems/p/brute.sh", together);
    sandbox
        .shell("for n in 1 2 3; do echo $n | judge add p --helper-time-limit 60 & done; wait")
        .exits(0);
    sandbox.judge("").exits(0).says(&["3 AC"]);
    assert_eq!(sandbox.shell("sort testdata/p/*.in").stdout, "1\n2\n3\n");
}
