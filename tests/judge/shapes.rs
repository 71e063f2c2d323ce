//! What a shape gives: `gen`, `stress`, `shrink`, `add`, and the name of a failing test.

use crate::sandbox::*;

const ARRAY: &str = "shape = 'n:1..2e5; a[n]:1..1e9'";
const TESTS: &str = "shape = 't:1..1e4; tests t { n:1..2e5; a[n]:1..1e9 }; sum n <= 2e5'";

const SOLUTION: &str = include_str!("fixtures/shaped.rs");

/// The task is to print the largest value of an array. The solution skips the last value.
fn maximum() -> Sandbox {
    let sandbox = Sandbox::with_solution("main.rs", SOLUTION).unoptimised();
    sandbox.write("problems/p/brute.rs", SOLUTION).write("problems/p/problem.toml", ARRAY);
    sandbox
}

#[test]
fn one_line_is_enough_to_find_and_shrink_a_failure() {
    let sandbox = maximum();
    let first_lines = [1, 4].map(|workers| {
        let run = sandbox
            .judge(&format!("stress p --seed 3 -j {workers}"))
            .exits(1)
            .says(&["to 3 tokens"]);
        run.stdout.lines().next().unwrap().to_owned()
    });
    assert_eq!(first_lines[0], first_lines[1]);
    assert_eq!(
        ["1.in", "1.out", "2.in"].map(|end| sandbox.read(&format!("testdata/p/stress-{end}"))),
        ["2\n1 2\n", "2\n", "2\n1 2\n"]
    );
    let recipe = first_lines[0].split('`').nth(1).unwrap();
    let tokens = sandbox.judge(recipe).exits(0).stdout.split_whitespace().count();
    assert!(first_lines[0].contains(&format!("an input of {tokens} tokens")));
    sandbox.remove("testdata/p").judge("stress p --size 1 --runs 30").exits(0);
}

#[test]
fn a_validator_filters_and_a_generator_still_generates() {
    let sandbox = maximum();
    sandbox.write("problems/p/validator.act", "read n; if $n < 3 { exit 1 }");
    sandbox.judge("stress p --seed 1").exits(1);
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "3\n1 1 2\n");
    sandbox.write("problems/p/validator.act", "echo never >&2; exit 1");
    sandbox
        .judge("stress p --runs 2")
        .exits(2)
        .says(&["no input of the shape was accepted", "never"]);

    sandbox.write("problems/p/gen.act", "echo 4; echo 5 6 7 $1");
    sandbox
        .remove("problems/p/validator.act")
        .judge("stress p --seed 9")
        .exits(1)
        .says(&["`gen 9 1`"]);
    assert_eq!(sandbox.read("testdata/p/stress-2.in"), "2\n1 2\n");
    assert_eq!(sandbox.judge("gen --seed 8").stdout, "4\n5 6 7 8\n");
}

#[test]
fn a_slow_brute_force_is_mentioned_once_and_then_spared() {
    let sandbox = Sandbox::with_solution("main.act", "read n; echo $n");
    sandbox.write(
        "problems/p/problem.toml",
        "shape = 'n:1..2e5; a[n]:1..1'\nhelper-time-limit = '200ms'",
    );
    sandbox.write(
        "problems/p/brute.act",
        "read n; echo $n >> $BOX/asked; if $n > 12 { spin }; echo $n",
    );
    let run = sandbox.judge("stress p --runs 150 --seed 1 -j 1").exits(0).says(&["no failure in"]);
    assert_eq!(run.stderr.matches("too slow").count(), 1);
    assert!(sandbox.read("asked").lines().filter(|n| n.parse::<u32>().unwrap() > 12).count() <= 3);
}

#[test]
fn a_large_case_shrinks_even_beyond_the_brute_force() {
    let sandbox = maximum();

    let values: Vec<String> = (1..=50_000).map(|value| value.to_string()).collect();
    let input = format!("50000\n{}\n", values.join(" "));
    sandbox
        .case("big", &input, "50000\n")
        .case("fine", "2\n5 1\n", "5\n")
        .case("odd", "2\n0 1\n", "1\n");
    sandbox.judge("BRUTE=slow shrink p/big").exits(1).says(&["50001 tokens"]);
    assert_eq!(
        ["stress-1.in", "big.in"].map(|file| sandbox.read(&format!("testdata/p/{file}"))),
        ["2\n1 2\n", &input]
    );
    sandbox.judge("shrink p/fine").exits(0).says(&["does not fail"]);
    sandbox.judge("shrink p/stress-1").exits(1).says(&["not shrunk"]);
    sandbox.judge("shrink p/odd").exits(2).says(&["testdata/p/odd.in", "line 2 does not fit"]);
    sandbox.judge("shrink p").exits(2).says(&["names 4 cases"]);
    sandbox
        .remove("problems/p/brute.rs")
        .judge("shrink p/big")
        .exits(2)
        .says(&["create problems/p/brute.rs"]);

    // A crash needs no brute force, but a case needs an answer.
    sandbox
        .judge("BUG=777 shrink p/big")
        .exits(1)
        .says(&["│ 777\n", "run p --input target/judge/unused/p-shrunk.in"]);
    assert!(!sandbox.has("testdata/p/stress-2.in"));
}

