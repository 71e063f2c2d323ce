//! No process outlives its case, or the judge.

use crate::sandbox::*;

/// Adds the id of the process to `pids`, and then does its work with that file open.
fn noted(work: &str) -> String {
    format!("echo $pid >> $BOX/pids; echo > began; {work} >> $BOX/pids")
}

/// Starts a child in the background, and waits until it has begun.
fn stray(work: &str) -> String {
    format!("start '{}'; await began;", noted(work))
}

#[cfg(unix)]
fn has_survivors(sandbox: &Sandbox) -> bool {
    use rustix::process::{Pid, test_kill_process};
    let is_alive =
        |pid: &str| test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_ok();
    sandbox.read("pids").lines().any(is_alive)
}

/// Ids are soon used again here, but a file that anyone has open cannot be opened for oneself.
#[cfg(windows)]
fn has_survivors(sandbox: &Sandbox) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    std::fs::File::options().read(true).share_mode(0).open(sandbox.path("pids")).is_err()
}

#[track_caller]
fn assert_no_survivors(sandbox: &Sandbox) {
    // On other Unix systems a killed orphan is a zombie until the system reaps it.
    if cfg!(all(unix, not(target_os = "linux"))) {
        eventually(|| !has_survivors(sandbox), || "the orphans to be reaped".to_owned());
    }
    assert!(!has_survivors(sandbox));
}

/// A judge that is busy with a solution and its child, which would both go on for minutes.
fn busy() -> (Sandbox, Running) {
    let sandbox = Sandbox::scripted();
    let judge = sandbox
        .case("long", stray("sleep 600") + &noted("sleep 600"), "")
        .start("--time-limit 600s");
    sandbox.wait_for("pids", "\n", 2);
    eventually(|| has_survivors(&sandbox), || "the solution to be seen".to_owned());
    (sandbox, judge)
}

#[test]
fn a_child_that_holds_stdout_neither_delays_nor_survives() {
    let sandbox = Sandbox::scripted();
    sandbox.case("holder", stray("sleep 600") + "echo ok", "ok").case(
        "stuck",
        stray("sleep 600") + "spin",
        "",
    );
    sandbox.report("--time-limit 500ms").has("holder", "AC", &[]).has("stuck", "TLE", &[]);
    assert!(sandbox.read("pids").lines().count() == 2);
    assert_no_survivors(&sandbox);
}

#[test]
#[cfg(target_os = "linux")]
fn children_that_leave_the_group_are_found() {
    if !have("setsid") {
        return;
    }
    let sandbox = Sandbox::scripted();
    sandbox
        .case(
            "session",
            format!("hidden setsid -f actor -c '{}'; await began; echo ok", noted("sleep 600")),
            "ok",
        )
        .case("group", format!("hidden timeout 600 actor -c '{}'", noted("spin")), "");
    sandbox.report("--time-limit 300ms").has("session", "AC", &[]).has("group", "TLE", &["busy"]);
    assert!(sandbox.read("pids").lines().count() == 2);
    assert_no_survivors(&sandbox);
}

#[test]
fn a_judge_that_is_killed_leaves_no_process_and_the_next_clears_its_files() {
    let (sandbox, judge) = busy();
    drop(judge);
    eventually(|| !has_survivors(&sandbox), || "the solution to be killed".to_owned());
    let left_behind = sandbox.names("target/judge/scratch");
    assert!(!left_behind.is_empty(), "the killed judge left nothing to clear");
    sandbox
        .write("testdata/p/.judge-scratch-0123456789ab.tmp", "half")
        .case("long", "", "")
        .judge("")
        .exits(0);
    assert!(sandbox.names("target/judge/scratch").is_empty(), "it had {left_behind:?}");
    assert!(!sandbox.find(".", "").iter().any(|file| file.contains("/.judge-")));
}

#[test]
#[cfg(unix)]
fn a_signal_to_the_judge_ends_everything() {
    use rustix::process::Signal;
    for signal in [Signal::INT, Signal::TERM] {
        let (sandbox, mut judge) = busy();
        judge.end_by(signal);
        assert_no_survivors(&sandbox);
        assert!(sandbox.names("target/judge/scratch").is_empty());
        assert!(!sandbox.read("log").contains("passed"));
    }
}

/// The solution is a shell, which can signal, ignore signals and open the names of its streams.
#[cfg(unix)]
pub fn in_shell() -> Sandbox {
    let sandbox = Sandbox::with_solution("main.sh", "exec sh");
    sandbox.write("judge.toml", "[languages.sh]\nextensions = ['sh']\nrun = 'sh {source}'");
    sandbox
}

#[test]
#[cfg(unix)]
fn a_solution_gains_nothing_by_signals() {
    in_shell()
        .case("1", "echo ok; kill -KILL $PPID", "ok")
        .case("2", "echo ok", "ok")
        .case("stubborn", "trap '' TERM; while :; do :; done", "")
        .case("stopped", "kill -STOP $$", "")
        .report("-j 1 --time-limit 200ms")
        .has("1", "JE", &["was killed"])
        .has("2", "AC", &[])
        .has("stubborn", "TLE", &["busy"])
        .has("stopped", "TLE", &["blocked"]);
}

#[test]
#[cfg(unix)]
fn stdin_is_a_file_and_the_streams_can_be_opened_by_name() {
    in_shell()
        .case("a", "test -f /dev/stdin && echo 1; echo 2 > /dev/stdout", "1\n2\n")
        .judge("")
        .exits(0);
}

#[test]
fn a_solution_cannot_litter_the_project_or_the_next_case() {
    let sandbox = Sandbox::scripted();
    sandbox.case("a", "echo > litter; echo $ONLINE_JUDGE", "1").case(
        "b",
        "list .; echo 3 > sum.out",
        "3",
    );
    sandbox.report("-j 1").has("a", "AC", &[]).has(
        "b",
        "WA",
        &["got the end of the output", "wrote to the file sum.out"],
    );
    assert!(sandbox.find(".", "litter").is_empty());
}
