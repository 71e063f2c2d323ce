//! Interactive problems.

use crate::sandbox::*;

/// Answers `? n` with how n compares to the secret, until `! n`.
const GUESSING: &str = "
load secret < $1
echo ready
read mark number
while $mark = ? {
    if $number < $secret { echo higher }
    if not $number < $secret { echo not higher }
    read mark number
}
if $mark = '' { echo no guess >&2; exit $reject }
if $mark != ! { echo bad query $mark >&2; exit $reject }
if $number != $secret { echo wrong guess >&2; exit $reject }
exit $accept";

fn guessing(protocol: &str) -> Sandbox {
    let statuses = if protocol == "kattis" {
        "let accept 42; let reject 43"
    } else {
        "let accept 0; let reject 1"
    };
    let sandbox = Sandbox::scripted();
    sandbox.write("problems/p/interactor.act", format!("{statuses}{GUESSING}"));
    sandbox
        .write("problems/p/problem.toml", format!("protocol = '{protocol}'\ntime-limit = '300ms'"));
    sandbox.write("testdata/p/0.in", "7\n");
    sandbox
}

#[test]
fn verdicts_are_the_same_on_every_run() {
    const RUNS: usize = 12;
    for protocol in ["testlib", "kattis"] {
        let sandbox = guessing(protocol);
        (1..RUNS).for_each(|run| _ = sandbox.write(&format!("testdata/p/{run}.in"), "7\n"));
        for (solution, verdict, says) in [
            (
                "read a; let n -1; let a higher; while $a = higher { let n $n + 1; echo ? $n; read a }; echo ! $n",
                "AC",
                "",
            ),
            ("echo '! 6'", "WA", "wrong guess"),
            ("echo nonsense; spin", "WA", "bad query nonsense"),
            ("echo nonsense; read a; read b; exit 1", "WA", "bad query"),
            ("exit 1", "RE", "status 1"),
            ("exit 0", "WA", "no guess"),
            ("echo '! 7'; read a; read b; exit 3", "RE", "status 3"),
        ] {
            let report = sandbox.write("problems/p/main.act", solution).report("-j 4");
            (0..RUNS).for_each(|run| _ = report.has(&run.to_string(), verdict, &[says]));
        }
    }
}

#[test]
fn a_deadlock_shows_the_dialogue_and_suggests_flushing() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/main.act", "read a; echo '? 3'; read a; read never");
    sandbox.judge("").exits(1).says(&[
        "TLE",
        "both waiting",
        "flush",
        "solution    ? 3",
        "interactor  higher",
    ]);
}

#[test]
fn limits_apply_to_the_solution() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/main.act", "spin").report("").has("0", "TLE", &["busy"]);
    sandbox
        .write("problems/p/interactor.act", "cat > heard")
        .write("problems/p/main.act", r"flood y\n");
    sandbox.report("--output-limit 4 --time-limit 10").has("0", "OLE", &[]);
}

#[test]
fn an_interactor_may_write_to_a_finished_solution_but_may_not_break() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/main.act", "exit 0");
    let with = |interactor: &str| {
        sandbox.write("problems/p/interactor.act", interactor).report("--helper-time-limit 500ms")
    };
    with("read a; repeat 3000000 x").has("0", "AC", &[]);
    with("echo oops >&2; exit 3").has(
        "0",
        "JE",
        &["the interactor problems/p/interactor.act", "oops"],
    );
    with("sleep 600").has("0", "JE", &["blocked"]);
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/interactor.act", "read said; echo $said > $2");
    sandbox.write(
        "problems/p/checker.act",
        "load a < $1; load b < $2; if $a != $b { echo differ >&2; exit 1 }",
    );
    sandbox.write("problems/p/main.act", "echo 7").judge("").exits(0);
    sandbox.write("problems/p/main.act", "echo 8").judge("").exits(1).says(&["the checker says"]);
    sandbox
        .remove("problems/p/checker.act")
        .judge("")
        .exits(0)
        .says(&["TOUT, but nothing read it"]);
}

