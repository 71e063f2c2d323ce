//! Groups and scores in both versions of Kattis's format.

use super::*;

const CASES: [(&str, &str, &str); 5] = [
    ("sample/1", "0", "0"),
    ("secret/a/1", "1", "1"),
    ("secret/a/2", "2", "2"),
    ("secret/b/1", "3", "3"),
    ("secret/b/2", "4", "4"),
];

/// Is wrong on the inputs with these digits.
fn failing(digits: &str) -> String {
    format!("replace {digits} x")
}

#[test]
fn subtasks_add_up_as_at_an_olympiad() {
    let sandbox = kattis("type: scoring", &CASES);
    sandbox
        .write(
            "k/data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        )
        .write("k/data/sample/testdata.yaml", "accept_score: 0\ngrader_flags: first_error")
        .write("k/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted")
        .write(
            "k/data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 30\nrange: 0 30\ngrader_flags: min",
        )
        .write(
            "k/data/secret/b/testdata.yaml",
            "on_reject: break\naccept_score: 70\ngrader_flags: min",
        );
    sandbox.gives(&failing("0"), "AC", Some(100.0)).gives(&failing("24"), "WA", Some(0.0)).gives(
        &failing("1"),
        "AC",
        Some(70.0),
    );
    sandbox.judge("--package k --solution try.act").exits(1).says(&[
        "0 of 30",
        "score 70 of 100",
        "1 not run",
    ]);

    sandbox
        .write("k/submissions/partially_accepted/some.act", failing("3"))
        .judge("verify k")
        .exits(0)
        .says(&["AC 30"]);
    sandbox
        .write("k/submissions/partially_accepted/all.act", "cat")
        .judge("verify k")
        .exits(1)
        .says(&["got all of it"]);
    sandbox.write("k/data/secret/b/testdata.yaml", "accept_score: 70\ngrader_flags: sum");
    sandbox
        .judge("--package k --solution cat.act")
        .exits(2)
        .says(&["secret/b scored 140, outside its range"]);
}

#[test]
fn each_flag_of_the_default_grader_counts() {
    let sandbox = kattis(
        "type: scoring\nvalidation: custom score",
        &[("secret/1", "1", ""), ("secret/2", "2", ""), ("secret/3", "6", "")],
    );
    sandbox.write(
        "k/output_validators/v.act",
        "read x; if $x = x { exit 43 }; echo $x > $3/score.txt; exit 42",
    );
    let mixed = "read x; if $x != 1 { exit 1 }; echo x";
    for (flags, solution, verdict, score) in [
        ("sum", "cat", "AC", 9.0),
        ("avg", "cat", "AC", 3.0),
        ("min", "cat", "AC", 1.0),
        ("max", "cat", "AC", 6.0),
        ("always_accept", &failing("126"), "AC", 0.0),
        ("accept_if_any_accepted", &failing("1"), "AC", 8.0),
        ("first_error", mixed, "WA", 0.0),
        ("worst_error", mixed, "RE", 0.0),
    ] {
        sandbox.write(
            "k/data/secret/testdata.yaml",
            format!("on_reject: continue\ngrader_flags: {flags}"),
        );
        sandbox.gives(solution, verdict, Some(score));
    }
    sandbox.write("k/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 10");
    let grader = "let sum $1; read verdict n; while $n != '' { let sum $sum + $n; let last $verdict; read verdict n }; echo $last $sum";
    sandbox.write("k/graders/g.act", grader).gives("cat", "AC", Some(19.0));
    sandbox
        .write("k/graders/g.act", "echo fine")
        .judge("--package k --solution cat.act")
        .exits(2)
        .says(&["graders/g.act", "\"fine\""]);
    sandbox.gives("echo many", "JE", None);
    sandbox
        .write("k/graders/g.act", "echo WA 9")
        .write("k/submissions/accepted/a.act", "cat")
        .gives("cat", "WA", Some(0.0));
    sandbox.judge("--package k").exits(1);
    sandbox.judge("verify k").exits(1).says(&["got WA from the grader"]);
}

#[test]
fn the_current_format_shares_points_and_skips_what_depends_on_a_failure() {
    let sandbox = kattis("problem_format_version: 2025-09\ntype: scoring", &CASES);
    sandbox.gives(&failing("01"), "WA", Some(75.0));
    sandbox.write("k/data/secret/a/test_group.yaml", "max_score: 40");
    sandbox.write("k/data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum");
    sandbox.gives("cat", "AC", Some(100.0)).gives(&failing("2"), "WA", Some(60.0)).gives(
        &failing("3"),
        "WA",
        Some(70.0),
    );
    sandbox.write(
        "k/data/secret/b/test_group.yaml",
        "max_score: 60\nscore_aggregation: min\nrequire_pass: secret/a",
    );
    sandbox.gives(&failing("2"), "WA", Some(0.0));
    sandbox.write(
        "k/output_validator/v.act",
        "read x; if $x = 4 { echo 0.25 > $3/score_multiplier.txt }; exit 42",
    );
    sandbox.gives("cat", "AC", Some(55.0));
    sandbox.write("k/data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/c");
    sandbox.judge("--package k --solution cat.act").exits(2).says(&["secret/c"]);
}

#[test]
fn only_the_root_ignores_the_samples() {
    let sandbox = kattis("type: scoring", &CASES);
    sandbox.write("k/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    sandbox.gives(&failing("0"), "AC", Some(4.0)).gives(&failing("1"), "WA", Some(3.0));
}

#[test]
fn points_are_dropped_on_samples_and_elsewhere_have_to_be_possible() {
    let sandbox = kattis("problem_format_version: 2025-09\ntype: scoring", &CASES);
    sandbox.write("k/output_validator/v.act", "cat > $3/score.txt; exit 42");
    sandbox
        .gives("echo 20", "AC", Some(80.0))
        .gives("echo 26", "JE", None)
        .gives("echo -1", "JE", None);
}

#[test]
fn an_accepted_solution_with_less_than_full_points_does_not_pass() {
    let sandbox = kattis(&format!("{CURRENT}type: scoring"), &CASES);
    sandbox
        .write("k/output_validator/v.act", "cat > $3/score_multiplier.txt; exit 42")
        .write("k/data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: sum")
        .write(
            "k/data/secret/b/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a",
        );
    sandbox.gives("read n; if $n = 0 { echo 0; exit 0 }; echo 1", "AC", Some(100.0));
    sandbox.judge("--package k --solution try.act").exits(0);
    sandbox.gives("echo 0.5", "WA", Some(20.0));
    sandbox
        .write("k/data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum")
        .gives("echo 0.5", "AC", Some(50.0));
    for cases in ["", " secret/b/1", " --fail-fast"] {
        sandbox
            .judge(&format!("--package k --solution try.act{cases}"))
            .exits(1)
            .says(&["less than full points"]);
    }
    sandbox
        .write("k/output_validator/v.act", "echo 0 > $3/score.txt; exit 42")
        .write("k/data/secret/a/test_group.yaml", "max_score: 40")
        .gives("cat", "JE", None);
}

#[test]
fn many_failures_are_each_reported_once_and_in_order() {
    let names: Vec<String> = (100..210).map(|number| format!("secret/a/{number}")).collect();
    let mut cases = Vec::from_iter(names.iter().map(|name| (name.as_str(), "1", "2")));
    cases.extend([("secret/b/1", "1", "2"), ("secret/b/2", "1", "1")]);
    let sandbox = kattis("type: scoring", &cases);
    sandbox
        .write("k/data/secret/testdata.yaml", "on_reject: continue")
        .write("k/data/secret/b/testdata.yaml", "on_reject: break");
    let run = sandbox.judge("--package k --solution cat.act").exits(1).says(&["111 WA, 1 not run"]);
    let listed =
        run.stdout.lines().filter_map(|line| line.strip_prefix("  WA  ")?.split(' ').next());
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(cases[..111].iter().map(|case| case.0)));
}

#[test]
fn a_total_that_falls_short_is_no_pass_however_the_cases_were_chosen() {
    for file in ["testdata.yaml", "secret/testdata.yaml"] {
        let sandbox = kattis("type: scoring\nvalidation: custom score", &CASES[1..]);
        sandbox.write(&format!("k/data/{file}"), "range: 0 100");
        for (points, status) in [(25, 0), (10, 1)] {
            sandbox.write(
                "k/output_validators/v.act",
                format!("echo {points} > $3/score.txt; exit 42"),
            );
            for cases in ["", "secret", "--fail-fast"] {
                sandbox.judge(&format!("--package k --solution cat.act {cases}")).exits(status);
            }
        }
    }
}

#[test]
fn a_graders_rejection_or_zero_is_no_pass() {
    let sandbox = kattis("type: scoring", &CASES);
    sandbox.write("k/data/testdata.yaml", "grading: custom");
    for (grade, status) in [("AC 5", 0), ("AC 0", 1), ("WA 0", 1)] {
        sandbox.write("k/graders/g.act", format!("echo {grade}"));
        for flag in ["", "--fail-fast"] {
            sandbox.judge(&format!("--package k --solution cat.act {flag}")).exits(status);
        }
    }
}

#[test]
fn without_a_range_the_accept_score_is_the_full_score() {
    let sandbox = kattis("type: scoring\nvalidation: custom score", &[("secret/1", "1", "1")]);
    sandbox
        .write("k/data/secret/testdata.yaml", "accept_score: 100")
        .write("k/output_validators/v.act", "read n; echo $n > $3/score.txt; exit 42");
    for (points, status) in [(100, 0), (1, 1)] {
        sandbox.write("try.act", format!("echo {points}"));
        let junit = sandbox.judge("--package k --solution try.act --format junit").exits(status);
        junit.says(&[&format!("failures=\"{status}\"")]);
    }
    sandbox
        .write("k/submissions/accepted/short.act", "echo 1")
        .write("k/submissions/partially_accepted/short.act", "echo 1");
    sandbox.judge("verify k").exits(0).says(&["scores 1, short of full points"]);
    sandbox.write("k/submissions/partially_accepted/full.act", "echo 100");
    sandbox.judge("verify k").exits(1).says(&["got all of it"]);
}