#[test]
fn the_largest_inputs_need_no_brute_force() {
    let sandbox = Sandbox::echoing();
    sandbox.write("problems/p/problem.toml", "shape = 'n:2..30; tree(n)'");
    let spokes =
        "let spokes 0; read n; read a b; while $a = 1 { let spokes $spokes + 1; read a b }";
    sandbox.write("star.act", format!("{spokes}; if $spokes = 29 {{ exit 1 }}"));
    sandbox.judge("stress p --max").exits(0).says(&[
        "a path",
        "a star",
        "two long arms",
        "no answer was checked",
        "the slowest is",
    ]);
    let run = sandbox.judge("stress p --max --solution star.act").exits(1).says(&["RE  a star"]);
    let rerun = run.rerun();
    sandbox.shell(rerun).exits(1).says(&["exited with status 1"]);
    assert!(!sandbox.has("testdata/p/stress-1.in"));

    sandbox.write("problems/p/gen.act", "echo $2; echo $2 >> $BOX/sizes");
    sandbox.judge("stress p --max --shape '' --runs 2").exits(0);
    assert_eq!(sandbox.read("sizes"), "100\n100\n");
    sandbox.write("problems/p/validator.act", "read n; if $n != 100 { exit 1 }");
    sandbox.judge("stress p --max --runs 1 --seed 0").exits(0).says(&["gen 0 100"]);
}

#[test]
fn the_failing_test_among_thousands_is_named() {
    let sandbox = Sandbox::with_solution("main.rs", SOLUTION);
    let with = |bug: &str| sandbox.judge(&format!("TASK=list BUG={bug} p")).exits(1);
    let write_case = |count: usize| {
        let (mut input, mut answer) = (format!("{count}\n"), String::new());
        for test in 1..=count {
            let values = vec![test.to_string(); 1 + test % 3];
            input += &format!("{}\n{}\n", values.len(), values.join(" "));
            answer += &(values.join("\n") + "\n");
        }
        sandbox.case("many", &input, &answer);
    };
    sandbox.write("problems/p/problem.toml", TESTS);
    for has_brute in [false, true] {
        if has_brute {
            sandbox.write("problems/p/brute.rs", SOLUTION);
        }
        // One search takes the most tests that the shape allows, and the others a fifth of that.
        write_case(10_000);
        with("too-few").says(&["WA", "test 1777 of 10000", "│ 1777 1777\n"]);
        write_case(2000);
        for (bug, verdict) in
            [("too-many", "WA"), ("crash", "RE"), ("left-over", "WA"), ("too-few", "WA")]
        {
            let run = with(bug).says(&[verdict, "test 1777 of 2000", "│ 2\n", "│ 1777 1777\n"]);
            assert_eq!(run.stdout.contains("state is probably left over"), bug == "left-over");
        }
        // These go wrong at the end, and so in every shorter file too.
        for bug in ["stops-early", "goes-on"] {
            with(bug).says(&["test 2000 of 2000"]);
        }
    }
}

#[test]
fn a_draft_is_ready_to_paste() {
    let sandbox = maximum();
    sandbox.write("problems/p/problem.toml", "").case("sample-1", "5\n3 1 40 1 5\n", "40\n");
    let run =
        sandbox.judge("stress p --seed 1").exits(2).says(&["--shape", "n:1..100; a[n]:1..100"]);
    sandbox
        .shell(run.stdout.lines().find(|line| line.contains("--shape")).unwrap())
        .exits(1)
        .says(&["WA"]);
}

#[test]
fn a_shape_checks_new_cases_and_its_mistakes_name_the_file() {
    let sandbox = maximum();
    sandbox.feed("2\n5 0\n", "add p").exits(2).says(&["line 2 does not fit `a[n]:1..1e9`"]);
    sandbox.feed("2\r\n5 1 \r\n", "add p").exits(0);
    sandbox.write("problems/p/problem.toml", "\nshape = '''\nn:1..5\na[k]:1..9\n'''");
    sandbox.judge("gen p").exits(2).says(&[
        "problems/p/problem.toml, line 2",
        "`k` has no value",
        "2 │ a[k]:1..9",
    ]);
}

#[test]
fn verify_is_strict_about_the_whitespace_that_add_lets_pass() {
    let sandbox = Sandbox::echoing();
    sandbox.write("problems/p/problem.toml", ARRAY);
    for (input, status) in [("2\n1 2\n", 0), ("2\n1  2\n", 2), ("2\n1 2 \n", 2), ("2\n1 2\n\n", 2)]
    {
        sandbox.case("a", input, input).judge("verify").exits(status);
    }
}

#[test]
fn a_crate_may_have_the_name_of_a_setting() {
    let sandbox = Sandbox::echoing();
    sandbox.write("judge.toml", sandbox.read("judge.toml") + "\n[dependencies]\nshape = '0.7'");
    sandbox.case("a", "1", "1").judge("").exits(0).says(&["1 AC"]);
}

#[test]
fn every_shape_to_copy_in_the_manual_generates() {
    let page = include_str!("../../docs/shapes.md");
    let table = page.split("\n## ").find(|part| part.starts_with("Shapes to copy")).unwrap();
    let (sandbox, shapes) = (Sandbox::echoing(), table.split('`').skip(1).step_by(2));
    assert!(shapes.clone().count() >= 20);
    for shape in shapes.map(|shape| shape.replace("\\|", "|")) {
        sandbox.write("input", sandbox.judge(&format!("gen --shape '{shape}'")).exits(0).stdout);
        sandbox.judge(&format!("add --input input --shape '{shape}'")).exits(0);
    }
}

#[test]
fn the_failing_test_is_sought_only_for_a_case_that_gets_a_screen() {
    let sandbox = Sandbox::with_solution("main.act", "print x >> $BOX/runs; exit 1");
    let runs_with = |cases: usize| {
        (0..cases).for_each(|number| _ = sandbox.case(&number.to_string(), "2\n1\n2\n", ""));
        sandbox.write("runs", "").judge("-j 1 --shape 't:1..9; tests t { n:1..9 }'").exits(1);
        sandbox.read("runs").len()
    };
    let with_three = runs_with(3);
    assert!(with_three > 3);
    assert_eq!(runs_with(5), with_three + 2);
}
