//! Polygon packages.

use super::*;

const CHECKER: &str =
    "read a < $2; read b < $3; if $a = half { echo points 5 >&2; exit 7 }; if $a != $b { exit 1 }";
const DOUBLING: &str = "read n; let n $n + $n; echo $n";

/// The task is to double a number. The first test is there, and the others have to be generated.
fn polygon(judging: &str, tests: [&str; 4], groups: &str, assets: &str) -> Sandbox {
    let commands = ["", "cmd='gen 2'", "cmd='many'", "cmd='many'"];
    let tests: String = commands
        .iter()
        .zip(tests)
        .map(|(command, rest)| format!("<test {command} {rest}/>\r\n"))
        .collect();
    let source = |path: &str| format!("<source path='{path}.act'/>");
    let (one, many, main) = (source("files/gen"), source("files/many"), source("solutions/main"));
    let (checker, validator) = (source("files/check"), source("files/valid"));
    let xml = format!(
        "\u{feff}<?xml version='1.0'?><problem><judging {judging}>
        <testset name='pretests'/><testset name='tests'><time-limit>200</time-limit><memory-limit>268435456</memory-limit>
        <test-count>4</test-count><input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests>{tests}</tests><groups>{groups}</groups></testset></judging>
        <files><executables><executable>{one}</executable><executable>{many}</executable></executables></files>
        <assets><checker>{checker}<testset><test-count>9</test-count></testset></checker><validators><validator>{validator}</validator></validators>
        <solutions><solution tag='main'>{main}</solution></solutions>{assets}</assets></problem>"
    );
    let sandbox = Sandbox::empty();
    sandbox
        .write("../config/knight-judge/judge.toml", ACTOR_LANGUAGE)
        .write("k/problem.xml", xml)
        .write("k/tests/01", "1\r\n")
        .write("k/files/check.act", CHECKER)
        .write("k/files/valid.act", "echo $* >> $BOX/validated")
        .write("k/files/gen.act", "echo gen >> $BOX/runs; echo $1")
        .write("k/files/many.act", "echo many >> $BOX/runs; echo 3 > 3; echo 4 > 04")
        .write("k/solutions/main.act", DOUBLING);
    sandbox
}

fn doubling_except(number: u32, output: &str) -> String {
    format!("read n; if $n = {number} {{ echo {output}; exit 0 }}; let n $n + $n; echo $n")
}

#[test]
fn missing_tests_are_generated_once_and_outside_the_package() {
    let sandbox = polygon("", [""; 4], "", "");
    sandbox.gives(&doubling_except(9, "0"), "AC", None).gives(&doubling_except(4, "0"), "WA", None);
    sandbox.judge("--package k --solution try.act").exits(1).says(&["WA k/04", "│ 4\n"]);
    assert_eq!((sandbox.read("runs").lines().count(), sandbox.has("k/tests/02")), (2, false));
    sandbox
        .write("k/solutions/main.act", "exit 3")
        .judge("--package k --solution try.act")
        .exits(2)
        .says(&["test 01 has no answer"]);
}

#[test]
fn groups_give_points_by_their_policy_and_wait_for_their_dependencies() {
    let tests =
        ["group='b' points='10'", "group='b' points='10'", "group='a' points='30'", "group='a'"];
    let groups = "<group name='a' points-policy='complete-group'/>
        <group name='b' points-policy='each-test'><dependencies><dependency group='a'/></dependencies></group>";
    let sandbox = polygon("", tests, groups, "");
    sandbox.gives(&doubling_except(9, "0"), "AC", Some(50.0)).gives(
        &doubling_except(1, "0"),
        "WA",
        Some(40.0),
    );
    sandbox.gives(&doubling_except(2, "half"), "AC", Some(45.0)).gives(
        &doubling_except(4, "0"),
        "WA",
        Some(0.0),
    );
    sandbox.judge("verify k").exits(0);
    assert!(sandbox.read("validated").contains("--testset tests --group a\n"));
}

#[test]
fn named_files_and_an_interactor_work() {
    let sandbox = polygon("input-file='in.txt' output-file='out.txt'", [""; 4], "", "");
    sandbox
        .write("k/solutions/main.act", "cat in.txt > out.txt")
        .gives("cat in.txt > out.txt", "AC", None)
        .gives("cat in.txt", "WA", None);

    let sandbox =
        polygon("", [""; 4], "", "<interactor><source path='files/talk.act'/></interactor>");
    sandbox.write("k/files/talk.act", "cat $1; read reply; echo $reply > $2");
    sandbox.gives(&doubling_except(9, "0"), "AC", None).gives(&doubling_except(3, "0"), "WA", None);
}

#[test]
fn each_tag_says_what_to_expect() {
    for (tag, code, status) in [
        ("wrong-answer", "echo 0", 0),
        ("wrong-answer", "exit 1", 1),
        ("time-limit-exceeded", SPIN, 0),
        ("time-limit-exceeded-or-accepted", DOUBLING, 0),
        ("memory-limit-exceeded", "echo 0", 1),
        ("rejected", "exit 1", 0),
        ("lucky", "", 2),
    ] {
        let solution = format!(
            "<solutions><solution tag='{tag}'><source path='solutions/other.act'/></solution></solutions>"
        );
        polygon("", [""; 4], "", &solution)
            .write("k/solutions/other.act", code)
            .judge("verify k")
            .exits(status);
    }
}

#[test]
fn what_is_broken_or_unsupported_is_named() {
    polygon("run-count='2'", [""; 4], "", "")
        .judge("--package k")
        .exits(2)
        .says(&["JE", "run-count"]);
    polygon("", ["", "", "<", ""], "", "")
        .judge("--package k")
        .exits(2)
        .says(&["k/problem.xml, line 6"]);
    polygon("", ["", "points='x'", "", ""], "", "")
        .judge("--package k")
        .exits(2)
        .says(&["k/problem.xml, line 5", "`x`"]);
    polygon("", [""; 4], "", "")
        .remove("k/tests/01")
        .judge("--package k")
        .exits(2)
        .says(&["the input of test 1 is missing"]);
    polygon("", [""; 4], "", "")
        .write("k/files/many.act", "echo 3 > 3")
        .judge("--package k")
        .exits(2)
        .says(&["none called 4"]);
    let typo = "<group name='a'><dependencies><dependency group='z'/></dependencies></group>";
    polygon("", ["group='a'"; 4], typo, "")
        .judge("--package k")
        .exits(2)
        .says(&["`z`, which does not exist"]);
    polygon("", ["", "", "", "/><test"], "", "")
        .judge("--package k")
        .exits(2)
        .says(&["it lists 5"]);
    let sandbox = polygon("", [""; 4], "", "");
    sandbox
        .write("k/files/check.act", "echo 'partially correct (50)' >&2; exit 50")
        .judge("--package k")
        .exits(2)
        .says(&["`_pc`"]);
}
