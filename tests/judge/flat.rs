//! A folder of A.cpp and B.cpp, with no project.

use crate::random::Random;
use crate::sandbox::*;

fn flat(sources: &[&str]) -> Sandbox {
    let sandbox = Sandbox::empty();
    sources.iter().for_each(|source| _ = sandbox.write(source, "cat"));
    sandbox.write("judge.toml", ACTOR_LANGUAGE);
    sandbox
}

fn pair(sandbox: &Sandbox, input: &str, expected: &str) {
    sandbox.write(input, input).write(expected, input);
}

#[test]
fn a_source_has_the_cases_that_are_named_for_it() {
    let sandbox = flat(&["A.act", "A2.act", "B.act", "C.act"]);
    for (input, expected) in [
        ("A1.in", "A1.out"),
        ("A_input0.txt", "A_output0.txt"),
        ("a.in3", "a.ans3"),
        ("A/deep/x.in", "A/deep/x.out"),
        ("A2-1.in", "A2-1.out"),
        ("B.in", "B.ans"),
        ("Another.in", "Another.out"),
    ] {
        pair(&sandbox, input, expected);
    }
    sandbox.write("a.out", b"\x7fELF\x02\x01\x01\0");
    let report = sandbox.report("A.act");
    assert_eq!(report.names(), ["A-0", "a-3", "A1", "deep/x"]);
    report.ran.exits(0).says(&["ignored 1 case such as Another.in", "move them into A/"]);
    assert_eq!(sandbox.report("a2").names(), ["A2-1"]);
    assert_eq!(sandbox.report("C.act").names(), ["Another"]);
    pair(&sandbox, "tests/1.in", "tests/1.out");
    assert_eq!(sandbox.report("C.act").names(), ["1"]);
    sandbox.judge("").exits(0).says(&["passed: 6 AC"]);

    let failed = sandbox.write("B.ans", "other").judge_in("..", "'my contest/B.act'").exits(1);
    let rerun = failed.rerun();
    sandbox.shell(&format!("cd .. && {rerun}")).exits(1).says(&["failed: 1 WA"]);
}

#[test]
fn every_command_works_and_no_project_is_made() {
    let sandbox = flat(&["A.act", "B.act", "slow.act"]);
    sandbox.judge("A.act").exits(2).says(&["no cases", "A-NAME.in", "judge add A.act"]);
    sandbox.feed("5\n", "add A.act").exits(0).says(&[
        "A-case-1.in",
        "only the solution's own",
        "answer  │ 5",
    ]);
    sandbox.write("A7.in", "7").judge("bless A.act").exits(0);
    assert_eq!(sandbox.judge("run A.act/A7").exits(0).stdout, "7");
    assert_eq!(sandbox.judge("bundle A.act").exits(0).says(&["passed 2 cases"]).stdout, "cat\n");
    for precious in ["B.act", "A7.out"] {
        sandbox.judge(&format!("bundle A.act -o {precious}")).exits(2);
    }
    (0..2).for_each(|_| _ = sandbox.judge("bundle A.act -o submit.act").exits(0));

    sandbox.judge("stress A.act").exits(2).says(&["create A_gen.act"]);
    sandbox.write("gen.act", "echo $2").write("A.act", "read n; if $n != 100 { echo $n }");
    sandbox
        .judge("stress A.act --brute slow.act --gen gen.act --runs 5")
        .exits(1)
        .says(&["saved as A-stress-1.in"]);
    sandbox.report("A.act").has("A-stress-1", "WA", &[]);
    sandbox.write("checker.act", "exit 0").judge("A.act").exits(1).says(&["name it A_checker"]);
    sandbox.write("A_checker.act", "exit 0").judge("A.act").exits(0);
    assert!(!sandbox.has("problems") && !sandbox.has("testdata") && !sandbox.has("target"));
}

#[test]
fn a_new_case_joins_the_others_and_a_save_is_noticed() {
    let sandbox = flat(&["sol.act"]);
    pair(&sandbox, "test/sample-1.in", "test/sample-1.out");
    sandbox.feed("5\n", "add").exits(0).says(&["test/case-1.in"]);
    let _judge = sandbox.start("sol.act --watch");
    sandbox.wait_for("log", "passed: 2 AC", 1);
    sandbox.write("sol.act", "").wait_for("log", "failed: 2 WA", 1);
}

