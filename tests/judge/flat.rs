//! A folder of A.cpp and B.cpp, with no project.

use crate::sandbox::*;

pub fn flat(sources: &[&str]) -> Sandbox {
    let sandbox = Sandbox::empty();
    sources.iter().for_each(|source| _ = sandbox.write(source, "cat"));
    sandbox.write("judge.toml", ACTOR_LANGUAGE);
    sandbox
}

/// A case that a solution passes by printing its input.
pub fn pair(sandbox: &Sandbox, input: &str, expected: &str) {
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
    ] {
        pair(&sandbox, input, expected);
    }
    sandbox.write("a.out", b"\x7fELF\x02\x01\x01\0");
    let report = sandbox.report("A.act");
    assert_eq!(report.names(), ["A-0", "a-3", "A1", "deep/x"]);
    assert_eq!(report.ran.exits(0).stderr, "");
    assert_eq!(sandbox.report("a2").names(), ["A2-1"]);
    sandbox.judge("").exits(0).says(&["passed: 6 AC", "no cases of its own): C.act"]);

    let failed = sandbox.write("B.ans", "other").judge_in("..", "'my contest/B.act'").exits(1);
    let rerun = failed.rerun();
    sandbox.shell(&format!("cd .. && {rerun}")).exits(1).says(&["failed: 1 WA"]);
}

#[test]
fn in_a_contests_folder_a_letter_is_enough_of_a_name() {
    let sandbox = flat(&["A - Sum.act", "1900B.act"]);
    pair(&sandbox, "A1.in", "A1.out");
    sandbox.write("B1.in", "1").write("B1.out", "2").judge("").exits(1).says(&["1 AC, 1 WA"]);
}

#[test]
fn every_command_works_and_no_project_is_made() {
    let sandbox = flat(&["A.act", "B.act", "slow.act"]);
    sandbox.judge("A.act").exits(2).says(&["no cases", "A-NAME.in", "judge add A.act"]);
    sandbox.feed("5\n", "add A.act --from-solution").exits(0).says(&[
        "A-case-1.in",
        "only the solution's own",
        "answer  │ 5",
    ]);
    sandbox.write("A7.in", "7").judge("bless A.act --from-solution").exits(0);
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
    sandbox.feed("5\n", "add --from-solution").exits(0).says(&["test/case-1.in"]);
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
    sandbox.judge("bless A.py --overwrite --from-solution").exits(2).says(&["name it"]);
    assert_eq!(sandbox.read("A-stress-1.out"), "2");
}

#[test]
fn a_shared_test_folder_is_split_by_name_and_only_own_cases_are_written() {
    let sandbox = flat(&["A.act", "B.act"]);
    for case in ["tests/A/1", "tests/B/1", "tests/B_2"] {
        sandbox.write(&format!("{case}.in"), "new").write(&format!("{case}.out"), "old");
    }
    assert_eq!(sandbox.report("A.act").names(), ["A/1"]);
    sandbox.write("A_brute.act", "cat").judge("bless A.act --overwrite").exits(0);
    let expected = ["A/1", "B/1", "B_2"].map(|case| sandbox.read(&format!("tests/{case}.out")));
    assert_eq!(expected, ["new", "old", "old"]);
}

