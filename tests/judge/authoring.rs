//! `judge new`, `add` and `bless`.

use crate::sandbox::*;

/// The solution and the brute force sign their answers. The brute force loops on "big".
fn signed() -> Sandbox {
    let sandbox =
        Sandbox::with_solution("main.act", "read a; if $a = fatal { exit 1 }; echo main $a");
    sandbox.write(
        "problems/p/brute.act",
        "read a; if $a = big { spin }; if $a = fatal { exit 1 }; echo brute $a",
    );
    sandbox.write(
        "problems/p/validator.act",
        "load a; if $a has bad { echo no bad words >&2; exit 1 }; exit 42",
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
    sandbox.judge_in("problems/p", "new q").exits(0);
    assert_eq!(sandbox.names("problems"), ["p", "q"]);
}

#[test]
fn add_says_where_the_answer_came_from() {
    let sandbox = signed();
    sandbox.feed("x\r\n", "add p").exits(0).says(&["testdata/p/case-1.in", "from the brute force"]);
    assert_eq!(
        (sandbox.read("testdata/p/case-1.in"), sandbox.read("testdata/p/case-1.out")),
        ("x\r\n".into(), "brute x\n".into())
    );
    sandbox
        .feed("big\n", "add p --from-solution")
        .exits(0)
        .says(&["from the solution", "brute.act was busy"]);
    assert_eq!(sandbox.read("testdata/p/case-2.out"), "main big\n");
    sandbox
        .write("i", "y")
        .write("e", "mine")
        .judge("add p group/own --input i --expected e")
        .exits(0);
    assert_eq!(sandbox.read("testdata/p/group/own.out"), "mine");
    sandbox
        .remove("problems/p/brute.act")
        .feed("z\n", "add p z --from-solution")
        .exits(0)
        .says(&["there is no brute force"]);
}

#[test]
fn the_solutions_own_answer_is_never_the_truth_unasked() {
    let sandbox = signed();
    sandbox.feed("big\n", "add p").exits(0).says(&["no expected output", "brute.act was busy"]);
    sandbox.judge("bless").exits(2).says(&["brute.act was busy", "--from-solution"]);
    sandbox.remove("problems/p/brute.act").case("given", "x", "right");
    let added = sandbox.feed("y\n", "add p").exits(0).says(&["judge bless p --from-solution"]);
    assert!(!added.stdout.contains("main y"));
    sandbox.judge("bless").exits(2).says(&["no brute force", "--from-solution"]);
    assert_eq!(sandbox.find("testdata", ".out"), ["testdata/p/given.out"]);

    sandbox
        .judge("bless --overwrite --from-solution")
        .exits(2)
        .says(&["2 expected files", "name it"]);
    assert_eq!(sandbox.read("testdata/p/given.out"), "right");
}

#[test]
fn a_run_that_changes_its_own_expected_file_is_no_pass() {
    let sandbox = Sandbox::with_solution("main.act", "print '' > $BOX/testdata/p/a.out");
    sandbox.case("a", "", "4").judge("").exits(2).says(&["testdata/p/a.out was changed"]);
}

#[test]
fn a_refused_case_changes_nothing_and_loses_nothing() {
    let sandbox = signed();
    sandbox.write("testdata/p/taken.ans", "mine");
    sandbox.feed("x\n", "add p taken").exits(2).says(&["already exists"]);
    sandbox.feed("x\n", "add p ../out").exits(2);
    sandbox.judge("add p").exits(2).says(&["stdin was empty"]);
    sandbox.feed("fatal\n", "add p --from-solution").exits(1).says(&["nothing can answer"]);
    sandbox
        .feed("bad\n", "add p")
        .exits(2)
        .says(&["no bad words", "kept in target/judge/unused/p.in"]);
    assert_eq!(sandbox.read("target/judge/unused/p.in"), "bad\n");
    assert_eq!(sandbox.find("testdata", ""), ["testdata/p/taken.ans"]);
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
        .judge("bless --from-solution")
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
    sandbox.case("a", "x", "right").write("problems/p/brute.act", "echo typo >&2; exit 1");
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
    sandbox.judge("bless --overwrite").exits(2).says(&[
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

    sandbox
        .case("any", "x", "another")
        .write("problems/p/checker.act", "load jury < $3; if $jury != another { exit 1 }");
    sandbox.judge("bless p/any --overwrite").exits(0);
    assert_eq!(sandbox.read("testdata/p/any.out"), "another");

    sandbox.remove("problems/p/checker.act").remove("problems/p/brute.act");
    for target in ["p", "'p/sample-*'"] {
        sandbox
            .case("sample-1", "s", "printed")
            .judge(&format!("bless {target} --overwrite --from-solution"))
            .exits(2)
            .says(&["name it"]);
        assert_eq!(sandbox.read("testdata/p/sample-1.out"), "printed");
    }
    sandbox.judge("bless p/sample-1 --overwrite --from-solution").exits(0);
    assert_eq!(sandbox.read("testdata/p/sample-1.out"), "main s\n");
}

#[test]
fn several_adds_at_once_each_get_their_own_case() {
    let sandbox = Sandbox::echoing();
    // Each brute force waits until all three have begun.
    let together = "read n; echo > $BOX/$n; await $BOX/1; await $BOX/2; await $BOX/3; echo $n";
    sandbox.write("problems/p/brute.act", together);
    std::thread::scope(|scope| {
        for input in ["1\n", "2\n", "3\n"] {
            scope.spawn(|| sandbox.feed(input, "add p --helper-time-limit 60").exits(0));
        }
    });
    sandbox.judge("").exits(0).says(&["3 AC"]);
    let mut inputs = [1, 2, 3].map(|n| sandbox.read(&format!("testdata/p/case-{n}.in")));
    inputs.sort();
    assert_eq!(inputs, ["1\n", "2\n", "3\n"]);
}
