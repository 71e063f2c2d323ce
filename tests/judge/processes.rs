//! No process outlives its case, or the judge.

use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, test_kill_process};

use crate::sandbox::{Sandbox, eventually};

/// Starts a child in the background that writes its id to `pids`, and waits until it has.
fn stray(wrapper: &str, name: &str, work: &str) -> String {
    format!(
        "{wrapper} sh -c 'echo $$ >> \"$BOX/pids\"; : > {name}; {work}' &\nuntil [ -e {name} ]; do sleep 0.01; done\n"
    )
}

fn survivors(sandbox: &Sandbox) -> Vec<Pid> {
    let pids = sandbox.read("pids");
    let pids = pids.lines().map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap());
    pids.filter(|&pid| test_kill_process(pid).is_ok()).collect()
}

#[test]
fn a_child_that_holds_stdout_neither_delays_nor_survives() {
    let sandbox = Sandbox::scripted();
    sandbox.case("holder", stray("", "a", "exec sleep 600") + "echo ok", "ok");
    sandbox.report("").has("holder", "AC", &[]);
    assert_eq!(survivors(&sandbox), []);
}

#[test]
#[cfg(target_os = "linux")]
fn children_that_leave_the_group_are_found() {
    if !crate::sandbox::have("setsid") {
        return;
    }
    let sandbox = Sandbox::scripted();
    sandbox.case("session", stray("setsid", "a", "exec sleep 600") + "echo ok", "ok").case(
        "group",
        stray("timeout 600", "b", "while :; do :; done") + "wait",
        "",
    );
    sandbox.report("--time-limit 300ms").has("session", "AC", &[]).has("group", "TLE", &["busy"]);
    assert_eq!(sandbox.read("pids").lines().count(), 2);
    assert_eq!(survivors(&sandbox), []);
}

#[test]
fn a_signal_to_the_judge_ends_everything() {
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let sandbox = Sandbox::scripted();
        sandbox.case(
            "long",
            stray("", "a", "trap \"\" INT TERM; exec sleep 600") + "echo $$ >> \"$BOX/pids\"; wait",
            "",
        );
        let mut judge = sandbox.start("--time-limit 600s");
        sandbox.wait_for("pids", "\n", 2);
        assert_eq!(judge.end_by(signal).signal(), Some(signal.as_raw()));
        if signal == Signal::KILL {
            eventually(|| survivors(&sandbox).is_empty(), || "the launcher to clean up".to_owned());
            // The next judge clears what the killed one could not.
            sandbox
                .write("testdata/p/.judge-1-a-0", "half")
                .case("long", "", "")
                .judge("")
                .exits(0);
            assert_eq!(sandbox.shell("find . -name '.judge-*'").stdout, "");
        } else {
            assert_eq!(survivors(&sandbox), []);
            assert_eq!(sandbox.path("target/judge/scratch").read_dir().unwrap().count(), 0);
        }
        assert!(!sandbox.read("log").contains("passed"));
    }
}

#[test]
fn losing_a_launcher_costs_one_case_and_is_no_pass() {
    Sandbox::scripted()
        .case("1", "echo ok; kill -KILL $PPID", "ok")
        .case("2", "echo ok", "ok")
        .report("-j 1")
        .has("1", "JE", &["was killed"])
        .has("2", "AC", &[]);
}

#[test]
fn a_solution_gets_a_seekable_stdin_and_cannot_litter_the_project() {
    let sandbox = Sandbox::scripted();
    sandbox.case(
        "a",
        "touch litter; test -f /dev/stdin && echo $ONLINE_JUDGE; echo 2 > /dev/stdout",
        "1\n2\n",
    );
    sandbox.judge("").exits(0);
    sandbox.case("b", "ls; echo 3 > sum.out", "3");
    sandbox.report("-j 1").has(
        "b",
        "WA",
        &["got the end of the output", "wrote to the file sum.out"],
    );
    assert_eq!(sandbox.shell("find . -name litter").stdout, "");
}