/// A dialogue is long from 1,000 turns, and this has 10,000. On Windows a long one is relayed just
/// as a short one is.
#[test]
#[cfg(unix)]
fn a_long_dialogue_gets_the_verdict_and_the_record_of_a_short_one() {
    let program = include_str!("fixtures/counting.rs");
    let sandbox = Sandbox::with_solution("main.rs", program);
    sandbox
        .write("problems/p/interactor.rs", program)
        .write("testdata/p/a.in", "5000")
        .write("testdata/p/b.in", "5000");
    sandbox.judge("-j 2 --time-limit 20").exits(0);
    let with = |bug: &str, flags: &str| sandbox.judge(&format!("BUG={bug} p/a {flags}")).exits(1);
    with("wrong", "--time-limit 20").says(&["WA", "interactor  4900", "solution    oops"]);
    with("crash", "--time-limit 20").says(&["RE", "status 3", "interactor  4900"]);
    with("silent", "--time-limit 500ms").says(&["both waiting", "interactor  4900"]);
    with("once", "--time-limit 20").says(&["WA"]);
    with("silent-once", "--time-limit 500ms").says(&["TLE"]);
    with("flood-once", "--time-limit 20 --output-limit 1MiB");
    with("none", "--time-limit 20 --output-limit 22KiB").says(&["OLE"]);
}

#[test]
#[cfg(unix)]
fn an_interactor_may_close_its_stdout_to_end_the_input() {
    let sandbox = crate::processes::in_shell();
    sandbox
        .write("problems/p/interactor.sh", "echo 1; echo 2; exec >&-; read count; [ $count = 2 ]");
    sandbox.write("testdata/p/0.in", "").write("problems/p/main.sh", "wc -l").judge("").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn both_are_said_to_wait_only_when_they_do() {
    let with = |solution: &str, interactor: &str, verdict: &str| {
        let sandbox = guessing("testlib");
        sandbox
            .write("problems/p/main.act", solution)
            .write("problems/p/interactor.act", interactor);
        let report = sandbox.report("--time-limit 100ms --helper-time-limit 500ms");
        assert!(!report.has("0", verdict, &["blocked"]).ran.stdout.contains("flush"), "{solution}");
    };
    // Each only waits for a limit, so they can all wait at once.
    std::thread::scope(|scope| {
        scope.spawn(|| with(r"flood READ\n", "read word; sleep 600", "TLE"));
        scope.spawn(|| with("sleep 600", "read word", "TLE"));
        scope.spawn(|| with("read word", "sleep 600", "JE"));
    });
}

#[test]
fn an_interactor_that_fails_before_the_dialogue_is_broken() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/interactor.act", "echo 'usage: interactor N' >&2; exit 1");
    for solution in ["read word", "echo first; read word"] {
        sandbox.write("problems/p/main.act", solution).report("").has(
            "0",
            "JE",
            &["usage:", "before reading"],
        );
    }
    sandbox
        .write("problems/p/interactor.act", "read word; exit 1")
        .write("problems/p/main.act", "exit 0");
    sandbox.report("").has("0", "WA", &[]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_solution_that_closes_its_stdout_is_judged_by_how_it_ends() {
    let sandbox = guessing("kattis");
    for (ending, verdict) in [("exit 3", "RE"), ("sleep 600", "TLE"), ("exit 0", "WA")] {
        // It goes on only once the interactor has seen the end of its input, and is gone.
        let script = format!(
            "exec >&-\nuntil test -s \"$BOX/pid\"; do sleep 0.01; done\n\
             while kill -0 $(cat \"$BOX/pid\"); do sleep 0.01; done\n{ending}"
        );
        sandbox
            .write("problems/p/interactor.act", "read line; echo $pid > $BOX/pid; exit 43")
            .write("pid", "")
            .write("closing.sh", script);
        sandbox.report("--command 'sh closing.sh' --time-limit 1s").has("0", verdict, &[]);
    }
}