#[test]
fn other_tools_names_count_only_in_pairs() {
    let sandbox = Sandbox::echoing();
    for (input, expected) in [
        ("in1.txt", "ans1.txt"),
        ("A.in2", "A.ans2"),
        ("A_input3.txt", "A_output3.txt"),
        ("I.4", "O.4"),
        ("task.in.1a", "task.out.1a"),
        ("x_input.txt", "x_output.txt"),
        ("in5.txt", "out5.txt"),
    ] {
        pair(&sandbox, &format!("testdata/p/{input}"), &format!("testdata/p/{expected}"));
    }
    for alone in ["ans5.txt", "I.5", "O.5", "A.in9", "y_output.txt"] {
        sandbox.write(&format!("testdata/p/{alone}"), "no case");
    }
    let report = sandbox.report("");
    assert_eq!(report.names(), ["1", "4", "5", "A-2", "A-3", "task-1a", "x"]);
    report.ran.exits(0);
    assert_eq!(sandbox.report("testdata/p/A.in2").names(), ["A-2"]);
}

#[test]
fn a_plain_helper_is_used_or_else_named() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("A.py", "print(1)").write("validator.py", "exit(1)").write("template.py", "");
    sandbox.judge("").exits(2).says(&["judge add A.py"]);
    sandbox.judge("bundle A.py --no-verify -o submit.py").exits(0);
    sandbox.feed("1\n", "add A.py").says(&["no case was added"]);
    sandbox.write("B.py", "").feed("1\n", "add A.py").says(&["ignored validator.py"]);
}

#[test]
fn a_counterexample_hides_no_other_case_and_is_kept() {
    if !have(PYTHON) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("A.py", "print(1)").write("test/1.in", "").write("test/1.out", "1");
    assert!(!sandbox.judge("A.py").exits(0).stderr.contains("ignored"));
    sandbox.write("A-stress-1.in", "").write("A-stress-1.out", "2");
    sandbox.judge("A.py").exits(1).says(&["1 AC, 1 WA"]);
    sandbox.judge("bless A.py --overwrite").exits(2).says(&["`stress` saved it"]);
    assert_eq!(sandbox.read("A-stress-1.out"), "2");
}

#[test]
fn a_shared_test_folder_is_split_by_name_and_only_own_cases_are_written() {
    let sandbox = flat(&["A.act", "B.act"]);
    for case in ["tests/A/1", "tests/B/1", "tests/B_2"] {
        sandbox.write(&format!("{case}.in"), "new").write(&format!("{case}.out"), "old");
    }
    assert_eq!(sandbox.report("A.act").names(), ["A/1"]);
    sandbox.judge("bless A.act --overwrite").exits(0);
    let expected = ["A/1", "B/1", "B_2"].map(|case| sandbox.read(&format!("tests/{case}.out")));
    assert_eq!(expected, ["new", "old", "old"]);
}

#[test]
fn a_variant_is_judged_as_its_original() {
    let sandbox = flat(&["A.act", "A_v2.act", "B.act"]);
    pair(&sandbox, "A1.in", "A1.out");
    sandbox.judge("A_v2.act").exits(0).says(&["1 AC"]);
    sandbox.write("A_checker.act", "load it < $2; exit 1").judge("A_v2.act").exits(1);
}

#[test]
fn a_source_has_settings_of_its_own_and_a_hint_names_them() {
    let sandbox = flat(&["A.act", "B.act"]);
    for name in ["A", "B"] {
        sandbox.write(&format!("{name}1.in"), "yes").write(&format!("{name}1.out"), "YES");
    }
    sandbox.judge("a").exits(1).says(&["A.problem.toml"]);
    sandbox.write("A.problem.toml", "ignore-case = true").judge("a").exits(0);
    sandbox.judge("b").exits(1);
    sandbox.rename("A.problem.toml", "b_problem.toml").judge("b").exits(0);
    sandbox
        .rename("b_problem.toml", "problem.toml")
        .judge("b")
        .exits(1)
        .says(&["ignored problem.toml"]);
}

#[test]
fn a_source_keeps_its_own_settings_on_cases_that_a_flag_gives() {
    let sandbox = flat(&["A.act", "B.act"]);
    sandbox.write("given/1.in", "yes").write("given/1.out", "YES");
    sandbox.judge("--solution A.act --tests given").exits(1).says(&["A.problem.toml"]);
    sandbox.write("A.problem.toml", "ignore-case = true");
    sandbox.judge("--solution A.act --tests given").exits(0);
    sandbox.judge("--solution B.act --tests given").exits(1);
}

