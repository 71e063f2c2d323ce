//! What a shape gives: `gen`, `stress`, `shrink`, `add`, and the name of a failing test.

use crate::sandbox::Sandbox;

const ARRAY: &str = "shape = 'n:1..2e5; a[n]:1..1e9'";
const TESTS: &str = "shape = 't:1..1e4; tests t { n:1..2e5; a[n]:1..1e9 }; sum n <= 2e5'";

fn awk(program: &str) -> String {
    format!("exec awk '{program}'")
}

/// The task is to print the largest value of an array. The solution skips the last value.
fn maximum() -> Sandbox {
    let scan = |last| {
        awk(&format!(
            "NR == 2 {{ m = $1; for (i = 2; i <= {last}; i++) if ($i > m) m = $i; print m }}"
        ))
    };
    let sandbox = Sandbox::with_solution("main.sh", &scan("NF - 1"));
    sandbox.write("problems/p/brute.sh", scan("NF")).write("problems/p/problem.toml", ARRAY);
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
    sandbox.judge("stress p --size 1 --runs 30").exits(0);
}

#[test]
fn a_validator_filters_and_a_generator_still_generates() {
    let sandbox = maximum();
    sandbox.write("problems/p/validator.sh", "read n; [ $n -ge 3 ]");
    sandbox.judge("stress p --seed 1").exits(1);
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "3\n1 1 2\n");
    sandbox.write("problems/p/validator.sh", "echo never >&2; exit 1");
    sandbox
        .judge("stress p --runs 2")
        .exits(2)
        .says(&["no input of the shape was accepted", "never"]);

    sandbox.write("problems/p/gen.sh", "echo 4; echo 5 6 7 $1");
    sandbox
        .shell("rm problems/p/validator.sh; judge stress p --seed 9")
        .exits(1)
        .says(&["`gen 9 1`"]);
    assert_eq!(sandbox.read("testdata/p/stress-2.in"), "2\n1 2\n");
    assert_eq!(sandbox.judge("gen --seed 8").stdout, "4\n5 6 7 8\n");
}

#[test]
fn a_slow_brute_force_is_mentioned_once_and_then_spared() {
    let sandbox = Sandbox::with_solution("main.sh", "read n; echo $n");
    sandbox.write(
        "problems/p/problem.toml",
        "shape = 'n:1..2e5; a[n]:1..1'\nhelper-time-limit = '200ms'",
    );
    sandbox.write(
        "problems/p/brute.sh",
        "read n; echo $n >> \"$BOX/asked\"; while [ $n -gt 12 ]; do :; done; echo $n",
    );
    let run = sandbox.judge("stress p --runs 150 --seed 1 -j 1").exits(0).says(&["no failure in"]);
    assert_eq!(run.stderr.matches("too slow").count(), 1);
    assert!(sandbox.read("asked").lines().filter(|n| n.parse::<u32>().unwrap() > 12).count() <= 3);
}

#[test]
fn a_large_case_shrinks_even_beyond_the_brute_force() {
    let sandbox = maximum();
    let brute = sandbox.read("problems/p/brute.sh");
    sandbox.write(
        "problems/p/brute.sh",
        format!("read n; while [ $n -gt 50 ]; do :; done; (echo $n; cat) | {brute}"),
    );
    let values: Vec<String> = (1..=50_000).map(|value| value.to_string()).collect();
    let input = format!("50000\n{}\n", values.join(" "));
    sandbox
        .case("big", &input, "50000\n")
        .case("fine", "2\n5 1\n", "5\n")
        .case("odd", "2\n0 1\n", "1\n");
    sandbox.judge("shrink p/big").exits(1).says(&["50001 tokens"]);
    assert_eq!(
        ["stress-1.in", "big.in"].map(|file| sandbox.read(&format!("testdata/p/{file}"))),
        ["2\n1 2\n", &input]
    );
    sandbox.judge("shrink p/fine").exits(0).says(&["does not fail"]);
    sandbox.judge("shrink p/stress-1").exits(1).says(&["not shrunk"]);
    sandbox.judge("shrink p/odd").exits(2).says(&["testdata/p/odd.in", "line 2 does not fit"]);
    sandbox.judge("shrink p").exits(2).says(&["names 4 cases"]);
    sandbox
        .shell("rm problems/p/brute.sh; judge shrink p/big")
        .exits(2)
        .says(&["create problems/p/brute.sh"]);

    // A crash needs no brute force, but a case needs an answer.
    sandbox.write("problems/p/main.sh", "! grep -qw 777");
    sandbox
        .judge("shrink p/big")
        .exits(1)
        .says(&["│ 777\n", "run p < target/judge/unused/p-shrunk.in"]);
    assert!(!sandbox.has("testdata/p/stress-2.in"));
}

