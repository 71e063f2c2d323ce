//! Time, memory and output: the limits, and the figures reported.

use crate::sandbox::*;

fn misbehaving(behaviours: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_solution("main.rs", include_str!("fixtures/misbehave.rs"));
    for behaviour in behaviours {
        sandbox.case(behaviour, format!("{behaviour}\n"), "ok\n");
    }
    sandbox
}

/// The peak memory in KiB of a command that ran under `/usr/bin/time -f %M`.
fn peak_kib(timed: &Ran) -> f64 {
    timed.stderr.lines().last().unwrap().parse().unwrap()
}

#[test]
fn memory_is_what_is_touched_not_what_is_reserved() {
    let behaviours =
        ["touch-and-spin 1024", "reserve 1500", "touch 300", "touch 200", "reserve 1000000000"];
    let report = misbehaving(&behaviours).report("--time-limit 60s");
    report
        .has("touch-and-spin 1024", "MLE", &["over the limit of 256 MiB"])
        .has("reserve 1500", "AC", &[])
        .has("touch 300", "MLE", &[])
        .has("touch 200", "AC", &[])
        .has("reserve 1000000000", "MLE", &["memory allocation of"]);
    let killed_at = report.case("touch-and-spin 1024")["memory_kib"].as_u64().unwrap();
    assert!(killed_at < 1024 * 1024, "it was not killed early: {killed_at} KiB");
}

