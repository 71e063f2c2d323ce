//! How far `judge stress` goes: large inputs, no brute force, and what a pass says of itself.

use crate::sandbox::*;

/// The task is to print n.
fn counting(solution: &str) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.act", solution);
    sandbox
        .write("problems/p/brute.act", "read n; echo $n")
        .write("problems/p/problem.toml", "shape = 'n:1..5000; s[n]:\"a\"'");
    sandbox
}

#[test]
fn a_failure_on_large_inputs_only_is_shrunk_and_kept_out_of_the_cases() {
    let sandbox = counting("read n; if $n > 120 { echo 0; exit 0 }; echo $n");
    sandbox.judge("stress p --runs 20 --size 100").exits(0);
    for flags in ["", "--runs 20", "--max"] {
        let run =
            sandbox.judge(&format!("stress p {flags}")).exits(1).says(&["either may be wrong"]);
        assert!(sandbox.read("target/judge/large/p/shrunk/shrunk.in").starts_with("121\n"));
        sandbox.shell(run.rerun()).exits(1).says(&["expected \"121\""]);
        assert!(!sandbox.has("testdata/p/stress-1.in"));
    }
}

#[test]
fn a_brute_force_for_small_inputs_ends_the_climb() {
    let sandbox = counting("read n; echo $n");
    sandbox.judge("stress p --max").exits(0).says(&["AC  random", "starts `5000`"]);
    sandbox.write("problems/p/brute.act", "read n; if $n > 1000 { exit 3 }; echo $n");
    sandbox.judge("stress p").exits(0).says(&["starts `1000`", "at size 3000", "status 3"]);
    sandbox.judge("stress p --max").exits(0).says(&["ok  random", "no answer was checked"]);
}

#[test]
fn a_crash_needs_no_brute_force_and_a_pass_without_one_says_so() {
    let sandbox = counting("read n; if $n = 7 { exit 9 }; echo wrong");
    sandbox.remove("problems/p/brute.act");
    sandbox
        .judge("stress p --runs 5 --size 6")
        .exits(0)
        .says(&["no answer was checked", "create problems/p/brute.act"]);
    sandbox.judge("stress p --seed 1").exits(1).says(&["RE", "│ 7\n", "not as a case"]);
    assert!(!sandbox.has("testdata/p/stress-1.in"));
}

#[test]
fn a_checker_decides_alone_unless_it_needs_an_answer() {
    let sandbox = counting("read n; if $n > 3 { echo 0; exit 0 }; echo $n");
    sandbox.remove("problems/p/brute.act");
    sandbox.write("problems/p/checker.act", "load a < $2; load b < $3; if $a != $b { exit 1 }");
    sandbox.judge("stress p --runs 9").exits(0).says(&["no answer was checked"]);
    sandbox.write("problems/p/checker.act", "exit 0");
    sandbox.judge("stress p --runs 9").exits(0).says(&["no answer was checked"]);
    sandbox.judge("stress p --max").exits(0).says(&["ok  random", "no answer was checked"]);
    sandbox.write("problems/p/checker.act", "read n < $1; read a < $2; if $a != $n { exit 1 }");
    sandbox.judge("stress p --runs 5 --size 3").exits(0).says(&["the checker decided alone"]);
    sandbox.judge("stress p --seed 1").exits(1).says(&["WA"]);
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "4\naaaa\n");
    assert!(!sandbox.has("testdata/p/stress-1.out"));
}

#[test]
fn a_pass_counts_its_inputs_and_mentions_a_case_that_still_fails() {
    let sandbox = counting("read n; echo $n");
    sandbox.write("problems/p/validator.act", "read n; if $n = 2 { exit 1 }");
    sandbox.case("stress-1", "1\na\n", "2\n");
    sandbox.judge("stress p --runs 40 --size 3 --seed 1").exits(0).says(&[
        "2 different inputs",
        "starts `3`",
        "the validator rejected",
        "the saved case stress-1 still fails with WA",
    ]);
}

#[test]
fn a_generated_input_that_breaks_the_shape_never_becomes_a_case() {
    let sandbox = counting("echo 0");
    sandbox.write("problems/p/gen.act", "echo 2; echo b");
    sandbox.judge("stress p --runs 1").exits(1).says(&["breaks the shape"]);
    assert!(!sandbox.has("testdata/p/stress-1.in"));
}

#[test]
fn an_empty_answer_is_doubted_but_a_large_number_is_not() {
    let sandbox = counting("read n; echo $n");
    let stress = "stress p --seed 1 --shape n:1..2e5";
    sandbox.write("problems/p/brute.act", "read n; if $n > 5000 { exit 0 }; echo $n");
    sandbox.judge(stress).exits(1).says(&["printed nothing, so either may be wrong"]);
    assert!(!sandbox.has("testdata/p/stress-1.in"));
    sandbox.write("problems/p/main.act", "read n; if $n > 5000 { exit 9 }; echo $n");
    sandbox.judge(stress).exits(1).says(&["saved as", "that answer is empty"]);

    sandbox.write("problems/p/main.act", "read n; if $n > 5000 { echo 0; exit 0 }; echo $n");
    sandbox.write("problems/p/brute.act", "read n; if $n = 5001 { exit 0 }; echo $n");
    sandbox.judge(stress).exits(1).says(&["saved as"]);
    assert_ne!(sandbox.read("testdata/p/stress-2.out"), "");
}
