//! Problems with an objective: the tools of a heuristic contest, and other checkers that give scores.

use serde_json::{Value, json};

use crate::sandbox::*;

/// A solution beside the tools, with inputs of 10, 20 and 30, whose best scores are the same.
fn contest(solution: &str, is_interactive: bool) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox
        .write("judge.toml", ACTOR_LANGUAGE)
        .write("main.act", solution)
        .write("tools/Cargo.toml", "[package]\nname = 'tools'\nversion = '1.0.0'\nedition = '2021'")
        .write(
            "tools/Cargo.lock",
            "version = 3\n[[package]]\nname = \"tools\"\nversion = \"1.0.0\"\n",
        )
        .write("tools/src/bin/vis.rs", include_str!("fixtures/contest/vis.rs"))
        .write("tools/out/0000.txt", "an old output");
    if is_interactive {
        sandbox.write("tools/src/bin/tester.rs", include_str!("fixtures/contest/tester.rs"));
    }
    for case in 0..3 {
        sandbox.write(&format!("tools/in/000{case}.txt"), format!("{}0\n", case + 1));
    }
    sandbox
}

fn scores(report: &Report) -> Value {
    let cases = report.cases().into_iter().map(|case| case["score"].clone());
    json!([Vec::from_iter(cases), report.json["problems"][0]["score"]])
}

#[test]
fn shipped_tools_need_only_the_objective_and_leave_only_the_history() {
    let sandbox = contest("cat", false);
    let mut files = sandbox.find(".", "");
    sandbox.judge("").exits(2).says(&["--objective max"]);
    sandbox.judge("run main/0001").exits(0).says(&["20"]);
    sandbox.judge("--objective max").exits(0).says(&["60 in total", "100.00%", "3 AC"]);
    let report = sandbox.report("--objective max");
    assert_eq!(scores(&report), json!([[10, 20, 30], 60]));
    assert_eq!(report.json["not_judged"], json!([]));
    let outputs = report.json["problems"][0]["outputs"].as_str().unwrap();
    assert_eq!(sandbox.read(&format!("{outputs}/0002.txt")).trim(), "30");
    files.push("./scores.jsonl".to_owned());
    files.sort();
    assert_eq!(sandbox.find(".", ""), files);

    sandbox.write("main.act", "read n; if $n = 10 { echo 0 }; if $n = 20 { echo 21 }");
    let report = sandbox.report("--objective max");
    report.has("0000", "AC", &[]).has("0001", "WA", &["Out of range"]).has("0002", "WA", &[]);
    assert_eq!(scores(&report), json!([[0, null, null], 0]));
    assert_eq!(scores(&sandbox.report("--objective min"))[1], Value::Null);
}

#[test]
fn the_versions_of_a_solution_share_a_history_that_no_command_harms() {
    let sandbox = contest("cat", false);
    sandbox
        .write("judge.toml", format!("objective = 'max'\n{ACTOR_LANGUAGE}"))
        .write("beam.act", "echo 5");
    sandbox.judge("--label first").exits(0);
    sandbox
        .judge("beam --against first")
        .exits(0)
        .says(&["run 1 (first), by main.act", "3 losses"]);
    sandbox.judge("run main/0000 -o scores.jsonl").exits(2);
    sandbox.feed("40", "add main").exits(0).says(&["needs no expected output"]);
    sandbox.judge("bless --from-solution").exits(0);
    sandbox.judge("main").exits(0).says(&["100 in total"]);
    sandbox.judge("--history").exits(0).says(&["beam.act", "first"]);
    assert_eq!(sandbox.find("tools/in", ".out"), [""; 0]);
    sandbox.judge_in("tools", "").exits(2).says(&["folder above"]);
}

