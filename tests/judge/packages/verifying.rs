//! What is expected of submissions, and how much is run to find out.

use super::*;

/// Whether a submission in `folder` is as expected if its cases go in these ways.
fn is_as_expected(metadata: &str, folder: &str, ways: &[&str]) -> bool {
    let names = ["secret/1", "secret/2", "secret/3"];
    let sandbox = kattis(
        metadata,
        &names.iter().zip(ways).map(|(&name, &way)| (name, way, "")).collect::<Vec<_>>(),
    );
    let report = sandbox.write(&format!("k/submissions/{folder}/a.sh"), OBEYING).report("verify k");
    let is_as_expected =
        report.submission(&format!("{folder}/a.sh"))["as_expected"].as_bool().unwrap();
    report.ran.exits(i32::from(!is_as_expected));
    is_as_expected
}

#[test]
fn each_folder_needs_one_failure_and_allows_some_others() {
    let (right, wrong, crash) = ("true", "echo no", "exit 1");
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
        "k/output_validator/v.sh",
        "cmp -s - \"$2\" && exit 42; echo too low > \"$3/judgemessage.txt\"; exit 43",
    );
    sandbox
        .write("k/submissions/mixed/a.sh", "tr 2 0")
        .write("k/submissions/mixed/b.sh", "tr 1 0")
        .write("k/submissions/mixed/c.sh", "exit 1");
    sandbox.write(
        "k/submissions/submissions.yaml",
        "mixed/{a,b}.sh:\n  secret/easy-*:\n    permitted: [AC]\nmixed:\n  message: too low\n",
    );
    let report = sandbox.report("verify k");
    let messages = ["a", "b", "c"].map(|name| {
        report.submission(&format!("mixed/{name}.sh"))["message"]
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
    sandbox.shell("cd k/data; mkdir sample; cp secret/10.* sample; ln -s ../secret/11.in ../secret/11.ans sample").exits(0);
    for (name, code) in
        [("accepted/a", "true"), ("run_time_error/b", "exit 1"), ("time_limit_exceeded/c", SPIN)]
    {
        sandbox.write(
            &format!("k/submissions/{name}.sh"),
            format!("echo {name} >> \"$BOX/runs\"; {code}"),
        );
    }
    let report = sandbox.report("verify k -j 1");
    let runs = ["/a", "/b", "/c"].map(|name| sandbox.read("runs").matches(name).count());
    assert_eq!(runs, [30, 1, 1]);
    assert_eq!(report.submission("accepted/a.sh")["cases"].as_array().unwrap().len(), 32);
    assert_eq!(
        sandbox.report("verify k -j 4").submission("run_time_error/b.sh")["cases"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn a_near_thing_gets_a_warning() {
    // It spins until it has used as many hundredths of a second as it is told.
    let spend = |ticks: u32| {
        format!(
            "while read -r a b c d e f g h i j k l m user system rest < /proc/$$/stat && [ $((user + system)) -lt {ticks} ]; do :; done"
        )
    };
    let sandbox = kattis("limits: {time_safety_margin: 4}", &[("secret/1", "", "")]);
    sandbox.write("k/.timelimit", "0.6").write("k/submissions/accepted/near.sh", spend(35));
    sandbox.write("k/submissions/time_limit_exceeded/barely.sh", spend(70));
    if cfg!(target_os = "linux") {
        sandbox
            .judge("verify k")
            .exits(0)
            .says(&["near the limit of 600 ms", "barely over the limit of 600 ms"]);
    }
}

#[test]
fn inputs_are_validated_with_their_flags() {
    let sandbox = kattis("", &[("secret/a/1", "5", "5"), ("secret/b/1", "5", "5")]);
    sandbox.write("k/submissions/accepted/a.sh", "cat").write("k/input_validators/format.ctd", "");
    sandbox.write(
        "k/input_validators/v.sh",
        "read n; [ $n -le ${1:-9} ] && exit 42; echo over $1 >&2",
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
    sandbox.write("k/submissions/accepted/a.sh", "cat").write("k/submissions/accepted/b.cob", "");
    sandbox.write("k/submissions/accepted/c.sh", "echo 2").write("k/submissions/other/d.sh", "");
    let run = sandbox.judge("verify").exits(1).says(&[
        "accepted/c.sh got WA on secret/1",
        "1 + 2",
        "skipped accepted/b.cob",
        "ignored k/submissions/other",
    ]);
    sandbox
        .shell(run.stdout.lines().find_map(|line| line.strip_prefix("rerun")).unwrap())
        .exits(1)
        .says(&["1 WA"]);
    let report = sandbox.report("verify k");
    let fields = |name| {
        ["expected", "verdict", "score", "as_expected"]
            .map(|field| report.submission(name)[field].to_string())
            .join(" ")
    };
    assert_eq!(
        ["accepted/a.sh", "accepted/b.cob"].map(fields),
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

#[test]
fn the_knight_problems_prove_their_cases() {
    Sandbox::shipped().judge("verify").exits(0).says(&["9 submissions as expected in"]);
}
