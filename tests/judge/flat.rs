//! A folder of A.cpp and B.cpp, with no project.

use crate::sandbox::{SHELL_LANGUAGE, Sandbox, have};

fn flat(sources: &[&str]) -> Sandbox {
    let sandbox = Sandbox::empty();
    sources.iter().for_each(|source| _ = sandbox.write(source, "exec cat"));
    sandbox.write("judge.toml", SHELL_LANGUAGE);
    sandbox
}

fn pair(sandbox: &Sandbox, input: &str, expected: &str) {
    sandbox.write(input, input).write(expected, input);
}

#[test]
fn a_source_has_the_cases_that_are_named_for_it() {
    let sandbox = flat(&["A.sh", "A2.sh", "B.sh", "C.sh"]);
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
    sandbox.shell("cp /bin/sh a.out").exits(0);
    let report = sandbox.report("A.sh");
    assert_eq!(report.names(), ["A-0", "a-3", "A1", "deep/x"]);
    assert_eq!(report.ran.exits(0).stderr, "");
    assert_eq!(sandbox.report("a2").names(), ["A2-1"]);
    assert_eq!(sandbox.report("C.sh").names(), ["Another"]);
    pair(&sandbox, "tests/1.in", "tests/1.out");
    assert_eq!(sandbox.report("C.sh").names(), ["1"]);
    sandbox.judge("").exits(0).says(&["passed: 6 AC"]);

    let failed = sandbox.write("B.ans", "other").shell("cd ..; judge 'my contest/B.sh'").exits(1);
    let rerun = failed.stdout.lines().find_map(|line| line.strip_prefix("rerun")).unwrap();
    sandbox.shell(&format!("cd ..; {rerun}")).exits(1).says(&["failed: 1 WA"]);
}

#[test]
fn every_command_works_and_no_project_is_made() {
    let sandbox = flat(&["A.sh", "B.sh", "slow.sh"]);
    sandbox.judge("A.sh").exits(2).says(&["no cases", "A-NAME.in", "judge add A.sh"]);
    sandbox.shell("echo 5 | judge add A.sh").exits(0).says(&[
        "A-case-1.in",
        "only the solution's own",
        "answer  │ 5",
    ]);
    sandbox.write("A7.in", "7").judge("bless A.sh").exits(0);
    assert_eq!(sandbox.judge("run A.sh/A7").exits(0).stdout, "7");
    assert_eq!(
        sandbox.judge("bundle A.sh").exits(0).says(&["passed 2 cases"]).stdout,
        "exec cat\n"
    );
    for precious in ["B.sh", "A7.out"] {
        sandbox.judge(&format!("bundle A.sh -o {precious}")).exits(2);
    }
    (0..2).for_each(|_| _ = sandbox.judge("bundle A.sh -o submit.sh").exits(0));

    sandbox.judge("stress A.sh").exits(2).says(&["create A_gen.sh"]);
    sandbox.write("gen.sh", "echo $2").write("A.sh", "read n; [ $n = 100 ] || echo $n");
    sandbox
        .judge("stress A.sh --brute slow.sh --gen gen.sh --runs 5")
        .exits(1)
        .says(&["saved as A-stress-1.in"]);
    sandbox.report("A.sh").has("A-stress-1", "WA", &[]);
    sandbox.write("checker.sh", "exit 0").judge("A.sh").exits(1).says(&["name it A_checker"]);
    sandbox.write("A_checker.sh", "exit 0").judge("A.sh").exits(0);
    assert!(!sandbox.has("problems") && !sandbox.has("testdata") && !sandbox.has("target"));
}

#[test]
fn a_new_case_joins_the_others_and_a_save_is_noticed() {
    let sandbox = flat(&["sol.sh"]);
    pair(&sandbox, "test/sample-1.in", "test/sample-1.out");
    sandbox.shell("echo 5 | judge add").exits(0).says(&["test/case-1.in"]);
    let _judge = sandbox.start("sol.sh --watch");
    sandbox.wait_for("log", "passed: 2 AC", 1);
    sandbox.write("sol.sh", "").wait_for("log", "failed: 2 WA", 1);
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
    if !have("python3") {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("A.py", "print(1)").write("validator.py", "exit(1)").write("template.py", "");
    sandbox.judge("").exits(2).says(&["judge add A.py"]);
    sandbox.judge("bundle A.py --no-verify -o submit.py").exits(0);
    sandbox.shell("echo 1 | judge add A.py").says(&["no case was added"]);
    sandbox.write("B.py", "").shell("echo 1 | judge add A.py").says(&["ignored validator.py"]);
}

#[test]
fn a_hidden_test_folder_is_named_and_a_counterexample_is_kept() {
    if !have("python3") {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("A.py", "print(1)").write("test/1.in", "").write("test/1.out", "1");
    assert!(!sandbox.judge("A.py").exits(0).stderr.contains("ignored"));
    sandbox.write("A-stress-1.in", "").write("A-stress-1.out", "2");
    sandbox.judge("A.py").exits(1).says(&["ignored the cases in test"]);
    sandbox.judge("bless A.py --overwrite").exits(2).says(&["`stress` saved it"]);
    assert_eq!(sandbox.read("A-stress-1.out"), "2");
}