#[test]
fn an_expected_file_that_may_be_the_last_output_is_named() {
    let sandbox = flat(&["A.act"]);
    pair(&sandbox, "input.txt", "output.txt");
    sandbox.judge("a").says(&["output.txt may be the solution's own last output"]);
    assert_eq!(sandbox.rename("output.txt", "input.ans").judge("a").exits(0).stderr, "");
}

#[test]
fn a_folder_of_the_users_is_never_taken_for_the_judges_scratch() {
    let sandbox = Sandbox::echoing();
    let notes =
        ["testdata/p/.judge-2026-12-01/notes", "testdata/p/.judge-scratch-aaaaaaaaaaaa/notes"];
    notes.iter().for_each(|file| _ = sandbox.write(file, "mine"));
    sandbox.case("1", "", "").judge("").exits(0);
    assert!(notes.iter().all(|file| sandbox.has(file)));
}

/// Plants one failing case among right ones. A silent pass is allowed only if that case is named
/// for another source, and `bless` may then not change it.
#[test]
fn no_random_folder_hides_a_failing_case() {
    const FOLDERS: [&str; 8] =
        ["", "", "test/", "tests/", "samples/", "data/", "testcases/", "more/"];
    const NAMES: [&str; 10] =
        ["1", "sample-2", "x", "sol", "A1", "a-case-1", "A/3", "B1", "B/2", "B_9"];
    const ENDINGS: [(&str, &str); 3] =
        [(".in", ".out"), (".in", ".ans"), ("_input0.txt", "_output0.txt")];
    let mut silent_passes = 0;
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let mut pick = |count: usize| random.pick(0..=count as i64 - 1) as usize;
        let sources: &[&str] =
            [&["A.act"][..], &["A.act", "B.act"], &["A.act", "A_v2.act", "B.act"]][pick(3)];
        let sandbox = flat(sources);
        let (mut planted, mut is_named_for_b) = (String::new(), false);
        for _ in 0..=pick(4) {
            let (name, (input, expected)) =
                (NAMES[pick(NAMES.len())], ENDINGS[pick(ENDINGS.len())]);
            let case = format!("{}{name}", FOLDERS[pick(FOLDERS.len())]);
            planted = format!("{case}{expected}");
            is_named_for_b = name.starts_with('B') && sources.contains(&"B.act");
            pair(&sandbox, &format!("{case}{input}"), &planted);
        }
        let source = sources[pick(sources.len().max(2) - 1)];
        let ran = sandbox.write(&planted, "wrong").judge(source);
        let is_silent_pass = ran.code == Some(0) && ran.stderr.is_empty();
        let files = sandbox.find(".", "");
        assert!(!is_silent_pass || is_named_for_b, "{source} hides {planted} among {files:?}");
        silent_passes += usize::from(is_silent_pass);
        if is_named_for_b {
            sandbox.judge(&format!("bless {source} --overwrite"));
            assert_eq!(sandbox.read(&planted), "wrong", "{source} among {files:?}");
        }
    }
    assert!(silent_passes > 0);
}

#[test]
fn what_only_resembles_a_helper_or_a_case_is_named() {
    for file in [
        "checker_A.act",
        "A_check.act",
        "A checker2.act",
        "chk.act",
        "A/checker.act",
        "tests/problem.toml",
        "input_A.txt",
    ] {
        let sandbox = flat(&["A.act", "B.act", file]);
        pair(&sandbox, "A1.in", "A1.out");
        sandbox.judge("A.act").exits(0).says(&[file]);
    }
}

#[test]
fn the_cases_of_a_problem_that_is_not_begun_are_not_blessed() {
    for (source, case) in [("A.act", "B1"), ("A.act", "tests/b/1"), ("p1.act", "p10")] {
        let sandbox = flat(&[source]);
        sandbox.write(&format!("{case}.in"), "new").write(&format!("{case}.out"), "old");
        sandbox.judge("bless --overwrite").exits(2).says(&["could be another solution's"]);
        assert_eq!(sandbox.read(&format!("{case}.out")), "old");
    }
}
