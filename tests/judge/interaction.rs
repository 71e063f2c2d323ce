//! Interactive problems.

use crate::sandbox::Sandbox;

/// Answers `? n` with how n compares to the secret, until `! n`.
const GUESSING: &str = r#"
read secret < "$1"
echo ready
while read mark number; do
    case $mark in
        '?') if [ "$number" -lt "$secret" ]; then echo higher; else echo 'not higher'; fi ;;
        '!') [ "$number" = "$secret" ] && exit $ACCEPT; echo 'wrong guess' >&2; exit $REJECT ;;
        *) echo "bad query $mark" >&2; exit $REJECT ;;
    esac
done
echo 'no guess' >&2; exit $REJECT"#;

fn guessing(protocol: &str) -> Sandbox {
    let statuses = if protocol == "kattis" { "ACCEPT=42 REJECT=43" } else { "ACCEPT=0 REJECT=1" };
    let sandbox = Sandbox::scripted();
    sandbox.write("problems/p/interactor.sh", format!("{statuses}{GUESSING}"));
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
                "read a; n=0; while echo \"? $n\"; read a; [ \"$a\" = higher ]; do n=$((n+1)); done; echo \"! $n\"",
                "AC",
                "",
            ),
            ("echo '! 6'", "WA", "wrong guess"),
            ("echo nonsense; while :; do :; done", "WA", "bad query nonsense"),
            ("echo nonsense; read a; read b || exit 1", "WA", "bad query"),
            ("exit 1", "RE", "status 1"),
            ("exit 0", "WA", "no guess"),
            ("echo '! 7'; read a; read b; exit 3", "RE", "status 3"),
        ] {
            let report = sandbox.write("problems/p/main.sh", solution).report("-j 4");
            (0..RUNS).for_each(|run| _ = report.has(&run.to_string(), verdict, &[says]));
        }
    }
}

#[test]
fn a_deadlock_shows_the_dialogue_and_suggests_flushing() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/main.sh", "read a; echo '? 3'; read a; read never");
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
    sandbox.write("problems/p/main.sh", "while :; do :; done").report("").has(
        "0",
        "TLE",
        &["busy"],
    );
    sandbox
        .write("problems/p/interactor.sh", "cat > /dev/null")
        .write("problems/p/main.sh", "exec yes");
    sandbox.report("--output-limit 4 --time-limit 10").has("0", "OLE", &[]);
}

#[test]
fn an_interactor_may_write_to_a_finished_solution_but_may_not_break() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/main.sh", "exit 0");
    let with = |interactor: &str| {
        sandbox.write("problems/p/interactor.sh", interactor).report("--helper-time-limit 500ms")
    };
    with("read a; head -c 3000000 /dev/zero").has("0", "AC", &[]);
    with("echo oops >&2; exit 3").has(
        "0",
        "JE",
        &["the interactor problems/p/interactor.sh", "oops"],
    );
    with("sleep 600").has("0", "JE", &["blocked"]);
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/interactor.sh", "read said; echo \"$said\" > \"$2\"");
    sandbox.write("problems/p/checker.sh", "cmp \"$1\" \"$2\" >&2");
    sandbox.write("problems/p/main.sh", "echo 7").judge("").exits(0);
    sandbox.write("problems/p/main.sh", "echo 8").judge("").exits(1).says(&["the checker says"]);
    sandbox.shell("rm problems/p/checker.sh; judge").exits(0).says(&["TOUT, but nothing read it"]);
}

#[test]
fn a_long_dialogue_gets_the_verdict_and_the_record_of_a_short_one() {
    let program = include_str!("fixtures/counting.rs");
    let sandbox = Sandbox::with_solution("main.rs", program);
    sandbox
        .write("problems/p/interactor.rs", program)
        .write("testdata/p/a.in", "30000")
        .write("testdata/p/b.in", "30000");
    sandbox.judge("-j 2 --time-limit 20").exits(0);
    let with =
        |bug: &str, flags: &str| sandbox.shell(&format!("BUG={bug} judge p/a {flags}")).exits(1);
    with("wrong", "--time-limit 20").says(&["WA", "interactor  29000", "solution    oops"]);
    with("crash", "--time-limit 20").says(&["RE", "status 3", "interactor  29000"]);
    with("silent", "--time-limit 1500ms").says(&["both waiting", "interactor  29000"]);
    with("once", "--time-limit 20").says(&["WA"]);
    with("none", "--time-limit 20 --output-limit 150KiB").says(&["OLE"]);
}

#[test]
fn an_interactor_may_close_its_stdout_to_end_the_input() {
    let sandbox = guessing("testlib");
    sandbox
        .write("problems/p/interactor.sh", "echo 1; echo 2; exec >&-; read count; [ $count = 2 ]");
    sandbox.write("problems/p/main.sh", "wc -l").judge("").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn both_are_said_to_wait_only_when_they_do() {
    let sandbox = guessing("testlib");
    let with = |solution: &str, interactor: &str, verdict: &str| {
        sandbox.write("problems/p/main.sh", solution).write("problems/p/interactor.sh", interactor);
        let report = sandbox.report("--time-limit 100ms --helper-time-limit 500ms");
        assert!(!report.has("0", verdict, &["blocked"]).ran.stdout.contains("flush"), "{solution}");
    };
    with("exec yes READ", "while read word; do sleep 5; done", "TLE");
    with("sleep 600", "read word", "TLE");
    with("read word", "sleep 600", "JE");
}

#[test]
fn an_interactor_that_fails_before_the_dialogue_is_broken() {
    let sandbox = guessing("testlib");
    sandbox.write("problems/p/interactor.sh", "echo 'usage: interactor N' >&2; exit 1");
    for solution in ["read word", "echo first; read word"] {
        sandbox.write("problems/p/main.sh", solution).report("").has(
            "0",
            "JE",
            &["usage:", "before reading"],
        );
    }
    sandbox.write("problems/p/interactor.sh", "read word").write("problems/p/main.sh", "exit 0");
    sandbox.report("").has("0", "WA", &[]);
}