#[test]
fn the_stack_is_as_big_as_the_memory_limit() {
    let report = misbehaving(&["recurse 1000000", "recurse 1000000000", "panic"]).report("");
    report.has("recurse 1000000", "AC", &[]).has(
        "panic",
        "RE",
        &["status 101", "the knight fell off"],
    );
    if !wine_lacks("an exit code for a stack overflow") {
        report.has("recurse 1000000000", "MLE", &["recursion"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_agrees_with_gnu_time_whatever_the_workers() {
    if !have("/usr/bin/time") {
        return;
    }
    let behaviours = ["touch 0", "touch 5", "touch 100", "work 100"];
    let sandbox = misbehaving(&behaviours);
    sandbox.shell("rustc -O problems/p/main.rs -o solution").exits(0);
    for workers in [1, 4] {
        let report = sandbox.report(&format!("-j {workers}"));
        for name in behaviours {
            let command = format!("/usr/bin/time -f %M ./solution < 'testdata/p/{name}.in'");
            let truth = peak_kib(&sandbox.shell(&command));
            let reported = report.case(name)["memory_kib"].as_f64().unwrap();
            assert!(
                (reported - truth).abs() <= (truth / 10.0).max(2048.0),
                "{name}: {reported} for {truth}"
            );
        }
    }
}

#[test]
fn children_count_towards_memory_and_time() {
    let sandbox = Sandbox::scripted();
    sandbox
        .case("two-halves", "start 'hold 50; sleep 600'; hold 50; sleep 600", "")
        .case("one-half", "start 'hold 50; echo > held'; await held", "")
        .case("orphan", "start 'start spin'; sleep 600", "");
    sandbox.report("p/two-halves p/one-half --memory-limit 80").has("two-halves", "MLE", &[]).has(
        "one-half",
        "AC",
        &[],
    );
    if wine_lacks("the CPU time of a job") {
        return;
    }
    let report = sandbox.report("p/orphan --time-limit 200ms");
    assert!(
        report.has("orphan", "TLE", &["busy"]).case("orphan")["cpu_ms"].as_f64() >= Some(200.0)
    );
}

#[test]
fn a_time_limit_says_whether_the_solution_was_busy_or_blocked() {
    let sandbox = Sandbox::scripted();
    sandbox.case("busy", "spin", "").case("asleep", "sleep 600", "");
    let report = sandbox.report("--time-limit 200ms -j 2");
    report.has("busy", "TLE", &["busy", "limit of 200 ms"]).has("asleep", "TLE", &["blocked"]);
    // A sleep is not CPU time, and may outlast the time limit by a second.
    assert!(report.case("asleep")["wall_ms"].as_f64() >= Some(1200.0));
    let report = sandbox.case("nap", "sleep 0.4; echo ok", "ok").report("p/nap --time-limit 600");
    let figure = |name: &str| report.has("nap", "AC", &[]).case("nap")[name].as_f64().unwrap();
    assert!(figure("wall_ms") >= 400.0 && figure("cpu_ms") < figure("wall_ms"));
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_held_against_a_solution() {
    use std::process::Command;

    if !have("taskset") {
        return;
    }
    let allowed = Ran::of(Command::new("sh").args(["-c", "taskset -cp $$"])).stdout;
    let core = allowed.trim().rsplit([' ', ',', '-']).next().unwrap();
    let on_core = |script: &str| {
        Running(Command::new("taskset").args(["-c", core, "sh", "-c", script]).spawn().unwrap())
    };
    let rival = on_core("while :; do :; done");
    // At the lowest priority beside a rival, it runs until the kernel says that it has waited for
    // a core for 2 s, which is well over the idle limit of 1.4 s.
    let sandbox = crate::processes::in_shell();
    let starve =
        "until read ran waited rest < /proc/self/schedstat; [ $waited -gt 2000000000 ]; do :; done";
    sandbox.case("starved", format!("exec taskset -c {core} nice -n 19 sh -c '{starve}'"), "");
    let report = sandbox.report("--time-limit 400ms");
    assert!(report.has("starved", "AC", &[]).case("starved")["wall_ms"].as_f64() > Some(2000.0));
    drop(rival);
}

#[test]
fn big_streams_neither_deadlock_nor_grow_the_judge() {
    let sandbox = misbehaving(&[]);
    let padding = "7\n".repeat(25 << 20);
    sandbox
        .case("writes-first", format!("write-then-read 50\n{padding}"), "ok")
        .case("never-reads", format!("nothing\n{padding}"), "ok")
        .report("")
        .has("writes-first", "AC", &[])
        .has("never-reads", "AC", &[]);

    let sandbox = Sandbox::scripted();
    sandbox.case("noisy", "repeat 1000000 x >&2;".repeat(100) + "echo ok", "ok").case(
        "endless",
        r"flood y\n",
        "y",
    );
    let ran = if cfg!(target_os = "linux") && have("/usr/bin/time") {
        let timed = sandbox.shell("/usr/bin/time -f %M judge");
        let peak = peak_kib(&timed);
        assert!(peak < 50_000.0, "the judge held a stream in memory: {peak} KiB");
        timed
    } else {
        sandbox.judge("")
    };
    ran.exits(1).says(&["1 AC, 1 OLE", "OLE p/endless", "limit of 64 MiB"]);
}

#[test]
fn the_output_limit_is_exact() {
    Sandbox::echoing()
        .case("at", "123456789\n", "123456789")
        .case("over", "123456789\n\n", "123456789")
        .report("--output-limit 10B")
        .has("at", "AC", &[])
        .has("over", "OLE", &[]);
}

#[test]
fn a_right_answer_does_not_excuse_a_crash() {
    Sandbox::scripted()
        .case("status", "echo ok; exit 10", "ok\n")
        .case("name", "echo 'bad_alloc_count = 0, no MemoryError' >&2; exit 1", "")
        .case("signal", "echo ok; crash", "ok\n")
        .report("")
        .has("status", "RE", &["status 10"])
        .has("name", "RE", &[])
        .has("signal", "RE", &[INVALID_ACCESS]);
}

#[test]
#[cfg(target_os = "linux")]
fn children_count_even_if_nobody_waits_for_them() {
    if !have(PYTHON) {
        return;
    }
    let main = "import os, signal, time\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)\nfor _ in range(20):\n    \
                done, busy = os.pipe()\n    if os.fork() == 0:\n        while time.process_time() < 0.1: pass\n        \
                os._exit(0)\n    os.close(busy)\n    os.read(done, 1)";
    Sandbox::with_solution("main.py", main).case("a", "", "").report("--time-limit 500ms").has(
        "a",
        "TLE",
        &["busy"],
    );
}

/// CI runs this on the POSIX fallback too, which has only the final figures to go by.
#[test]
fn an_endless_run_is_named_for_the_limit_that_it_crossed() {
    // With no live figures, the clock stops the run first on a machine that is busy.
    let cause = if cfg!(plain_posix) { "CPU time" } else { "busy" };
    misbehaving(&["touch-and-spin 0", "touch-and-spin 300"])
        .report("--time-limit 400ms --memory-limit 64 -j 1")
        .has("touch-and-spin 0", "TLE", &[cause])
        .has("touch-and-spin 300", "MLE", &[]);
}

#[test]
#[cfg(unix)]
fn a_program_that_prints_between_sleeps_is_still_idle() {
    let main = "fn main() { loop { eprint!(\".\"); std::thread::sleep(std::time::Duration::from_millis(7)); } }";
    Sandbox::with_solution("main.rs", main).case("a", "", "").report("--time-limit 300ms").has(
        "a",
        "TLE",
        &["blocked"],
    );
}