#[test]
fn tools_are_accounted_for_where_they_are_not_used() {
    let sandbox = contest("cat", false);
    sandbox.write("1.in", "5").write("1.out", "5");
    sandbox.judge("").exits(0).says(&["need --objective): tools/in", "1 AC"]);
    sandbox
        .write("other/notes.md", "")
        .rename("tools", "other/tools")
        .judge("")
        .exits(0)
        .says(&["not judged", "other/tools"]);
    sandbox.judge("--objective max").exits(2).says(&["nothing to give its scores"]);
}

#[test]
fn a_solution_that_the_tester_starts_has_its_own_limits_and_verdicts() {
    let sandbox = contest("read n; echo Score = 99 >&2; echo $n", true);
    let mut command = sandbox.command("--objective min --memory-limit 64MiB");
    Ran::of(command.env("HEAVY_TESTER", "1")).exits(0).says(&["60 in total"]);
    for (solution, verdict, said) in [
        ("read n; echo 0", "AC", ""),
        ("read n; echo 99; read more; crash", "WA", "Bad move"),
        ("read n", "WA", "Bad move"),
        ("read n; crash", "RE", INVALID_ACCESS),
        ("read n; echo $n; exit 3", "RE", "status 3"),
        ("spin", "TLE", "CPU time"),
        ("read n; read more", "TLE", "blocked"),
        ("hold 200; echo 1", "MLE", "memory"),
    ] {
        sandbox.write("main.act", solution);
        let report =
            sandbox.report("main/0000 --objective min --time-limit 500ms --memory-limit 64MiB");
        report.has("0000", verdict, &[said]);
        assert_eq!(report.case("0000")["score"].is_null(), verdict != "AC", "{solution}");
    }
    sandbox.write("tools/src/bin/tester.rs", "fn main() { eprintln!(\"Usage: something else\") }");
    sandbox
        .judge("--objective min")
        .exits(2)
        .says(&["something else", "never started the solution"]);
}

#[test]
fn an_older_tester_is_given_the_input_as_its_usage_says() {
    let older = include_str!("fixtures/contest/tester.rs")
        .replace("[program, args", "[file, program, args")
        .replace("<command>", "<input> <command>")
        .replace("io::read_to_string(io::stdin())", "std::fs::read_to_string(file)");
    let sandbox = contest("read n; echo $n", true);
    sandbox
        .write("tools/src/bin/tester.rs", older)
        .judge("--objective max")
        .exits(0)
        .says(&["60 in total"]);
}

#[test]
fn any_checker_may_give_the_score() {
    for (protocol, checker, score) in [
        ("testlib", "echo Score = 2.5", json!(2.5)),
        ("testlib", "echo Score=-4 >&2", json!(-4)),
        ("testlib", "echo points 0.125 >&2; exit 7", json!(0.125)),
        ("testlib", "echo Score = 5; exit 1", Value::Null),
        ("testlib", "echo fine", Value::Null),
        ("testlib", "echo Unexpected EOF; echo Score = 0", Value::Null),
        ("testlib", "echo ok, no moves >&2; echo Score = 0", json!(0)),
        ("kattis", "echo 7.5 > $3/score.txt; exit 42", json!(7.5)),
        ("kattis", "exit 42", Value::Null),
        ("atcoder", "echo 12", json!(12)),
        ("atcoder", "echo Score = 3 >&2; echo Moves = 1 >&2", json!(3)),
        ("atcoder", "echo Not reachable; echo Score = 3", json!(3)),
        ("atcoder", "echo Error; echo Score = 0; echo Score = 8", Value::Null),
        ("atcoder", "echo Usage >&2", Value::Null),
    ] {
        let sandbox = Sandbox::echoing();
        sandbox.write("problems/p/checker.act", checker).write("testdata/p/a.in", "1");
        let report = sandbox.report(&format!("--objective min --protocol {protocol}"));
        report.has("a", if score.is_null() { "WA" } else { "AC" }, &[]);
        assert_eq!(scores(&report), json!([[score], score]), "{checker}");
    }
}
