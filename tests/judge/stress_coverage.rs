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
    // On the fixed solution's output the checker might read the answer, which such a case would lack.
    let failed =
        sandbox.judge("stress p --seed 1").exits(1).says(&["WA", "│ aaaa\n", "not as a case"]);
    sandbox.shell(failed.rerun()).exits(1).says(&["1 WA"]);
    assert!(!sandbox.has("testdata/p/stress-1.in"));
}

#[test]
fn a_search_counts_its_inputs_and_is_no_pass_while_a_saved_case_fails() {
    let sandbox = counting("read n; echo $n");
    sandbox.write("problems/p/validator.act", "read n; if $n = 2 { exit 1 }");
    sandbox.case("stress-1", "1\na\n", "2\n");
    sandbox.judge("stress p --runs 40 --size 3 --seed 1").exits(1).says(&[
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
    sandbox.judge(stress).exits(1).says(&["RE", "not as a case"]);

    sandbox.write("problems/p/main.act", "read n; if $n > 5000 { echo 0; exit 0 }; echo $n");
    sandbox.write("problems/p/brute.act", "read n; if $n = 5001 { exit 0 }; echo $n");
    sandbox.judge(stress).exits(1).says(&["saved as"]);
    assert_ne!(sandbox.read("testdata/p/stress-1.out"), "");
}

#[test]
fn a_brute_force_that_lies_unused_is_an_error() {
    let sandbox =
        crate::flat::flat(&["A.act", "B.act", "B_brute.act", "B_slow.act", "slowest.act"]);
    let stress = "stress A.act --shape n:1..9 --runs 5";
    sandbox.judge(stress).exits(0).says(&["no answer was checked"]);
    sandbox.write("brute.act", "cat");
    for file in ["brute.act", "Brute_Force2.act", "bruteA.act", "slow.act", "A-naive.act"] {
        sandbox.rename("brute.act", file);
        sandbox.judge(stress).exits(2).says(&[&format!("add --brute {file}")]);
        sandbox.judge(&format!("{stress} --brute {file}")).exits(0);
        sandbox.rename(file, "brute.act");
    }
    sandbox.write("A.act", "exit 3").judge(stress).exits(1).says(&["RE on run 1"]);
}

/// The brute force never finishes past 20 letters, and notes each length that it is asked.
fn with_slow_brute(solution: &str) -> Sandbox {
    let sandbox = counting(solution);
    let brute = "read n; echo $n >> $BOX/asked; if $n > 20 { spin }; echo $n";
    let settings = "shape = 'n:1..5000; s[n]:\"a-z\"'\nhelper-time-limit = '200ms'";
    sandbox.write("problems/p/brute.act", brute).write("problems/p/problem.toml", settings);
    sandbox
}

#[test]
fn beyond_a_slow_brute_force_the_solution_runs_alone() {
    let sandbox = with_slow_brute("read n; if $n = 5000 { exit 7 }; echo $n");
    sandbox.judge("stress p --seed 1 --runs 200 -j 1").exits(1).says(&["RE", "status 7"]);
    let asked = Vec::from_iter(sandbox.read("asked").lines().map(|n| n.parse::<u32>().unwrap()));
    let first = asked.iter().position(|&n| n > 20).unwrap();
    assert!(asked[first + 1..].iter().all(|&n| n < asked[first]), "{asked:?}");
}

#[test]
fn the_patterns_run_at_a_size_that_the_brute_force_answers() {
    let sandbox = with_slow_brute("read n; read s; if $s has abaababaaba { exit 0 }; echo $n");
    sandbox.judge("stress p --seed 1 --runs 200").exits(1).says(&["a Fibonacci word, at size"]);
}

#[test]
#[cfg(unix)]
fn the_largest_inputs_stream_and_ctrl_c_shows_what_was_found() {
    let sandbox = counting(
        "print x >> $BOX/runs; load runs < $BOX/runs; if $runs = xx { sleep 600 }; exit 3",
    );
    let mut judge = sandbox.start("stress p --max --shape 'n:2..9; tree(n)' -j 1 --time-limit 600");
    sandbox.wait_for("log", "  RE  ", 1);
    judge.end_by(rustix::process::Signal::INT);
    assert_contains(&sandbox.read("log"), &["exited with status 3", "failed: 1 of 1 input"]);
}