#[test]
fn a_source_inherits_nothing_from_one_with_a_similar_name() {
    let sandbox = flat(&["sum.act", "sum_of_squares.act", "sum_brute.act"]);
    pair(&sandbox, "sum-1.in", "sum-1.out");
    sandbox.write("sum.problem.toml", "url = 'https://example.org/sum'\nshape = 'n:1..9'");
    let advice = "judge sum.act --solution sum_of_squares.act";
    sandbox.judge("sum_of_squares.act").exits(2).says(&["no cases", advice]);
    sandbox.shell(advice).exits(0).says(&["1 AC"]);
    sandbox.judge("stress sum_of_squares.act").exits(2).says(&["sum_of_squares_gen"]);
    pair(&sandbox, "sum_of_squares-1.in", "sum_of_squares-1.out");
    let sent = sandbox.judge("submit sum_of_squares.act --submit-command 'actor -c exit {url}'");
    sent.exits(2).says(&["url"]);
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
        .exits(2)
        .says(&["problem.toml is named for no source", "rename it to B.problem.toml"]);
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
fn an_input_txt_is_scratch_unless_tests_names_its_folder() {
    let sandbox = flat(&["A.act"]);
    pair(&sandbox, "input.txt", "output.txt");
    sandbox.judge("a").exits(2).says(&["is scratch", "`tests = \".\"` in A.problem.toml"]);
    sandbox.write("A.problem.toml", "tests = '.'").judge("a").exits(0).says(&["1 AC"]);
}

#[test]
fn an_expected_file_that_the_solution_names_may_be_its_own_output() {
    let sandbox = flat(&[]);
    sandbox.write("main.act", "cat > 'herd.out'").write("herd.in", "3").write("herd.out", "3");
    sandbox.judge("").exits(2).says(&["its own last output", "herd.ans", "`output-file`"]);
    sandbox.judge("--output-file herd.out").exits(0);
}

#[test]
fn a_case_is_in_reach_in_any_subfolder_that_has_no_source() {
    for (input, expected) in [
        ("more/deep/2.in", "more/deep/2.out"),
        ("inputs/input2", "outputs/output2"),
        ("in_big_1.txt", "out_big_1.txt"),
        ("data/02/ROT.INP", "data/02/ROT.OUT"),
        ("tests/2.in", "tests/2.out"),
    ] {
        let sandbox = flat(&["rot.act"]);
        pair(&sandbox, "test/1.in", "test/1.out");
        sandbox.write(input, "2").write(expected, "3").judge("").exits(1).says(&["1 AC, 1 WA"]);
    }
}

#[test]
fn an_input_alone_in_a_paired_scheme_can_be_blessed() {
    let sandbox = flat(&["A.act", "A_brute.act"]);
    pair(&sandbox, "A_input0.txt", "A_output0.txt");
    sandbox.write("A_input1.txt", "6").judge("bless a").exits(0);
    assert_eq!(sandbox.read("A_output1.txt"), "6");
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

#[test]
fn the_cases_of_a_letter_with_no_source_are_listed_and_never_blessed() {
    for case in ["B1", "tests/b/1"] {
        let sandbox = flat(&["A.act"]);
        pair(&sandbox, "A1.in", "A1.out");
        sandbox.write(&format!("{case}.in"), "new").write(&format!("{case}.out"), "old");
        sandbox.judge("a").exits(0).says(&["1 AC", "a letter that has no source yet", case]);
        assert_eq!(sandbox.judge("").exits(0).stdout.matches("not judged").count(), 1);
        sandbox.write("brute.act", "cat").judge("bless --overwrite").exits(0);
        assert_eq!(sandbox.read(&format!("{case}.out")), "old");
    }
}

#[test]
fn a_program_in_a_language_that_is_not_set_up_keeps_its_cases() {
    let sandbox = flat(&["grid.act", "sum.act", "sum.rb", "grid2.hs", "maze.rb"]);
    pair(&sandbox, "grid-1.in", "grid-1.ans");
    pair(&sandbox, "sum-1.in", "sum-1.ans");
    for case in ["grid2-1", "maze-1"] {
        sandbox.write(&format!("{case}.in"), "").write(&format!("{case}.ans"), "wrong");
    }
    sandbox.judge("").exits(0).says(&["passed: 2 AC", "not judged", "grid2-1.in", "maze-1.in"]);

    // A shell script, or a program beside the folder's solution, may have generated the case.
    sandbox.rename("maze.rb", "maze.sh");
    sandbox.judge("sum").exits(2).says(&["maze-1.in is named for no source"]);
    sandbox.rename("maze.sh", "maze.rb");
    sandbox.write("main.act", "cat").judge("main.act").exits(1).says(&["WA  maze-1"]);
}

#[test]
fn a_case_that_could_be_another_solutions_is_not_blessed() {
    let sandbox = flat(&["p1.act", "brute.act"]);
    sandbox.write("p10.in", "new").write("p10.out", "old");
    sandbox.judge("bless --overwrite").exits(2).says(&["could be another solution's"]);
    assert_eq!(sandbox.read("p10.out"), "old");
}
