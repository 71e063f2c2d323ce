//! `judge stress`.

use crate::sandbox::*;

/// A problem whose solution and brute force print their input.
fn agreeing() -> Sandbox {
    let sandbox = Sandbox::echoing();
    sandbox.write("problems/p/brute.act", "cat").write("problems/p/gen.act", "echo $1 $2");
    sandbox
}

#[test]
fn a_failure_shrinks_to_its_minimum_and_becomes_a_case() {
    let program = include_str!("fixtures/array.rs");
    let sandbox = Sandbox::with_solution("main.rs", program).unoptimised();
    for role in ["brute", "gen", "validator"] {
        sandbox.write(&format!("problems/p/{role}.rs"), program);
    }
    let saved = |number: u32| {
        ["in", "out"].map(|kind| sandbox.read(&format!("testdata/p/stress-{number}.{kind}")))
    };
    sandbox.judge("stress p --runs 50").exits(0).says(&["no failure in 50 runs"]);

    sandbox.judge("BUG=duplicates stress p --seed 1").exits(1).says(&[
        "WA on run 1",
        "201 tokens",
        "│ 1 1\n",
    ]);
    assert_eq!(saved(1), ["2\n1 1\n", "1\n"]);
    sandbox.judge("BUG=duplicates p/stress-1").exits(1);
    sandbox.judge("p/stress-1").exits(0);

    sandbox.judge("BUG=crash stress p --seed 1").exits(1).says(&["RE on run 1", "too big"]);
    assert_eq!(saved(2), ["1\n4001\n", "1\n"]);
    sandbox.judge("BUG=loop stress p --seed 1 --time-limit 50ms").exits(1).says(&["TLE"]);
    assert_eq!(saved(3), ["2\n1 1\n", "1\n"]);

    sandbox
        .remove("problems/p/validator.rs")
        .judge("BUG=duplicates stress p --seed 1")
        .exits(1)
        .says(&["unvalidated", "kept in target/judge/unused/p-stress-4.in", "│ 1 1\n"]);
    // Without a validator, only the generator's own input is known to be valid.
    assert_eq!(saved(4)[0].split_whitespace().count(), 201);
    assert_eq!(sandbox.read("target/judge/unused/p-stress-4.in"), saved(1)[0]);
    sandbox.judge("p/stress-4").exits(0);
}

#[test]
fn sizes_climb_and_the_first_failure_is_the_same_on_any_number_of_workers() {
    let sandbox = agreeing();
    sandbox.write("problems/p/gen.act", "echo $*; echo $* >> $BOX/draws");
    sandbox.judge("stress p --runs 4 --seed 7 -j 1").exits(0).says(&["--seed 7"]);
    assert_eq!(sandbox.read("draws"), "7 1\n8 34\n9 67\n10 100\n");
    sandbox.write("problems/p/main.act", "read a b; if $a < 30 { echo $a $b }");
    for workers in [1, 4] {
        sandbox
            .judge(&format!("stress p --seed 7 -j {workers}"))
            .exits(1)
            .says(&["WA on run 24, `gen 30 3`", "│ 30 1\n"]);
    }
}

#[test]
fn a_generator_gets_the_arguments_that_it_wants() {
    let sandbox = agreeing();
    sandbox.write("problems/p/gen.act", "echo $*; echo $* >> $BOX/draws");
    sandbox.write("problems/p/problem.toml", "gen-args = '{size} -seed={seed}'");
    sandbox.judge("stress p --runs 2 --seed 7 -j 1").exits(0);
    sandbox
        .judge("stress p --runs 1 --seed 7 --gen-args '-n {size}' --command 'actor -c \"exit 0\"'")
        .exits(1)
        .says(&["`gen -n 1`"]);
    assert_eq!(sandbox.read("draws"), "1 -seed=7\n100 -seed=8\n-n 1\n");
    sandbox.judge("stress p --gen-args {n}").exits(2).says(&["{seed} and {size}"]);
}

