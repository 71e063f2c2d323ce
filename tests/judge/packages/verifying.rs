//! What is expected of submissions, and how much is run to find out.

use super::*;

/// Whether a submission in `folder` is as expected if its cases go in these ways.
fn is_as_expected(metadata: &str, folder: &str, ways: &[&str]) -> bool {
    let names = ["secret/1", "secret/2", "secret/3"];
    let sandbox = kattis(
        metadata,
        &names.iter().zip(ways).map(|(&name, &way)| (name, way, "")).collect::<Vec<_>>(),
    );
    let report =
        sandbox.write(&format!("k/submissions/{folder}/a.act"), OBEYING).report("verify k");
    let is_as_expected =
        report.submission(&format!("{folder}/a.act"))["as_expected"].as_bool().unwrap();
    report.ran.exits(i32::from(!is_as_expected));
    is_as_expected
}

#[test]
fn each_folder_needs_one_failure_and_allows_some_others() {
    let (right, wrong, crash) = ("exit 0", "echo no", "exit 1");
    for (folder, ways, in_legacy, in_current) in [
        ("accepted", &[right, right][..], true, true),
        ("accepted", &[right, wrong], false, false),
        ("wrong_answer", &[right, wrong], true, true),
        ("wrong_answer", &[right, right], false, false),
        ("wrong_answer", &[wrong, crash], false, false),
        ("time_limit_exceeded", &[wrong, SPIN], true, false),
        ("time_limit_exceeded", &[crash, SPIN], false, false),
        ("run_time_error", &[wrong, crash], true, false),
        ("rejected", &[right, crash], true, true),
        ("brute_force", &[right, wrong], false, false),
    ] {
        let found = ["", "problem_format_version: 2025-09"]
            .map(|metadata| is_as_expected(metadata, folder, ways));
        assert_eq!(found, [in_legacy, in_current], "{folder} {ways:?}");
    }
}

#[test]
fn submissions_yaml_adds_demands_for_some_submissions_and_cases() {
    let sandbox = kattis(
        "problem_format_version: 2025-09",
        &[("secret/easy-1", "1", "1"), ("secret/hard-1", "2", "2")],
    );
    sandbox.write(
        "k/output_validator/v.act",
        "load a; load b < $2; if $a = $b { exit 42 }; echo too low > $3/judgemessage.txt; exit 43",
    );
    sandbox
        .write("k/submissions/mixed/a.act", "replace 2 0")
        .write("k/submissions/mixed/b.act", "replace 1 0")
        .write("k/submissions/mixed/c.act", "exit 1");
    sandbox.write(
        "k/submissions/submissions.yaml",
        "mixed/{a,b}.act:\n  secret/easy-*:\n    permitted: [AC]\nmixed:\n  message: too low\n",
    );
    let report = sandbox.report("verify k");
    let messages = ["a", "b", "c"].map(|name| {
        report.submission(&format!("mixed/{name}.act"))["message"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    });
    assert_eq!(messages[0], "");
    assert!(
        messages[1].contains("got WA on secret/easy-1")
            && messages[2].contains("should say \"too low\""),
        "{messages:?}"
    );
}

#[test]
fn a_repeated_case_is_run_once_and_a_settled_submission_stops() {
    let cases: Vec<String> = (10..40).map(|number| format!("secret/{number}")).collect();
    let sandbox = kattis(
        "",
        &cases.iter().map(|name| (name.as_str(), name.as_str(), "")).collect::<Vec<_>>(),
    );
    for file in ["10.in", "10.ans", "11.in", "11.ans"] {
        sandbox.write(
            &format!("k/data/sample/{file}"),
            sandbox.read(&format!("k/data/secret/{file}")),
        );
    }
    #[cfg(unix)]
    sandbox.shell("ln -sf ../secret/11.in ../secret/11.ans k/data/sample").exits(0);
    for (name, code) in
        [("accepted/a", "exit 0"), ("run_time_error/b", "exit 1"), ("time_limit_exceeded/c", SPIN)]
    {
        sandbox.write(
            &format!("k/submissions/{name}.act"),
            format!("echo {name} >> $BOX/runs; {code}"),
        );
    }
    let report = sandbox.report("verify k -j 1");
    let runs = ["/a", "/b", "/c"].map(|name| sandbox.read("runs").matches(name).count());
    assert_eq!(runs, [30, 1, 1]);
    assert_eq!(report.submission("accepted/a.act")["cases"].as_array().unwrap().len(), 32);
    assert_eq!(
        sandbox.report("verify k -j 4").submission("run_time_error/b.act")["cases"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_near_thing_gets_a_warning() {
    // It spins until it has used as many nanoseconds as it is told.
    let spend = |time: u32| {
        format!("let ran 0; while $ran < {time} {{ read ran rest < /proc/self/schedstat }}")
    };
    let sandbox = kattis("limits: {time_safety_margin: 4}", &[("secret/1", "", "")]);
    sandbox
        .write("k/.timelimit", "0.6")
        .write("k/submissions/accepted/near.act", spend(350_000_000));
    sandbox.write("k/submissions/time_limit_exceeded/barely.act", spend(700_000_000));
    sandbox
        .judge("verify k")
        .exits(0)
        .says(&["near the limit of 600 ms", "barely over the limit of 600 ms"]);
}

#[test]
fn inputs_are_validated_with_their_flags() {
    let sandbox = kattis("", &[("secret/a/1", "5", "5"), ("secret/b/1", "5", "5")]);
    sandbox.write("k/submissions/accepted/a.act", "cat").write("k/input_validators/format.ctd", "");
    sandbox.write(
        "k/input_validators/v.act",
        "read n; if $1 = '' { exit 42 }; if $n < $1 { exit 42 }; echo over $1 >&2",
    );
    sandbox.judge("verify k").exits(0).says(&["format.ctd was not run"]);
    sandbox.write("k/data/secret/b/testdata.yaml", "input_validator_flags: {name: v, flags: 4}");
    sandbox.judge("verify k").exits(2).says(&[
        "k/data/secret/b/1.in is not valid",
        "over 4",
        "1 submission as expected",
    ]);
}

#[test]
fn every_report_tells_of_each_submission() {
    let sandbox = kattis("", &[("secret/1", "1", "1")]);
    sandbox.judge("verify k").exits(2);
    sandbox.write("k/submissions/accepted/a.act", "cat").write("k/submissions/accepted/b.cob", "");
    sandbox.write("k/submissions/accepted/c.act", "echo 2").write("k/submissions/other/d.act", "");
    let run = sandbox.judge("verify").exits(1).says(&[
        "accepted/c.act got WA on secret/1",
        "1 + 2",
        "skipped accepted/b.cob",
        "ignored k/submissions/other",
    ]);
    sandbox.shell(run.rerun()).exits(1).says(&["1 WA"]);
    let report = sandbox.report("verify k");
    let fields = |name| {
        ["expected", "verdict", "score", "as_expected"]
            .map(|field| report.submission(name)[field].to_string())
            .join(" ")
    };
    assert_eq!(
        ["accepted/a.act", "accepted/b.cob"].map(fields),
        [r#""accepted" "AC" null true"#, r#""accepted" null null null"#]
    );
    assert_eq!(report.json["problems"][0]["time_limit_ms"], 200);
    sandbox.judge("verify k --format junit").says(&[
        "tests=\"3\" failures=\"1\"",
        "<skipped",
        "<failure type=\"WA\"",
    ]);

    sandbox
        .write("broken/problem.yaml", "a: [")
        .judge("verify .")
        .exits(2)
        .says(&["broken/problem.yaml", "1 submission as expected"]);
}
