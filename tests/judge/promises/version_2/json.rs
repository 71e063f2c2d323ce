//! The JSON of `test`, `--package` and `verify`, and the exit status that goes with each verdict.

use serde_json::{Value, json};

use super::*;
use crate::promises::assert_has_fields;

/// The object has these fields with these values. It may have others, since fields may be added.
#[track_caller]
fn assert_includes(object: &Value, fields: Value) {
    for (name, value) in fields.as_object().unwrap() {
        assert_eq!(object.get(name), Some(value), "{name} in {object}");
    }
}

#[track_caller]
fn assert_is_case(case: &Value, name: &str, verdict: &str) {
    assert_includes(case, json!({"name": name, "verdict": verdict}));
    assert_has_fields(
        case,
        &[
            ("cpu_ms", Value::is_f64),
            ("wall_ms", Value::is_f64),
            ("memory_kib", Value::is_u64),
            ("message", if verdict == "AC" { Value::is_null } else { Value::is_string }),
        ],
    );
}

/// The one problem of a report that came with this exit status.
#[track_caller]
fn only_problem(report: Report, status: i32) -> Value {
    report.ran.exits(status);
    assert_eq!(report.json["version"], 1);
    let [problem] = &report.json["problems"].as_array().unwrap()[..] else {
        panic!("not one problem in {}", report.json)
    };
    problem.clone()
}

#[test]
fn each_verdict_of_test() {
    let sandbox = project(&[(MAIN, "exec actor -c obey")]);
    for (verdict, script, flags, status) in [
        ("AC", "echo 1", "", 0),
        ("WA", "echo 2", "", 1),
        ("RE", "exit 3", "", 1),
        ("TLE", "spin", "--time-limit 20ms", 1),
        ("MLE", "hold 48", "--memory-limit 32", 1),
        ("OLE", "flood x", "--output-limit 1KiB", 1),
    ] {
        let problem = only_problem(sandbox.case("a", script, "1").report(flags), status);
        assert_includes(&problem, json!({"name": "p", "verdict": verdict, "message": null}));
        assert_is_case(&problem["cases"][0], "a", verdict);
    }
    let unanswered = only_problem(sandbox.remove("testdata/p/a.out").report(""), 2);
    assert_is_case(&unanswered["cases"][0], "a", "JE");

    sandbox.case("a", "", "");
    for (verdict, compiler, status) in [("CE", "false", 1), ("JE", "no-such-tool", 2)] {
        sandbox.write(PROBLEM_SETTINGS, format!("languages.sh.compile = '{compiler}'"));
        let problem = only_problem(sandbox.report(""), status);
        assert_includes(&problem, json!({"verdict": verdict, "cases": []}));
        assert_has_fields(&problem, &[("message", Value::is_string)]);
    }
}

/// A Kattis package `k` with two cases, which are worth 50 points each if it is scored.
fn kattis_package() -> Sandbox {
    folder(&[
        ("k/problem.yaml", "type: scoring"),
        ("k/.timelimit", "3"),
        (
            "k/data/testdata.yaml",
            "on_reject: continue\naccept_score: 50\ngrader_flags: accept_if_any_accepted",
        ),
        ("k/data/secret/1.in", "1\n"),
        ("k/data/secret/1.ans", "1\n"),
        ("k/data/secret/2.in", "2\n"),
        ("k/data/secret/2.ans", "2\n"),
        ("k/submissions/accepted/right.sh", "cat"),
        ("one.sh", "echo 1"),
    ])
}

#[test]
fn a_kattis_package_has_a_score() {
    let sandbox = kattis_package();
    let half = only_problem(sandbox.report("--package k --solution one.sh"), 1);
    assert_includes(&half, json!({"name": "k", "verdict": "AC", "score": 50.0, "message": null}));
    assert_is_case(&half["cases"][1], "secret/2", "WA");
    let verified = only_problem(sandbox.report("verify k"), 0);
    assert_includes(&verified, json!({"name": "k", "time_limit_ms": 3000}));
    assert_includes(&verified["submissions"][0], json!({"verdict": "AC", "score": 100.0}));

    sandbox.write("k/problem.yaml", "name: Echo").remove("k/data/testdata.yaml");
    let unscored = only_problem(sandbox.report("--package k"), 0);
    assert_includes(&unscored, json!({"verdict": "AC", "score": null}));
    if have(PYTHON) {
        sandbox.run(&format!("{PYTHON} -m zipfile -c k.zip k")).exits(0);
        assert_statuses(&sandbox, &[("--package k.zip --solution one.sh", 1), ("verify k.zip", 0)]);
    }
}

#[test]
fn a_polygon_package_has_a_score() {
    let xml = "<problem><judging><testset name='tests'>
        <time-limit>3000</time-limit><memory-limit>268435456</memory-limit><test-count>2</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern>
        <answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test points='30'/><test points='70'/></tests></testset></judging>
        <assets><checker><source path='check.sh'/></checker></assets></problem>";
    let sandbox = folder(&[
        ("k/problem.xml", xml),
        ("k/check.sh", "cmp \"$2\" \"$3\""),
        ("k/tests/01", "1\n"),
        ("k/tests/01.a", "1\n"),
        ("k/tests/02", "2\n"),
        ("k/tests/02.a", "2\n"),
        ("one.sh", "echo 1"),
    ]);
    let problem = only_problem(sandbox.report("--package k --solution one.sh"), 1);
    assert_includes(&problem, json!({"name": "k", "verdict": "WA", "score": 30.0}));
    assert_is_case(&problem["cases"][0], "01", "AC");
}

#[test]
fn verify_tells_of_each_submission() {
    let absent = "languages.absent = { extensions = ['absent'], run = 'no-such-tool {source}' }";
    let sandbox = project(&[
        ("judge.toml", absent),
        ("problems/p/submissions/wrong_answer/two.sh", "echo 2"),
        ("problems/p/submissions/accepted/skipped.absent", ""),
    ]);
    let submission = |problem: &Value, name: &str| {
        let mut all = problem["submissions"].as_array().unwrap().iter();
        all.find(|it| it["name"] == name).unwrap_or_else(|| panic!("{name} in {problem}")).clone()
    };
    let problem = only_problem(sandbox.report("verify"), 0);
    assert_includes(&problem, json!({"name": "p", "time_limit_ms": 2000, "message": null}));
    let wrong = submission(&problem, "wrong_answer/two.sh");
    assert_includes(
        &wrong,
        json!({"expected": "wrong_answer", "verdict": "WA", "score": null, "as_expected": true,
            "run_by": "sh", "message": null}),
    );
    assert_is_case(&wrong["cases"][0], "a", "WA");
    let skipped = submission(&problem, "accepted/skipped.absent");
    assert_includes(&skipped, json!({"verdict": null, "as_expected": null, "cases": []}));
    assert_has_fields(&skipped, &[("message", Value::is_string)]);

    sandbox.write("problems/p/submissions/wrong_answer/two.sh", "cat");
    let surprise = submission(&only_problem(sandbox.report("verify"), 1), "wrong_answer/two.sh");
    assert_includes(&surprise, json!({"verdict": "AC", "as_expected": false}));
    assert_has_fields(&surprise, &[("message", Value::is_string)]);

    let broken = only_problem(sandbox.write(PROBLEM_SETTINGS, "nonsense").report("verify"), 2);
    assert_includes(&broken, json!({"name": "p", "time_limit_ms": null, "submissions": []}));
    assert_has_fields(&broken, &[("message", Value::is_string)]);
}
