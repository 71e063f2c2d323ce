//! The history of a scored problem, and what a run is told against it.

use serde_json::json;

use crate::sandbox::*;

const HISTORY: &str = "problems/p/scores.jsonl";

/// Twelve cases, each of which scores its input plus `$GAIN`.
fn scored() -> Sandbox {
    let sandbox = Sandbox::with_solution("main.act", "read n; let n $n + $GAIN; echo $n");
    sandbox
        .write("problems/p/checker.act", "load n < $2; echo Score = $n")
        .write("problems/p/problem.toml", "objective = 'max'");
    for case in 1..=12 {
        sandbox.write(&format!("testdata/p/{case}.in"), format!("{}\n", 100 + case));
    }
    sandbox
}

fn run(sandbox: &Sandbox, gain: i32, flags: &str) -> Ran {
    Ran::of(sandbox.command(flags).env("GAIN", gain.to_string()))
}

#[test]
fn a_run_is_compared_with_the_previous_one_or_with_a_labelled_one() {
    let sandbox = scored();
    let first = run(&sandbox, 0, "--label 'plain \"one\"'").exits(0).says(&["1278 in total"]);
    assert!(!first.stdout.contains("against"));
    run(&sandbox, 10, "").exits(0).says(&["better: +8.59%", "12 wins, 0 losses, 0 ties"]);
    let worse = run(&sandbox, 5, "").exits(0).says(&[
        "95.70% of the best",
        "worse",
        "1  -4.50%, from 111 to 106",
    ]);
    assert!(worse.stdout.lines().count() <= 24);
    run(&sandbox, 5, "--objective min --against 2").says(&["run 2", "better"]);

    // An input is known by its content.
    sandbox
        .rename("testdata/p/1.in", "testdata/p/z.in")
        .write("testdata/p/2.in", "\u{feff}102\r\n");
    run(&sandbox, 0, "--against 'plain \"one\"'").says(&["no clear difference", "12 ties"]);
    sandbox.judge("--against lost").exits(2).says(&["`lost`", "--history"]);

    sandbox.judge("--history").exits(0).says(&["91.41%", "plain \"one\"", "▁█▅▅▁"]);
    let runs = &sandbox.report("--history").json["problems"][0]["runs"];
    assert_eq!((&runs[1]["score"], &runs[1]["relative"]), (&json!(1398), &json!(1.0)));
    assert_eq!(sandbox.read(HISTORY).lines().count(), 5);
}

#[test]
fn only_a_whole_run_is_recorded() {
    let sandbox = scored();
    for flags in ["p/1", "--debug"] {
        run(&sandbox, 0, flags).exits(0).says(&["not recorded"]);
    }
    sandbox.write("problems/p/main.act", "read n; if $n = 103 { crash }; echo $n");
    let stopped = &sandbox.report("--fail-fast").json["problems"][0];
    assert_eq!((&stopped["score"], &stopped["whole"]), (&json!(null), &json!(false)));
    sandbox.write("broken.act", "exit 3").judge("--checker broken.act").exits(2);
    sandbox.judge("--history").exits(2).says(&["no run is recorded"]);

    sandbox.judge("").exits(1).says(&["1175 in total", "of which 1 failed", "91.67%"]);
    assert_contains(&sandbox.read(HISTORY), &["null"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_the_history_as_it_was() {
    let sandbox = scored();
    sandbox.write(
        "problems/p/main.act",
        "read n; if $n = 112 { echo > $BOX/last; sleep 60 }; echo $n",
    );
    let mut judge = sandbox.start("--time-limit 60");
    sandbox.wait_for("last", "\n", 1);
    judge.end_by(rustix::process::Signal::TERM);
    assert!(!sandbox.has(HISTORY));
}

#[test]
fn a_broken_line_costs_only_itself_and_judges_at_once_lose_nothing() {
    let sandbox = scored();
    run(&sandbox, 0, "--label kept").exits(0);
    let line = sandbox.read(HISTORY);
    sandbox.write(HISTORY, format!("\u{feff}{}\r\n{}", line.trim_end(), &line[..50]));
    std::thread::scope(|scope| {
        for gain in 0..4 {
            let sandbox = &sandbox;
            scope.spawn(move || {
                run(sandbox, gain, "--against kept").exits(0).says(&["scores.jsonl, line 2"])
            });
        }
    });
    assert_eq!(
        sandbox.report("--history").json["problems"][0]["runs"].as_array().unwrap().len(),
        5
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_does_not_fit_on_the_disk_is_taken_back() {
    let sandbox = scored();
    run(&sandbox, 0, &format!("--label {}", "x".repeat(4000))).exits(0);
    let before = sandbox.read(HISTORY);
    let limited = "trap '' XFSZ; ulimit -f 9; GAIN=1 judge --label $(printf %0500d 0)";
    sandbox.shell(limited).exits(2).says(&["1290 in total", "cannot record this run"]);
    assert_eq!(sandbox.read(HISTORY), before);
}

#[test]
fn a_stored_history_opens() {
    let sandbox = scored();
    // The key is the FNV-1a hash of "101\n".
    let stored = r#"{"version":1,"time":"2026-01-01T00:00:00Z","label":"old","objective":"max","scores":{"0d85f5f0f8916ddf":202.0}}"#;
    sandbox.write(HISTORY, stored);
    run(&sandbox, 0, "p/1").exits(0).says(&["run 1 (old)", "from 202 to 101"]);
}
