//! What format version 3 added: settings, rules in shapes, and the files of other tools.

use super::*;

#[test]
fn a_source_has_a_settings_file_that_wins_over_its_folders() {
    let sandbox = folder(&[
        ("A.sh", "echo YES 0.51"),
        ("A1.in", ""),
        ("A1.out", "yes 0.5"),
        ("judge.toml", "ignore-case = true\nabs-tolerance = 1e-6"),
    ]);
    sandbox.judge("a").exits(1);
    sandbox.write("A.problem.toml", "abs-tolerance = 0.1");
    assert_statuses(&sandbox, &[("a", 0), ("", 0), ("a -e 1e-3", 1)]);
}

#[test]
fn new_keys() {
    let settings = "flat = true\nbrowser = false\nlang = 'python'\n[languages.sh]\n\
                    codeforces-id = 70\nrun = 'sh {source} {main-stack}'";
    let sandbox = folder(&[("judge.toml", settings), ("A.sh", "test $1 -gt 0 && echo stack")]);
    sandbox.write("A1.in", "").write("A1.out", "stack").judge("a").exits(0);
    sandbox.judge("new B").exits(0);
    assert!(sandbox.has("B.py") && !sandbox.has("problems"));
}

#[test]
fn a_stored_rule_in_a_shape_accepts_and_refuses_the_same_inputs() {
    for (shape, fitting, breaking) in [
        ("repeat 2 { x:0..9 y:0..9 } distinct", "1 2\n1 3\n", "1 2\n1 2\n"),
        ("repeat 2 { t:1..9 v:1..9 } sorted(t) distinct(t)", "1 9\n2 1\n", "1 1\n1 2\n"),
        ("a:1..9 b:1..9 where a != b and not (a + b) % 2 == 0", "1 2\n", "1 3\n"),
        ("t:1..9; tests t { a[2]:1..9 }; sum a <= 10 per test", "2\n5 5\n5 5\n", "1\n5 6\n"),
        ("where:1..9 per:1..where", "3 2\n", "2 3\n"),
    ] {
        let sandbox = project(&[(PROBLEM_SETTINGS, &format!("shape = '{shape}'"))]);
        let generated = sandbox.judge("gen --seed 1").exits(0).stdout;
        for (input, status) in [(fitting, 0), (&generated, 0), (breaking, 2)] {
            sandbox.feed(input, "add p --expected testdata/p/a.out").exits(status);
        }
    }
}

#[test]
fn the_cases_that_cph_keeps() {
    let sandbox = folder(&[("A.sh", "cat")]);
    let tests = [("1\n", "1\n"), ("2\n", "3\n")]
        .map(|(input, output)| serde_json::json!({"input": input, "output": output}));
    let problem = serde_json::json!({"name": "A", "srcPath": sandbox.path("A.sh"), "tests": tests});
    let report = sandbox
        .write(".cph/.A.sh_0123456789abcdef0123456789abcdef.prob", problem.to_string())
        .report("a");
    assert_eq!(
        report.cases().iter().map(|case| &case["verdict"]).collect::<Vec<_>>(),
        ["AC", "WA"]
    );
}