#[test]
fn the_problems_comparer_checker_or_interactor_decides() {
    let sandbox = agreeing();
    sandbox.write("problems/p/main.act", r"replace ' ' \n");
    sandbox.judge("stress p --runs 3").exits(1);
    sandbox.judge("stress p --runs 3 --compare tokens").exits(0);
    sandbox
        .write("problems/p/checker.act", "load a < $1; load b < $3; if $a != $b { exit 1 }")
        .judge("stress p --runs 3")
        .exits(0);

    let sandbox = Sandbox::with_solution("main.act", "read a; if $a < 12 { echo fine }");
    sandbox
        .write("problems/p/gen.act", "echo 500")
        .write("problems/p/validator.act", "read a; if $a < 0 { exit 1 }")
        .write("problems/p/interactor.act", "cat $1; read reply; if $reply != fine { exit 1 }");
    sandbox.judge("stress p").exits(1);
    assert_eq!(
        (sandbox.read("testdata/p/stress-1.in"), sandbox.has("testdata/p/stress-1.out")),
        ("12\n".into(), false)
    );
}

#[test]
fn a_generator_that_never_varies_gets_a_warning() {
    let sandbox = agreeing();
    assert!(!sandbox.judge("stress p --runs 5").exits(0).stdout.contains("warning"));
    sandbox
        .write("problems/p/gen.act", "")
        .judge("stress p --runs 5")
        .says(&["the same input every time"]);
}

#[test]
fn a_solution_that_does_not_compile_is_compiled_once() {
    let sandbox = agreeing();
    crate::building::wrap_rustc(&sandbox, "");
    sandbox
        .write("broken.rs", "fn main(")
        .judge("stress p --solution broken.rs")
        .exits(1)
        .says(&["CE"]);
    assert_eq!(sandbox.read("calls"), "call\n");
}

#[test]
fn a_helper_that_fails_or_is_missing_is_named() {
    for (file, script) in [
        ("gen", "exit 1"),
        ("gen", "spin"),
        ("brute", "exit 1"),
        ("validator", "exit 3"),
        ("checker", "exit 3"),
    ] {
        let sandbox = agreeing();
        let path = format!("problems/p/{file}.act");
        sandbox
            .write(&path, script)
            .judge("stress p --seed 5 --helper-time-limit 200ms")
            .exits(2)
            .says(&["JE", &path, "`gen 5 1`"]);
        assert!(!sandbox.has("testdata/p/stress-1.in"));
    }
    agreeing()
        .remove("problems/p/gen.act")
        .judge("stress p")
        .exits(2)
        .says(&["create problems/p/gen.act"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_best_so_far() {
    let sandbox = agreeing();
    let values: Vec<String> = (1..=20).map(|value| value.to_string()).collect();
    sandbox.write("problems/p/gen.act", format!("echo 20; echo {}", values.join(" ")));
    let counting =
        r"read n; replace ' ' \n > values; count-lines count < values; if $count != $n { exit 1 }";
    sandbox.write("problems/p/validator.act", counting);
    // It is wrong on long inputs, and hangs on the short ones that shrinking soon reaches.
    sandbox
        .write("problems/p/main.act", "read n; if $n < 10 { echo stuck > $BOX/state; sleep 600 }");
    let mut judge = sandbox.start("stress p --time-limit 600");
    sandbox.wait_for("state", "stuck", 1);
    judge.end_by(rustix::process::Signal::INT);
    sandbox.wait_for("log", "interrupted after", 1);
    assert_eq!(
        ["in", "out"].map(|kind| sandbox.read(&format!("testdata/p/stress-1.{kind}"))),
        ["10\n1 2 3 4 5 6 7 8 9 10\n"; 2]
    );
}

#[test]
fn a_case_in_a_named_folder_is_shrunk_into_that_folder() {
    let sandbox = Sandbox::with_solution("main.act", "read n; if $n > 4 { exit 3 }");
    sandbox
        .write("more/big.in", "900\n")
        .write("more/big.out", "")
        .write("problems/p/brute.act", "read n");
    for target in ["p/big", "big --solution problems/p/main.act --brute problems/p/brute.act"] {
        let shrunk =
            sandbox.judge(&format!("shrink {target} --tests more --shape n:1..1000")).exits(1);
        sandbox.shell(shrunk.rerun()).exits(1).says(&["1 RE"]);
    }
    assert_eq!(sandbox.read("more/stress-1.in"), "5\n");
}