#[test]
fn the_largest_inputs_need_no_brute_force() {
    let sandbox = Sandbox::with_solution("main.sh", "exec wc -l");
    sandbox.write("problems/p/problem.toml", "shape = 'n:2..3000; tree(n)'");
    sandbox.judge("stress p --max").exits(0).says(&[
        "a path",
        "a star",
        "all equal",
        "the slowest is",
    ]);
    sandbox.write("problems/p/main.sh", awk("$1 == 1 { count++ } END { exit count == 2999 }"));
    let run = sandbox.judge("stress p --max").exits(1).says(&["RE  a star"]);
    let rerun = run.stdout.lines().find_map(|line| line.strip_prefix("rerun")).unwrap();
    sandbox.shell(rerun).exits(1).says(&["exited with status 1"]);
    assert!(!sandbox.has("testdata/p/stress-1.in"));

    sandbox.write("problems/p/gen.sh", "echo $2 | tee -a \"$BOX/sizes\"");
    sandbox.judge("stress p --max --shape '' --runs 2").exits(0);
    assert_eq!(sandbox.read("sizes"), "100\n100\n");
    sandbox.write("problems/p/validator.sh", "read n; [ $n = 100 ]");
    sandbox.judge("stress p --max --runs 1 --seed 0").exits(0).says(&["gen 0 100"]);
}

#[test]
fn the_failing_test_among_thousands_is_named() {
    // Each answer has a line for each value, so that the line of the difference does not tell.
    let program = |rule: &str| {
        awk(&format!("NR > 1 && NR % 2 {{ for (i = 1; i <= NF; i++) print $i; {rule} }}"))
    };
    let sandbox = Sandbox::with_solution("main.sh", "");
    let (mut input, mut answer) = ("10000\n".to_owned(), String::new());
    for test in 1..=10_000 {
        let values = vec![test.to_string(); 1 + test % 3];
        input += &format!("{}\n{}\n", values.len(), values.join(" "));
        answer += &(values.join("\n") + "\n");
    }
    sandbox.write("problems/p/problem.toml", TESTS).case("many", &input, &answer);
    for has_brute in [false, true] {
        if has_brute {
            sandbox.write("problems/p/brute.sh", program(""));
        }
        for (rule, verdict, is_left_over) in [
            ("if ($1 == 7777) print 0", "WA", false),
            ("if ($1 == 7777) exit 3", "RE", false),
            ("if (last == 7776) print 0; last = $1", "WA", true),
        ] {
            sandbox.write("problems/p/main.sh", program(rule));
            let run = sandbox.judge("p").exits(1).says(&[
                verdict,
                "test 7777 of 10000",
                "│ 2\n",
                "│ 7777 7777\n",
            ]);
            assert_eq!(run.stdout.contains("state is probably left over"), is_left_over, "{rule}");
        }
        sandbox.write(
            "problems/p/main.sh",
            awk("NR > 1 && NR % 2 { for (i = 1 + ($1 == 7777); i <= NF; i++) print $i }"),
        );
        sandbox.judge("p").exits(1).says(&["test 7777 of 10000"]);
        // These go wrong at the end, and so in every shorter file too.
        for ending in ["NR == 1 { t = $1 } NR == 2 * t { exit }", "END { print 0 }"] {
            sandbox.write(
                "problems/p/main.sh",
                awk(&format!("{ending} NR > 1 && NR % 2 {{ for (i = 1; i <= NF; i++) print $i }}")),
            );
            sandbox.judge("p").exits(1).says(&["test 10000 of 10000"]);
        }
    }
}

#[test]
fn a_draft_is_ready_to_paste() {
    let sandbox = maximum();
    sandbox.write("problems/p/problem.toml", "").case("sample-1", "5\n3 1 40 1 5\n", "40\n");
    let run =
        sandbox.judge("stress p --seed 1").exits(2).says(&["--shape 'n:1..100; a[n]:1..100'"]);
    sandbox
        .shell(run.stdout.lines().find(|line| line.contains("--shape")).unwrap())
        .exits(1)
        .says(&["WA"]);
}

#[test]
fn a_shape_checks_new_cases_and_its_mistakes_name_the_file() {
    let sandbox = maximum();
    sandbox
        .shell("printf '2\\n5 0\\n' | judge add p")
        .exits(2)
        .says(&["line 2 does not fit `a[n]:1..1e9`"]);
    sandbox.shell("printf '2\\r\\n5 1 \\r\\n' | judge add p").exits(0);
    sandbox.write("problems/p/problem.toml", "\nshape = '''\nn:1..5\na[k]:1..9\n'''");
    sandbox.judge("gen p").exits(2).says(&[
        "problems/p/problem.toml, line 2",
        "`k` has no value",
        "2 │ a[k]:1..9",
    ]);
}

#[test]
fn a_problem_or_a_crate_keeps_a_name_that_is_now_a_command_or_a_setting() {
    let sandbox = Sandbox::echoing();
    sandbox.write("judge.toml", sandbox.read("judge.toml") + "\n[dependencies]\nshape = '0.7'");
    for name in ["gen", "shrink"] {
        sandbox.write(&format!("problems/{name}/main.sh"), "echo 1");
        sandbox
            .write(&format!("testdata/{name}/a.in"), "")
            .write(&format!("testdata/{name}/a.out"), "1\n");
        sandbox.judge(name).exits(0).says(&["1 AC"]);
    }
}

#[test]
fn every_shape_to_copy_in_the_manual_generates() {
    let page = include_str!("../../docs/shapes.md");
    let table = page.split("\n## ").find(|part| part.starts_with("Shapes to copy")).unwrap();
    let (sandbox, shapes) = (Sandbox::echoing(), table.split('`').skip(1).step_by(2));
    assert!(shapes.clone().count() >= 20);
    for shape in shapes.map(|shape| shape.replace("\\|", "|")) {
        sandbox
            .shell(&format!("judge gen --shape '{shape}' | judge add --shape '{shape}'"))
            .exits(0);
    }
}
