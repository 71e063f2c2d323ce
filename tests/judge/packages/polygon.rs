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
fn a_named_case_needs_nothing_that_only_other_tests_need() {
    let sandbox = polygon("", [""; 4], "", "");
    sandbox.write("k/tests/01.a", "2\n").write("k/solutions/main.act", "exit 3");
    sandbox.write("try.act", DOUBLING).judge("--package k --solution try.act 01").exits(0);
    assert!(!sandbox.has("runs"));
    sandbox.judge("--package k --solution try.act").exits(2).says(&["test 02 has no answer"]);
}

#[test]
fn a_generators_command_is_not_read_as_a_shell_would() {
    let sandbox = polygon("", [""; 4], "", "");
    let command = r#"gen 2 #. a\b  "c d" $HOME"#;
    sandbox
        .write("k/problem.xml", sandbox.read("k/problem.xml").replace("gen 2", command))
        .write("k/files/gen.act", "echo $2 / $3 / $4 / $5 > $BOX/words; echo $1");
    sandbox.judge("--package k").exits(0);
    assert_eq!(sandbox.read("words"), "#. / a\\b / c d / $HOME\n");
}

#[test]
fn the_tag_failed_expects_the_checker_to_fail() {
    let solution = "<solutions><solution tag='failed'><source path='solutions/other.act'/></solution></solutions>";
    let sandbox = polygon("", [""; 4], "", solution);
    sandbox
        .write("k/files/check.act", "read a < $2; if $a = better { exit 3 }")
        .write("k/solutions/other.act", "echo better");
    sandbox.judge("verify k").exits(0).says(&["2 submissions as expected"]);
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
    sandbox.gives(&doubling_except(2, "half"), "WA", Some(45.0)).gives(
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
        ("failed", "exit 1", 1),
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
    let sandbox = polygon("", [""; 4], "", "");
    let tagged = "<tags><tag value='run-twice'/></tags></problem>";
    sandbox.write("k/problem.xml", sandbox.read("k/problem.xml").replace("</problem>", tagged));
    sandbox.judge("--package k").exits(2).says(&["JE", "run-twice"]);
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

/// Gives the points that the solution prints.
const GIVING: &str = "read points < $2; echo points $points >&2; exit 7";

fn scoring(number: u32, points: u32) -> String {
    format!("read n; if $n = {number} {{ echo {points}; exit 0 }}; echo 100")
}

#[test]
fn less_than_full_points_cost_a_complete_group_and_those_that_depend_on_it() {
    let tests =
        ["group='a'", "group='a' points='100'", "group='b' points='100'", "group='c' points='100'"];
    let groups = "<group name='a' points-policy='complete-group'/>
        <group name='empty'><dependencies><dependency group='b'/></dependencies></group>
        <group name='c'><dependencies><dependency group='empty'/></dependencies></group>";
    for judging in ["", "treat-points-from-checker-as-percent='true'"] {
        let sandbox = polygon(judging, tests, groups, "");
        sandbox.write("k/files/check.act", GIVING).gives("echo 100", "AC", Some(300.0));
        for (test, points, score) in [(1, 0, 200.0), (1, 50, 200.0), (3, 50, 150.0)] {
            sandbox.gives(&scoring(test, points), "WA", Some(score));
        }
        sandbox
            .judge("--package k --solution try.act 03")
            .exits(1)
            .says(&["less than full points"]);
    }
}

#[test]
fn no_points_are_no_pass_even_where_tests_carry_none() {
    let sandbox = polygon("", [""; 4], "", "");
    sandbox.write("k/files/check.act", GIVING).gives("echo 1", "AC", Some(4.0)).gives(
        "echo 0",
        "WA",
        Some(0.0),
    );
}

#[test]
fn a_group_may_have_a_tag_of_its_own() {
    for (tag, of_group, wrong_on, status) in [
        ("rejected", "accepted", 1, 1),
        ("rejected", "accepted", 3, 0),
        ("accepted", "wrong-answer", 1, 0),
        ("accepted", "wrong-answer", 9, 1),
        ("accepted", "do-not-run", 3, 1),
    ] {
        let solution = format!(
            "<solutions><solution tag='{tag}'><source path='other.act'/>
            <extra-tags><extra-tag group='a' tag='{of_group}'/></extra-tags></solution></solutions>"
        );
        polygon("", ["group='a'", "group='a'", "group='b'", "group='b'"], "", &solution)
            .write("k/other.act", doubling_except(wrong_on, "0"))
            .judge("verify k")
            .exits(status);
    }
}

#[test]
fn the_tests_of_the_checker_and_the_validator_are_run() {
    let testset = |verdict: &str| {
        format!(
        "<testset><input-path-pattern>own/%d</input-path-pattern><output-path-pattern>own/%d.o</output-path-pattern>
        <answer-path-pattern>own/%d.a</answer-path-pattern><tests><test verdict='{verdict}'/></tests></testset>"
    )
    };
    let of_checker = |verdict| format!("<checker>{}</checker>", testset(verdict));
    let of_validator = format!(
        "<validators><validator><source path='files/valid.act'/>{}</validator></validators>",
        testset("invalid")
    );
    for (assets, status, words) in [
        (of_checker("wrong-answer"), 0, "left out the testset `pretests`"),
        (of_checker("ok"), 2, "the checker rejects k/own/1.o"),
        (of_validator, 2, "accepts k/own/1,"),
    ] {
        let sandbox = polygon("", [""; 4], "", &assets);
        sandbox.write("k/own/1", "1\n").write("k/own/1.a", "2\n").write("k/own/1.o", "3\n");
        sandbox.judge("verify k").exits(status).says(&[words]);
    }
}
